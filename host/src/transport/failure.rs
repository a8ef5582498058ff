//! Why an action or a request was not carried out.

use super::driver::Miss;
use crate::guard::Refusal;
use crate::model::probe::Turn;
use crate::model::role::Role;

/// The session can go on after a failure. An error around this means that its tab is lost.
pub type Attempt<T = Turn> = Result<T, Failure>;

/// `what` is the action in words, such as `click button "Save"`.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    #[error("did not {what}: {refusal}")]
    Refused { what: String, refusal: Refusal },
    #[error("could not {what}: {miss}")]
    Missed { what: String, miss: Miss },
    #[error("could not sign in as `{role}`: {problem}")]
    NotSignedIn { role: Role, problem: String },
    #[error("`reset` failed: {0}")]
    ResetFailed(String),
    /// With the reason and its fix.
    #[error("{0}")]
    TargetLost(String),
}

impl Failure {
    pub fn missed(what: impl ToString, miss: Miss) -> Self {
        Self::Missed { what: what.to_string(), miss }
    }
}
