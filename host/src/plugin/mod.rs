//! Lenses and oracles as sandboxed WebAssembly components. The generated types stop at this module.

mod bindings;
mod catalog;
mod component;
mod convert;
mod helpers;
mod imports;
mod knowledge;
mod panel;
mod pool;
mod sandbox;

pub use catalog::{Catalog, Lens, LensInfo, LensKind, Oracle, OracleInfo, Request};
pub use component::{Component, Origin};
pub use knowledge::{Knowledge, Usernames};
pub use panel::{Health, Panel, Seat};
