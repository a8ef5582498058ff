//! Charter-driven exploratory testing for web apps.
//!
//! A [`charter`] and a [`policy`] become a [`plan`]. The [`explorer`] carries it out through a [`driver`], with
//! lenses and oracles from [`plugin`] components, and writes to a [`store`]. See `docs/architecture.md`.

pub mod action;
pub mod api;
pub mod authoring;
pub mod bounds;
pub mod browser;
pub mod charter;
pub mod cli;
#[path = "../bundled/demo/server/mod.rs"]
pub mod demo;
pub mod driver;
pub mod environment;
pub mod explorer;
pub mod export;
pub mod focus;
pub mod judge;
pub mod lexicon;
pub mod mcp;
pub mod merge;
pub mod page;
pub mod pattern;
pub mod plan;
pub mod plugin;
pub mod policy;
pub mod probe;
pub mod qa;
pub mod reach;
pub mod report;
pub mod secrets;
pub mod selector;
pub mod shard;
pub mod store;
pub mod triage;
pub mod yaml;
