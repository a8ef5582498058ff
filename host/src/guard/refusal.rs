//! Why the guard does not allow something.

use crate::config::charter::Rule;
use crate::knowledge::records::DELETES_OTHERS;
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
    /// With the rule that would allow it.
    #[error("writes: own changes only what this run made; `allowed_writes: [{{{0}}}]` would allow it on any record")]
    NotOurs(String),
    #[error("the run never changes its account's password, login name or e-mail address")]
    ChangesCredentials,
    #[error("writes: own changes the profile only where it can put the old value back")]
    Irreversible,
    #[error("existing data must not be changed")]
    ChangesExistingData,
    #[error("{DELETES_OTHERS}")]
    DeletesOthers,
    #[error("it would end the run's own session")]
    EndsTheSession,
    #[error("a probe has had it held back")]
    HeldBack,
    #[error("no such write to a record of the run's has been held back")]
    NothingHeld,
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
