//! What a user writes: the charter, the policy, environments and secrets.

pub mod charter;
pub mod document;
pub mod environment;
pub mod focus;
pub mod lexicon;
pub mod policy;
pub mod project_dir;
pub mod secrets;
pub mod yaml;
