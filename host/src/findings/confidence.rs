//! What a finding counts as: its confidence, status, verdict and category.

use super::criteria::{Criteria, Severity};
use super::{Category, Conclusion, Factor, Finding, Status};
use crate::config::policy::Level;
use crate::model::verdict::{Cause, Verdict};

const NAMED_ORACLE: f64 = 0.2;
/// Small enough that the two together turn no weak verdict into a conviction.
const CORROBORATION: f64 = 0.02;
const INTERMITTENT: f64 = -0.2;
const UNPLAYABLE: f64 = -0.3;
const NOT_REPLAYED: f64 = -0.05;

/// No finding is impossible, and none is certain.
const LEAST: f64 = 0.01;
const MOST: f64 = 0.99;

#[derive(Clone, Debug)]
pub enum Reproduction {
    /// The run's own sighting counts as the first.
    Played { shown: usize, tries: usize },
    /// Its actions could not be repeated, for this reason.
    Unplayable(String),
    /// It came from a stored run or from the run as a whole.
    NotReplayed,
}

/// The facts that a finding's standing follows from.
#[derive(Clone)]
pub struct Grounds {
    pub strength: f64,
    pub cause: Option<Cause>,
    pub reproduction: Reproduction,
}

impl Finding {
    pub fn grounds(&self) -> Grounds {
        let counts =
            self.reproduced.split_once('/').and_then(|(shown, tries)| shown.parse().ok().zip(tries.parse().ok()));
        let reproduction = match counts {
            _ if self.status == Status::Inconclusive => {
                Reproduction::Unplayable("the run could not repeat its actions".into())
            }
            Some((shown, tries)) => Reproduction::Played { shown, tries },
            None => Reproduction::NotReplayed,
        };
        let cause = match self.category {
            Category::Environment => Some(Cause::Environment),
            Category::TestData => Some(Cause::TestData),
            _ => None,
        };
        Grounds { strength: self.factors.first().map_or(0.0, |factor| factor.value), cause, reproduction }
    }

    pub(super) fn grade(&mut self, grounds: &Grounds, criteria: &Criteria) {
        self.factors = self.factors_from(grounds, criteria);
        self.confidence =
            (self.factors.iter().map(|it| it.value).sum::<f64>().clamp(LEAST, MOST) * 100.0).round() / 100.0;
        self.factors.extend(self.remainder());
        let may_convict = self.severity(criteria).level == Level::Fail && grounds.cause.is_none();
        (self.status, self.verdict) = match grounds.reproduction {
            Reproduction::Unplayable(_) => (Status::Inconclusive, Conclusion::Inconclusive),
            Reproduction::Played { shown, tries } if shown < tries => (Status::Flaky, Conclusion::Inconclusive),
            _ if may_convict && self.confidence >= criteria.policy.min_confidence() => (Status::Fail, Conclusion::Bug),
            _ => (Status::Anomaly, Conclusion::NeedsSpec),
        };
        self.category = match (grounds.cause, self.status) {
            (Some(Cause::Environment), _) => Category::Environment,
            (Some(Cause::TestData), _) => Category::TestData,
            (None, Status::Flaky) => Category::Flaky,
            _ if !self.new => Category::KnownIssue,
            (None, Status::Fail) => Category::ProductBug,
            (None, _) => Category::NeedsInvestigation,
        };
        self.reproduced = match grounds.reproduction {
            Reproduction::Played { shown, tries } => format!("{shown}/{tries}"),
            _ => "1/1, not replayed".into(),
        };
    }

    /// What makes its factors add up to its confidence, if they do not.
    pub fn remainder(&self) -> Option<Factor> {
        let value = ((self.confidence - self.factors.iter().map(|it| it.value).sum::<f64>()) * 100.0).round() / 100.0;
        let name = if value < 0.0 { "confidence is at most 99%" } else { "confidence is at least 1%" };
        (value != 0.0).then(|| Factor { name: name.into(), value })
    }

    /// An agent is no oracle, and convicts only by a line of the charter.
    pub(super) fn severity(&self, criteria: &Criteria) -> Severity {
        let is_named = criteria.oracle_lines.iter().any(|line| line.text == self.oracle_detail);
        let of_an_agent = Severity { level: if is_named { Level::Fail } else { Level::Anomaly }, is_named };
        criteria.severity(&self.oracle, &self.rule, &self.place, self.identity).unwrap_or(of_an_agent)
    }

    fn factors_from(&self, grounds: &Grounds, criteria: &Criteria) -> Vec<Factor> {
        let replays = match &grounds.reproduction {
            Reproduction::Played { shown, tries } if shown < tries => {
                (format!("showed {shown} times of {tries}"), INTERMITTENT)
            }
            Reproduction::Played { shown, .. } => (
                format!("held at rest, and showed again in {} replay(s)", shown - 1),
                if *shown > 2 { CORROBORATION } else { 0.0 },
            ),
            Reproduction::Unplayable(reason) => (format!("could not be replayed: {reason}"), UNPLAYABLE),
            Reproduction::NotReplayed => ("not replayed".into(), NOT_REPLAYED),
        };
        let is_named = self.severity(criteria).is_named;
        let is_shared = self.also.iter().any(|it| it.identity != self.identity);
        let all = [
            Some(("strength of the oracle's evidence".into(), grounds.strength)),
            is_named.then(|| ("the oracle is named by the charter or the policy".into(), NAMED_ORACLE)),
            Some(replays),
            is_shared.then(|| ("seen under several identities".into(), CORROBORATION)),
        ];
        all.into_iter().flatten().map(|(name, value)| Factor { name, value }).collect()
    }
}

impl Criteria {
    /// Whether a verdict would be a conviction if every replay showed it.
    pub fn could_convict(&self, verdict: &Verdict) -> bool {
        self.severities(&verdict.oracle, &verdict.rule_id).iter().any(|severity| {
            let best = verdict.strength + NAMED_ORACLE * f64::from(severity.is_named) + 2.0 * CORROBORATION;
            severity.level == Level::Fail && best >= self.policy.min_confidence()
        })
    }
}
