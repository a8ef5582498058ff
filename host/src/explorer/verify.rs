//! After the last step, each conviction is replayed from its finding alone, and shrunk to the actions that it needs.

use super::Explorer;
use super::cast::{Cast, Means};
use super::ledger::Ledger;
use super::replay::{Replay, Suspicion};
use crate::plan::Plan;
use crate::plugin::Panel;
use crate::triage::{Finding, Repro, Status};
use anyhow::Result;
use std::time::Duration;

/// The time to keep for each conviction, and the share of a time limit that all of them may take.
const TIME_EACH: Duration = Duration::from_secs(4);
const LARGEST_SHARE: f64 = 0.2;
const MOST_SHRINKS: usize = 4;

/// Whether a finding still shows. The error says why it could not be replayed.
pub async fn replay(plan: &Plan, means: Means<'_>, finding: &Finding) -> Result<bool, String> {
    let panel = plan.panel(0);
    let mut cast = Cast::new(plan, means, panel.knowledge.clone());
    cast.show_again(&panel, finding).await.map(|shown| shown.is_some())
}

fn can_be_verified(finding: &&Finding) -> bool {
    finding.status == Status::Fail && !finding.repro.repro.is_empty() && finding.oracle != super::AGENT
}

fn suspicion(finding: &Finding) -> [Suspicion<'_>; 1] {
    [Suspicion { oracle: &finding.oracle, fingerprint: &finding.fingerprint }]
}

impl Cast<'_> {
    /// The actions that show a finding again: its `repro`, or that after its `setup`.
    async fn show_again(&mut self, panel: &Panel, finding: &Finding) -> Result<Option<Repro>, String> {
        let mut last: Replay = Err("it has no actions to replay".into());
        for repro in finding.repro.with_and_without_setup() {
            last = self.replay(panel, &repro, &suspicion(finding), self.plan.charter.reset.is_some()).await;
            if last.as_ref().is_ok_and(|shown| !shown.is_empty()) {
                return Ok(Some(repro));
            }
        }
        last.map(|_| None)
    }
}

impl Explorer<'_> {
    /// The time that verifying the convictions so far will need, within a limit.
    pub(super) fn time_to_verify(&self, limit: Duration) -> Duration {
        let convictions = self.ledger().findings.iter().filter(can_be_verified).count();
        (TIME_EACH * convictions as u32).min(limit.mul_f64(LARGEST_SHARE))
    }

    /// The longest are taken first, and shrinking comes before a plain replay, so that a time limit cuts off the least.
    pub(super) async fn verify(&mut self) -> Result<()> {
        let mut convictions: Vec<_> = self.ledger().findings.iter().filter(can_be_verified).cloned().collect();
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
            let resets = self.plan.charter.reset.is_some();
            let replay = self.cast.replay(&self.panel, &shorter, &suspicion(finding), resets).await;
            let Some((_, shots)) = replay.unwrap_or_default().pop() else {
                failed.push(shorter.repro);
                continue;
            };
            best = shorter;
            let Ledger { store, findings, .. } = &mut *self.ledger();
            store.add_evidence(findings.note_replay(&finding.fingerprint, Some(best.clone())), &shots)?;
        }
        Ok(best.repro != finding.repro.repro)
    }

    async fn replay_as_it_is(&mut self, finding: &Finding) {
        match self.cast.show_again(&self.panel, finding).await {
            Ok(shown) => drop(self.ledger().findings.note_replay(&finding.fingerprint, shown)),
            Err(reason) => {
                self.ledger().reporter.notice(&format!("{} could not be replayed a second time: {reason}", finding.id))
            }
        }
    }
}
