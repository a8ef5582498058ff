//! The policy's known false positives, and which of them a run has met.

use super::Criteria;
use super::store::log::Dropped;
use crate::config::policy::KnownFalsePositive;
use crate::model::role::Role;
use crate::model::verdict::{Table, Verdict};

pub struct FalsePositives<'p> {
    criteria: &'p Criteria,
    /// Those that have not ended, each with whether it has matched.
    entries: Vec<(&'p KnownFalsePositive, bool)>,
}

impl<'p> FalsePositives<'p> {
    pub(super) fn new(criteria: &'p Criteria) -> Self {
        let current = criteria.policy.known_false_positives.iter().filter(|it| !it.has_ended());
        Self { criteria, entries: current.map(|it| (it, false)).collect() }
    }

    /// Why a verdict is to be dropped, if it is one.
    pub(super) fn excuse(&mut self, verdict: &Verdict, identity: Role) -> Option<String> {
        let texts = || [&verdict.title, &verdict.actual, &verdict.fingerprint].into_iter().chain(&verdict.evidence);
        let mut reason = None;
        for (known, has_matched) in &mut self.entries {
            if known.oracle.as_ref().is_none_or(|id| [&verdict.oracle, &verdict.rule_id].contains(&id))
                && known.when.is_none_or(|when| self.criteria.is_role(when, identity))
                && texts().any(|text| text.to_lowercase().contains(&known.text.to_lowercase()))
            {
                *has_matched = true;
                reason.get_or_insert_with(|| known.why_dropped());
            }
        }
        reason
    }

    /// Takes in what another part of the run has dropped.
    pub fn note_matches(&mut self, dropped: &[Dropped]) {
        for (known, has_matched) in &mut self.entries {
            *has_matched |= dropped.iter().any(|it| it.why_dropped == known.why_dropped());
        }
    }

    pub fn unmatched(&self) -> Option<Table> {
        let row =
            |it: &KnownFalsePositive| vec![it.text.clone(), it.oracle.clone().unwrap_or("any".into()), it.from.clone()];
        let rows: Vec<_> = self.entries.iter().filter(|(_, has_matched)| !has_matched).map(|it| row(it.0)).collect();
        let header = ["match", "oracle", "policy"].map(Into::into).into();
        (!rows.is_empty()).then(|| Table { title: "Known false positives that matched nothing".into(), header, rows })
    }
}
