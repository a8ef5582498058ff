//! Lenses and oracles as sandboxed WebAssembly components. The generated types stop at this module.

mod bindings;
mod catalog;
mod component;
mod convert;
mod forms;
mod helpers;
mod imports;

mod pool;
mod records;
mod sandbox;
mod set;

pub use catalog::{Catalog, Lens, LensKind, Oracle, OracleInfo};
pub use component::{Component, Origin};

pub use records::ProbeNotes;
pub use set::{Health, PluginKind, PluginSet};
