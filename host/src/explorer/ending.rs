//! When a run stops, and what it then writes.

use super::coverage::Tallies;
use super::frontier::Offers;
use super::ledger::Ledger;
use super::{Explorer, Outcome};
use crate::store::log::{DropCause, Ending, Row, Stop, StopKind};
use crate::triage::Shots;
use anyhow::Result;
use std::time::Duration;

pub fn out_of_time(limit: Duration) -> Stop {
    Stop::new(StopKind::TimeLimit, format!("the time limit of {} ran out", humantime::format_duration(limit)))
}

impl Explorer<'_> {
    pub(super) fn reason_to_stop(&self) -> Option<Stop> {
        let (idle_steps, is_idle, is_spent) = {
            let ledger = self.ledger();
            let is_idle = ledger.idle_steps >= self.plan.charter.max_idle_steps;
            let has_nothing_relevant = ledger.taken.is_empty() && !ledger.frontier.has_relevant();
            (ledger.idle_steps, is_idle, ledger.memory.steps > 0 && (is_idle || has_nothing_relevant))
        };
        let idle = || Stop::new(StopKind::NoProgress, format!("{idle_steps} steps in a row showed nothing new"));
        is_spent.then(|| self.goal_met()).flatten().or_else(|| self.limit_reached()).or_else(|| is_idle.then(idle))
    }

    pub(super) fn goal_met(&self) -> Option<Stop> {
        let met = || Stop::new(StopKind::GoalMet, "every scope entry was reached and every checkable oracle exercised");
        self.ledger().coverage.is_complete(&self.panel).then(met)
    }

    pub(super) fn limit_reached(&self) -> Option<Stop> {
        let (charter, under_way) = (&self.plan.charter, self.ledger().taken.len());
        if self.steps() + under_way >= charter.max_steps {
            return Some(Stop::new(StopKind::MaxSteps, format!("all {} steps were used", charter.max_steps)));
        }
        charter.time_limit.filter(|it| self.started.elapsed() + self.time_to_verify(*it) >= *it).map(out_of_time)
    }

    pub(super) fn abandon_step(&mut self, reason: &str) -> Result<()> {
        let step = self.steps();
        for verdict in std::mem::take(&mut self.unchecked) {
            self.ledger().findings.drop_suspicion(&verdict, step, DropCause::NotRechecked, reason);
        }
        self.write_step(Vec::new()).map(drop)
    }

    /// Writes what was cut off in the middle.
    pub(super) fn clock_off(&mut self) -> Result<()> {
        self.abandon_step("the run ended before it could be rechecked")
    }

    pub(super) fn finish(mut self, stop: Stop) -> Result<Outcome> {
        self.clock_off()?;
        let (verdicts, tables) = self.panel.conclude();
        let coverage = self.coverage_rows();
        let ledger = &mut *self.ledger();
        for sighting in ledger.findings.sift_conclusions(verdicts) {
            ledger.file(sighting, &Shots::default())?;
        }
        self.panel.take_notices().iter().for_each(|notice| ledger.reporter.notice(notice));
        let stop_reason = match (stop.kind, self.cast.main.wall()) {
            (StopKind::Exhausted | StopKind::NoProgress, Some(wall)) => Stop::new(StopKind::Blocked, wall),
            (StopKind::MaxSteps | StopKind::TimeLimit, Some(wall)) if !ledger.coverage.has_reached_all() => {
                Stop::new(StopKind::Blocked, format!("{wall} ({})", stop.detail))
            }
            (kind, Some(wall)) => Stop::new(kind, format!("{}; {wall}", stop.detail)),
            (_, None) => stop,
        };
        let (findings, dropped_hypotheses) = ledger.findings.take_parts();
        let ending = Ending { dropped_hypotheses, stop_reason, coverage, tables };
        ledger.store.finish(self.plan, &findings, &ending)?;
        let (steps, states) = (ledger.memory.steps, self.panel.knowledge.read().state_count());
        Ok(Outcome { steps, states, has_started: steps + states > 0, findings, ending })
    }

    pub(super) fn coverage_rows(&self) -> Vec<Row> {
        let Ledger { frontier, memory, coverage, .. } = &mut *self.ledger();
        frontier.retain_untried(memory, &Offers::new());
        coverage.rows(&Tallies {
            panel: &self.panel,
            memory,
            frontier,
            wall: self.cast.main.wall(),
            lack_of_other: self.cast.other.lack().map(String::as_str),
            stopped_requests: self.stage.session.guard.stopped(),
        })
    }
}
