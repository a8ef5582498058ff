//! When a run stops, and what it then writes.

use super::cleanup::Cleanup;
use super::coverage::Tallies;
use super::frontier::Offers;
use super::run_state::RunState;
use super::share::Share;
use super::{Explorer, Outcome, cleanup, unless_untested};
use crate::findings::Screenshots;
use crate::findings::store::log::{Covered, DropCause, Ending, Row, Stop, StopKind};
use crate::model::role::Role;
use anyhow::Result;
use std::time::Duration;

pub fn out_of_time(limit: Duration) -> Stop {
    Stop::new(StopKind::TimeLimit, format!("the time limit of {} ran out", humantime::format_duration(limit)))
}

impl Explorer<'_> {
    pub(super) fn reason_to_stop(&self) -> Option<Stop> {
        let (idle_steps, is_idle, is_spent) = {
            let state = self.state();
            let is_idle = state.idle_steps >= self.plan.charter.max_idle_steps;
            let has_nothing_relevant = state.taken.is_empty() && !state.frontier.has_relevant();
            (state.idle_steps, is_idle, state.memory.steps > 0 && (is_idle || has_nothing_relevant))
        };
        let idle = || Stop::new(StopKind::NoProgress, format!("{idle_steps} steps in a row showed nothing new"));
        is_spent.then(|| self.goal_met()).flatten().or_else(|| self.limit_reached()).or_else(|| is_idle.then(idle))
    }

    pub(super) fn goal_met(&self) -> Option<Stop> {
        let met = || Stop::new(StopKind::GoalMet, "every scope entry was reached and every checkable oracle exercised");
        self.state().coverage.is_complete(&self.plugin_set).then(met)
    }

    pub(super) fn limit_reached(&self) -> Option<Stop> {
        let (charter, under_way) = (&self.plan.charter, self.state().taken.len());
        if self.steps() + under_way >= charter.max_steps {
            return Some(Stop::new(StopKind::MaxSteps, format!("all {} steps were used", charter.max_steps)));
        }
        charter.time_limit.filter(|it| self.started.elapsed() + self.time_to_finish(*it) >= *it).map(out_of_time)
    }

    pub(super) fn abandon_step(&mut self, reason: &str) -> Result<()> {
        let step = self.steps();
        for verdict in std::mem::take(&mut self.unchecked) {
            self.state().findings.drop_suspicion(&verdict, step, DropCause::NotRechecked, reason);
        }
        if let Some(recording) = self.unrecorded.take() {
            self.state().store.record(&recording)?;
        }
        self.write_step(Vec::new()).map(drop)
    }

    /// After a failed write. A step enters the log only with all its files, so that a resumed run takes up this one.
    pub(super) fn discard_step(&mut self) {
        (self.unwritten, self.unrecorded) = (None, None);
        self.unchecked.clear();
    }

    /// Writes what was cut off in the middle.
    pub(super) fn flush(&mut self) -> Result<()> {
        self.abandon_step("the run ended before it could be rechecked")
    }

    /// What it does not get to stays listed as kept.
    pub(super) async fn clean_up(&mut self, most: Duration) {
        let clean_up = async {
            // A run may have been cut off between changing the profile and putting it back.
            self.restore_profiles().await?;
            if self.plan.keeps_records
                || self.pool.outage().is_some()
                || cleanup::time_needed(&self.pool.transport.guard.records().read()).is_zero()
            {
                return anyhow::Ok(());
            }
            self.sessions.active.restore().await?;
            Cleanup::new(&mut self.pool, &mut self.sessions).run(0).await
        };
        let _ = tokio::time::timeout(most, clean_up).await;
    }

    pub(super) fn finish(mut self, stop: Stop) -> Result<Outcome> {
        self.flush()?;
        let (verdicts, tables) = self.plugin_set.conclude();
        let mut coverage = self.coverage_rows();
        let stop_reason = self.true_reason(stop, &coverage);
        // What the last page offers may not have been seen yet.
        if stop_reason.kind >= StopKind::TimeLimit && coverage.iter().all(|row| row.status == Covered::Done) {
            coverage.push(Row::new("run", "whatever came next", Covered::NotReached, &stop_reason.detail));
        }
        let state = &mut *self.state();
        for sighting in state.findings.screen_conclusions(verdicts) {
            state.file(sighting, &Screenshots::default())?;
        }
        self.plugin_set.take_notices().iter().for_each(|notice| state.reporter.notice(notice));

        let (findings, dropped_hypotheses) = state.findings.take_parts();
        let untried = format!("`explore clean {}` deals with it", state.store.session.display());
        let records = cleanup::rows(&self.pool.transport.guard.records().read(), &untried);
        let ending = Ending { dropped_hypotheses, stop_reason, coverage, records, tables };
        state.store.finish(&self.plan.criteria, &findings, &ending)?;
        let (steps, states) = (state.store.steps(), self.plugin_set.knowledge.read().state_count());
        Ok(Outcome { steps, states, has_started: steps + states > 0, findings, ending })
    }

    /// However the loop ended, a run that could not test what it was asked to is `blocked`.
    fn true_reason(&self, stop: Stop, coverage: &[Row]) -> Stop {
        if stop.kind.is_a_breakdown() {
            return stop;
        }
        let never_signed_in = || Some(format!("the run never got signed in: {}", self.pool.why_never_signed_in()?));
        if let Some(problem) = self.pool.outage().or_else(never_signed_in) {
            let is_cut_off = matches!(stop.kind, StopKind::TimeLimit | StopKind::Interrupted);
            return Stop::new(
                StopKind::Blocked,
                if is_cut_off { format!("{problem} ({})", stop.detail) } else { problem },
            );
        }
        let state = self.state();
        let stop = match (stop.kind, self.pool.login_problem()) {
            (StopKind::Exhausted | StopKind::NoProgress, Some(problem)) => Stop::new(StopKind::Blocked, problem),
            (StopKind::MaxSteps | StopKind::TimeLimit, Some(problem)) if !state.coverage.has_reached_all() => {
                Stop::new(StopKind::Blocked, format!("{problem} ({})", stop.detail))
            }
            (kind, Some(problem)) => Stop::new(kind, format!("{}; {problem}", stop.detail)),
            (_, None) => stop,
        };
        // What a shard lacks may be another's share, which only the merge can tell.
        let has_done_its_share = stop.kind == StopKind::Exhausted && state.share.as_ref().is_some_and(Share::is_a_part);
        if has_done_its_share { stop } else { unless_untested(stop, state.store.steps(), coverage) }
    }

    pub(super) fn coverage_rows(&self) -> Vec<Row> {
        let RunState { frontier, memory, coverage, .. } = &mut *self.state();
        frontier.retain_untried(memory, &Offers::new());
        coverage.rows(&Tallies {
            plugin_set: &self.plugin_set,
            memory,
            frontier,
            login_problem: self.pool.login_problem().as_deref(),
            problem_of_other: self.pool.problem_of(Role::other()).as_deref(),
            stopped_requests: self.sessions.active.guard.stopped(),
        })
    }
}
