//! A run that takes the steps of a base in their order, and between them probes what only the new build has.

use super::Explorer;
use super::step::StepStart;
use crate::engine::comparing::{Arrival, Play, Player, Renames, Tally, play_again};
use crate::engine::navigator::{Navigator, Setback};
use crate::engine::scheduler::NewGround;
use crate::findings::comparison::differences::Difference;
use crate::findings::comparison::{Base, BaseStep, Kind};
use crate::findings::store::log::{Step, Stop, StopKind};
use crate::findings::store::{Decision, StoredRun, write_whole};
use crate::findings::{Finding, Status};
use crate::model::page::Observation;
use crate::model::probe::{OncePer, Probe, Trail};
use crate::model::record::Storage;
use anyhow::Result;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;

/// New ground may have no end, so once it has had this share of a limit, the rest waits for the base's steps.
const SHARE_OF_NEW_GROUND: f64 = 0.4;

/// Where the run is among the base's steps.
struct Following<'b> {
    run: &'b StoredRun,
    renames: Renames,
    /// The base's last page, if the new build has got as far.
    last_page: Option<Arc<Observation>>,
    /// What new ground has taken so far.
    new_steps: usize,
    new_time: Duration,
}

impl<'a> Explorer<'a> {
    pub async fn follow(&mut self, run: &StoredRun) -> Result<Stop> {
        let guard = self.navigator.pool.transport.guard.clone();
        let mut base = Base::new(run, &self.plan.charter, self.plan.lexicon.clone(), || guard.mint_mark())?;
        let settled = base.findings.iter().filter(|it| it.status != Status::Inconclusive);
        self.verifier.of_the_base =
            Some(settled.map(|it| (it.fingerprint.clone(), it.grounds().reproduction)).collect());
        self.tally = Some(Tally::of(run));
        self.scheduler().new_ground = Some(NewGround::beyond(run, self.plan)?);
        let mut following =
            Following { run, renames: Renames::new(), last_page: None, new_steps: 0, new_time: Duration::ZERO };
        let mut has_started = false;
        for position in 0.. {
            let Some(step) = base.next_step()? else { break };
            self.scheduler().new_ground.iter_mut().for_each(|it| it.note_base(&step.recording.trail));
            // The looks that a run starts with are this run's own too.
            if step.recording.decision.is_none() {
                continue;
            }
            if !std::mem::replace(&mut has_started, true)
                && let Some(stop) = self.start_or_stop().await?
            {
                return Ok(stop);
            }
            if let Some(stop) = self.out_of_time() {
                return Ok(stop);
            }
            if let Some(stop) = self.take_step_of_the_base(&mut following, step, position).await? {
                return Ok(stop);
            }
        }
        self.look_for_the_rest(&base.findings).await?;
        self.scheduler().note_progress(true);
        let stop = self.work().await?;
        let has_run_out = matches!(stop.kind, StopKind::Exhausted | StopKind::NoProgress | StopKind::GoalMet);
        let is_whole = has_run_out || (stop.kind == StopKind::MaxSteps && self.scheduler().frontier.is_empty());
        Ok(if is_whole {
            Stop::new(StopKind::Exhausted, "the steps of the base were taken, and what is new was probed")
        } else {
            stop
        })
    }

    /// Returns why the run is over, if the target is lost.
    async fn take_step_of_the_base(
        &mut self,
        following: &mut Following<'_>,
        mut step: BaseStep,
        position: usize,
    ) -> Result<Option<Stop>> {
        let Some((decision, logged)) = step.recording.decision.clone().and_then(|decision| {
            let logged =
                following.run.steps.iter().find(|it| it.n == step.recording.step && it.key == decision.keys.key)?;
            Some((decision, logged))
        }) else {
            return Ok(None);
        };
        let is_in_memory = step.recording.records.iter().any(|it| it.storage == Storage::Memory);
        if !matches!(self.arrival_at(&step, following), Arrival::InPlace(_)) && !is_in_memory {
            self.probe_new_ground(following).await?;
        }
        let records = self.navigator.pool.transport.guard.records();
        step.repro.skip_recipes(|mark| records.read().named_in(mark).is_some());
        for tries in 1.. {
            let (play, step_start) = match self.play_in_its_turn(following, &step).await? {
                Ok(played) => played,
                Err(reason) => {
                    match self.navigator.setback_on_the_way(step.repro.probe.operation.is_none(), tries).await? {
                        Some(Setback::TargetLost(reason)) => return Ok(Some(Stop::new(StopKind::Blocked, reason))),
                        Some(Setback::TryAgain) => continue,
                        None => {
                            self.tally.iter_mut().for_each(|it| it.note_skipped(logged, &reason));
                            (following.last_page, self.navigator.is_page_stale) = (None, true);
                            break;
                        }
                    }
                }
            };
            let probe = probe_of(logged, &decision, &step.recording.trail, &play.trail);
            match self.navigator.setback_in(&probe, &play.trail, &step_start.way, tries).await? {
                Some(Setback::TargetLost(reason)) => return Ok(Some(Stop::new(StopKind::Blocked, reason))),
                Some(Setback::TryAgain) => continue,
                None => {}
            }
            let Play { trail, differences, cut_short, .. } = play;
            let is_whole = cut_short.is_none();
            following.last_page = is_whole.then(|| step.recording.trail.last().clone());
            self.navigator.is_page_stale |= !is_whole;
            self.tally
                .iter_mut()
                .for_each(|it| it.note_played(logged, cut_short.as_deref().filter(|_| differences.is_empty())));
            self.scheduler().memory.note_attempt(&decision.keys);
            let written = match trail.turns.is_empty() {
                true => None,
                false => self.finish_step(step_start, &decision.keys, &probe, trail, cut_short).await?,
            };
            let differences = self.unexplained(differences, &step, written.as_ref());
            self.confirm_changes(following, &step, position, differences).await?;
            if !self.navigator.is_page_stale {
                self.survey();
            }
            break;
        }
        Ok(None)
    }

    async fn play_in_its_turn(
        &mut self,
        following: &mut Following<'_>,
        step: &BaseStep,
    ) -> Result<Result<(Play, StepStart), String>> {
        let first = step.recording.trail.first();
        if let Err(failure) = self.navigator.act_as(first.identity).await? {
            return Ok(Err(failure.to_string()));
        }
        let (arrival, since) = (self.arrival_at(step, following), Instant::now());
        self.navigator.is_page_stale &= first.snapshot.operation.is_some();
        self.navigator.has_renewed_its_session = false;
        let start = match self.player(following).arrive(step, arrival).await? {
            Ok(start) => start,
            Err(reason) => return Ok(Err(reason)),
        };
        self.support_time += since.elapsed();
        let step_start = self.step_start(&start.page);
        self.navigator.pool.forget_reloads();
        Ok(self.player(following).play_from(start, step).await?.map(|play| (play, step_start)))
    }

    fn player<'p>(&'p mut self, following: &'p mut Following<'_>) -> Player<'p, 'a> {
        let Navigator { pool, sessions, .. } = &mut self.navigator;
        Player { pool, sessions, renames: &mut following.renames, pictured: &[] }
    }

    fn arrival_at(&self, step: &BaseStep, following: &Following) -> Arrival {
        let (first, here) = (step.recording.trail.first(), &self.navigator.sessions.active.way.last);
        let last = following.last_page.as_ref().filter(|it| it.snapshot.document == first.snapshot.document);
        let leg = step.repro.lead_in().get(1..).unwrap_or_default();
        let is_on_the_way = here.actions.len() <= leg.len()
            && here
                .actions
                .iter()
                .zip(leg)
                .all(|(done, wanted)| (done.verb, &done.value) == (wanted.verb, &wanted.value));
        match last.filter(|_| !self.navigator.is_page_stale) {
            _ if first.snapshot.operation.is_some() => Arrival::InPlace(0),
            Some(last) if step.repro.lead_in().first().is_some_and(|it| it.value == last.url()) && is_on_the_way => {
                Arrival::InPlace(here.actions.len())
            }
            Some(_) => Arrival::Link,
            None => Arrival::Load,
        }
    }

    async fn probe_new_ground(&mut self, following: &mut Following<'_>) -> Result<()> {
        let charter = &self.plan.charter;
        let has_had_its_share = |following: &Following| {
            following.new_steps as f64 >= charter.max_steps as f64 * SHARE_OF_NEW_GROUND
                || charter.time_limit.is_some_and(|it| following.new_time >= it.mul_f64(SHARE_OF_NEW_GROUND))
        };
        self.scheduler().note_progress(true);
        while !has_had_its_share(following) {
            let since = Instant::now();
            if self.advance().await?.is_some() {
                break;
            }
            (following.new_steps, following.new_time) = (following.new_steps + 1, following.new_time + since.elapsed());
            following.last_page = None;
        }
        Ok(())
    }

    /// Less those that are known, and those that a new finding of the step or the lack of an old one accounts for.
    fn unexplained(
        &mut self,
        differences: Vec<Difference>,
        step: &BaseStep,
        written: Option<&Step>,
    ) -> Vec<Difference> {
        let (shared, Some(tally)) = (self.shared.clone(), &mut self.tally) else { return Vec::new() };
        let log = shared.log.borrow();
        let ids = written.map_or(&[][..], |it| &it.leads_to);
        let found: Vec<_> = log.findings.iter().filter(|it| ids.contains(&it.id)).collect();
        // The base may have shown it without getting to file it.
        let unknown: Vec<_> = found.iter().filter(|it| !tally.base_has(it)).collect();
        if !unknown.is_empty() && step.recording.excuse.is_none() {
            let trail =
                step.recording.at_rest.iter().fold(step.recording.trail.clone(), |trail, page| trail.reread_as(page));
            let verdicts = self.plugin_set.judge_again(&trail, |id| unknown.iter().any(|it| it.oracle == id));
            tally.note_shown_by_the_base(verdicts.into_iter().map(|it| it.fingerprint));
        }
        tally.sift(differences, written.map(|it| it.n), &found)
    }

    /// A list that is in a random order may come out the same twice, so it is played once more.
    async fn confirm_changes(
        &mut self,
        following: &mut Following<'_>,
        step: &BaseStep,
        position: usize,
        mut differences: Vec<Difference>,
    ) -> Result<()> {
        let mut pictures = HashMap::new();
        for is_the_first in [true, false] {
            let needs_it = |it: &Difference| is_the_first || it.kind == Kind::List;
            let pages: Vec<_> = differences.iter().filter(|it| needs_it(it)).map(|it| it.page).collect();
            if pages.is_empty() {
                break;
            }
            let play = play_again(&mut self.navigator.pool, &mut following.renames, step, &pages).await?;
            self.navigator.is_page_stale |= self.navigator.sessions.active.catch_up().await?;
            for gone in
                differences.extract_if(.., |it| needs_it(it) && !play.as_ref().is_some_and(|play| play.shows(it)))
            {
                self.tally.iter_mut().for_each(|tally| tally.note_unrepeated(&gone));
            }
            pictures.extend(play.into_iter().flat_map(|it| it.pictures));
        }
        let (n, session) = (self.steps(), self.log().store.session.clone());
        let Some(tally) = &mut self.tally else { return Ok(()) };
        for difference in differences {
            let picture = pictures.get(&difference.page);
            let change = tally.note_change(difference, step, n, position);
            picture.into_iter().try_for_each(|it| write_whole(&change.picture(&session, "head"), it))?;
        }
        Ok(())
    }

    /// A finding of the base counts as fixed only if its own actions no longer show it.
    async fn look_for_the_rest(&mut self, findings: &[Finding]) -> Result<()> {
        for known in findings.iter().filter(|it| matches!(it.status, Status::Fail | Status::Anomaly)) {
            let is_suspected = |explorer: &Self| explorer.log().findings.has_suspected(&known.fingerprint);
            let Some(repro) = known.repro.with_and_without_setup().pop().filter(|_| !is_suspected(self)) else {
                continue;
            };
            if self.revisit(&Finding { repro, ..known.clone() }).await? && !is_suspected(self) {
                self.tally.iter_mut().for_each(|it| it.note_fixed(&known.fingerprint));
            }
        }
        Ok(())
    }
}

/// What the base's lens had proposed, as far as the rest of a step needs to know.
fn probe_of(logged: &Step, decision: &Decision, base: &Trail, head: &Trail) -> Probe {
    Probe {
        lens: logged.lens.clone(),
        summary: logged.action.clone(),
        reason: format!("the base took this as its step {}", logged.n),
        cites: vec![head.first().find(&base.first().describe(decision.target)).unwrap_or(0)],
        variant: String::new(),
        once_per: OncePer::Page,
        intent: base.intent.clone(),
        priority: 1.0,
        topics: decision.topics.clone(),
        moves: Vec::new(),
        claims: Vec::new(),
        follow_up: None,
        once_as: None,
        is_long: base.is_long,
    }
}
