//! Charter-driven exploratory testing for web apps.
//!
//! The modules are layers, and each uses only those declared before it. See `docs/architecture.md`.

mod model;

mod config;

mod knowledge;

mod guard;

mod transport;

mod plugin;

mod findings;

mod engine;

mod output;

mod frontend;

#[path = "../bundled/demo/server/mod.rs"]
pub mod demo;

pub use frontend::cli::main;
pub use transport::browser::find as find_chromium;
