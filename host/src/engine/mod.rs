//! The loop: observe, decide, check path memory, act, wait for the end state, judge, write the step.

mod actions;
mod cleanup;
mod coverage;
mod cuts;
mod ending;
mod endpoints;
mod forms;
mod frontier;
mod guided;
mod history;
mod leads;
mod observed;
pub mod plan;
mod recheck;
mod replay;
mod run_state;
mod setback;
mod share;
mod start;
mod step;
mod survey;
#[cfg(test)]
mod tests;
mod travel;
mod unfinished;
mod untested;
mod verify;
mod walking;

use crate::engine::plan::Plan;
use crate::findings::store::log::{Ending, Step, Stop, StopKind};
use crate::findings::store::{Earlier, Recording, Store, StoredRun, journal};
use crate::findings::{Finding, Findings};
use crate::knowledge::memory::PathMemory;
use crate::model::role::Role;
use crate::model::verdict::Verdict;
use crate::plugin::PluginSet;
use crate::transport::Transport;
use crate::transport::pool::{RoleSessions, SessionPool};
use anyhow::Result;
use coverage::Coverage;
use frontier::{Frontier, Offers, WorkArea};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, TryStreamExt};
use replay::Replayer;
use run_state::{RunState, Shared};
use setback::Setback;
use share::Share;
use start::Start;
use std::cell::RefMut;
use std::collections::HashSet;
use std::rc::Rc;
use std::time::Duration;
use tokio::sync::RwLockReadGuard;
use tokio::time::Instant;
use travel::Destination;

pub use cleanup::clean;
pub use guided::{AGENT, Guided, PendingStep};
pub use replay::Recurrence;
pub use untested::unless_untested;
pub use verify::replay;

/// How often a crashed tab is replaced before the run gives up.
const MOST_TAB_LOSSES: usize = 3;
const MOST_FINDINGS_REVISITED: usize = 20;

const TIME_TO_RESTORE: Duration = Duration::from_secs(15);
/// How long a run may go on cleaning up, unless it has a time limit. Past that it gets a quarter more.
const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(300);

/// Hears of a run's progress.
pub trait Reporter {
    fn step(&mut self, _step: &Step) {}
    fn finding(&mut self, _finding: &Finding) {}
    fn notice(&mut self, _text: &str) {}
}

/// What a run needs.
pub struct Setup<'a> {
    pub plan: &'a Plan,
    pub transport: Transport,
    pub store: &'a mut Store,
    pub reporter: &'a mut dyn Reporter,
    pub seed: u64,
    pub earlier: &'a Earlier,
    /// The session that `store` goes on with.
    pub resumed: Option<&'a StoredRun>,
}

pub struct Outcome {
    pub steps: usize,
    pub states: usize,
    /// Whether the app answered at all.
    pub has_started: bool,
    pub findings: Vec<Finding>,
    pub ending: Ending,
}

/// Explores until there is a reason to stop, or until `interrupt` completes.
pub async fn explore(setup: Setup<'_>, interrupt: impl Future<Output = ()>) -> Result<Outcome> {
    let (plan, earlier, resumed) = (setup.plan, setup.earlier, setup.resumed);
    let (mut lead, mut others) = (Explorer::new(setup).await?, Vec::new());
    let known_findings = if resumed.is_some() { &[][..] } else { &earlier.findings };
    let deadline = async {
        let Some(limit) = plan.charter.time_limit else { return std::future::pending().await };
        tokio::time::sleep_until(plan.started + limit).await;
        ending::out_of_time(limit)
    };
    let interrupt = interrupt.shared();
    let cut_off = async {
        tokio::select! {
            stop = deadline => stop,
            () = interrupt.clone() => Stop::new(StopKind::Interrupted, "stopped by a signal"),
        }
    };
    tokio::pin!(cut_off);
    let broke = |error| Stop::new(StopKind::Error, format!("{error:#}"));
    let (mut stop, is_cut_off) = tokio::select! {
        stop = lead.run(&mut others, known_findings) => (stop.unwrap_or_else(broke), false),
        stop = &mut cut_off => (stop, true),
    };
    others.into_iter().try_for_each(|mut worker| worker.flush())?;
    if !is_cut_off && stop.kind != StopKind::Error && lead.pool.outage().is_none() {
        tokio::select! {
            verified = lead.verify() => stop = verified.map_or_else(broke, |()| stop),
            _ = cut_off => {}
        }
    }
    let time_left = |limit: Duration| limit.saturating_sub(plan.started.elapsed()) + TIME_TO_RESTORE.max(limit / 4);
    // A run that is interrupted may be resumed, and keeps its records.
    let is_interrupted = tokio::select! {
        biased;
        () = interrupt.clone() => true,
        () = lead.clean_up(plan.charter.time_limit.map_or(TIME_TO_CLEAN_UP, time_left)) => false,
    };
    if is_interrupted {
        let _ = tokio::time::timeout(TIME_TO_RESTORE, lead.restore_profiles()).await;
    }
    lead.finish(stop)
}

/// One worker, with a browser context of its own.
struct Explorer<'a> {
    plan: &'a Plan,
    shared: Rc<Shared<'a>>,
    plugin_set: Rc<PluginSet>,
    started: Instant,
    /// From 1.
    number: usize,
    pool: SessionPool<'a>,
    sessions: RoleSessions,
    replayer: Replayer,
    /// The app's data has changed behind the page that the session shows, or a probe has left it.
    is_page_stale: bool,
    /// Every shard gets to the page that the session shows.
    is_on_common_ground: bool,
    /// The probe that is under way has been given a new session.
    has_renewed_its_session: bool,
    /// These two are since the last step was written.
    support_time: Duration,
    recheck_time: Duration,
    /// A run can be cut off at any await. These three hold what must then still be written.
    unwritten: Option<Step>,
    unrecorded: Option<Recording>,
    unchecked: Vec<Verdict>,
}

impl<'a> Explorer<'a> {
    async fn new(setup: Setup<'a>) -> Result<Self> {
        let Setup { plan, transport, store, reporter, seed, earlier, resumed } = setup;
        journal::attach(&mut transport.guard.records().write(), &store.session)?;
        let state = RunState {
            store,
            reporter,
            memory: PathMemory::new(transport.guard.records()),
            frontier: Frontier::new(seed, &earlier.keys),
            coverage: Coverage::new(plan),
            findings: Findings::new(&plan.criteria, earlier),
            share: plan.shard.map(Share::new),
            idle_steps: 0,
            endpoint_readiness: Vec::new(),
            taken: Vec::new(),
            always_refused: HashSet::new(),
        };
        let (plugin_set, started) = (Rc::new(plan.plugin_set(seed)), plan.started);
        let mut pool = SessionPool::new(&plan.charter, transport, plugin_set.knowledge.clone());
        let sessions = pool.open(Role::Main).await?.into();
        let mut explorer = Self::assemble(plan, Rc::new(state.into()), plugin_set, started, pool, sessions);
        resumed.into_iter().try_for_each(|run| explorer.resume(run))?;
        Ok(explorer)
    }

    fn assemble(
        plan: &'a Plan,
        shared: Rc<Shared<'a>>,
        plugin_set: Rc<PluginSet>,
        started: Instant,
        pool: SessionPool<'a>,
        sessions: RoleSessions,
    ) -> Self {
        Self {
            plan,
            shared,
            replayer: Replayer::new(plugin_set.clone()),
            plugin_set,
            started,
            number: 1,
            pool,
            sessions,
            is_page_stale: false,
            is_on_common_ground: true,
            support_time: Duration::ZERO,
            recheck_time: Duration::ZERO,
            has_renewed_its_session: false,
            unwritten: None,
            unrecorded: None,
            unchecked: Vec::new(),
        }
    }

    async fn new_worker(&self, number: usize) -> Result<Self> {
        let mut pool = self.pool.for_another_worker();
        let sessions = pool.open_signed_in(Role::Main).await?.into();
        let worker =
            Self::assemble(self.plan, self.shared.clone(), self.plugin_set.clone(), self.started, pool, sessions);
        Ok(Self { number, is_page_stale: true, ..worker })
    }

    fn state(&self) -> RefMut<'_, RunState<'a>> {
        self.shared.state.borrow_mut()
    }

    fn steps(&self) -> usize {
        self.state().memory.steps
    }

    /// The first worker starts alone. The last to stop knows best why the run is over.
    async fn run(&mut self, others: &mut Vec<Self>, known_findings: &[Finding]) -> Result<Stop> {
        if let Start::Blocked(problem) = self.start().await? {
            return Ok(Stop::new(StopKind::Blocked, problem));
        }
        let (revisited, left_out) = known_findings.split_at(known_findings.len().min(MOST_FINDINGS_REVISITED));
        left_out.iter().for_each(|known| self.state().coverage.note_not_revisited(known, MOST_FINDINGS_REVISITED));
        for known in revisited {
            self.survey();
            self.revisit(known).await?;
            if let Some(outage) = self.pool.outage() {
                return Ok(Stop::new(StopKind::Blocked, outage));
            }
        }
        for number in 2..=self.plan.workers {
            let worker = self.new_worker(number).await?;
            // It would not be offered the others' probes, and would give up on them.
            if worker.sessions.active.role != self.sessions.active.role {
                let count = number - 1;
                self.state().reporter.notice(&format!("worker {number} could not sign in; going on with {count}"));
                break;
            }
            others.push(worker);
        }
        let mut working: FuturesUnordered<_> = [self].into_iter().chain(others).map(Self::work).collect();
        loop {
            if let Some(stop) = working.try_next().await?.filter(|_| working.is_empty()) {
                return Ok(stop);
            }
        }
    }

    async fn work(&mut self) -> Result<Stop> {
        let mut tab_losses = 0;
        loop {
            match self.advance().await {
                Ok(Some(stop)) => return Ok(stop),
                Ok(None) => {}
                Err(error) if error.is::<std::io::Error>() => {
                    self.discard_step();
                    return Err(error);
                }
                Err(error) if tab_losses == MOST_TAB_LOSSES => return Err(error),
                // A browser that is dying may still be asked for the new tab.
                Err(error) => loop {
                    tab_losses += 1;
                    match self.replace_tab(&error).await {
                        Err(again) if tab_losses < MOST_TAB_LOSSES && !again.is::<std::io::Error>() => {}
                        replaced => break replaced?,
                    }
                },
            }
        }
    }

    /// Takes the best probe there is, or says why the run is over.
    async fn advance(&mut self) -> Result<Option<Stop>> {
        let shared = self.shared.clone();
        let acting = shared.acting.read().await;
        self.survey_endpoints();
        let offers = if self.is_page_stale { Offers::new() } else { self.survey() };
        let best = self.choose(&offers);
        if let Some(stop) = self.reason_to_stop() {
            return Ok(Some(stop));
        }
        let Some((destination, area)) = best else {
            if self.state().taken.is_empty() {
                return Ok(Some(Stop::new(StopKind::Exhausted, "no untried probe is left within the bounds")));
            }
            drop(acting);
            shared.area_freed.notified().await;
            return Ok(None);
        };
        self.state().taken.push(area.clone());
        let outcome = self.see_through(&destination, offers, acting).await;
        self.state().taken.retain(|it| *it != area);
        shared.area_freed.notify_waiters();
        outcome
    }

    fn choose(&self, at_hand: &Offers) -> Option<(Destination, WorkArea)> {
        let RunState { frontier, memory, coverage, taken, .. } = &mut *self.state();
        frontier.retain_untried(memory, at_hand);
        let (key, best) = frontier.best(memory, coverage, at_hand, taken)?;
        Some((
            Destination { key: key.clone(), place: best.place.clone(), opener: best.opener.clone() },
            best.area.clone(),
        ))
    }

    /// Takes a probe, again after a setback. Returns why the run is over, if the target is lost.
    async fn see_through(
        &mut self,
        to: &Destination,
        at_hand: Offers,
        acting: RwLockReadGuard<'_, ()>,
    ) -> Result<Option<Stop>> {
        self.has_renewed_its_session = false;
        let (shared, mut tries) = (self.shared.clone(), 1);
        let mut setback = self.go_and_take(to, at_hand, acting, tries).await?;
        loop {
            match setback {
                None => return Ok(None),
                Some(Setback::TargetLost(reason)) => return Ok(Some(Stop::new(StopKind::Blocked, reason))),
                Some(Setback::TryAgain) => tries += 1,
            }
            setback = self.go_and_take(to, Offers::new(), shared.acting.read().await, tries).await?;
        }
    }

    async fn go_and_take(
        &mut self,
        to: &Destination,
        at_hand: Offers,
        acting: RwLockReadGuard<'_, ()>,
        tries: usize,
    ) -> Result<Option<Setback>> {
        let (page, offers) = match to.place.endpoint {
            Some(index) => self.survey_endpoint(index),
            None if at_hand.contains_key(&to.key) => (self.sessions.active.page.clone(), at_hand),
            None => {
                let since = Instant::now();
                let offers = self.get_back(to).await?.unwrap_or_default();
                self.support_time += since.elapsed();
                (self.sessions.active.page.clone(), offers)
            }
        };
        match offers.get(&to.key) {
            Some((keys, probe)) => self.take_step(page, keys, probe, acting, tries).await,
            None => self.setback_on_the_way(to, tries).await,
        }
    }

    async fn replace_tab(&mut self, cause: &anyhow::Error) -> Result<()> {
        self.abandon_step("the tab was lost before it could be rechecked")?;
        self.sessions = self.pool.open_signed_in(Role::Main).await?.into();
        self.sessions.active.support.push(format!("opened a new tab, because {cause:#}"));
        self.sessions.active.load(self.plan.charter.target.as_str()).await.map(drop)
    }

    fn elapsed_ms(&self) -> u64 {
        self.started.elapsed().as_millis() as u64
    }
}
