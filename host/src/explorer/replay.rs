//! Repeats recorded actions in a fresh context, and asks the oracles again.

use super::cast::{Cast, Stage};
use crate::action::{Action, Verb};
use crate::driver::Patience;
use crate::page::Observation;
use crate::plugin::Panel;
use crate::probe::{Trail, Verdict};
use crate::triage::{Repro, Shots};
use anyhow::Result;
use indexmap::IndexMap;
use std::sync::Arc;
use tokio::time::Instant;

/// What a replay looks for.
pub struct Suspicion<'a> {
    pub oracle: &'a str,
    pub fingerprint: &'a str,
}

impl<'a> From<&'a Verdict> for Suspicion<'a> {
    fn from(verdict: &'a Verdict) -> Self {
        Self { oracle: &verdict.oracle, fingerprint: &verdict.fingerprint }
    }
}

/// The suspicions that showed, by fingerprint, or why the actions could not be repeated.
pub type Replay = Result<IndexMap<String, Shots>, String>;

impl Cast<'_> {
    /// Trouble in the second context makes the replay unplayable, and does not cost the run its own.
    pub async fn replay(&mut self, panel: &Panel, repro: &Repro, wanted: &[Suspicion<'_>], resets: bool) -> Replay {
        self.try_replay(panel, repro, wanted, resets).await.unwrap_or_else(|error| Err(format!("{error:#}")))
    }

    async fn try_replay(
        &mut self,
        panel: &Panel,
        repro: &Repro,
        wanted: &[Suspicion<'_>],
        resets: bool,
    ) -> Result<Replay> {
        let (identity, is_of_the_api) = (repro.probe.identity, repro.probe.operation.is_some());
        let mut stage = match self.couriers.take_if(|it| is_of_the_api && it.session.identity == identity) {
            Some(stage) => stage,
            None => self.open_signed_in(identity).await?.into(),
        };
        if resets {
            if let Err(problem) = self.reset(&mut stage).await? {
                return Ok(Err(problem));
            }
            // The sessions may have gone with the data.
            (stage, self.couriers) = (self.open_signed_in(identity).await?.into(), None);
        }
        let replay = self.replay_on(&mut stage, panel, repro, wanted).await?;
        if is_of_the_api {
            stage.wings.retain(|waiting| !waiting.is_spare);
            self.couriers = Some(stage);
        }
        Ok(replay)
    }

    async fn replay_on(
        &mut self,
        stage: &mut Stage,
        panel: &Panel,
        repro: &Repro,
        wanted: &[Suspicion<'_>],
    ) -> Result<Replay> {
        let identity = repro.probe.identity;
        let start = self.lead_in(stage, repro).await?;
        if stage.session.identity != identity {
            return Ok(Err(format!(
                "could not sign in: {}",
                self.doorman(identity).and_then(|it| it.lack()).map_or("no login form was found", |it| it)
            )));
        }
        let is_on_a_page = repro.probe.operation.is_none();
        let before = if is_on_a_page && !repro.actions().is_empty() {
            Some(stage.session.screenshot(None).await?)
        } else {
            None
        };
        let trail = match self.act_out(stage, repro, start).await? {
            Ok(trail) => trail,
            Err(reason) => return Ok(Err(reason)),
        };
        let (trail, _, verdicts) = judge_at_rest(stage, panel, &trail, wanted).await?;
        let mut shown = IndexMap::new();
        for verdict in verdicts {
            if !shown.contains_key(&verdict.fingerprint) {
                let after = photograph(stage, &verdict, &trail).await?;
                shown.insert(verdict.fingerprint, Shots { before: before.clone(), after });
            }
        }
        Ok(Ok(shown))
    }

    /// Returns the page on which the probe starts.
    pub(super) async fn lead_in(&mut self, stage: &mut Stage, repro: &Repro) -> Result<Arc<Observation>> {
        let identity = repro.probe.identity;
        let mut passed = Trail::starting_on(stage.session.page.clone(), "", "use");
        for (index, action) in repro.lead_in().iter().enumerate() {
            // The server remembers the first time, so a set-up action may rightly have nothing left to do.
            let _ = self.play(stage, action, Patience::Usual, &mut passed).await?;
            // A move within the page that signing in left would not load what a first visit loads.
            if index == 0 && action.verb == Verb::Navigate && !stage.session.page.changed("document") {
                let _ = stage.session.load(&action.value).await?;
            }
            // Where the login form comes up only on the way, it is dealt with there.
            if stage.session.identity != identity {
                self.main.pass_wall(&mut stage.session).await?;
            }
        }
        let of_the_api = repro
            .probe
            .operation
            .clone()
            .map(|it| Observation::new(it.into_snapshot(), identity, self.plan.lexicon.clone()));
        Ok(of_the_api.map_or_else(|| stage.session.page.clone(), Arc::new))
    }

    /// Repeats the probe's own actions, waiting for slow effects. The inner error says which missed.
    pub(super) async fn act_out(
        &mut self,
        stage: &mut Stage,
        repro: &Repro,
        start: Arc<Observation>,
    ) -> Result<Result<Trail, String>> {
        let mut trail = Trail::starting_on(start, &repro.probe.lens, &repro.probe.intent);
        trail.expectations.clone_from(&repro.probe.expectations);
        for action in repro.actions() {
            if let Err(reason) = self.play(stage, action, patience_for(action), &mut trail).await? {
                return Ok(Err(reason));
            }
        }
        Ok(Ok(trail))
    }
}

fn patience_for(action: &Action) -> Patience {
    if action.verb.is_entry() { Patience::Usual } else { Patience::AtRest }
}

/// Reads the last page again until it is at rest and the suspicions have lasted as long as they must. Returns the
/// trail as read then, that reading, and the suspicions that still hold.
pub async fn judge_at_rest(
    stage: &mut Stage,
    panel: &Panel,
    trail: &Trail,
    wanted: &[Suspicion<'_>],
) -> Result<(Trail, Option<Arc<Observation>>, Vec<Verdict>)> {
    let (started, mut trail) = (Instant::now(), trail.clone());
    let ends_on_a_page =
        trail.last().snapshot.operation.is_none() && trail.actions().last().is_none_or(|it| it.request.is_none());
    loop {
        let at_rest = if ends_on_a_page { Some(stage.session.rest().await?) } else { None };
        trail = at_rest.iter().fold(trail, |trail, page| trail.reread_as(page));
        let mut holding = panel.judge_again(&trail, |id| wanted.iter().any(|it| it.oracle == id));
        holding.retain(|verdict| wanted.iter().any(|it| it.fingerprint == verdict.fingerprint));
        if !ends_on_a_page || holding.iter().all(|verdict| started.elapsed() >= verdict.patience) {
            return Ok((trail, at_rest, holding));
        }
    }
}

/// The session's page, with the verdict's element outlined if it is still there. Empty for the API.
pub async fn photograph(stage: &mut Stage, verdict: &Verdict, trail: &Trail) -> Result<Vec<u8>> {
    let page = verdict.page_in(trail);
    if page.snapshot.operation.is_some() {
        return Ok(Vec::new());
    }
    let session = match stage.wings.iter_mut().find(|waiting| waiting.identity == page.identity) {
        Some(waiting) if stage.session.identity != page.identity => waiting,
        _ => &mut stage.session,
    };
    let element = verdict.element.filter(|id| page.has(*id)).and_then(|id| session.page.counterpart(page, id));
    session.screenshot(element).await
}
