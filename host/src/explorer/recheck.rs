//! A suspicion becomes a finding only if it holds at rest and shows again in a fresh context.

use super::Explorer;
use super::session::Session;
use crate::action::Action;
use crate::driver::Patience;
use crate::page::Identity;
use crate::probe::{Trail, Verdict};
use crate::store::Recording;
use crate::triage::{Reproduction, Shots, Sighting};
use anyhow::Result;
use std::collections::HashMap;

/// One attempt to show a trail's suspicions again.
enum Replay {
    /// The suspicions that showed, by fingerprint.
    Played(HashMap<String, Shots>),
    Unplayable(String),
}

impl Explorer<'_> {
    /// Judges a trail, rechecks what the oracles suspect, and returns the ids of the findings that it leads to.
    /// `lead_ins` are the ways to its first page, the shortest first.
    pub(super) async fn examine(&mut self, recording: &mut Recording, lead_ins: &[Vec<Action>]) -> Result<Vec<String>> {
        let (step, trail) = (recording.step, recording.trail.clone());
        let mut verdicts = self.panel.judge(&trail);
        let mut ids = self.findings.sift(&mut verdicts, &trail, step, recording.excuse.as_deref());
        if verdicts.is_empty() {
            return Ok(ids);
        }
        self.unchecked = verdicts.clone();
        let at_rest = self.session.rest().await?;
        let trail = trail.reread_as(&at_rest);
        recording.at_rest = Some(at_rest);
        let mut holding = self.panel.judge_again(&trail, &verdicts);
        self.findings.drop_those_gone(&verdicts, &holding, step);
        ids.extend(self.findings.sift(&mut holding, &trail, step, None));
        self.unchecked = holding;
        if !self.unchecked.is_empty() {
            ids.extend(self.confirm(&trail, step, lead_ins).await?);
        }
        Ok(ids)
    }

    async fn confirm(&mut self, trail: &Trail, step: usize, lead_ins: &[Vec<Action>]) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        let mut obstacle = None;
        let repro = |lead_in: &[Action]| lead_in.iter().chain(trail.actions()).cloned().collect();
        for lead_in in lead_ins {
            if self.unchecked.is_empty() {
                break;
            }
            // Trouble in the second context must not cost the run its own.
            let replay =
                self.replay(trail, lead_in).await.unwrap_or_else(|error| Replay::Unplayable(format!("{error:#}")));
            self.session
                .support
                .push(format!("replayed {} action(s) in a fresh context", lead_in.len() + trail.turns.len()));
            let mut shown = match replay {
                Replay::Played(shown) => shown,
                Replay::Unplayable(reason) => {
                    obstacle = Some(reason);
                    continue;
                }
            };
            obstacle = None;
            for verdict in std::mem::take(&mut self.unchecked) {
                let Some(shots) = shown.remove(&verdict.fingerprint) else {
                    self.unchecked.push(verdict);
                    continue;
                };
                let sighting = Sighting::new(verdict, trail, step, repro(lead_in), Reproduction::Confirmed);
                ids.push(self.file(sighting, shots)?);
            }
        }
        for verdict in std::mem::take(&mut self.unchecked) {
            let Some(reason) = obstacle.clone() else {
                self.findings.drop_unrepeated(&verdict, step);
                continue;
            };
            let shots = Shots { before: None, after: photograph(&mut self.session, &verdict, trail).await? };
            let lead_in = lead_ins.last().map_or(&[][..], Vec::as_slice);
            ids.push(
                self.file(
                    Sighting::new(verdict, trail, step, repro(lead_in), Reproduction::Unplayable(reason)),
                    shots,
                )?,
            );
        }
        Ok(ids)
    }

    async fn replay(&mut self, original: &Trail, lead_in: &[Action]) -> Result<Replay> {
        let mut session = self.open_session().await?;
        if original.first().identity != Identity::Anonymous {
            let _ = session.load(self.plan.charter.target.as_str()).await?;
            // Where the login form comes up only on the way, it is dealt with there.
            self.doorman.sign_in(&mut session).await?;
        }
        for action in lead_in {
            // The server remembers the first time, so a set-up action may rightly have nothing left to do.
            let _ = session.repeat(action, Patience::Usual).await?;
            if session.identity != original.first().identity {
                self.doorman.pass_wall(&mut session).await?;
            }
        }
        let before = if original.turns.is_empty() { None } else { Some(session.screenshot(None).await?) };
        let mut trail = Trail {
            expectations: original.expectations.clone(),
            ..Trail::starting_on(session.page.clone(), &original.lens, &original.intent)
        };
        for action in original.actions() {
            let patience = if action.verb.is_entry() { Patience::Usual } else { Patience::AtRest };
            match session.repeat(action, patience).await? {
                Ok(turn) => trail.push(turn, session.page.clone()),
                Err(reason) => return Ok(Replay::Unplayable(reason)),
            }
        }
        let trail = trail.reread_as(&*session.rest().await?);
        let mut shown = HashMap::new();
        for verdict in self.panel.judge_again(&trail, &self.unchecked) {
            if self.unchecked.iter().any(|it| it.fingerprint == verdict.fingerprint)
                && !shown.contains_key(&verdict.fingerprint)
            {
                let after = photograph(&mut session, &verdict, &trail).await?;
                shown.insert(verdict.fingerprint, Shots { before: before.clone(), after });
            }
        }
        Ok(Replay::Played(shown))
    }

    pub(super) fn file(&mut self, sighting: Sighting, shots: Shots) -> Result<String> {
        let finding = self.findings.file(sighting);
        self.store.add_evidence(finding, &shots)?;
        self.store.write_finding(finding)?;
        self.reporter.finding(finding);
        Ok(finding.id.clone())
    }
}

/// The session's page, with the verdict's element outlined if it is still there.
async fn photograph(session: &mut Session, verdict: &Verdict, trail: &Trail) -> Result<Vec<u8>> {
    let page = verdict.page_in(trail);
    let element = verdict.element.filter(|id| page.has(*id)).and_then(|id| session.page.counterpart(page, id));
    session.screenshot(element).await
}
