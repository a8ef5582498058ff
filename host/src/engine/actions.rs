//! Carries out a probe's actions, asking its lens for more until it is done.

use super::Explorer;
use crate::model::action::Verb;
use crate::model::mark::Substitution;
use crate::model::probe::{Expectation, MOST_ACTIONS, Move, Next, Probe, Trail};
use crate::plugin::PluginKind;
use crate::transport::Failure;
use crate::transport::driver::{Miss, Wait};
use anyhow::Result;

#[derive(Debug, thiserror::Error)]
pub enum EarlyStop {
    #[error("it reached the limit of {MOST_ACTIONS} actions")]
    TooManyActions,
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

impl Explorer<'_> {
    /// Returns why the probe stopped before its end, if it did.
    pub(super) async fn carry_out(&mut self, probe: &Probe, trail: &mut Trail) -> Result<Option<EarlyStop>> {
        let (mut moves, mut claims) = (probe.moves.clone(), probe.claims.clone());
        let mut marks = Substitution::default();
        loop {
            let proposed_on = trail.last().clone();
            for step in moves {
                if trail.turns.len() == MOST_ACTIONS {
                    return Ok(Some(EarlyStop::TooManyActions));
                }
                if trail.results().last().is_some_and(|page| page.snapshot.was_reloaded) {
                    return Ok(Some(EarlyStop::Reloaded));
                }
                if step.verb == Verb::SignOut && !self.pool.main().can_spare_a_session() {
                    return Ok(Some(EarlyStop::LastSession));
                }
                let step = step.marked(&mut marks, || self.pool.transport.guard.mint_mark());
                let target = match step.target.map(|id| self.sessions.active.page.counterpart(&proposed_on, id)) {
                    Some(None) => return Ok(Some(Failure::missed(step.on(&proposed_on), Miss::Gone).into())),
                    target => target.flatten(),
                };
                let is_a_scripts_entry = probe.follow_up.is_some() && step.verb.is_entry();
                let to = step.to.and_then(|id| self.sessions.active.page.counterpart(&proposed_on, id));
                let outcome = match step.verb {
                    Verb::Become | Verb::Request => {
                        self.pool.play(&mut self.sessions, &step.on(&proposed_on), Wait::Usual, trail).await?
                    }
                    _ => {
                        let attempt = self.sessions.active.make(&Move { target, to, ..step }, Wait::Usual).await?;
                        self.pool.watch(&self.sessions.active.page.snapshot);
                        attempt.map(|turn| trail.push(turn, self.sessions.active.page.clone()))
                    }
                };
                match outcome {
                    Err(failure) if is_a_scripts_entry && self.skips_field(trail, target, &failure) => {}
                    Err(failure) => return Ok(Some(failure.into())),
                    Ok(()) => {}
                }
            }
            match probe.follow_up.as_ref().map_or(Next::Done(Vec::new()), |plan| self.plugin_set.advance(plan, trail)) {
                Next::Act(more) => moves = more,
                Next::GiveUp(reason) => return Ok(Some(EarlyStop::GaveUp(reason))),
                Next::Done(more) => break claims.extend(more),
            }
        }
        self.pool.wait_for_a_debounce(&mut self.sessions.active, trail).await?;
        if let Err(fault) = claims
            .into_iter()
            .try_for_each(|claim| trail.expect(Expectation { value: marks.apply(&claim.value), ..claim }))
        {
            self.plugin_set.fault(PluginKind::Lens, &probe.lens, fault);
        }
        Ok(None)
    }
}
