//! One step: carry out a probe, wait for its end state, judge it and write it down.

use super::Explorer;
use super::ledger::Ledger;
use super::login::LoginForm;
use super::memory::Keys;
use crate::action::{Action, Verb};
use crate::driver::Patience;
use crate::focus::Subject;
use crate::page::{Observation, Request, States, address_of};
use crate::plugin::Seat;
use crate::probe::{MOST_ACTIONS, Move, Next, Probe, Trail, Turn};
use crate::store::log::Step;
use crate::store::{Decision, Recording};
use anyhow::Result;
use std::collections::HashSet;
use std::sync::Arc;
use tokio::sync::RwLockReadGuard;
use tokio::time::Instant;

const MOST_REQUESTS_SHOWN: usize = 4;

/// What must be noted before a step changes it.
pub struct Outset {
    /// The ways to its first page, the shortest first.
    pub lead_ins: Vec<Vec<Action>>,
    at_ms: u64,
}

impl Explorer<'_> {
    /// `floor` is given up once the probe's actions are done.
    pub(super) async fn take_step(
        &mut self,
        start: Arc<Observation>,
        keys: &Keys,
        probe: &Probe,
        floor: RwLockReadGuard<'_, ()>,
    ) -> Result<()> {
        let is_everyones = {
            let Ledger { share, memory, .. } = &mut *self.ledger();
            let is_everyones = share.as_ref().is_some_and(|share| share.is_everyones(&start, keys, probe, memory));
            memory.note_attempt(keys);
            is_everyones
        };
        self.is_on_common_ground = is_everyones || (self.is_on_common_ground && start.snapshot.operation.is_some());
        let (outset, way) = (self.outset(&start), self.stage.session.way.clone());
        let mut trail = Trail::starting_on(start.clone(), &probe.lens, &probe.intent);
        let cut_short = self.carry_out(probe, &mut trail).await?.err();
        drop(floor);
        if trail.turns.is_empty() {
            let reason = cut_short.unwrap_or_else(|| "there was nothing to do".into());
            // A whole page is at stake, and what lay over its link may be gone once this one is loaded again.
            if probe.destination(&start).is_some() && self.ledger().memory.forgive(keys) {
                self.is_page_stale = true;
            } else {
                self.ledger().coverage.note_unfinished(&probe.summary, &reason);
            }
            self.stage.session.support.push(format!("skipped \"{}\": {reason}", probe.summary));
            return Ok(());
        }

        let shared = self.shared.clone();
        let _pen = shared.pen.lock().await;
        let only_looks = trail.actions().all(|action| matches!(action.verb, Verb::Become | Verb::SetViewport));
        let sets_conditions = trail.actions().any(|action| action.verb.sets_conditions());
        let mut direct =
            trail.results().iter().flat_map(|page| &page.snapshot.requests).filter(|it| it.kind == Request::DIRECT);
        self.is_page_stale |= direct.any(|it| it.is_write() && it.succeeded());
        // An error page shares its route with the real one, whose probes it must not use up.
        let is_refused = |it: &Request| it.kind == "document" && it.status >= Some(400) && it.url == trail.last().url();
        self.is_page_stale |= trail.last().snapshot.requests.iter().any(is_refused);
        let (is_walled, is_spoilt) = (runs_into_a_wall(probe, &trail), leaves_a_bad_value(&trail));
        let leads_to = self.conclude_step(outset, keys, probe, trail, cut_short).await?;
        self.stage.wings.retain(|waiting| !waiting.is_spare);
        let since = Instant::now();
        if sets_conditions {
            self.restore_conditions(start.identity, way).await?;
        } else if is_spoilt {
            (self.stage.session.way, self.is_page_stale) = (way, true);
        }
        // The page is still open as it was, and need not be loaded again.
        if only_looks && self.stage.session.page.snapshot.document == start.snapshot.document {
            self.stage.session.look_again().await?;
            self.is_page_stale = false;
        }
        if is_walled {
            self.pass_wall().await?;
        }
        self.support_time += since.elapsed();
        self.write_step(leads_to).map(drop)
    }

    pub(super) fn outset(&self, start: &Observation) -> Outset {
        let lead_ins = start.snapshot.operation.as_ref().map_or_else(|| self.lead_ins(), |it| self.ways_to(it));
        Outset { lead_ins, at_ms: self.elapsed_ms() }
    }

    /// Takes in a trail and judges it. Returns the ids of the findings that it leads to.
    pub(super) async fn conclude_step(
        &mut self,
        outset: Outset,
        keys: &Keys,
        probe: &Probe,
        trail: Trail,
        cut_short: Option<String>,
    ) -> Result<Vec<String>> {
        let (Outset { lead_ins, at_ms }, start) = (outset, trail.first().clone());
        self.ledger().memory.note_step(keys, &trail);
        let n = self.steps();
        if let Some(reason) = &cut_short {
            self.ledger().coverage.note_unfinished(&probe.summary, &format!("step {n} stopped early: {reason}"));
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
                Some(it) => format!("at {} {} ({}), {}", it.method, it.route, it.source, probe.reason),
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
        let known = self.ledger().findings.count();
        let is_new = self.take_in(&trail, &Subject::of_control(&start, probe.target(), &probe.topics));
        let is_walled = runs_into_a_wall(probe, &trail);
        let decision = Decision {
            keys: keys.clone(),
            target: probe.target(),
            topics: probe.topics.clone(),
            ends_on_common_ground: self.is_on_common_ground,
        };
        let leads_to = self.judge(trail, Some(decision), &lead_ins, is_walled).await?;
        let ledger = &mut *self.ledger();
        ledger.idle_steps = if is_new || ledger.findings.count() > known { 0 } else { ledger.idle_steps + 1 };
        Ok(leads_to)
    }

    /// Judges a page that was opened outside any step, such as the first.
    pub(super) async fn look(&mut self) -> Result<()> {
        let trail = Trail::starting_on(self.stage.session.page.clone(), "", "use");
        self.take_in(&trail, &Subject::default());
        self.judge(trail, None, &self.lead_ins(), false).await.map(drop)
    }

    fn lead_ins(&self) -> Vec<Vec<Action>> {
        let session = &self.stage.session;
        let (direct, whole) = (session.way.direct(), session.way.whole());
        // A fresh context has an empty cart, so the direct way there would be a wasted replay.
        if session.page.needs_a_cart() || direct == whole { vec![whole] } else { vec![direct, whole] }
    }

    /// The inner error says why the probe stopped before its end.
    async fn carry_out(&mut self, probe: &Probe, trail: &mut Trail) -> Result<Result<(), String>> {
        let (mut moves, mut claims) = (probe.moves.clone(), probe.claims.clone());
        loop {
            let proposed_on = trail.last().clone();
            for step in moves {
                if trail.turns.len() == MOST_ACTIONS {
                    return Ok(Err(format!("it reached the limit of {MOST_ACTIONS} actions")));
                }
                if step.verb == Verb::SignOut && !self.cast.main.can_type() {
                    return Ok(Err("it would end a session that cannot be signed in to again".into()));
                }
                let target = match step.target.map(|id| self.stage.session.page.counterpart(&proposed_on, id)) {
                    Some(None) => return Ok(Err(format!("could not {}: it left the page", step.on(&proposed_on)))),
                    target => target.flatten(),
                };
                let outcome = match step.verb {
                    Verb::Become | Verb::Request => {
                        self.cast.play(&mut self.stage, &step.on(&proposed_on), Patience::Usual, trail).await?
                    }
                    _ => {
                        let attempt = self.stage.session.make(&Move { target, ..step }, Patience::Usual).await?;
                        attempt.map(|turn| trail.push(turn, self.stage.session.page.clone()))
                    }
                };
                if outcome.is_err() {
                    return Ok(outcome);
                }
            }
            match probe.follow_up.as_ref().map_or(Next::Done(Vec::new()), |plan| self.panel.advance(plan, trail)) {
                Next::Act(more) => moves = more,
                Next::GiveUp(reason) => return Ok(Err(reason)),
                Next::Done(more) => break claims.extend(more),
            }
        }
        if let Err(fault) = claims.into_iter().try_for_each(|claim| trail.expect(claim)) {
            self.panel.fault(Seat::Lens, &probe.lens, fault);
        }
        Ok(Ok(()))
    }

    /// Adds a trail's pages to what is known, and says whether any of it was new.
    pub(super) fn take_in(&self, trail: &Trail, act: &Subject) -> bool {
        let Ledger { memory, coverage, .. } = &mut *self.ledger();
        for page in trail.results() {
            if page.snapshot.operation.is_none() && trail.intent != "provoke" {
                memory.note_visit(page);
            }
            // An endpoint named after a page does not reach that page.
            if !LoginForm::bars(page) && page.snapshot.operation.is_some() == self.plan.charter.is_api_only() {
                coverage.note(page, act, memory.steps);
            }
        }
        self.panel.knowledge.write().learn(trail)
    }

    pub(super) async fn judge(
        &mut self,
        trail: Trail,
        decision: Option<Decision>,
        lead_ins: &[Vec<Action>],
        is_walled: bool,
    ) -> Result<Vec<String>> {
        let mut requests = trail.results().iter().flat_map(|page| &page.snapshot.requests);
        let stopped = requests.find(|it| it.is_throttled() || (it.blocked && (it.own || it.kind == "document")));
        let excuse = match stopped {
            Some(request) if request.is_throttled() => {
                Some(format!("{} answered 429, which is the environment", request.url))
            }
            Some(request) => Some(format!(
                "the bounds stopped {} {}, so what followed is not the app's doing",
                request.method, request.url
            )),
            None => is_walled.then(|| "the step ran into a login form".into()),
        };
        let lead_in = lead_ins.last().cloned().unwrap_or_default();
        let mut recording = Recording { decision, step: self.steps(), lead_in, trail, at_rest: None, excuse };
        self.ledger().store.log_traffic(&recording)?;
        let ids = self.examine(&mut recording, lead_ins).await;
        self.ledger().store.record(&recording)?;
        ids
    }

    pub(super) fn write_step(&mut self, mut leads_to: Vec<String>) -> Result<Option<Step>> {
        let Some(step) = self.unwritten.take() else { return Ok(None) };
        leads_to.sort();
        leads_to.dedup();
        let step = Step {
            leads_to,
            support_ms: std::mem::take(&mut self.support_time).as_millis() as u64,
            recheck_ms: std::mem::take(&mut self.recheck_time).as_millis() as u64,
            plugins_ms: (self.panel.take_time_spent().as_secs_f64() * 1e4).round() / 10.0,
            support: std::mem::take(&mut self.stage.session.support),
            ..step
        };
        self.ledger().store.append_step(&step)?;
        self.ledger().reporter.step(&step);
        Ok(Some(step))
    }
}

fn runs_into_a_wall(probe: &Probe, trail: &Trail) -> bool {
    let start = trail.first();
    let asked_for_login = start.is_about_any(probe.target(), &["sign-in"]) || LoginForm::on(start).is_some();
    // Another identity is meant to meet the login form.
    !asked_for_login && trail.last().identity == start.identity && LoginForm::bars(trail.last())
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

/// What a step came to, in one line.
fn describe(trail: &Trail, cut_short: Option<String>) -> String {
    let (first, last) = (trail.first(), trail.last());
    let is_api = first.snapshot.operation.is_some();
    let change = || match news(first, last) {
        _ if first.url() != last.url() => format!("now at {} (\"{}\")", address_of(last.url()), last.heading()),
        Some(text) => format!("the page now shows \"{text}\""),
        None if let Some(text) = news(last, first) => format!("the page no longer shows \"{text}\""),
        None if trail.results().iter().any(|page| !page.snapshot.changes.is_empty()) => {
            "the same text as before".into()
        }
        None => "nothing changed".into(),
    };
    let mut parts = Vec::from_iter((!is_api).then(change));
    let snapshots = || trail.results().iter().map(|page| &page.snapshot);
    let notable = snapshots()
        .flat_map(|it| &it.requests)
        .filter(|it| is_api || it.is_write() || it.blocked || it.status >= Some(400));
    parts.extend(
        notable
            .take(if is_api { MOST_ACTIONS } else { MOST_REQUESTS_SHOWN })
            .map(|it| format!("{} {} → {}", it.method, address_of(&it.url), it.outcome())),
    );
    let events = snapshots().flat_map(|it| &it.events).filter(|event| event.kind != "console-warning").take(2);
    parts.extend(events.map(|event| format!("{}: {}", event.kind, event.text.lines().next().unwrap_or_default())));
    parts.extend((!last.snapshot.settled).then(|| "still busy when the wait ran out".into()));
    parts.extend(cut_short.map(|reason| format!("stopped early: {reason}")));
    parts.join("; ")
}

fn news(before: &Observation, after: &Observation) -> Option<String> {
    let known: HashSet<_> = before.lines(None).into_iter().map(|line| line.text).collect();
    let new: Vec<_> = after
        .lines(None)
        .into_iter()
        .filter(|line| !after.node(line.node).is(States::VOLATILE))
        .map(|line| line.text)
        .filter(|text| !known.contains(text))
        .take(3)
        .collect();
    (!new.is_empty()).then(|| new.join(" | ").chars().take(120).collect())
}
