//! Lenses and oracles as sandboxed WebAssembly components. The generated types stop at this module.

mod bindings;
pub mod build;
mod catalog;
mod component;
mod convert;
mod imports;
mod knowledge;
mod panel;
mod sandbox;

pub use catalog::{Catalog, Lens, LensInfo, LensKind, Oracle, OracleInfo, Request};
pub use component::{Component, Origin};
pub use knowledge::{Endpoint, Knowledge};
pub use panel::{Health, Panel};
