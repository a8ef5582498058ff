//! Repeats recorded actions in a fresh context, and asks the oracles again.

use super::pictures::{Pictures, is_a_page, screenshot};
use super::repeating::{lead_in, repeat_probe};
use crate::engine::cleanup::Cleanup;
use crate::findings::{Finding, Repro, Screenshots};
use crate::model::locator::Description;
use crate::model::page::Observation;
use crate::model::probe::Trail;
use crate::model::verdict::Verdict;
use crate::plugin::PluginSet;
use crate::transport::driver::{Timers, Wait};
use crate::transport::pool::{Disruption, RoleSessions, SessionPool};
use crate::transport::session::Session;
use anyhow::Result;
use indexmap::IndexMap;
use std::rc::Rc;
use std::sync::Arc;
use tokio::time::Instant;

/// What a replay looks for.
pub struct Suspicion<'a> {
    pub oracle: &'a str,
    pub fingerprint: &'a str,
    /// Its verdict with the element to outline, if it is about a page in the middle of the probe.
    pub view: Option<(&'a Verdict, Option<Description>)>,
    /// It is no finding yet.
    pub needs_pictures: bool,
    /// It can only be an anomaly.
    pub is_minor: bool,
}

impl<'a> Suspicion<'a> {
    pub fn of(verdict: &'a Verdict, is_minor: bool) -> Self {
        Self { oracle: &verdict.oracle, fingerprint: &verdict.fingerprint, view: None, needs_pictures: true, is_minor }
    }
}

/// An anomaly is not worth sitting through a page's timers.
fn pace_for(wanted: &[Suspicion]) -> (Timers, Wait) {
    if wanted.iter().all(|it| it.is_minor) { (Timers::Early, Wait::Long) } else { (Timers::OnTime, Wait::AtRest) }
}

impl<'a> From<&'a Finding> for Suspicion<'a> {
    fn from(finding: &'a Finding) -> Self {
        Self {
            oracle: &finding.oracle,
            fingerprint: &finding.fingerprint,
            view: None,
            needs_pictures: false,
            is_minor: false,
        }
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
    /// Those in which the latest replay of a long probe sent requests as other roles, to spare them signing in again.
    other_roles: Vec<Session>,
}

impl Replayer {
    pub fn new(plugin_set: Rc<PluginSet>) -> Self {
        Self { plugin_set, api_sessions: None, other_roles: Vec::new() }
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
            let of_the_run = std::mem::replace(&mut pool.timers, pace_for(wanted).0);
            let replay = self.try_replay(pool, repro, wanted, resets).await.unwrap_or_else(unplayable);
            pool.timers = of_the_run;
            tries += 1;
            match (pool.wait_out(tries).await, &replay) {
                (Ok(Disruption::None), _) => return replay,
                (_, Replay::Played(shown)) if wanted.iter().all(|it| shown.contains_key(it.fingerprint)) => {
                    return replay;
                }
                (Ok(Disruption::Passed(_)), _) => (self.api_sessions, self.other_roles) = (None, Vec::new()),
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
        let keeps_other_roles = repro.probe.long && !is_of_the_api && !resets;
        if keeps_other_roles {
            sessions.parked.extend(self.other_roles.drain(..).filter(|it| it.role != role));
        }
        sessions.set_timers(pool.timers);
        if resets {
            self.other_roles.clear();
            if let Err(failure) = pool.reset(&mut sessions).await? {
                return Ok(Replay::Unplayable(failure.to_string()));
            }
            // The sessions may have gone with the data.
            (sessions, self.api_sessions) = (pool.open_signed_in(role).await?.into(), None);
        }
        let repro = &repro.with_fresh_marks(|| pool.transport.guard.mint_mark())?;
        let first_record = pool.transport.guard.records().read().all().len();
        let replay = self.replay_in(pool, &mut sessions, repro, wanted).await?;
        pool.restore_profiles(&mut sessions).await?;
        // The next replay may need a number or a time that this one's record has taken.
        if !repro.repro.iter().any(|it| it.verb.sets_conditions()) {
            Cleanup::new(pool, &mut sessions).early().run(first_record).await?;
        }
        if is_of_the_api {
            sessions.parked.retain(|parked| !parked.is_spare);
            self.api_sessions = Some(sessions);
        } else {
            sessions.active.hand_over().await;
            self.other_roles.extend(sessions.parked.into_iter().filter(|it| keeps_other_roles && !it.is_spare));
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
        let needs_pictures = wanted.iter().any(|it| it.needs_pictures);
        let acts_on_a_page = repro.probe.operation.is_none() && !repro.actions().is_empty();
        let before =
            if acts_on_a_page && needs_pictures { Some(sessions.active.screenshot(None).await?) } else { None };
        let mut pictures = Pictures::of(wanted);
        let attempt = repeat_probe(pool, sessions, repro, start, &mut pictures, pace_for(wanted).1).await;
        pool.transport.guard.pass_writes();
        let trail = match attempt? {
            Ok(trail) => trail,
            Err(failure) => return Ok(Replay::Unplayable(failure.to_string())),
        };
        let mut requests = trail.results().iter().flat_map(|page| &page.snapshot.requests);
        let stopped = requests.find(|it| it.is_missed_by_its_page()).cloned();
        let (trail, _, mut verdicts) = judge_at_rest(sessions, &self.plugin_set, &trail, wanted).await?;
        verdicts.retain(|it| stopped.is_none() || it.is_despite_the_bounds);
        if let Some(stopped) = stopped.filter(|it| verdicts.is_empty() && !it.is_held()) {
            return Ok(Replay::Unplayable(format!("the bounds stopped {} {}", stopped.method, stopped.url)));
        }
        let mut shown = IndexMap::new();
        for verdict in verdicts {
            if !shown.contains_key(&verdict.fingerprint) {
                let view =
                    wanted.iter().find(|it| it.fingerprint == verdict.fingerprint).and_then(|it| it.view.as_ref());
                let after = match view.and_then(|(first, outline)| pictures.get(first.page, outline.as_ref())) {
                    _ if !needs_pictures || !is_a_page(verdict.page_in(&trail)) => Vec::new(),
                    Some(picture) => picture,
                    None => screenshot(sessions, &verdict, &trail).await?,
                };
                let before =
                    view.and_then(|(first, _)| pictures.get(first.earlier_page, None)).or_else(|| before.clone());
                let before = before.filter(|_| is_a_page(verdict.page_in(&trail)));
                shown.insert(verdict.fingerprint, Screenshots { before, after });
            }
        }
        Ok(Replay::Played(shown))
    }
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
        let at_rest = if ends_on_a_page { Some(sessions.active.rest(pace_for(wanted).1).await?) } else { None };
        trail = at_rest.iter().fold(trail, |trail, page| trail.reread_as(page));
        let mut holding = plugin_set.judge_again(&trail, |id| wanted.iter().any(|it| it.oracle == id));
        holding.retain(|verdict| wanted.iter().any(|it| it.fingerprint == verdict.fingerprint));
        if !ends_on_a_page || holding.iter().all(|verdict| started.elapsed() >= verdict.patience) {
            return Ok((trail, at_rest, holding));
        }
    }
}
