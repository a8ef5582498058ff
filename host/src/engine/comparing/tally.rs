//! What a comparison has found so far, with one entry for one cause.

use super::Doubts;
use crate::findings::comparison::differences::Difference;
use crate::findings::comparison::{BaseStep, Change, Comparison, Kind};
use crate::findings::steps;
use crate::findings::store::StoredRun;
use crate::findings::store::log::{Covered, Row, Step, Stop, StopKind};
use crate::findings::{Finding, Reproduction, State, Status};
use crate::model::page::route_of;
use indexmap::IndexMap;
use std::collections::{HashMap, HashSet};

/// After this many replays that did not show it, a difference is not replayed again.
const MOST_FAILED_REPLAYS: usize = 2;
const MOST_ROWS: usize = 20;

#[derive(Default)]
pub struct Tally {
    comparison: Comparison,
    doubts: Doubts,
    base_findings: Vec<Finding>,
    /// The ids of those that each step of the base leads to.
    base_leads: HashMap<usize, Vec<String>>,
    /// The fingerprints of its findings, and of what else the base's recordings show.
    pub on_the_base: HashSet<String>,
    /// The numbers that the base's steps have in this run. Its first looks are step 0.
    pub played: HashSet<usize>,
    /// For each step of the base that was not compared to its end, the reason.
    skipped: IndexMap<String, String>,
    /// The causes that have an entry, as a change or as a finding.
    settled: HashSet<String>,
    failed_replays: HashMap<String, usize>,
    tried_steps: usize,
    base_has_gaps: bool,
}

impl Tally {
    pub fn of(base: &StoredRun) -> Self {
        Self {
            comparison: Comparison::with(base),
            base_findings: base.findings.clone(),
            base_leads: base.steps.iter().map(|it| (it.n, it.leads_to.clone())).collect(),
            on_the_base: base.findings.iter().map(|it| it.fingerprint.clone()).collect(),
            base_has_gaps: base.coverage.iter().any(|it| it.kind == "lens" && it.status != Covered::Done),
            ..Self::default()
        }
    }

    pub fn base_has(&self, finding: &Finding) -> bool {
        self.on_the_base.contains(&finding.fingerprint)
    }

    /// `obstacle` has ended it early, and is no difference.
    pub fn note_tried(&mut self, step: &Step, obstacle: Option<&String>) {
        self.tried_steps += 1;
        self.comparison.compared_steps += usize::from(obstacle.is_none());
        self.skipped.extend(obstacle.map(|it| (format!("{}: {}", step.n, step.action), it.clone())));
    }

    pub fn note_fixed(&mut self, fingerprint: &str) {
        self.comparison.fixed.extend(self.base_findings.iter().find(|it| it.fingerprint == fingerprint).cloned());
    }

    pub fn note_unrepeated(&mut self, difference: &Difference) {
        *self.failed_replays.entry(difference.cause.clone()).or_default() += 1;
    }

    /// Returns those differences of a step that are worth a replay. `found` are the findings that it leads to here.
    pub fn sift(&mut self, differences: Vec<Difference>, base_step: usize, found: &[&Finding]) -> Vec<Difference> {
        let is_gone = |known: &&Finding| {
            (known.step == base_step || self.base_leads.get(&base_step).is_some_and(|it| it.contains(&known.id)))
                && found.iter().all(|it| it.fingerprint != known.fingerprint)
        };
        let regressions: Vec<_> = found.iter().copied().filter(|it| self.is_a_regression(it)).collect();
        let fixes: Vec<_> = self.base_findings.iter().filter(is_gone).collect();
        let mut worth_it = IndexMap::new();
        for difference in differences {
            let mut changes = self.doubts.changes.iter().map(|it| &it.1);
            let mut causes = regressions.iter().chain(fixes.iter().filter(|_| may_be_a_fix(&difference)));
            if causes.any(|it| is_about(it, &difference) || follows_from(it, &difference))
                || changes.any(|it| is_of_one_entry(it, &difference) || is_of_one_entry(&difference, it))
            {
                self.settled.insert(difference.cause);
            } else {
                worth_it.entry(difference.cause.clone()).or_insert(difference);
            }
        }
        let is_open = |cause: &String| {
            !self.settled.contains(cause) && self.failed_replays.get(cause) < Some(&MOST_FAILED_REPLAYS)
        };
        worth_it.into_values().filter(|it| is_open(&it.cause)).collect()
    }

    /// `n` is the number of the step in this run.
    pub fn note_change(&mut self, difference: Difference, step: &BaseStep, n: usize) -> &Change {
        let Difference { kind, title, place, base, head, page, .. } = difference.clone();
        let actions = Vec::from_iter(step.repro.lead_in().iter().chain(&step.repro.actions()[..page]));
        let actions = steps::instructions(&actions, &step.repro).into_iter().map(|it| it.text).collect();
        let (id, base_step) = (Change::id_of(&difference), step.recording.step);
        self.settled.insert(difference.cause.clone());
        self.doubts.changes.push((step.position, difference));
        self.comparison.changes.push_mut(Change {
            id,
            kind,
            title,
            place,
            base,
            head,
            accepted: false,
            step: n,
            base_step,
            actions,
        })
    }

    /// An anomaly may be meant, unless the base has taken the same step without it.
    fn is_a_regression(&self, finding: &Finding) -> bool {
        let is_new_behaviour = finding.status == Status::Anomaly
            && matches!(finding.grounds().reproduction, Reproduction::Played { .. })
            && self.played.contains(&finding.step);
        (finding.status == Status::Fail || is_new_behaviour) && !self.base_has(finding)
    }

    pub fn coverage(&self, stop: &Stop) -> Vec<Row> {
        let row = |item: String, why: &str| Row::new("base-step", item, Covered::NotReached, why);
        let mut rows: Vec<_> = self.skipped.iter().take(MOST_ROWS).map(|(step, why)| row(step.clone(), why)).collect();
        let (unlisted, untried) =
            (self.skipped.len() - rows.len(), self.comparison.base_steps.saturating_sub(self.tried_steps));
        rows.extend((unlisted > 0).then(|| row(format!("{unlisted} more"), "they could not be carried out")));
        let why = format!("{} has what the base itself did not cover", self.comparison.base_session.display());
        rows.extend(self.base_has_gaps.then(|| Row::new("base", "its untried probes", Covered::Partial, why)));
        rows.extend((untried > 0).then(|| row(format!("the last {untried}"), &stop.detail)));
        rows
    }

    /// "No changes" is only true of a base whose steps could be taken.
    pub fn unless_uncompared(&self, stop: Stop, findings: &[&Finding]) -> Stop {
        let Comparison { compared_steps, base_steps, changes, .. } = &self.comparison;
        let has_a_reason = !changes.is_empty() || findings.iter().any(|it| self.is_a_regression(it));
        if stop.kind.is_a_breakdown() || has_a_reason || compared_steps * 2 >= *base_steps {
            return stop;
        }
        let why = match self.skipped.first().filter(|_| self.skipped.len() * 2 > self.tried_steps) {
            Some((step, why)) => format!("step {step} failed, since {why}; start both builds with the same data"),
            None => format!("{}; raise --time-limit", stop.detail),
        };
        Stop::new(
            StopKind::Blocked,
            format!("only {compared_steps} of the base's {base_steps} steps were compared: {why}"),
        )
    }

    pub fn finish(mut self, findings: &[Finding]) -> (Comparison, Doubts) {
        let regressions: Vec<_> = findings.iter().filter(|it| self.is_a_regression(it)).collect();
        let changes =
            std::mem::take(&mut self.comparison.changes).into_iter().zip(std::mem::take(&mut self.doubts.changes));
        // Its finding may have come in a later step.
        let is_its_own =
            |it: &Difference| it.kind != Kind::Value || !regressions.iter().any(|finding| is_about(finding, it));
        (self.comparison.changes, self.doubts.changes) = changes.filter(|(_, it)| is_its_own(&it.1)).unzip();
        let regressions = regressions.into_iter().filter(|it| it.state() != State::Rejected);
        self.comparison.regressions = regressions.clone().map(|it| it.id.clone()).collect();
        self.doubts.regressions =
            regressions.filter(|it| !self.played.contains(&it.step)).map(|it| it.id.clone()).collect();
        self.comparison.persisting = findings.iter().filter(|it| self.base_has(it)).map(|it| it.id.clone()).collect();
        self.comparison.fixed.retain(|fixed| findings.iter().all(|it| it.fingerprint != fixed.fingerprint));
        (self.comparison, self.doubts)
    }
}

fn is_about(finding: &Finding, difference: &Difference) -> bool {
    let subject = match difference.kind {
        Kind::Value | Kind::Step | Kind::Control => format!("\"{}", difference.subject),
        _ => difference.subject.clone(),
    };
    let titles = || [&finding.title].into_iter().chain(finding.also.iter().map(|it| &it.title));
    let names_it = |title: &String| {
        let mut ends = title.match_indices(&subject).map(|(at, _)| title[at + subject.len()..].chars().next());
        ends.any(|next| next.is_none_or(|c| !c.is_alphanumeric() && c != '/'))
    };
    difference.kind != Kind::Control && titles().any(names_it)
}

/// Whether a difference of a step is what its finding looks like from outside.
fn follows_from(finding: &Finding, difference: &Difference) -> bool {
    // A long step may show one bug, and end at another much later.
    let is_at_its_end = !finding.repro.probe.long || finding.repro.probe.actions >= difference.page;
    finding.status == Status::Fail
        && (route_of(&finding.place) == route_of(&difference.place) || (difference.ends_the_step && is_at_its_end))
        && !(difference.kind == Kind::List && difference.ends_the_step)
        && !matches!(difference.kind, Kind::Control | Kind::Value | Kind::Field)
}

/// Several pages may show one list, and a link that it has lost cannot be clicked either.
fn is_of_one_entry(list: &Difference, other: &Difference) -> bool {
    let names_entries = list.title.contains('"');
    list.kind == Kind::List
        && match other.kind {
            Kind::List => names_entries && list.detail == other.detail,
            Kind::Step | Kind::Control => list.title.contains(&format!("\"{}\"", other.subject)),
            _ => false,
        }
}

/// A bug also goes with the page or the control that had it.
fn may_be_a_fix(difference: &Difference) -> bool {
    match difference.kind {
        Kind::Status => difference.head.starts_with('2'),
        Kind::Outcome => difference.head == "taken",
        kind => matches!(kind, Kind::Value | Kind::List | Kind::Field),
    }
}
