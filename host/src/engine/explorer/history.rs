//! What earlier sessions of the charter mean for this one: ground already covered, findings to look at again, and
//! the steps of an interrupted run.

use super::Explorer;
use crate::config::focus::Subject;
use crate::engine::navigator::Setback;
use crate::engine::scheduler::candidate::Place;
use crate::engine::verifier::{Pictures, lead_in, repeat_probe};
use crate::findings::Finding;
use crate::findings::store::{Recording, StoredRun};
use crate::knowledge::way::Way;
use crate::model::page::address_of;
use crate::model::probe::Trail;
use crate::transport::Failure;
use crate::transport::driver::{Miss, Wait};
use anyhow::Result;

impl Explorer<'_> {
    /// Takes up a run where it stopped: its recordings rebuild the path memory, the coverage and the frontier.
    pub(super) fn resume(&mut self, run: &StoredRun) -> Result<()> {
        self.log().findings.restore(&run.findings, &run.dropped);
        let (mut way, mut is_common_ground) = (Way::default(), true);
        for file in &run.recordings {
            let Recording { step, trail, decision, .. } = Recording::read(file, &self.plan.lexicon)?;
            let mut act = Subject::default();
            if let Some(decision) = decision {
                // The run died before this step reached the log, or took it again after an earlier resume.
                let logged = run.steps.get(step.wrapping_sub(1)).filter(|it| it.key == decision.keys.key);
                let Some(logged) = logged.filter(|_| step > self.steps()) else { continue };
                self.scheduler().memory.steps = step - 1;
                self.scheduler().memory.effort.in_getting_back = decision.actions_to_get_back;
                self.scheduler().memory.note_attempt(&decision.keys);
                self.scheduler().memory.note_step(&decision.keys, &trail);
                self.scheduler().learn_from_form(&decision.keys, &trail, decision.shortfall.as_deref());
                is_common_ground = decision.ends_on_common_ground;
                match &decision.shortfall {
                    Some(reason) => self.scheduler().coverage.probes.note(
                        &logged.key,
                        &logged.lens,
                        &logged.action,
                        Some(step),
                        reason,
                    ),
                    None => act = Subject::of_control(trail.first(), decision.target, &decision.topics),
                }
            }
            self.scheduler().learn_from(&trail, &act);
            self.plugin_set.judge(&trail);
            if trail.first().snapshot.operation.is_some() {
                continue;
            }
            if way.last.url != trail.first().url() {
                way.arrive(trail.first().url());
            }
            if trail.actions().any(|action| action.verb.sets_conditions()) {
                continue;
            }
            for (turn, pages) in trail.turns.iter().zip(trail.pages.windows(2)) {
                // Only what the guard learns from it matters: what is ours to delete.
                let _ = self.navigator.sessions.active.guard.note_action(&pages[0], &turn.action, turn.target);
                way.extend(&pages[0], turn, &pages[1]);
            }
            let place = Place::new(trail.last(), way.clone(), is_common_ground);
            self.scheduler().survey_of(trail.last(), place, &self.navigator.sessions.active.guard);
        }
        self.scheduler().memory.steps = run.steps.len();
        let note = format!("resumed after step {}", self.steps());
        self.navigator.sessions.active.support.push(note);
        Ok(())
    }

    /// Repeats the actions of a finding from an earlier run. If it still shows, it is filed as any other. Says
    /// whether they could be repeated.
    pub(super) async fn revisit(&mut self, known: &Finding) -> Result<bool> {
        let repro = &known.repro.with_fresh_marks(|| self.navigator.pool.transport.guard.mint_mark())?;
        let mut tries = 0;
        let repeated = loop {
            let start = lead_in(&mut self.navigator.pool, &mut self.navigator.sessions, repro).await?;
            let repeated = repeat_probe(
                &mut self.navigator.pool,
                &mut self.navigator.sessions,
                repro,
                start,
                &mut Pictures::default(),
                Wait::AtRest,
            )
            .await?;
            tries += 1;
            match self.navigator.wait_for_the_app(tries).await? {
                None => break repeated,
                Some(Setback::TargetLost(reason)) => break Err(Failure::TargetLost(reason)),
                Some(Setback::TryAgain) => {
                    self.navigator.restore_conditions(known.repro.probe.identity, Way::default()).await?
                }
            }
        };
        let played = match repeated {
            Ok(trail) => {
                let obstacle = closed_page_in(&trail);
                self.judge(trail, None, &[repro.lead_in().to_vec()], false).await?;
                obstacle.filter(|_| self.log().findings.id_of(&known.fingerprint).is_none()).map_or(Ok(()), Err)
            }
            Err(failure) => Err(failure),
        };
        let was_played = played.is_ok();
        self.log().store.looked_for.extend(was_played.then(|| known.fingerprint.clone()));
        if known.repro.repro.iter().any(|action| action.verb.sets_conditions()) {
            self.navigator.restore_conditions(known.repro.probe.identity, Way::default()).await?;
        }
        self.restore_profiles().await?;
        self.navigator.is_on_common_ground = false;
        self.scheduler()
            .coverage
            .note_known_finding(known, played.map(|()| self.log().findings.id_of(&known.fingerprint)));
        Ok(was_played)
    }
}

/// A bug is not fixed by its page being refused or gone. That another role is refused may well be the fix.
fn closed_page_in(trail: &Trail) -> Option<Failure> {
    let mut own = trail.pages.iter().filter(|page| page.identity == trail.first().identity);
    own.find_map(|page| {
        let answer = Miss::Other(format!("it answers {}", page.error_status()?));
        Some(Failure::missed(format!("open {}", address_of(page.url())), answer))
    })
}
