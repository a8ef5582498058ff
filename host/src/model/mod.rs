//! Pages, HTTP exchanges, actions, locators, probes, roles and the lexicon: data and pure functions.

pub mod action;
pub mod address;
pub mod amount;
pub mod call;
pub mod envelope;
pub mod flow;
pub mod form;
pub mod http;
pub mod lexicon;
pub mod locator;
pub mod mark;
pub mod operation;
pub mod page;
pub mod pattern;
pub mod plain;
pub mod probe;
pub mod record;
pub mod relocation;
pub mod role;
pub mod rpc;
pub mod shard;
pub mod verdict;
pub mod written;
