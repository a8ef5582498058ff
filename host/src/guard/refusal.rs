//! Why the guard does not allow something.

use crate::config::charter::Rule;
use url::Url;

#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Refusal {
    /// With the rule as it is written.
    #[error("out of bounds ({0})")]
    OutOfBounds(String),
    #[error("it leads outside the target, `api_base` and `origins`")]
    LeavesTheApp,
    #[error("not an origin of the app; `origins: [{0}]` would allow it")]
    ForeignOrigin(String),
    #[error("it carries a credential, and is not an origin of the app; `origins: [{0}]` would allow it")]
    LeaksACredential(String),
    #[error("writes: none")]
    NoWrites,
    #[error("writes: own deletes only what this run made")]
    NotOurs,
    #[error("writes: own never changes credentials")]
    ChangesCredentials,
    #[error("existing data must not be changed")]
    ChangesExistingData,
    #[error("it would end the run's own session")]
    EndsTheSession,
    #[error("writes: own sends a direct write only to make a record, or to change one of this run's")]
    UnknownWrite,
    /// Of a request that no page makes.
    #[error("needs authorisation: {0}")]
    Direct(Box<Self>),
}

impl Refusal {
    pub(super) fn foreign(url: &Url) -> Self {
        Self::ForeignOrigin(url.origin().ascii_serialization())
    }
}

impl From<&Rule> for Refusal {
    fn from(rule: &Rule) -> Self {
        Self::OutOfBounds(rule.to_string())
    }
}
