//! From verdicts to findings: one finding for one bug, a status by the policy, and a reason for all that is dropped.

mod finding;

pub use finding::{Conclusion, Factor, Finding, ProbeRecord, Status};

use crate::action::Action;
use crate::page::Identity;
use crate::plan::Plan;
use crate::policy::Level;
use crate::probe::{Trail, Verdict};
use crate::store::FORMAT;
use crate::store::log::{DropCause, Dropped};
use indexmap::IndexMap;
use std::collections::HashMap;

const CONFIRMED: &str = "2/2";
const NAMED_ORACLE: f64 = 0.2;
const UNPLAYABLE: f64 = -0.3;
const NOT_REPLAYED: f64 = -0.05;
/// After this many replays that did not show it, a suspicion is not rechecked again.
const MOST_FAILED_REPLAYS: usize = 2;

#[derive(Clone, Debug)]
pub enum Reproduction {
    Confirmed,
    /// Its actions could not be repeated, for this reason.
    Unplayable(String),
    /// It came from a stored run or from the run as a whole.
    NotReplayed,
}

impl Finding {
    /// What its recheck showed.
    pub fn reproduction(&self) -> Reproduction {
        match self.status {
            Status::Inconclusive => Reproduction::Unplayable("the run could not repeat its actions".into()),
            _ if self.reproduced == CONFIRMED => Reproduction::Confirmed,
            _ => Reproduction::NotReplayed,
        }
    }
}

#[derive(Default)]
pub struct Shots {
    pub before: Option<Vec<u8>>,
    pub after: Vec<u8>,
}

/// A verdict that is to become a finding.
pub struct Sighting {
    verdict: Verdict,
    place: String,
    identity: Identity,
    step: usize,
    repro: Vec<Action>,
    probe: ProbeRecord,
    reproduction: Reproduction,
}

impl Sighting {
    pub fn new(verdict: Verdict, trail: &Trail, step: usize, repro: Vec<Action>, reproduction: Reproduction) -> Self {
        let page = verdict.page_in(trail);
        let probe = ProbeRecord {
            lens: trail.lens.clone(),
            intent: trail.intent.clone(),
            actions: trail.turns.len(),
            expectations: trail.expectations.clone(),
        };
        Self { place: page.url().into(), identity: page.identity, verdict, step, repro, probe, reproduction }
    }
}

pub struct Findings<'p> {
    plan: &'p Plan,
    /// By fingerprint, with the strength of the verdict that each rests on.
    filed: IndexMap<String, (Finding, f64)>,
    dropped: Vec<Dropped>,
    failed_replays: HashMap<String, usize>,
}

impl<'p> Findings<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        Self { plan, filed: IndexMap::new(), dropped: Vec::new(), failed_replays: HashMap::new() }
    }

    pub fn count(&self) -> usize {
        self.filed.len()
    }

    /// Leaves in `verdicts` only the suspicions that need a recheck, and returns the ids of the known findings
    /// among the rest. An `excuse` says why nothing in this trail is the app's fault.
    pub fn sift(
        &mut self,
        verdicts: &mut Vec<Verdict>,
        trail: &Trail,
        step: usize,
        excuse: Option<&str>,
    ) -> Vec<String> {
        verdicts.sort_by(|first, second| second.strength.total_cmp(&first.strength));
        let mut seen = Vec::new();
        let mut ids = Vec::new();
        verdicts.retain(|verdict| {
            if seen.contains(&verdict.fingerprint) {
                return false;
            }
            seen.push(verdict.fingerprint.clone());
            let known =
                || Some((DropCause::KnownFalsePositive, self.known_false_positive(verdict, trail.last().identity)?));
            if let Some((cause, reason)) = excuse.map(|text| (DropCause::OurDoing, text.into())).or_else(known) {
                self.drop_suspicion(verdict, step, cause, &reason);
                return false;
            }
            let is_settled = self.failed_replays.get(&verdict.fingerprint) >= Some(&MOST_FAILED_REPLAYS);
            match self.filed.get_mut(&verdict.fingerprint) {
                // Stronger evidence, or a second chance at a replay, is worth another recheck.
                Some((known, strength))
                    if is_settled || (*strength >= verdict.strength && known.status != Status::Inconclusive) =>
                {
                    known.occurrences += 1;
                    ids.push(known.id.clone());
                    false
                }
                _ => !is_settled,
            }
        });
        ids
    }

    /// Verdicts on the whole run have no trail to replay.
    pub fn sift_conclusions(&mut self, verdicts: Vec<Verdict>) -> Vec<Sighting> {
        let mut sightings = Vec::new();
        for verdict in verdicts {
            match self.known_false_positive(&verdict, Identity::Anonymous) {
                Some(reason) => self.drop_suspicion(&verdict, 0, DropCause::KnownFalsePositive, &reason),
                None if self.filed.contains_key(&verdict.fingerprint) => {}
                None => sightings.push(Sighting {
                    verdict,
                    place: self.plan.charter.target.to_string(),
                    identity: Identity::Anonymous,
                    step: 0,
                    repro: Vec::new(),
                    probe: ProbeRecord::default(),
                    reproduction: Reproduction::NotReplayed,
                }),
            }
        }
        sightings
    }

    fn known_false_positive(&self, verdict: &Verdict, identity: Identity) -> Option<String> {
        let texts = || [&verdict.title, &verdict.actual, &verdict.fingerprint].into_iter().chain(&verdict.evidence);
        let known = self.plan.policy.known_false_positives.iter().find(|known| {
            known.oracle.as_ref().is_none_or(|oracle| *oracle == verdict.oracle)
                && known.when.is_none_or(|when| when == identity)
                && texts().any(|text| text.to_lowercase().contains(&known.text.to_lowercase()))
        })?;
        Some(format!(
            "the policy lists it as a known false positive: {}",
            if known.reason.is_empty() { &known.text } else { &known.reason }
        ))
    }

    /// Drops the suspicions that a second reading at rest does not bear out.
    pub fn drop_those_gone(&mut self, suspected: &[Verdict], at_rest: &[Verdict], step: usize) {
        for verdict in suspected.iter().filter(|verdict| at_rest.iter().all(|it| it.fingerprint != verdict.fingerprint))
        {
            self.drop_suspicion(
                verdict,
                step,
                DropCause::RightAtRest,
                "read again at rest, after a blur and a wait, the page was right: it had not finished updating",
            );
        }
    }

    pub fn drop_unrepeated(&mut self, verdict: &Verdict, step: usize) {
        *self.failed_replays.entry(verdict.fingerprint.clone()).or_default() += 1;
        self.drop_suspicion(
            verdict,
            step,
            DropCause::NotRepeated,
            "it did not show when the actions were repeated in a fresh context",
        );
    }

    pub fn drop_suspicion(&mut self, verdict: &Verdict, step: usize, cause: DropCause, reason: &str) {
        if !self.dropped.iter().any(|it| it.fingerprint == verdict.fingerprint && it.cause == cause) {
            self.dropped.push(Dropped {
                what: format!("{} (expected {})", verdict.title, verdict.expected),
                why_dropped: reason.into(),
                cause,
                oracle: verdict.oracle.clone(),
                step,
                fingerprint: verdict.fingerprint.clone(),
            });
        }
    }

    /// Makes a finding, or renews the one with the same fingerprint.
    pub fn file(&mut self, sighting: Sighting) -> &mut Finding {
        let Sighting { verdict, place, identity, step, repro, probe, reproduction } = sighting;
        let standing = self.plan.oracles[&verdict.oracle];
        let factor = |name: &str, value| Factor { name: name.into(), value };
        let mut factors = vec![factor("strength of the oracle's evidence", verdict.strength)];
        factors.extend(
            standing.is_named.then(|| factor("the oracle is named by the charter or the policy", NAMED_ORACLE)),
        );
        factors.push(match &reproduction {
            Reproduction::Confirmed => factor("held at rest, and showed again in a fresh context", 0.0),
            Reproduction::Unplayable(reason) => factor(&format!("could not be replayed: {reason}"), UNPLAYABLE),
            Reproduction::NotReplayed => factor("not replayed", NOT_REPLAYED),
        });
        let confidence = (factors.iter().map(|it| it.value).sum::<f64>().clamp(0.01, 0.99) * 100.0).round() / 100.0;
        let convicts = standing.level == Level::Fail && confidence >= self.plan.policy.min_confidence();
        let (status, conclusion) = match reproduction {
            Reproduction::Unplayable(_) => (Status::Inconclusive, Conclusion::Inconclusive),
            _ if convicts => (Status::Fail, Conclusion::Bug),
            _ => (Status::Anomaly, Conclusion::NeedsSpec),
        };
        if status == Status::Inconclusive {
            *self.failed_replays.entry(verdict.fingerprint.clone()).or_default() += 1;
        }
        let earlier = self.filed.get(&verdict.fingerprint).map(|(finding, _)| finding);
        let finding = Finding {
            format: FORMAT,
            id: earlier.map_or_else(|| format!("F-{:03}", self.filed.len() + 1), |it| it.id.clone()),
            title: verdict.title,
            status,
            category: self.plan.catalog.oracles[&verdict.oracle].info.category.clone(),
            oracle: verdict.oracle,
            oracle_detail: verdict.rule,
            place,
            expected: verdict.expected,
            actual: verdict.actual,
            facts: verdict.evidence,
            evidence: Vec::new(),
            confidence,
            factors,
            verdict: conclusion,
            fingerprint: verdict.fingerprint.clone(),
            occurrences: earlier.map_or(0, |it| it.occurrences) + 1,
            step,
            reproduced: if matches!(reproduction, Reproduction::Confirmed) { CONFIRMED } else { "1/1, not replayed" }
                .into(),
            identity,
            repro,
            probe,
            session: String::new(),
            charter: String::new(),
        };
        let (index, _) = self.filed.insert_full(verdict.fingerprint, (finding, verdict.strength));
        &mut self.filed[index].0
    }

    pub fn into_parts(self) -> (Vec<Finding>, Vec<Dropped>) {
        (self.filed.into_values().map(|(finding, _)| finding).collect(), self.dropped)
    }
}
