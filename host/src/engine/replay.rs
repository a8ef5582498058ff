//! Repeats recorded actions in a fresh context, and asks the oracles again.

use crate::findings::{Finding, Repro, Screenshots};
use crate::model::action::{Action, Verb};
use crate::model::page::Observation;
use crate::model::probe::Trail;
use crate::model::role::Role;
use crate::model::verdict::Verdict;
use crate::plugin::PluginSet;
use crate::transport::Attempt;
use crate::transport::driver::Wait;
use crate::transport::pool::{Disruption, RoleSessions, SessionPool};
use anyhow::Result;
use indexmap::IndexMap;
use std::rc::Rc;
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

impl<'a> From<&'a Finding> for Suspicion<'a> {
    fn from(finding: &'a Finding) -> Self {
        Self { oracle: &finding.oracle, fingerprint: &finding.fingerprint }
    }
}

pub enum Replay {
    /// With the suspicions that showed, by fingerprint.
    Played(IndexMap<String, Screenshots>),
    /// The actions could not be repeated, for this reason.
    Unplayable(String),
}

/// What became of a finding when its actions were repeated.
pub enum Recurrence {
    /// By these actions.
    Shows(Box<Repro>),
    Gone,
    Unplayable(String),
}

pub struct Replayer {
    plugin_set: Rc<PluginSet>,
    /// The sessions of the latest replay of direct requests, which need no new page and leave none behind.
    api_sessions: Option<RoleSessions>,
}

impl Replayer {
    pub fn new(plugin_set: Rc<PluginSet>) -> Self {
        Self { plugin_set, api_sessions: None }
    }

    /// Tries a finding's `repro`, and then that after its `setup`.
    pub async fn show_again(&mut self, pool: &mut SessionPool<'_>, finding: &Finding) -> Recurrence {
        let mut last = Recurrence::Unplayable("it has no actions to replay".into());
        for repro in finding.repro.with_and_without_setup() {
            last = match self.replay(pool, &repro, &[finding.into()], pool.charter.reset.is_some()).await {
                Replay::Played(shown) if shown.is_empty() => Recurrence::Gone,
                Replay::Played(_) => return Recurrence::Shows(repro.into()),
                Replay::Unplayable(reason) => Recurrence::Unplayable(reason),
            };
        }
        last
    }

    /// Trouble in the second context makes the replay unplayable, and does not cost the run its own. A replay
    /// that met an outage says nothing of the bug, so it is played again.
    pub async fn replay(
        &mut self,
        pool: &mut SessionPool<'_>,
        repro: &Repro,
        wanted: &[Suspicion<'_>],
        resets: bool,
    ) -> Replay {
        let unplayable = |error| Replay::Unplayable(format!("{error:#}"));
        let mut tries = 0;
        loop {
            let replay = self.try_replay(pool, repro, wanted, resets).await.unwrap_or_else(unplayable);
            tries += 1;
            match (pool.wait_out(tries).await, &replay) {
                (Ok(Disruption::None), _) => return replay,
                (_, Replay::Played(shown)) if wanted.iter().all(|it| shown.contains_key(it.fingerprint)) => {
                    return replay;
                }
                (Ok(Disruption::Passed(_)), _) => self.api_sessions = None,
                (Ok(Disruption::TargetLost(reason)), _) => return Replay::Unplayable(reason),
                (Err(error), _) => return unplayable(error),
            }
        }
    }

    async fn try_replay(
        &mut self,
        pool: &mut SessionPool<'_>,
        repro: &Repro,
        wanted: &[Suspicion<'_>],
        resets: bool,
    ) -> Result<Replay> {
        let (role, is_of_the_api) = (repro.probe.identity, repro.probe.operation.is_some());
        let mut sessions = match self.api_sessions.take_if(|it| is_of_the_api && it.active.role == role) {
            Some(sessions) => sessions,
            None => pool.open_signed_in(role).await?.into(),
        };
        if resets {
            if let Err(failure) = pool.reset(&mut sessions).await? {
                return Ok(Replay::Unplayable(failure.to_string()));
            }
            // The sessions may have gone with the data.
            (sessions, self.api_sessions) = (pool.open_signed_in(role).await?.into(), None);
        }
        let repro = &repro.with_fresh_marks(|| pool.transport.guard.mint_mark())?;
        let replay = self.replay_in(pool, &mut sessions, repro, wanted).await?;
        pool.restore_profiles(&mut sessions).await?;
        if is_of_the_api {
            sessions.parked.retain(|parked| !parked.is_spare);
            self.api_sessions = Some(sessions);
        } else {
            sessions.active.hand_over().await;
        }
        Ok(replay)
    }

    async fn replay_in(
        &self,
        pool: &mut SessionPool<'_>,
        sessions: &mut RoleSessions,
        repro: &Repro,
        wanted: &[Suspicion<'_>],
    ) -> Result<Replay> {
        let start = lead_in(pool, sessions, repro).await?;
        if sessions.active.role != repro.probe.identity {
            return Ok(Replay::Unplayable(pool.not_signed_in(repro.probe.identity).to_string()));
        }
        let acts_on_a_page = repro.probe.operation.is_none() && !repro.actions().is_empty();
        let before = if acts_on_a_page { Some(sessions.active.screenshot(None).await?) } else { None };
        let trail = match repeat_probe(pool, sessions, repro, start).await? {
            Ok(trail) => trail,
            Err(failure) => return Ok(Replay::Unplayable(failure.to_string())),
        };
        let mut requests = trail.results().iter().flat_map(|page| &page.snapshot.requests);
        if let Some(stopped) = requests.find(|it| it.is_missed_by_its_page()) {
            return Ok(Replay::Unplayable(format!("the bounds stopped {} {}", stopped.method, stopped.url)));
        }
        let (trail, _, verdicts) = judge_at_rest(sessions, &self.plugin_set, &trail, wanted).await?;
        let mut shown = IndexMap::new();
        for verdict in verdicts {
            if !shown.contains_key(&verdict.fingerprint) {
                let after = screenshot(sessions, &verdict, &trail).await?;
                shown.insert(verdict.fingerprint, Screenshots { before: before.clone(), after });
            }
        }
        Ok(Replay::Played(shown))
    }
}

/// Returns the page on which the probe starts.
pub async fn lead_in(
    pool: &mut SessionPool<'_>,
    sessions: &mut RoleSessions,
    repro: &Repro,
) -> Result<Arc<Observation>> {
    let role = repro.probe.identity;
    let mut passed = Trail::starting_on(sessions.active.page.clone(), "", "use");
    for (index, action) in repro.lead_in().iter().enumerate() {
        // The server remembers the first time, so a set-up action may rightly have nothing left to do.
        let _ = pool.play(sessions, action, Wait::Usual, &mut passed).await?;
        // A move within the page that signing in left would not load what a first visit loads.
        if index == 0 && action.verb == Verb::Navigate && !sessions.active.page.changed("document") {
            let _ = sessions.active.load(&action.value).await?;
        }
        // Where the login form comes up only on the way, it is dealt with there.
        let is_diverted = action.verb == Verb::Navigate && sessions.active.page.url() != action.value;
        let may_have_ended = role == Role::Main && is_diverted && pool.main().has_used_a_code();
        if (sessions.active.role != role || may_have_ended)
            && pool.main().sign_in_if_asked(&mut sessions.active).await?
        {
            let _ = sessions.active.load(&action.value).await?;
        }
    }
    let page = &sessions.active.page;
    Ok(match repro.probe.operation.clone() {
        Some(operation) => Observation::new(operation.into_snapshot(), role, page.lexicon.clone()).into(),
        None => page.clone(),
    })
}

/// Repeats the probe's own actions, waiting for slow effects.
pub async fn repeat_probe(
    pool: &mut SessionPool<'_>,
    sessions: &mut RoleSessions,
    repro: &Repro,
    start: Arc<Observation>,
) -> Result<Attempt<Trail>> {
    let mut trail = Trail::starting_on(start, &repro.probe.lens, &repro.probe.intent);
    trail.expectations.clone_from(&repro.probe.expectations);
    for action in repro.actions() {
        if let Err(failure) = pool.play(sessions, action, wait_after(action), &mut trail).await? {
            return Ok(Err(failure));
        }
    }
    Ok(Ok(trail))
}

fn wait_after(action: &Action) -> Wait {
    if action.verb.is_entry() { Wait::Usual } else { Wait::AtRest }
}

/// Reads the last page again until it is at rest and the suspicions have lasted as long as they must. Returns the
/// trail as read then, that reading, and the suspicions that still hold.
pub async fn judge_at_rest(
    sessions: &mut RoleSessions,
    plugin_set: &PluginSet,
    trail: &Trail,
    wanted: &[Suspicion<'_>],
) -> Result<(Trail, Option<Arc<Observation>>, Vec<Verdict>)> {
    let (started, mut trail) = (Instant::now(), trail.clone());
    let ends_on_a_page =
        trail.last().snapshot.operation.is_none() && trail.actions().last().is_none_or(|it| it.request.is_none());
    loop {
        let at_rest = if ends_on_a_page { Some(sessions.active.rest().await?) } else { None };
        trail = at_rest.iter().fold(trail, |trail, page| trail.reread_as(page));
        let mut holding = plugin_set.judge_again(&trail, |id| wanted.iter().any(|it| it.oracle == id));
        holding.retain(|verdict| wanted.iter().any(|it| it.fingerprint == verdict.fingerprint));
        if !ends_on_a_page || holding.iter().all(|verdict| started.elapsed() >= verdict.patience) {
            return Ok((trail, at_rest, holding));
        }
    }
}

/// The session's page, with the verdict's element outlined if it is still there. Empty for the API.
pub async fn screenshot(sessions: &mut RoleSessions, verdict: &Verdict, trail: &Trail) -> Result<Vec<u8>> {
    let page = verdict.page_in(trail);
    if page.snapshot.operation.is_some() {
        return Ok(Vec::new());
    }
    let session = match sessions.parked.iter_mut().find(|parked| parked.role == page.identity) {
        Some(parked) if sessions.active.role != page.identity => parked,
        _ => &mut sessions.active,
    };
    let element = verdict.element.filter(|id| page.has(*id)).and_then(|id| session.page.counterpart(page, id));
    session.screenshot(element).await
}
