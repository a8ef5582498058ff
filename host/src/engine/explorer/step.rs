//! One step: carry out a probe, wait for its end state, judge it and write it down.

use super::Explorer;
use super::observed::describe;
use crate::config::focus::Subject;
use crate::engine::cleanup::Cleanup;
use crate::engine::executor::{EarlyStop, Executor};
use crate::engine::navigator::{Navigator, Setback, ends_at_a_login_form};
use crate::engine::scheduler::unfinished::obstacle_in;
use crate::findings::store::log::Step;
use crate::findings::store::{Decision, Recording};
use crate::knowledge::forms::ends_refused;
use crate::knowledge::memory::Keys;
use crate::knowledge::way::Way;
use crate::model::action::{Action, Verb};
use crate::model::http::Request;
use indexmap::IndexSet;

use crate::model::page::{Observation, address_of};

use crate::model::probe::{Probe, Trail, Turn};
use crate::model::role::Role;

use crate::transport::Failure;
use crate::transport::driver::Miss;

use anyhow::Result;
use std::sync::Arc;
use tokio::sync::RwLockReadGuard;
use tokio::time::Instant;

/// What must be noted before a step changes it.
pub struct StepStart {
    /// The ways to its first page, the shortest first.
    pub lead_ins: Vec<Vec<Action>>,
    pub way: Way,
    /// The number of the first record that it makes.
    first_record: usize,
    at_ms: u64,
}

impl Explorer<'_> {
    /// `acting` is released once the probe's actions are done. This is the `tries`-th time that it is taken.
    pub(super) async fn take_step(
        &mut self,
        start: Arc<Observation>,
        keys: &Keys,
        probe: &Probe,
        acting: RwLockReadGuard<'_, ()>,
        tries: usize,
    ) -> Result<Option<Setback>> {
        let is_everyones = self.scheduler().note_attempt(&start, keys, probe);
        self.navigator.is_on_common_ground =
            is_everyones || (self.navigator.is_on_common_ground && start.snapshot.operation.is_some());
        let step_start = self.step_start(&start);
        let mut trail =
            Trail { is_long: probe.is_long, ..Trail::starting_on(start.clone(), &probe.lens, &probe.intent) };
        self.navigator.pool.forget_reloads();
        let Navigator { pool, sessions, .. } = &mut self.navigator;
        let early_stop = Executor { plugin_set: &self.plugin_set, pool, sessions }.carry_out(probe, &mut trail).await?;
        let is_covered = matches!(early_stop, Some(EarlyStop::Failed(Failure::Missed { miss: Miss::Covered(_), .. })));
        let cut_short = early_stop.map(|it| it.to_string());

        drop(acting);
        if let Some(setback) = self.navigator.setback_in(probe, &trail, &step_start.way, tries).await? {
            self.scheduler().take_back(keys);
            return Ok(Some(setback));
        }
        if trail.turns.is_empty() {
            let reason = cut_short.unwrap_or_else(|| "there was nothing to do".into());
            // What lay over its control may be gone once the page is loaded again, and would cover the next one too.
            self.navigator.is_page_stale |= is_covered;
            if (is_covered || probe.destination(&start).is_some()) && self.scheduler().memory.forgive(keys) {
                self.navigator.is_page_stale = true;
                self.scheduler().coverage.probes.forget(&keys.key);
            } else {
                self.scheduler().coverage.probes.note(&keys.key, &probe.lens, &probe.summary, None, &reason);
            }
            self.navigator.sessions.active.support.push(format!("skipped \"{}\": {reason}", probe.summary));
            return Ok(None);
        }
        self.finish_step(step_start, keys, probe, trail, cut_short).await.map(|_| None)
    }

    /// Judges a trail, puts back what its probe has changed, and writes the step.
    pub(super) async fn finish_step(
        &mut self,
        step_start: StepStart,
        keys: &Keys,
        probe: &Probe,
        trail: Trail,
        cut_short: Option<String>,
    ) -> Result<Option<Step>> {
        let (start, way, first_record) = (trail.first().clone(), step_start.way.clone(), step_start.first_record);
        let shared = self.shared.clone();
        let _in_order = shared.log_order.lock().await;
        let only_looks = trail.actions().all(|action| matches!(action.verb, Verb::Become | Verb::SetViewport));
        let sets_conditions = trail.actions().any(|action| action.verb.sets_conditions());
        let mut direct =
            trail.results().iter().flat_map(|page| &page.snapshot.requests).filter(|it| it.kind == Request::DIRECT);
        self.navigator.is_page_stale |= direct.any(|it| it.is_write() && it.succeeded());
        // An error page shares its route with the real one, whose probes it must not use up.
        self.navigator.is_page_stale |= trail.last().error_status().is_some();
        let needs_login = ends_at_a_login_form(probe, &trail);
        // A form that was refused or given up on still holds its values and its errors.
        let is_left_half_done = cut_short.is_some() && probe.form_sent(&start).is_some();
        let is_spoilt = (probe.is_long && trail.actions().any(|it| it.request.is_none()) && !trail.only_opens())
            || is_left_half_done
            || ends_refused(&trail)
            || leaves_a_bad_value(&trail)
            || shows_a_stopped_write(&trail);
        let leads_to = self.conclude_step(step_start, keys, probe, trail, cut_short).await?;
        self.navigator.sessions.parked.retain(|waiting| !waiting.is_spare);
        let since = Instant::now();
        if sets_conditions {
            self.navigator.restore_conditions(start.identity, way).await?;
        } else if is_spoilt {
            (self.navigator.sessions.active.way, self.navigator.is_page_stale) = (way, true);
        }
        // The page is still open as it was, and need not be loaded again.
        if only_looks && self.navigator.sessions.active.page.snapshot.document == start.snapshot.document {
            self.navigator.sessions.active.look_again().await?;
            self.navigator.is_page_stale = false;
        }
        if needs_login {
            self.navigator.pool.main().sign_in_if_asked(&mut self.navigator.sessions.active).await?;
            self.scheduler().learn_from(
                &Trail::starting_on(self.navigator.sessions.active.page.clone(), "", "use"),
                &Subject::default(),
            );
        }
        // What odd values have made would show as garbage on the pages, and be taken for the app's own.
        if probe.intent == "provoke" && start.snapshot.operation.is_some() && self.plan.workers == 1 {
            Cleanup::new(&mut self.navigator.pool, &mut self.navigator.sessions).early().run(first_record).await?;
        }
        self.restore_profiles().await?;
        self.support_time += since.elapsed();
        self.write_step(leads_to)
    }

    pub(super) fn step_start(&self, start: &Observation) -> StepStart {
        let lead_ins = start.snapshot.operation.as_ref().map_or_else(
            || self.navigator.lead_ins(),
            |it| self.scheduler().ways_to(it, self.navigator.sessions.active.role),
        );
        let (way, records) =
            (self.navigator.sessions.active.way.clone(), self.navigator.pool.transport.guard.records());
        let first_record = records.read().all().len();
        StepStart { lead_ins, way, first_record, at_ms: self.plan.started.elapsed().as_millis() as u64 }
    }

    /// Takes in a trail and judges it. Returns the ids of the findings that it leads to.
    pub(super) async fn conclude_step(
        &mut self,
        step_start: StepStart,
        keys: &Keys,
        probe: &Probe,
        trail: Trail,
        cut_short: Option<String>,
    ) -> Result<Vec<String>> {
        let (StepStart { lead_ins, at_ms, .. }, start) = (step_start, trail.first().clone());
        self.scheduler().memory.note_step(keys, &trail);
        let n = self.steps();
        self.scheduler().proposals.note_step(&keys.key, n);
        let shortfall = self.shortfall_of(probe, &trail, cut_short.as_deref());
        self.scheduler().learn_from_form(keys, &trail, cut_short.as_deref());
        match &shortfall {
            Some(reason) => {
                self.scheduler().coverage.probes.note(&keys.key, &probe.lens, &probe.summary, Some(n), reason)
            }
            None => self.scheduler().coverage.probes.forget(&keys.key),
        }
        self.unwritten = Some(Step {
            n,
            shard: self.plan.shard,
            worker: (self.plan.workers > 1).then_some(self.number),
            place: start.url().into(),
            ends_at: if start.snapshot.operation.is_some() { String::new() } else { trail.last().url().into() },
            identity: start.identity,
            lens: probe.lens.clone(),
            assumption: self
                .plan
                .catalog
                .lenses
                .get(&probe.lens)
                .map_or("the app does what its user expects", |it| &it.info.assumption)
                .into(),
            why: match &start.snapshot.operation {
                Some(it) => format!("at {} ({}), {}", it.name(), it.source, probe.reason),
                None => format!("on {} (\"{}\"), {}", address_of(start.url()), start.heading(), probe.reason),
            },
            action: probe.summary.clone(),
            key: keys.key.clone(),
            observed: describe(&trail, cut_short),
            actions: trail.turns.len(),
            performed: trail.actions().map(ToString::to_string).collect(),
            at_ms,
            support_ms: 0,
            recheck_ms: 0,
            plugins_ms: 0.0,
            leads_to: Vec::new(),
            support: Vec::new(),
        });
        let known = self.log().findings.count();
        let act = shortfall.is_none().then(|| Subject::of_control(&start, probe.target(), &probe.topics));
        let is_new = self.scheduler().learn_from(&trail, &act.unwrap_or_default());
        let needs_login = ends_at_a_login_form(probe, &trail);
        let decision = Decision {
            keys: keys.clone(),
            target: probe.target(),
            topics: probe.topics.clone(),
            ends_on_common_ground: self.navigator.is_on_common_ground,
            actions_to_get_back: self.scheduler().memory.effort.in_getting_back,
            shortfall,
        };
        let leads_to = self.judge(trail, Some(decision), &lead_ins, needs_login).await?;
        self.scheduler().note_progress(is_new || self.log().findings.count() > known);
        Ok(leads_to)
    }

    /// Why a step does not count as done, if it does not.
    fn shortfall_of(&mut self, probe: &Probe, trail: &Trail, cut_short: Option<&str>) -> Option<String> {
        // A visitor who can sign in is offered the probe again afterwards.
        let comes_again = trail.first().identity == Role::Anonymous && self.navigator.pool.main().can_type();
        let is_barred = !comes_again && ends_at_a_login_form(probe, trail);
        let stopped_early = cut_short.map(|reason| format!("stopped early: {reason}"));
        stopped_early.or_else(|| obstacle_in(trail)).or_else(|| is_barred.then(|| "ran into a login form".into()))
    }

    /// Judges a page that was opened outside any step, such as the first.
    pub(super) async fn look(&mut self) -> Result<()> {
        let trail = Trail::starting_on(self.navigator.sessions.active.page.clone(), "", "use");
        self.scheduler().learn_from(&trail, &Subject::default());
        self.judge(trail, None, &self.navigator.lead_ins(), false).await.map(drop)
    }

    pub(super) async fn judge(
        &mut self,
        trail: Trail,
        decision: Option<Decision>,
        lead_ins: &[Vec<Action>],
        needs_login: bool,
    ) -> Result<Vec<String>> {
        let mut requests = trail.results().iter().flat_map(|page| &page.snapshot.requests);
        let stopped = requests.find(|it| it.is_throttled() || it.is_missed_by_its_page());
        let excuse = match stopped {
            Some(request) if request.is_throttled() => {
                Some(format!("{} answered 429, which is the environment", request.url))
            }
            Some(request) => Some(format!(
                "the bounds stopped {} {}, so what followed is not the app's doing",
                request.method, request.url
            )),
            None => needs_login.then(|| "the step ran into a login form".into()),
        };
        let lead_in = lead_ins.last().cloned().unwrap_or_default();
        let records = {
            let known = self.navigator.pool.transport.guard.records();
            let known = known.read();
            let shown: IndexSet<_> = trail.pages.iter().flat_map(|page| known.on(page)).map(|it| it.number).collect();
            shown.into_iter().map(|number| known.all()[number].clone()).collect()
        };
        let mut recording = Recording { records, decision, step: self.steps(), lead_in, trail, at_rest: None, excuse };
        self.log().store.log_traffic(&recording)?;
        self.unrecorded = Some(recording.clone());
        let ids = self.verifier.examine(&mut self.navigator, &mut recording, lead_ins).await?;
        self.unrecorded = None;
        self.log().store.record(&recording)?;
        Ok(ids)
    }

    pub(super) fn write_step(&mut self, mut leads_to: Vec<String>) -> Result<Option<Step>> {
        let Some(step) = self.unwritten.take() else { return Ok(None) };
        leads_to.sort();
        leads_to.dedup();
        let step = Step {
            leads_to,
            support_ms: std::mem::take(&mut self.support_time).as_millis() as u64,
            recheck_ms: std::mem::take(&mut self.verifier.time_spent).as_millis() as u64,
            plugins_ms: (self.plugin_set.take_time_spent().as_secs_f64() * 1e4).round() / 10.0,
            support: std::mem::take(&mut self.navigator.sessions.active.support),
            ..step
        };
        self.log().store.append_step(&step)?;
        self.log().reporter.step(&step);
        Ok(Some(step))
    }
}

/// Whether a form still holds the value that provoked it, and so would refuse the next probe for the wrong reason.
fn leaves_a_bad_value(trail: &Trail) -> bool {
    let last = trail.last();
    let stands = |(page, turn): (&Arc<Observation>, &Turn)| {
        let field = turn.target.and_then(|id| last.counterpart(page, id));
        field.is_some_and(|id| {
            let has_other_fields = last.form_of(id).is_some_and(|form| form.fields.len() > 1);
            has_other_fields && last.node(id).has_value()
        })
    };
    let entry = trail.pages.iter().zip(&trail.turns).rfind(|(_, turn)| turn.action.verb == Verb::Fill);
    trail.intent == "provoke" && last.url() == trail.first().url() && entry.is_some_and(stands)
}

/// Whether the page may show a change that never reached the server.
fn shows_a_stopped_write(trail: &Trail) -> bool {
    let since_loading = trail.results().iter().rev().take_while(|page| !page.changed("document"));
    since_loading.flat_map(|page| &page.snapshot.requests).any(|it| it.is_write() && it.is_missed_by_its_page())
}
