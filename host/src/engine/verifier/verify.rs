//! After the last step, each conviction is replayed from its finding alone, and shrunk to the actions that it needs.

use super::Verifier;
use super::replay::{Recurrence, Replay};
use crate::engine::AGENT;
use crate::findings::{Finding, Status};
use crate::transport::pool::SessionPool;
use anyhow::Result;
use std::time::Duration;

/// The time to keep for each conviction.
const TIME_EACH: Duration = Duration::from_secs(4);
const MOST_SHRINKS: usize = 4;

impl Verifier<'_> {
    /// A long probe has been replayed on records of its own, and cut to what its finding needs.
    fn can_be_verified(&self, finding: &Finding) -> bool {
        finding.status == Status::Fail
            && !finding.repro.repro.is_empty()
            && finding.oracle != AGENT
            && !finding.repro.probe.long
            && self.reproduction_on_the_base(&finding.fingerprint).is_none()
    }

    /// For the convictions so far.
    pub fn time_needed(&self) -> Duration {
        TIME_EACH * self.log().findings.iter().filter(|it| self.can_be_verified(it)).count() as u32
    }

    /// The longest are taken first, and shrinking comes before a plain replay, so that a time limit cuts off the least.
    pub async fn verify(&mut self, pool: &mut SessionPool<'_>) -> Result<()> {
        let mut convictions: Vec<_> =
            self.log().findings.iter().filter(|it| self.can_be_verified(it)).cloned().collect();
        convictions.sort_by_key(|finding| std::cmp::Reverse(finding.repro.repro.len()));
        for finding in convictions {
            if !self.shrink(pool, &finding).await? {
                self.replay_as_it_is(pool, &finding).await;
            }
        }
        Ok(())
    }

    /// Says whether fewer actions showed it.
    async fn shrink(&mut self, pool: &mut SessionPool<'_>, finding: &Finding) -> Result<bool> {
        let (mut best, mut failed) = (finding.repro.clone(), Vec::new());
        for _ in 0..MOST_SHRINKS {
            let Some(shorter) = best.shorter(&finding.place).into_iter().find(|it| !failed.contains(&it.repro)) else {
                break;
            };
            let shorter = shorter.with_recipes(&pool.transport.guard.records().read());
            let resets = pool.charter.reset.is_some();
            match &self.replayer.replay(pool, &shorter, &[finding.into()], resets).await {
                // Its pictures stay, since its title and its values are of the page that they show.
                Replay::Played(shown) if shown.contains_key(&finding.fingerprint) => {
                    best = shorter;
                    self.log().findings.note_replay(&finding.fingerprint, Some(best.clone()));
                }
                _ => failed.push(shorter.repro),
            }
        }
        Ok(best.repro != finding.repro.repro)
    }

    async fn replay_as_it_is(&mut self, pool: &mut SessionPool<'_>, finding: &Finding) {
        let shown_by = match self.replayer.show_again(pool, finding).await {
            Recurrence::Shows(repro) => Some(*repro),
            Recurrence::Gone => None,
            Recurrence::Unplayable(reason) => {
                let notice = format!("{} could not be replayed a second time: {reason}", finding.id);
                return self.log().reporter.notice(&notice);
            }
        };
        self.log().findings.note_replay(&finding.fingerprint, shown_by);
    }
}
