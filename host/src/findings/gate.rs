//! Whether each finding is fit to become a ticket.

use super::{Criteria, Finding, Reproduction, State, Status};
use crate::config::policy::Level;
use crate::findings::store::FORMAT;
use crate::findings::store::log::{DropCause, Dropped};
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Decision {
    /// File it.
    Pass,
    /// A person must judge it.
    Hold,
    /// Do not file it.
    Block,
}

#[derive(Serialize)]
struct Checks {
    reproducible: bool,
    evidence: bool,
    oracle: bool,
    confidence: bool,
    not_known_false_positive: bool,
    not_duplicate: bool,
}

#[derive(Serialize)]
struct Entry<'a> {
    id: Option<&'a str>,
    title: &'a str,
    decision: Decision,
    checks: Checks,
}

#[derive(Serialize)]
pub struct Gate<'a> {
    format: u32,
    findings: Vec<Entry<'a>>,
}

impl<'a> Entry<'a> {
    fn new(id: Option<&'a str>, title: &'a str, checks: Checks) -> Self {
        let decision = if !checks.not_known_false_positive || !checks.not_duplicate || !checks.evidence {
            Decision::Block
        } else if checks.reproducible && checks.oracle && checks.confidence {
            Decision::Pass
        } else {
            Decision::Hold
        };
        Self { id, title, decision, checks }
    }
}

impl<'a> Gate<'a> {
    pub fn new(criteria: &Criteria, findings: &'a [Finding], dropped: &'a [Dropped]) -> Self {
        let found = findings.iter().map(|finding| {
            let grounds = finding.grounds();
            let checks = Checks {
                reproducible: matches!(grounds.reproduction, Reproduction::Played { .. })
                    && finding.status != Status::Flaky,
                evidence: !finding.evidence.is_empty(),
                oracle: grounds.cause.is_none()
                    && criteria.oracles.contains_key(&finding.oracle)
                    && finding.severity(criteria).level == Level::Fail,
                confidence: finding.confidence >= criteria.policy.min_confidence(),
                not_known_false_positive: finding.state() != State::Rejected,
                not_duplicate: finding.new,
            };
            Entry::new(Some(&finding.id), &finding.title, checks)
        });
        let excused = dropped.iter().filter(|it| it.cause == DropCause::KnownFalsePositive).map(|it| {
            let checks = Checks {
                reproducible: false,
                evidence: false,
                oracle: false,
                confidence: false,
                not_known_false_positive: false,
                not_duplicate: true,
            };
            Entry::new(None, &it.what, checks)
        });
        Self { format: FORMAT, findings: found.chain(excused).collect() }
    }
}
