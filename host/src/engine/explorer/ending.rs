//! When a run stops, and what it then writes.

use super::Explorer;
use crate::engine::cleanup::{self, Cleanup};
use crate::engine::scheduler::Scheduler;
use crate::engine::scheduler::coverage::Tallies;
use crate::engine::scheduler::frontier::Offers;
use crate::engine::{Outcome, accounts, unless_untested};
use crate::findings::store::activity;
use crate::findings::store::log::{Covered, DropCause, Ending, Row, Stop, StopKind};
use crate::findings::{Screenshots, rule_rows};
use crate::model::role::Role;
use crate::transport::pool::Restoration;
use anyhow::Result;
use std::time::Duration;

/// The share of a time limit that verifying may take, and cleaning up as well.
const LARGEST_SHARE: f64 = 0.2;

pub fn out_of_time(limit: Duration) -> Stop {
    Stop::new(StopKind::TimeLimit, format!("the time limit of {} ran out", humantime::format_duration(limit)))
}

impl Explorer<'_> {
    pub(super) fn limit_reached(&self) -> Option<Stop> {
        let (charter, under_way) = (&self.plan.charter, self.scheduler().taken.len());
        if self.steps() + under_way >= charter.max_steps {
            return Some(Stop::new(StopKind::MaxSteps, format!("all {} steps were used", charter.max_steps)));
        }
        self.out_of_time()
    }

    pub(super) fn out_of_time(&self) -> Option<Stop> {
        self.plan
            .charter
            .time_limit
            .filter(|it| self.plan.started.elapsed() + self.time_to_finish(*it) >= *it)
            .map(out_of_time)
    }

    /// The time that verifying the convictions so far and cleaning up will need, within a limit.
    fn time_to_finish(&self, limit: Duration) -> Duration {
        let to_clean_up = cleanup::time_needed(&self.navigator.pool.transport.guard.records().read())
            * u32::from(!self.plan.keeps_records);
        [self.verifier.time_needed(), to_clean_up].into_iter().map(|it| it.min(limit.mul_f64(LARGEST_SHARE))).sum()
    }

    pub fn has_lost_the_target(&self) -> bool {
        self.navigator.pool.outage().is_some()
    }

    pub async fn verify(&mut self) -> Result<()> {
        self.verifier.verify(&mut self.navigator.pool).await
    }

    /// After each step, so that a run that is killed leaves little changed, and once more at the end.
    pub async fn restore_profiles(&mut self) -> Result<()> {
        match self.navigator.pool.restore_profiles(&mut self.navigator.sessions).await? {
            Restoration::NotNeeded => return Ok(()),
            Restoration::Done => {}
            Restoration::Failed(url) => {
                let problem = format!("the profile at {url} did not take its old values again; put them back by hand");
                self.navigator.pool.transport.guard.give_up_on_profiles();
                self.log().reporter.notice(&problem);
                self.scheduler().coverage.note_changed_profile(&problem);
            }
        }
        self.navigator.is_page_stale = true;
        Ok(())
    }

    pub(super) fn abandon_step(&mut self, reason: &str) -> Result<()> {
        let step = self.steps();
        for verdict in std::mem::take(&mut self.verifier.unchecked) {
            self.log().findings.drop_suspicion(&verdict, step, DropCause::NotRechecked, reason);
        }
        if let Some(recording) = self.unrecorded.take() {
            self.log().store.record(&recording)?;
        }
        self.write_step(Vec::new()).map(drop)
    }

    /// After a failed write. A step enters the log only with all its files, so that a resumed run takes up this one.
    pub(super) fn discard_step(&mut self) {
        (self.unwritten, self.unrecorded) = (None, None);
        self.verifier.unchecked.clear();
    }

    /// Writes what was cut off in the middle.
    pub fn flush(&mut self) -> Result<()> {
        self.abandon_step("the run ended before it could be rechecked")
    }

    /// What it does not get to stays listed as kept.
    pub async fn clean_up(&mut self, most: Duration) {
        // A probe that was cut off may have left writes held back.
        self.navigator.pool.transport.guard.pass_writes();
        let clean_up = async {
            // A run may have been cut off between changing the profile and putting it back.
            self.restore_profiles().await?;
            if self.plan.keeps_records
                || self.navigator.pool.outage().is_some()
                || cleanup::time_needed(&self.navigator.pool.transport.guard.records().read()).is_zero()
            {
                return anyhow::Ok(());
            }
            self.navigator.sessions.active.restore().await?;
            Cleanup::new(&mut self.navigator.pool, &mut self.navigator.sessions).run(0).await
        };
        let _ = tokio::time::timeout(most, clean_up).await;
    }

    pub fn finish(mut self, stop: Stop) -> Result<Outcome> {
        self.flush()?;
        let (verdicts, tables) = self.plugin_set.conclude();
        let mut coverage = self.coverage_rows();
        coverage.extend(rule_rows(&self.plan.catalog, &self.plan.criteria, &self.plugin_set));
        let stop_reason = self.true_reason(stop.clone(), &coverage);
        let tally = self.tally.take();
        let mut accounts = accounts::of_lenses(self.plan, &self.plugin_set, &self.scheduler());
        if let Some(tally) = &tally {
            // The lenses have only been asked about what is new.
            coverage.retain(|row| row.kind != "lens" || row.status == Covered::Partial);
            coverage.splice(..0, tally.coverage(&stop));
        }
        // What the last page offers may not have been seen yet.
        if stop_reason.kind >= StopKind::TimeLimit && coverage.iter().all(|row| row.status == Covered::Done) {
            coverage.push(Row::new("run", "whatever came next", Covered::NotReached, &stop_reason.detail));
        }
        let log = &mut *self.log();
        for sighting in log.findings.screen_conclusions(verdicts) {
            log.file(sighting, &Screenshots::default())?;
        }
        self.plugin_set.take_notices().iter().for_each(|notice| log.reporter.notice(notice));

        let id_of = |fingerprint: &str| log.findings.id_of(fingerprint).unwrap_or("(withdrawn)".into());
        // Another shard may have met it.
        let unmatched = log.findings.false_positives.unmatched().filter(|_| self.plan.shard.is_none());
        let tables = tables.into_iter().map(|table| table.with_references(id_of)).chain(unmatched).collect();
        let (findings, dropped_hypotheses) = log.findings.take_parts();
        let dropped = [log.findings.dropped_earlier(), &dropped_hypotheses].concat();
        accounts.extend(accounts::of_oracles(self.plan, &self.plugin_set, &findings, &dropped));
        let untried = format!("`explore clean {}` deals with it", log.store.session.display());
        let records = cleanup::rows(&self.navigator.pool.transport.guard.records().read(), &untried);
        let ending = Ending { dropped_hypotheses, stop_reason, coverage, records, tables };
        log.store.finish(&self.plan.criteria, &findings, &ending)?;
        activity::write(&log.store.session, accounts)?;
        let (steps, states) = (log.store.steps(), self.plugin_set.knowledge.read().state_count());
        let comparison = tally.map(|it| it.finish(&findings));
        Ok(Outcome { steps, states, has_started: steps + states > 0, findings, ending, comparison })
    }

    /// However the loop ended, a run that could not test what it was asked to is `blocked`.
    fn true_reason(&self, stop: Stop, coverage: &[Row]) -> Stop {
        if stop.kind.is_a_breakdown() {
            return stop;
        }
        let never_signed_in =
            || Some(format!("the run never got signed in: {}", self.navigator.pool.why_never_signed_in()?));
        let lacks_a_role = || {
            let (role, problem) = self.roles_kept_out().into_iter().next().filter(|_| self.plan.needs_every_role())?;
            Some(format!("the role `{role}` could not sign in: {problem}"))
        };
        if let Some(problem) = self.navigator.pool.outage().or_else(never_signed_in).or_else(lacks_a_role) {
            let is_cut_off = matches!(stop.kind, StopKind::TimeLimit | StopKind::Interrupted);
            return Stop::new(
                StopKind::Blocked,
                if is_cut_off { format!("{problem} ({})", stop.detail) } else { problem },
            );
        }
        let stop = match (stop.kind, self.navigator.pool.login_problem()) {
            (StopKind::Exhausted | StopKind::NoProgress, Some(problem)) => Stop::new(StopKind::Blocked, problem),
            (StopKind::MaxSteps | StopKind::TimeLimit, Some(problem))
                if !self.scheduler().coverage.has_reached_all() =>
            {
                Stop::new(StopKind::Blocked, format!("{problem} ({})", stop.detail))
            }
            (kind, Some(problem)) => Stop::new(kind, format!("{}; {problem}", stop.detail)),
            (_, None) => stop,
        };
        let stop = match &self.tally {
            Some(tally) => tally.unless_uncompared(stop, &Vec::from_iter(self.log().findings.iter())),
            None => stop,
        };
        // What a shard lacks may be another's share, which only the merge can tell.
        let has_done_its_share = stop.kind == StopKind::Exhausted && self.scheduler().has_only_a_share();
        if has_done_its_share { stop } else { unless_untested(stop, self.log().store.steps(), coverage) }
    }

    /// By what the charter calls them, each with the fix.
    fn roles_kept_out(&self) -> Vec<(String, String)> {
        let roles = self.navigator.pool.roles_kept_out().into_iter();
        roles.map(|(role, problem)| (self.plan.charter.role_names[&role].clone(), problem)).collect()
    }

    pub(super) fn coverage_rows(&self) -> Vec<Row> {
        let mut roles_kept_out = self.roles_kept_out();
        if !self.plan.charter.role_names.keys().any(|it| it.is_named()) {
            roles_kept_out.extend(self.navigator.pool.problem_of(Role::other()).map(|it| ("other".into(), it)));
        }
        let Scheduler { frontier, memory, coverage, .. } = &mut *self.scheduler();
        frontier.retain_untried(memory, &Offers::new());
        coverage.rows(&Tallies {
            plugin_set: &self.plugin_set,
            memory,
            frontier,
            login_problem: self.navigator.pool.login_problem().as_deref(),
            roles_kept_out,
            stopped_requests: self.navigator.sessions.active.guard.stopped(),
        })
    }
}
