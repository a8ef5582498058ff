//! Lenses and oracles as sandboxed WebAssembly components. The generated types stop at this module.

mod activity;
mod bindings;
mod cache;
mod catalog;
mod component;
mod convert;
mod forms;
mod helpers;
mod imports;
mod pool;
mod reading;
mod records;
mod sandbox;
mod set;
pub mod view;

pub use activity::Activity;
pub use catalog::{Catalog, Lens, LensKind, Oracle, OracleInfo};
pub use component::{Component, Origin};
pub use records::ProbeNotes;
pub use set::{Health, PluginKind, PluginSet};
