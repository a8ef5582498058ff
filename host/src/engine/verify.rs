//! After the last step, each conviction is replayed from its finding alone, and shrunk to the actions that it needs.

use super::plan::Plan;
use super::replay::{Recurrence, Replay, Replayer};
use super::run_state::RunState;
use super::{AGENT, Explorer, cleanup};
use crate::findings::{Finding, Status};
use crate::transport::Transport;
use crate::transport::pool::SessionPool;
use anyhow::Result;
use std::time::Duration;

/// The time to keep for each conviction, and the share of a time limit that all of them may take.
const TIME_EACH: Duration = Duration::from_secs(4);
const LARGEST_SHARE: f64 = 0.2;
const MOST_SHRINKS: usize = 4;

/// Replays one finding outside any run.
pub async fn replay(plan: &Plan, transport: Transport, finding: &Finding) -> Recurrence {
    let plugin_set = plan.plugin_set(0);
    let mut pool = SessionPool::new(&plan.charter, transport, plugin_set.knowledge.clone());
    Replayer::new(plugin_set.into()).show_again(&mut pool, finding).await
}

/// A long probe has been replayed on records of its own, and cut to what its finding needs.
fn can_be_verified(finding: &&Finding) -> bool {
    finding.status == Status::Fail
        && !finding.repro.repro.is_empty()
        && finding.oracle != AGENT
        && !finding.repro.probe.long
}

impl Explorer<'_> {
    /// The time that verifying the convictions so far and cleaning up will need, within a limit.
    pub(super) fn time_to_finish(&self, limit: Duration) -> Duration {
        let convictions = self.state().findings.iter().filter(can_be_verified).count();
        let to_clean_up = if self.plan.keeps_records {
            Duration::ZERO
        } else {
            cleanup::time_needed(&self.pool.transport.guard.records().read())
        };
        [TIME_EACH * convictions as u32, to_clean_up].into_iter().map(|it| it.min(limit.mul_f64(LARGEST_SHARE))).sum()
    }

    /// The longest are taken first, and shrinking comes before a plain replay, so that a time limit cuts off the least.
    pub(super) async fn verify(&mut self) -> Result<()> {
        let mut convictions: Vec<_> = self.state().findings.iter().filter(can_be_verified).cloned().collect();
        convictions.sort_by_key(|finding| std::cmp::Reverse(finding.repro.repro.len()));
        for finding in convictions {
            if !self.shrink(&finding).await? {
                self.replay_as_it_is(&finding).await;
            }
        }
        Ok(())
    }

    /// Says whether fewer actions showed it.
    async fn shrink(&mut self, finding: &Finding) -> Result<bool> {
        let (mut best, mut failed) = (finding.repro.clone(), Vec::new());
        for _ in 0..MOST_SHRINKS {
            let Some(shorter) = best.shorter(&finding.place).into_iter().find(|it| !failed.contains(&it.repro)) else {
                break;
            };
            let shorter = shorter.with_recipes(&self.pool.transport.guard.records().read());
            let resets = self.plan.charter.reset.is_some();
            match &self.replayer.replay(&mut self.pool, &shorter, &[finding.into()], resets).await {
                Replay::Played(shown) if let Some(shots) = shown.get(&finding.fingerprint) => {
                    best = shorter;
                    let RunState { store, findings, .. } = &mut *self.state();
                    store.add_evidence(findings.note_replay(&finding.fingerprint, Some(best.clone())), shots)?;
                }
                _ => failed.push(shorter.repro),
            }
        }
        Ok(best.repro != finding.repro.repro)
    }

    async fn replay_as_it_is(&mut self, finding: &Finding) {
        let shown_by = match self.replayer.show_again(&mut self.pool, finding).await {
            Recurrence::Shows(repro) => Some(*repro),
            Recurrence::Gone => None,
            Recurrence::Unplayable(reason) => {
                let notice = format!("{} could not be replayed a second time: {reason}", finding.id);
                return self.state().reporter.notice(&notice);
            }
        };
        self.state().findings.note_replay(&finding.fingerprint, shown_by);
    }
}
