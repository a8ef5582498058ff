//! A run that takes the steps of a base in their order, and between them probes what only the new build has.

use super::Explorer;
use super::step::StepStart;
use crate::engine::comparing::{Arrival, Play, Player, Renames, Tally};
use crate::engine::navigator::{Navigator, Setback};
use crate::engine::scheduler::NewGround;
use crate::findings::Status;
use crate::findings::comparison::{Base, BaseStep};
use crate::findings::store::log::{Step, Stop, StopKind};
use crate::findings::store::{Decision, StoredRun};
use crate::model::page::Observation;
use crate::model::probe::{OncePer, Probe, Trail};
use crate::model::record::Storage;
use anyhow::Result;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;

/// New ground may have no end, so once it has had this share of a limit, the rest waits for the base's steps.
const SHARE_OF_NEW_GROUND: f64 = 0.4;

/// Where the run is among the base's steps.
#[derive(Default)]
struct Following {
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
        let (mut following, mut looks) = (Following::default(), Some(Vec::new()));
        while let Some(step) = base.next_step()? {
            self.scheduler().new_ground.iter_mut().for_each(|it| it.note_base(&step.recording.trail));
            let Some((decision, logged)) = step.as_logged_in(run) else {
                looks.iter_mut().for_each(|all| all.extend(step.is_a_look.then(|| step.clone())));
                continue;
            };
            // What the base's first pages have must be known before the lenses are asked about them.
            if let Some(looks) = looks.take() {
                if let Some(stop) = self.start_or_stop().await? {
                    return Ok(stop);
                }
                self.compare_looks(&mut following, &looks).await?;
            }
            if let Some(stop) = self.out_of_time() {
                return Ok(stop);
            }
            if let Some(reason) = self.take_step_of_the_base(&mut following, step, &decision, logged).await? {
                return Ok(Stop::new(StopKind::Blocked, reason));
            }
        }
        self.look_for_the_rest(&base.findings).await?;
        self.scheduler().note_progress(true);
        let stop = self.work().await?;
        let is_whole =
            stop.kind < StopKind::MaxSteps || (stop.kind == StopKind::MaxSteps && self.scheduler().frontier.is_empty());
        let whole = Stop::new(StopKind::Exhausted, "the steps of the base were taken, and what is new was probed");
        Ok(if is_whole { whole } else { stop })
    }

    /// No step may lead to the pages that a run starts on.
    async fn compare_looks(&mut self, following: &mut Following, looks: &[BaseStep]) -> Result<()> {
        let role = self.navigator.sessions.active.role;
        for look in looks.iter().filter(|it| it.repro.probe.identity == role || it.repro.probe.identity.is_named()) {
            if let Ok((play, _)) = self.play_in_its_turn(following, look).await? {
                self.tally().played.insert(0);
                let ids: Vec<_> = self.log().findings.iter().map(|it| it.id.clone()).collect();
                let differences = self.unexplained(play.differences, look, &ids);
                self.confirm_changes(&mut following.renames, look, differences).await?;
                self.survey();
            }
        }
        Ok(())
    }

    /// Returns how the target was lost, if it was.
    async fn take_step_of_the_base(
        &mut self,
        following: &mut Following,
        mut step: BaseStep,
        decision: &Decision,
        logged: &Step,
    ) -> Result<Option<String>> {
        let is_in_memory = step.recording.records.iter().any(|it| it.storage == Storage::Memory);
        if !matches!(self.arrival_at(&step, following), Arrival::InPlace(_)) && !is_in_memory {
            self.probe_new_ground(following).await?;
        }
        let records = self.navigator.pool.transport.guard.records();
        step.repro.skip_recipes(|mark| records.read().named_in(mark).is_some());
        let mut tries = 0;
        let (played, probe) = loop {
            tries += 1;
            let played = self.play_in_its_turn(following, &step).await?;
            let start = played.as_ref().map_or(step.recording.trail.first(), |(play, _)| play.trail.first());
            let probe = probe_of(logged, decision, &step.recording.trail, start);
            let setback = match &played {
                Ok((play, start)) => self.navigator.setback_in(&probe, &play.trail, &start.way, tries).await?,
                Err(_) => self.navigator.setback_on_the_way(step.repro.probe.operation.is_none(), tries).await?,
            };
            match setback {
                Some(Setback::TargetLost(reason)) => return Ok(Some(reason)),
                Some(Setback::TryAgain) => {}
                None => break (played, probe),
            }
        };
        let is_whole = played.as_ref().is_ok_and(|(play, _)| play.cut_short.is_none());
        following.last_page = is_whole.then(|| step.recording.trail.last().clone());
        self.navigator.is_page_stale |= !is_whole;
        let obstacle = played
            .as_ref()
            .map_or_else(Some, |(play, _)| play.cut_short.as_ref().filter(|_| play.differences.is_empty()));
        self.tally().note_tried(logged, obstacle);
        let Ok((Play { trail, differences, cut_short, .. }, start)) = played else { return Ok(None) };
        self.scheduler().memory.note_attempt(&decision.keys);
        let mut ids = Vec::new();
        if !trail.turns.is_empty()
            && let Some(written) = self.finish_step(start, &decision.keys, &probe, trail, cut_short).await?
        {
            self.tally().played.insert(written.n);
            ids = written.leads_to;
        }
        let differences = self.unexplained(differences, &step, &ids);
        self.confirm_changes(&mut following.renames, &step, differences).await?;
        if !self.navigator.is_page_stale {
            self.survey();
        }
        Ok(None)
    }

    async fn play_in_its_turn(
        &mut self,
        following: &mut Following,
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
        let play = self.player(following).play_from(start, step).await?;
        if let (Ok(Play { trail, .. }), Some(new_ground)) = (&play, &mut self.scheduler().new_ground) {
            new_ground.note_renames(&step.recording.trail.pages[trail.turns.len()], trail.last());
        }
        Ok(play.map(|play| (play, step_start)))
    }

    fn player<'p>(&'p mut self, following: &'p mut Following) -> Player<'p, 'a> {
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

    async fn probe_new_ground(&mut self, following: &mut Following) -> Result<()> {
        let charter = &self.plan.charter;
        let has_had_its_share = |following: &Following| {
            following.new_steps as f64 >= charter.max_steps as f64 * SHARE_OF_NEW_GROUND
                || charter.time_limit.is_some_and(|it| following.new_time >= it.mul_f64(SHARE_OF_NEW_GROUND))
        };
        self.scheduler().note_progress(true);
        while !has_had_its_share(following) {
            let since = Instant::now();
            if self.advance_with_early_timers().await?.is_some() {
                break;
            }
            (following.new_steps, following.new_time) = (following.new_steps + 1, following.new_time + since.elapsed());
            following.last_page = None;
        }
        Ok(())
    }
}

/// What the base's lens had proposed, as far as the rest of a step needs to know.
fn probe_of(logged: &Step, decision: &Decision, base: &Trail, start: &Observation) -> Probe {
    Probe {
        lens: logged.lens.clone(),
        summary: logged.action.clone(),
        reason: format!("the base took this as its step {}", logged.n),
        cites: vec![start.find(&base.first().describe(decision.target)).unwrap_or(0)],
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
