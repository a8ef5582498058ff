//! Carries out a probe's actions, asking its lens for more until it is done.

use crate::guard::Refusal;
use crate::knowledge::records::attempt_key;
use crate::model::action::Verb;
use crate::model::mark::Substitution;
use crate::model::page::NodeId;
use crate::model::probe::{Expectation, MOST_ACTIONS, MOST_ACTIONS_IF_LONG, Move, Next, Probe, Trail};
use crate::plugin::{PluginKind, PluginSet, ProbeNotes};
use crate::transport::Failure;
use crate::transport::driver::{Miss, Wait};
use crate::transport::pool::{RoleSessions, SessionPool};
use anyhow::Result;
use parking_lot::Mutex;
use std::sync::Arc;

#[derive(Debug, thiserror::Error)]
pub enum EarlyStop {
    #[error("it reached the limit of {0} actions")]
    TooManyActions(usize),
    #[error("it would end a session that cannot be signed in to again")]
    LastSession,
    #[error("the server reloaded the page")]
    Reloaded,
    /// With the lens's reason.
    #[error("{0}")]
    GaveUp(String),
    #[error(transparent)]
    Failed(#[from] Failure),
}

pub struct Executor<'e, 'a> {
    pub plugin_set: &'e PluginSet,
    pub pool: &'e mut SessionPool<'a>,
    pub sessions: &'e mut RoleSessions,
}

impl Executor<'_, '_> {
    /// Returns why the probe stopped before its end, if it did.
    pub async fn carry_out(&mut self, probe: &Probe, trail: &mut Trail) -> Result<Option<EarlyStop>> {
        let (mut claims, mut marks, notes) = (probe.claims.clone(), Substitution::default(), Arc::default());
        let early_stop = self.act(probe, trail, &mut claims, &mut marks, &notes).await;
        self.pool.transport.guard.pass_writes();
        let early_stop = early_stop?;
        match (&early_stop, &probe.follow_up) {
            (None, _) => self.pool.wait_for_a_debounce(&mut self.sessions.active, trail).await?,
            (Some(_), Some(plan)) if probe.is_long => {
                notes.lock().has_stopped = true;
                claims = if let Next::Done(so_far) = self.plugin_set.advance(plan, trail, &notes) {
                    so_far
                } else {
                    Vec::new()
                };
            }
            _ => claims.clear(),
        }
        let expect =
            |claim: Expectation<NodeId>| trail.expect(Expectation { value: marks.apply(&claim.value), ..claim });
        if let Err(fault) = claims.into_iter().try_for_each(expect) {
            self.plugin_set.fault(PluginKind::Lens, &probe.lens, fault);
        }
        Ok(early_stop)
    }

    async fn act(
        &mut self,
        probe: &Probe,
        trail: &mut Trail,
        claims: &mut Vec<Expectation<NodeId>>,
        marks: &mut Substitution,
        notes: &Arc<Mutex<ProbeNotes>>,
    ) -> Result<Option<EarlyStop>> {
        let (mut moves, most) = (probe.moves.clone(), if probe.is_long { MOST_ACTIONS_IF_LONG } else { MOST_ACTIONS });
        loop {
            let proposed_on = trail.last().clone();
            for step in moves {
                if trail.turns.len() == most {
                    return Ok(Some(EarlyStop::TooManyActions(most)));
                }
                if trail.results().last().is_some_and(|page| page.snapshot.was_reloaded) {
                    return Ok(Some(EarlyStop::Reloaded));
                }
                if step.verb == Verb::SignOut && !self.pool.main().can_spare_a_session() {
                    return Ok(Some(EarlyStop::LastSession));
                }
                // The same form is filled in again, for a record that must not pass for the first.
                if step.verb == Verb::HoldWrites {
                    *marks = Substitution::default();
                }
                let key = probe.is_long.then(|| attempt_key(&proposed_on, &step.on(&proposed_on)));
                let step = step.marked(marks, || self.pool.transport.guard.mint_mark());
                let target = match step.target.map(|id| self.sessions.active.page.counterpart(&proposed_on, id)) {
                    Some(None) => return Ok(Some(Failure::missed(step.on(&proposed_on), Miss::Gone).into())),
                    target => target.flatten(),
                };
                let is_a_scripts_entry = probe.follow_up.is_some() && step.verb.is_entry();
                let to = step.to.and_then(|id| self.sessions.active.page.counterpart(&proposed_on, id));
                let outcome = match step.verb {
                    Verb::Become | Verb::Request => {
                        self.pool.play(self.sessions, &step.on(&proposed_on), Wait::Usual, trail).await?
                    }
                    _ => {
                        let attempt = self.sessions.active.make(&Move { target, to, ..step }, Wait::Usual).await?;
                        self.pool.watch(&self.sessions.active.page.snapshot);
                        attempt.map(|turn| trail.push(turn, self.sessions.active.page.clone()))
                    }
                };
                match outcome {
                    Err(failure) if is_a_scripts_entry && self.skips_field(trail, target, &failure) => {}
                    // The way to a record has other controls to try.
                    Err(failure @ (Failure::Missed { .. } | Failure::Refused { .. }))
                        if key.clone().is_some_and(|it| notes.lock().missed.insert(it)) && !trail.turns.is_empty() =>
                    {
                        *trail = trail.seen_again_as(&self.sessions.active.page);
                        self.sessions.active.support.push(failure.to_string());
                    }
                    Err(failure) => return Ok(Some(failure.into())),
                    Ok(()) => {}
                }
            }
            match probe
                .follow_up
                .as_ref()
                .map_or(Next::Done(Vec::new()), |plan| self.plugin_set.advance(plan, trail, notes))
            {
                Next::Act(more) => moves = more,
                Next::GiveUp(reason) => return Ok(Some(EarlyStop::GaveUp(reason))),
                Next::Done(more) => break claims.extend(more),
            }
        }
        Ok(None)
    }

    /// Lets a script go on without a field that took no value, unless it has been told so before.
    fn skips_field(&mut self, trail: &mut Trail, field: Option<NodeId>, failure: &Failure) -> bool {
        let miss = match failure {
            // A form that nothing was entered into is not worth sending.
            Failure::Missed { miss: Miss::Covered(_), .. } | Failure::Refused { .. } if trail.turns.is_empty() => {
                return false;
            }
            Failure::Missed { miss, .. } => miss.to_string(),
            Failure::Refused { refusal: refusal @ Refusal::Irreversible, .. } => refusal.to_string(),
            Failure::Refused { refusal, .. } if trail.is_long => refusal.to_string(),
            _ => return false,
        };
        let Some(field) = field.filter(|id| trail.last().has(*id)) else { return false };
        if !self.plugin_set.knowledge.write().forms.note_unfillable(trail, field, miss.clone()) {
            return false;
        }
        let label = trail.last().label(field);
        *trail = trail.seen_again_as(&self.sessions.active.page);
        self.sessions.active.support.push(format!("left \"{label}\" as it was: {miss}"));
        true
    }
}
