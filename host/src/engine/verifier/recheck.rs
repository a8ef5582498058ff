//! A suspicion becomes a finding only if it holds at rest and shows again in a fresh context.

use super::pictures::{is_a_page, screenshot};
use super::replay::{Replay, Suspicion, judge_at_rest};
use super::{Verifier, repro_of};
use crate::engine::cleanup::Cleanup;
use crate::engine::navigator::Navigator;
use crate::findings::store::Recording;
use crate::findings::{Reproduction, Screenshots, Sighting};
use crate::knowledge::records::Records;
use crate::model::action::Action;
use crate::model::http::Request;
use crate::model::mark::marks_in;
use crate::model::probe::Trail;
use crate::model::record::Record;
use crate::model::verdict::Verdict;
use anyhow::Result;
use indexmap::IndexMap;
use std::collections::{BTreeSet, HashMap};
use tokio::time::Instant;

/// A weaker suspicion that does not show again is not worth a further try.
const STRONG: f64 = 0.7;

impl Verifier<'_> {
    /// Judges a trail, rechecks what the oracles suspect, and returns the ids of the findings that it leads to.
    /// `lead_ins` are the ways to its first page, the shortest first.
    pub async fn examine(
        &mut self,
        navigator: &mut Navigator<'_>,
        recording: &mut Recording,
        lead_ins: &[Vec<Action>],
    ) -> Result<Vec<String>> {
        let (step, trail) = (recording.step, recording.trail.clone());
        let mut verdicts = self.plugin_set.judge(&trail);
        let mut ids = self.log().findings.screen(&mut verdicts, &trail, step, recording.excuse.as_deref());
        if verdicts.is_empty() {
            return Ok(ids);
        }
        let since = Instant::now();
        self.unchecked = verdicts.clone();
        let wanted: Vec<_> = verdicts.iter().map(|it| Suspicion::of(it, self.is_minor(it))).collect();
        let (trail, at_rest, mut holding) =
            judge_at_rest(&mut navigator.sessions, &self.plugin_set, &trail, &wanted).await?;
        recording.at_rest = at_rest;
        self.log().findings.drop_those_gone(&verdicts, &holding, step);
        ids.extend(self.log().findings.screen(&mut holding, &trail, step, None));
        // A replay of a delete that removed another record would remove one more.
        let harmed_at = harmful_delete_in(&trail, &navigator.pool.transport.guard.records().read());
        // What can only be an anomaly is not worth another record.
        let has_written = trail.results().iter().flat_map(|page| &page.snapshot.requests).any(is_a_stored_mark)
            || (trail.is_long && trail.actions().any(|it| !it.marks.is_empty()));
        // A replay's page may have other amounts and ids than the verdict names.
        let mut pictures = HashMap::new();
        for verdict in &holding {
            pictures.insert(verdict.fingerprint.clone(), screenshot(&mut navigator.sessions, verdict, &trail).await?);
        }
        let (plain, doubtful): (Vec<_>, Vec<_>) = holding.into_iter().partition(|it| {
            let needs_no_replay = it.is_in_plain_sight && !pictures[&it.fingerprint].is_empty();
            ((needs_no_replay || has_written) && self.is_minor(it))
                || self.reproduction_on_the_base(&it.fingerprint).is_some()
                || harmed_at.is_some_and(|at| at < self.end_of(&trail, it))
        });
        self.unchecked = doubtful;
        for verdict in plain {
            let shots = Screenshots { before: None, after: pictures[&verdict.fingerprint].clone() };
            let repro =
                repro_of(&navigator.pool, &trail, lead_ins.first().unwrap_or(&recording.lead_in), &recording.lead_in)
                    .showing_after(self.seen_after(&trail, &verdict));
            let reproduction =
                self.reproduction_on_the_base(&verdict.fingerprint).cloned().unwrap_or(Reproduction::NotReplayed);
            ids.push(self.log().file(Sighting::new(verdict, &trail, step, repro, reproduction), &shots)?);
        }
        if !self.unchecked.is_empty() {
            let shared = self.shared.clone();
            let _alone = shared.acting.write().await;
            ids.extend(self.confirm(navigator, &trail, step, lead_ins, &pictures).await?);
            // The page may hold in memory a token that the replay has used up.
            navigator.is_page_stale |= navigator.sessions.active.catch_up().await?;
        }
        self.time_spent += since.elapsed();
        Ok(ids)
    }

    async fn confirm(
        &mut self,
        navigator: &mut Navigator<'_>,
        trail: &Trail,
        step: usize,
        lead_ins: &[Vec<Action>],
        pictures: &HashMap<String, Vec<u8>>,
    ) -> Result<Vec<String>> {
        let whole = lead_ins.last().map_or(&[][..], Vec::as_slice);
        let (mut ids, mut obstacle) = (Vec::new(), None);
        let ends: HashMap<_, _> =
            self.unchecked.iter().map(|it| (it.fingerprint.clone(), self.end_of(trail, it))).collect();
        // The whole way is tried twice, which tells what is intermittent from what is gone.
        for (index, lead_in) in lead_ins.iter().map(Vec::as_slice).chain([whole]).enumerate() {
            let is_a_retry = index == lead_ins.len();
            let needed = Vec::from_iter(BTreeSet::from_iter(self.unchecked.iter().map(|it| ends[&it.fingerprint])));
            let is_worth_it = |it: &Verdict| !is_a_retry || it.strength >= STRONG;
            // What shows early in a long probe does not need the later action that could not be repeated.
            let is_cut_short = is_a_retry && obstacle.is_some();
            if !self.unchecked.iter().any(is_worth_it) || (is_cut_short && needed.len() == 1) {
                break;
            }
            if is_a_retry && trail.intent == "provoke" {
                remove_records_of(navigator, trail).await?;
            }
            let end = needed[if is_cut_short { 0 } else { needed.len() - 1 }];
            let repro = repro_of(&navigator.pool, &trail.up_to(end), lead_in, whole);
            let wanted: Vec<_> = self.unchecked.iter().map(|it| suspicion_in(trail, it, self.is_minor(it))).collect();
            let replay = self.replayer.replay(&mut navigator.pool, &repro, &wanted, false).await;
            let setting = if repro.probe.operation.is_some() { "from another session" } else { "in a fresh context" };
            navigator.sessions.active.support.push(format!("replayed {} action(s) {setting}", repro.repro.len()));
            let shown;
            (shown, obstacle) = match replay {
                Replay::Played(shown) => (shown, obstacle.filter(|_| is_cut_short)),
                Replay::Unplayable(reason) => (IndexMap::new(), Some(reason)),
            };
            for (fingerprint, mut shots) in shown {
                if !pictures[&fingerprint].is_empty() {
                    shots.after.clone_from(&pictures[&fingerprint]);
                }
                let reproduction =
                    Reproduction::Played { shown: 2, tries: 2 + usize::from(is_a_retry && !is_cut_short) };
                for verdict in Vec::from_iter(self.unchecked.extract_if(.., |it| it.fingerprint == fingerprint)) {
                    let repro = repro_of(&navigator.pool, &trail.up_to(ends[&fingerprint]), lead_in, whole)
                        .showing_after(self.seen_after(trail, &verdict));
                    ids.push(
                        self.log().file(Sighting::new(verdict, trail, step, repro, reproduction.clone()), &shots)?,
                    );
                }
            }
        }
        while let Some(verdict) = self.unchecked.pop() {
            // What could not be replayed is inconclusive, and what did not show again is dropped.
            let Some(reason) = obstacle.clone() else {
                self.log().findings.drop_unrepeated(&verdict, step);
                continue;
            };
            let repro = repro_of(&navigator.pool, trail, whole, whole).showing_after(self.seen_after(trail, &verdict));
            let shots = Screenshots { before: None, after: pictures[&verdict.fingerprint].clone() };
            ids.push(
                self.log()
                    .file(Sighting::new(verdict, trail, step, repro, Reproduction::Unplayable(reason)), &shots)?,
            );
        }
        Ok(ids)
    }

    /// In a comparison a new anomaly fails the build.
    fn is_minor(&self, verdict: &Verdict) -> bool {
        !self.criteria.could_convict(verdict) && self.of_the_base.is_none()
    }

    /// How far a replay goes. A long probe goes on to test other things.
    fn end_of(&self, trail: &Trail, verdict: &Verdict) -> usize {
        if trail.is_long { self.shown_by(trail, verdict) } else { trail.turns.len() }
    }

    /// What a read gave is seen at once. The later pages are only what it is compared with.
    fn seen_after(&self, trail: &Trail, verdict: &Verdict) -> usize {
        let is_a_read = |page: &usize| {
            let turn = page.checked_sub(1).and_then(|at| trail.turns.get(at));
            trail.is_long && turn.is_some_and(|it| it.action.is_a_direct_read())
        };
        verdict.page.filter(is_a_read).unwrap_or_else(|| self.shown_by(trail, verdict))
    }

    /// The last page that a verdict needs.
    fn shown_by(&self, trail: &Trail, verdict: &Verdict) -> usize {
        let shows_by = |page: &usize| {
            let verdicts = self.plugin_set.judge_again(&trail.up_to(*page), |id| id == verdict.oracle);
            verdicts.iter().any(|it| it.fingerprint == verdict.fingerprint)
        };
        verdict
            .page
            .map(|page| page.max(verdict.earlier_page.unwrap_or(0)))
            .filter(|page| *page < trail.turns.len())
            .filter(shows_by)
            .unwrap_or(trail.turns.len())
    }
}

/// A replay may need the very slot or number that the step's own records have taken.
async fn remove_records_of(navigator: &mut Navigator<'_>, trail: &Trail) -> Result<()> {
    let first = {
        let known = navigator.pool.transport.guard.records();
        let known = known.read();
        let is_its_own = |record: &&Record| {
            record.marks.first().is_some_and(|mark| trail.actions().any(|it| it.marks.contains(mark)))
        };
        known.all().iter().find(is_its_own).map(|it| it.number)
    };
    let Some(first) = first else { return Ok(()) };
    navigator.is_page_stale = true;
    Cleanup::new(&mut navigator.pool, &mut navigator.sessions).early().run(first).await
}

fn is_a_stored_mark(request: &Request) -> bool {
    let has_a_mark = || request.request_body.as_deref().is_some_and(|body| marks_in(body).next().is_some());
    request.own && request.is_write() && request.succeeded() && has_a_mark()
}

fn harmful_delete_in(trail: &Trail, records: &Records) -> Option<usize> {
    let mut turns = trail.pages.iter().zip(&trail.turns);
    turns.position(|(page, turn)| turn.target.is_some_and(|id| records.is_a_harmful_delete(page, id)))
}

fn suspicion_in<'v>(trail: &Trail, verdict: &'v Verdict, is_minor: bool) -> Suspicion<'v> {
    let page = verdict.page_in(trail);
    let outline = verdict.element.filter(|id| page.has(*id)).map(|id| page.describe(id));
    let is_passed = trail.is_long || verdict.page.is_some_and(|it| it < trail.turns.len());
    Suspicion {
        view: (is_passed && page.snapshot.operation.is_none() && (trail.is_long || is_a_page(page)))
            .then_some((verdict, outline)),
        ..Suspicion::of(verdict, is_minor)
    }
}
