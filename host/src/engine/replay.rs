//! Repeats recorded actions in a fresh context, and asks the oracles again.

use super::cleanup::Cleanup;
use super::walking::walk;
use crate::findings::{Finding, Repro, Screenshots};
use crate::model::action::{Action, Verb};
use crate::model::locator::Description;
use crate::model::page::{NodeId, Observation};
use crate::model::probe::Trail;
use crate::model::record::{Recipe, View};
use crate::model::role::Role;
use crate::model::verdict::Verdict;
use crate::plugin::PluginSet;
use crate::transport::driver::{Miss, Wait};
use crate::transport::pool::{Disruption, RoleSessions, SessionPool};
use crate::transport::session::Session;
use crate::transport::{Attempt, Failure};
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
}

impl<'a> From<&'a Verdict> for Suspicion<'a> {
    fn from(verdict: &'a Verdict) -> Self {
        Self { oracle: &verdict.oracle, fingerprint: &verdict.fingerprint, view: None }
    }
}

impl<'a> From<&'a Finding> for Suspicion<'a> {
    fn from(finding: &'a Finding) -> Self {
        Self { oracle: &finding.oracle, fingerprint: &finding.fingerprint, view: None }
    }
}

/// The pages of a probe to take pictures of as it passes them.
#[derive(Default)]
pub struct Pictures {
    /// Each page with the element to outline, and the picture once it is taken.
    wanted: Vec<(usize, Option<Description>, Vec<u8>)>,
}

impl Pictures {
    fn of(wanted: &[Suspicion]) -> Self {
        let views = wanted.iter().filter_map(|it| it.view.as_ref());
        let pages =
            views.flat_map(|(verdict, outline)| [(verdict.earlier_page, None), (verdict.page, outline.clone())]);
        Self { wanted: pages.filter_map(|(page, outline)| Some((page?, outline, Vec::new()))).collect() }
    }

    async fn take(&mut self, session: &mut Session, position: usize) -> Result<()> {
        let mut latest: Option<(Option<NodeId>, Vec<u8>)> = None;
        for (_, outline, picture) in self.wanted.iter_mut().filter(|it| it.0 == position) {
            let element = outline
                .as_ref()
                .and_then(|it| session.page.find(it).or_else(|| session.page.find_with_other_marks(it)));
            *picture = match latest.take().filter(|it| it.0 == element) {
                Some((_, same)) => same,
                None => session.screenshot(element).await?,
            };
            latest = Some((element, picture.clone()));
        }
        Ok(())
    }

    fn get(&self, page: Option<usize>, outline: Option<&Description>) -> Option<Vec<u8>> {
        self.wanted
            .iter()
            .find(|it| Some(it.0) == page && it.1.as_ref() == outline && !it.2.is_empty())
            .map(|it| it.2.clone())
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
        let first_record = pool.transport.guard.records().read().all().len();
        let replay = self.replay_in(pool, &mut sessions, repro, wanted).await?;
        pool.restore_profiles(&mut sessions).await?;
        // The next replay may need a number or a time that this one's record has taken.
        if !repro.repro.iter().any(|it| it.verb.sets_conditions()) {
            Cleanup::new(pool, &mut sessions).run(first_record).await?;
        }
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
        let mut pictures = Pictures::of(wanted);
        let trail = match repeat_probe(pool, sessions, repro, start, &mut pictures).await? {
            Ok(trail) => trail,
            Err(failure) => return Ok(Replay::Unplayable(failure.to_string())),
        };
        let mut requests = trail.results().iter().flat_map(|page| &page.snapshot.requests);
        let stopped = requests.find(|it| it.is_missed_by_its_page()).cloned();
        let (trail, _, mut verdicts) = judge_at_rest(sessions, &self.plugin_set, &trail, wanted).await?;
        verdicts.retain(|it| stopped.is_none() || it.is_despite_the_bounds);
        if let Some(stopped) = stopped.filter(|_| verdicts.is_empty()) {
            return Ok(Replay::Unplayable(format!("the bounds stopped {} {}", stopped.method, stopped.url)));
        }
        let mut shown = IndexMap::new();
        for verdict in verdicts {
            if !shown.contains_key(&verdict.fingerprint) {
                let view =
                    wanted.iter().find(|it| it.fingerprint == verdict.fingerprint).and_then(|it| it.view.as_ref());
                let after = match view.and_then(|(first, outline)| pictures.get(first.page, outline.as_ref())) {
                    Some(picture) => picture,
                    None => screenshot(sessions, &verdict, &trail).await?,
                };
                let before =
                    view.and_then(|(first, _)| pictures.get(first.earlier_page, None)).or_else(|| before.clone());
                shown.insert(verdict.fingerprint, Screenshots { before, after });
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
) -> Result<Attempt<Arc<Observation>>> {
    let role = repro.probe.identity;
    let mut passed = Trail::starting_on(sessions.active.page.clone(), "", "use");
    let recipes = repro.recipes_needed();
    let making = recipes.iter().flat_map(|it| {
        it.actions.iter().enumerate().map(|(at, action)| (action, (at + 1 == it.actions.len()).then_some(*it)))
    });
    for (index, (action, made)) in making.chain(repro.lead_in().iter().map(|it| (it, None))).enumerate() {
        let action = &match redirected(pool, action, repro) {
            Ok(action) => action,
            Err(failure) => return Ok(Err(failure)),
        };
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
        if let Some(recipe) = made {
            learn_ids(&mut sessions.active, recipe).await?;
        }
    }
    let page = &sessions.active.page;
    Ok(Ok(match repro.probe.operation.clone() {
        Some(operation) => Observation::new(operation.into_snapshot(), role, page.lexicon.clone()).into(),
        None => page.clone(),
    }))
}

/// With the ids of the records that this replay has made.
fn redirected(pool: &SessionPool<'_>, action: &Action, repro: &Repro) -> Attempt<Action> {
    let missed = || Failure::missed(action, Miss::Other("its record could not be made again".into()));
    pool.transport.guard.records().read().redirected(action, &repro.records).ok_or_else(missed)
}

/// Goes where the id of a record shows, if the page after its form did not have it.
async fn learn_ids(session: &mut Session, recipe: &Recipe) -> Result<()> {
    let records = session.guard.records();
    let lacking = || {
        recipe
            .marks
            .iter()
            .find_map(|mark| records.read().named_in(mark).filter(|it| it.ids.is_empty()).map(|it| it.number))
    };
    for view in [View::List, View::Page, View::Form].into_iter().filter(|_| !recipe.ids.is_empty()) {
        if let Some(number) = lacking() {
            walk(session, number, |it| it.open(view, false)).await?;
        }
    }
    Ok(())
}

/// Repeats the probe's own actions, waiting for slow effects.
pub async fn repeat_probe(
    pool: &mut SessionPool<'_>,
    sessions: &mut RoleSessions,
    repro: &Repro,
    start: Attempt<Arc<Observation>>,
    pictures: &mut Pictures,
) -> Result<Attempt<Trail>> {
    let mut trail = match start {
        Ok(start) => {
            Trail { is_long: repro.probe.long, ..Trail::starting_on(start, &repro.probe.lens, &repro.probe.intent) }
        }
        Err(failure) => return Ok(Err(failure)),
    };
    trail.expectations.clone_from(&repro.probe.expectations);
    for (position, action) in (1..).zip(repro.actions()) {
        let attempt = match redirected(pool, action, repro) {
            Ok(action) => pool.play(sessions, &action, wait_after(&action, position, repro), &mut trail).await?,
            Err(failure) => Err(failure),
        };
        if let Err(failure) = attempt {
            return Ok(Err(failure));
        }
        pictures.take(&mut sessions.active, position).await?;
    }
    Ok(Ok(trail))
}

/// Most actions of a long probe are only the way to the pages that it judges.
fn wait_after(action: &Action, position: usize, repro: &Repro) -> Wait {
    let is_judged = || repro.probe.expectations.iter().any(|it| it.at == Some(position) || it.since + 1 == position);
    if action.verb.is_entry() || (repro.probe.long && !is_judged()) { Wait::Usual } else { Wait::AtRest }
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
