//! From verdicts to findings: one finding for one bug, a status by the policy, and a reason for all that is dropped.

use super::false_positives::FalsePositives;
use super::{Category, Conclusion, Criteria, Finding, Grounds, Instance, Repro, Reproduction, Status, Symptom};
use crate::config::policy::Level;
use crate::findings::store::log::{DropCause, Dropped};
use crate::findings::store::{Earlier, FORMAT};
use crate::model::mark::without_marks;
use crate::model::page::{route_of, without_digits};
use crate::model::probe::Trail;
use crate::model::role::Role;
use crate::model::verdict::{Cause, Verdict};
use anyhow::Result;
use indexmap::IndexMap;
use std::collections::HashMap;

const MOST_INSTANCES: usize = 80;
const MOST_PLACES: usize = 3;
/// After this many replays that did not show it, a suspicion is not rechecked again.
const MOST_FAILED_REPLAYS: usize = 2;

#[derive(Default)]
pub struct Screenshots {
    pub before: Option<Vec<u8>>,
    pub after: Vec<u8>,
}

/// A verdict that is to become a finding.
pub struct Sighting {
    verdict: Verdict,
    place: String,
    identity: Role,
    step: usize,
    repro: Repro,
    reproduction: Reproduction,
    symptom: Option<Symptom>,
}

impl Sighting {
    pub fn new(verdict: Verdict, trail: &Trail, step: usize, repro: Repro, reproduction: Reproduction) -> Self {
        let page = verdict.page_in(trail);
        let target = verdict.element.filter(|id| page.has(*id)).map(|id| page.locator(id));
        let symptom = verdict.symptom.clone().map(|(kind, value)| Symptom { kind, value, target });
        Self { symptom, place: verdict.place_in(trail), identity: page.identity, verdict, step, repro, reproduction }
    }
}

pub struct Findings<'p> {
    criteria: &'p Criteria,
    /// By fingerprint.
    filed: IndexMap<String, Finding>,
    /// By fingerprint, also for the suspicions that are not filed yet.
    instances: HashMap<String, Vec<Instance>>,
    dropped: Vec<Dropped>,
    /// What it dropped is not worth raising again for the same cause.
    earlier: &'p Earlier,
    failed_replays: HashMap<String, usize>,
    pub false_positives: FalsePositives<'p>,
}

impl<'p> Findings<'p> {
    pub fn new(criteria: &'p Criteria, earlier: &'p Earlier) -> Self {
        Self {
            criteria,
            filed: IndexMap::new(),
            instances: HashMap::new(),
            dropped: Vec::new(),
            earlier,
            failed_replays: HashMap::new(),
            false_positives: FalsePositives::new(criteria),
        }
    }

    /// Takes up the findings and dropped hypotheses of a run that is resumed.
    pub fn restore(&mut self, findings: &[Finding], dropped: &[Dropped]) {
        self.filed.extend(findings.iter().map(|it| (it.fingerprint.clone(), it.clone())));
        self.instances.extend(findings.iter().map(|it| (it.fingerprint.clone(), it.also.clone())));
        self.dropped.extend_from_slice(dropped);
        self.false_positives.note_matches(dropped);
    }

    /// Takes in a finding of another session, and returns its id here. Of two with one fingerprint the graver stays,
    /// and `keep` is called on that one if it is the newcomer.
    pub fn adopt(&mut self, mut finding: Finding, keep: impl FnOnce(&mut Finding) -> Result<()>) -> Result<String> {
        let Finding { title, place, identity, actual, also, .. } = finding.clone();
        for instance in [Instance { title, place, identity, actual }].into_iter().chain(also) {
            self.note_instance(&finding.fingerprint, instance);
        }
        let known = self.filed.get(&finding.fingerprint);
        finding.id = self.id_for(&finding.fingerprint);
        finding.occurrences += known.map_or(0, |it| it.occurrences);
        match known.filter(|it| (it.status, -it.confidence) <= (finding.status, -finding.confidence)) {
            Some(graver) => finding = Finding { occurrences: finding.occurrences, ..graver.clone() },
            None => keep(&mut finding)?,
        }
        self.earlier.index.label(&mut finding);
        let (index, _) = self.filed.insert_full(finding.fingerprint.clone(), finding);
        Ok(self.filed[index].id.clone())
    }

    fn id_for(&self, fingerprint: &str) -> String {
        self.id_of(fingerprint).unwrap_or_else(|| format!("F-{:03}", self.filed.len() + 1))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Finding> {
        self.filed.values()
    }

    pub fn id_of(&self, fingerprint: &str) -> Option<String> {
        self.filed.get(fingerprint).map(|finding| finding.id.clone())
    }

    pub fn has_suspected(&self, fingerprint: &str) -> bool {
        self.filed.contains_key(fingerprint) || self.dropped.iter().any(|it| it.fingerprint == fingerprint)
    }

    pub fn dropped_earlier(&self) -> &[Dropped] {
        &self.earlier.dropped
    }

    pub fn count(&self) -> usize {
        self.filed.len()
    }

    /// Leaves in `verdicts` only the suspicions that need a recheck, and returns the ids of the known findings
    /// among the rest. An `excuse` says why nothing in this trail is the app's fault.
    pub fn screen(
        &mut self,
        verdicts: &mut Vec<Verdict>,
        trail: &Trail,
        step: usize,
        excuse: Option<&str>,
    ) -> Vec<String> {
        let criteria = self.criteria;
        let level_of = |it: &Verdict| {
            let severity = criteria.severity(&it.oracle, &it.rule_id, &it.place_in(trail), it.page_in(trail).identity);
            severity.map(|it| it.level)
        };
        verdicts.retain(|it| level_of(it) != Some(Level::Off));
        verdicts.sort_by(|first, second| second.strength.total_cmp(&first.strength));
        let outage = verdicts.iter().find(|it| it.cause == Some(Cause::Environment)).map(|it| it.title.clone());
        let (mut seen, mut ids) = (Vec::new(), Vec::new());
        verdicts.retain(|verdict| {
            let ours = excuse.filter(|_| !verdict.is_despite_the_bounds).map(|text| (DropCause::OurDoing, text.into()));
            let of_the_outage = outage.as_ref().filter(|_| verdict.cause.is_none());
            let of_the_outage =
                of_the_outage.map(|it| (DropCause::Environment, format!("it came with another event: {it}")));
            let identity = verdict.page_in(trail).identity;
            let known = || Some((DropCause::KnownFalsePositive, self.false_positives.excuse(verdict, identity)?));
            if let Some((cause, reason)) = ours.or(of_the_outage).or_else(known) {
                if !self.filed.contains_key(&verdict.fingerprint) {
                    self.drop_suspicion(verdict, step, cause, &reason);
                }
                return false;
            }
            self.note_instance(&verdict.fingerprint, Instance::of(verdict, trail));
            if seen.contains(&verdict.fingerprint) {
                return false;
            }
            seen.push(verdict.fingerprint.clone());
            let is_settled = self.failed_replays.get(&verdict.fingerprint) >= Some(&MOST_FAILED_REPLAYS);
            // Stronger evidence, a second chance at a replay, or a page on which it may convict is worth another recheck.
            let is_worth_a_recheck = |known: &Finding| match (
                known.severity(criteria).level == Level::Fail,
                level_of(verdict) == Some(Level::Fail),
            ) {
                (could, can) if could != can && known.rule == verdict.rule_id => can,
                _ => known.grounds().strength < verdict.strength || known.status == Status::Inconclusive,
            };
            match self.filed.get_mut(&verdict.fingerprint) {
                Some(known) if is_settled || !is_worth_a_recheck(known) => {
                    known.occurrences += 1;
                    ids.push(known.id.clone());
                    false
                }
                _ => !is_settled,
            }
        });
        ids
    }

    /// One finding lists each route and subject once, so that a fault in every row or on every page stays one entry.
    fn note_instance(&mut self, fingerprint: &str, instance: Instance) {
        let known = self.instances.entry(fingerprint.into()).or_default();
        let alike: Vec<_> = known.iter().filter(|it| subject_of(&it.title) == subject_of(&instance.title)).collect();
        let is_new = !alike
            .iter()
            .any(|it| route_of(&it.place) == route_of(&instance.place) && it.identity == instance.identity);
        if is_new && known.len() < MOST_INSTANCES && alike.len() < MOST_PLACES {
            known.push(instance);
        }
    }

    /// Verdicts on the whole run have no trail to replay.
    pub fn screen_conclusions(&mut self, verdicts: Vec<Verdict>) -> Vec<Sighting> {
        let mut sightings = Vec::new();
        let criteria = self.criteria;
        let severity =
            |it: &Verdict| criteria.severity(&it.oracle, &it.rule_id, criteria.target.as_str(), Role::Anonymous);
        for verdict in verdicts.into_iter().filter(|it| severity(it).is_none_or(|it| it.level != Level::Off)) {
            match self.false_positives.excuse(&verdict, Role::Anonymous) {
                Some(reason) => self.drop_suspicion(&verdict, 0, DropCause::KnownFalsePositive, &reason),
                None if self.filed.contains_key(&verdict.fingerprint) => {}
                None => sightings.push(Sighting {
                    verdict,
                    place: self.criteria.target.to_string(),
                    identity: Role::Anonymous,
                    step: 0,
                    repro: Repro::default(),
                    reproduction: Reproduction::NotReplayed,
                    symptom: None,
                }),
            }
        }
        sightings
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
        if !self
            .dropped
            .iter()
            .chain(&self.earlier.dropped)
            .any(|it| it.fingerprint == verdict.fingerprint && it.cause == cause)
        {
            self.dropped.push(Dropped {
                what: format!("{} (expected {})", verdict.title, verdict.expected),
                why_dropped: reason.into(),
                cause,
                category: cause.category(),
                oracle: verdict.oracle.clone(),
                step,
                fingerprint: verdict.fingerprint.clone(),
            });
        }
    }

    /// Makes a finding, or renews the one with the same fingerprint.
    pub fn file(&mut self, sighting: Sighting) -> &mut Finding {
        let Sighting { verdict, place, identity, step, repro, reproduction, symptom } = sighting;
        if let Reproduction::Unplayable(_) = reproduction {
            *self.failed_replays.entry(verdict.fingerprint.clone()).or_default() += 1;
        }
        let earlier = self.filed.get(&verdict.fingerprint);
        let mut finding = Finding {
            format: FORMAT,
            id: self.id_for(&verdict.fingerprint),
            title: verdict.title,
            status: Status::Anomaly,
            area: self.criteria.area(&verdict.oracle).into(),
            oracle: verdict.oracle,
            rule: verdict.rule_id,
            oracle_detail: verdict.rule,
            place,
            expected: verdict.expected,
            actual: verdict.actual,
            facts: verdict.evidence,
            also: Vec::new(),
            evidence: Vec::new(),
            confidence: 0.0,
            factors: Vec::new(),
            verdict: Conclusion::NeedsSpec,
            category: Category::NeedsInvestigation,
            fingerprint: verdict.fingerprint.clone(),
            new: true,
            marked: None,
            occurrences: earlier.map_or(0, |it| it.occurrences) + 1,
            step,
            reproduced: String::new(),
            identity,
            symptom,
            repro,
            session: String::new(),
            charter: String::new(),
        };
        self.earlier.index.label(&mut finding);
        finding.grade(&Grounds { strength: verdict.strength, cause: verdict.cause, reproduction }, self.criteria);
        let (index, _) = self.filed.insert_full(verdict.fingerprint, finding);
        &mut self.filed[index]
    }

    /// Takes back the findings that were made after the first `count`.
    pub fn truncate(&mut self, count: usize) {
        self.filed.truncate(count);
    }

    /// Counts a further replay of a finding, with the actions that showed it if any did.
    pub fn note_replay(&mut self, fingerprint: &str, shown_by: Option<Repro>) -> &mut Finding {
        let finding = &mut self.filed[fingerprint];
        let mut grounds = finding.grounds();
        if let Reproduction::Played { shown, tries } = &mut grounds.reproduction {
            (*shown, *tries) = (*shown + usize::from(shown_by.is_some()), *tries + 1);
        }
        shown_by.into_iter().for_each(|repro| finding.repro = repro);
        finding.grade(&grounds, self.criteria);
        finding
    }

    pub fn take_parts(&mut self) -> (Vec<Finding>, Vec<Dropped>) {
        for finding in self.filed.values_mut() {
            finding.also = self.instances.remove(&finding.fingerprint).unwrap_or_default();
            finding.also.retain(|it| {
                (&it.title, route_of(&it.place), it.identity)
                    != (&finding.title, route_of(&finding.place), finding.identity)
            });
            if finding.status != Status::Inconclusive && self.criteria.oracles.contains_key(&finding.oracle) {
                finding.grade(&finding.grounds(), self.criteria);
            }
        }
        (std::mem::take(&mut self.filed).into_values().collect(), std::mem::take(&mut self.dropped))
    }
}

fn subject_of(title: &str) -> String {
    without_digits(&without_marks(title))
}
