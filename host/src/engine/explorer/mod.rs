//! One worker's loop. The scheduler picks a probe, the navigator gets to its page, the executor carries it out, and
//! the verifier rechecks what the oracles suspect.

mod changes;
mod ending;
mod following;
pub mod guided;
mod history;
mod observed;
mod start;
mod step;

pub use ending::out_of_time;

use super::Setup;
use super::comparing::Tally;
use super::navigator::{Navigator, Setback, Start};
use super::plan::Plan;
use super::scheduler::frontier::{Frontier, Offers};
use super::scheduler::{Destination, Scheduler};
use super::shared::{RunLog, Shared};
use super::verifier::Verifier;
use crate::findings::store::log::{Step, Stop, StopKind};
use crate::findings::store::{Recording, journal};
use crate::findings::{Finding, Findings};
use crate::knowledge::memory::PathMemory;
use crate::model::role::Role;
use crate::plugin::PluginSet;
use crate::transport::driver::Timers;
use crate::transport::pool::SessionPool;
use anyhow::Result;
use futures::TryStreamExt;
use futures::stream::FuturesUnordered;
use std::cell::RefMut;
use std::rc::Rc;
use std::time::Duration;
use tokio::sync::RwLockReadGuard;
use tokio::time::Instant;

/// How often a crashed tab is replaced before the run gives up.
const MOST_TAB_LOSSES: usize = 3;
const MOST_FINDINGS_REVISITED: usize = 20;

/// One worker, with a browser context of its own.
pub struct Explorer<'a> {
    plan: &'a Plan,
    shared: Rc<Shared<'a>>,
    plugin_set: Rc<PluginSet>,
    /// From 1.
    number: usize,
    navigator: Navigator<'a>,
    verifier: Verifier<'a>,
    /// Since the last step was written.
    support_time: Duration,
    /// A run can be cut off at any await. These two hold what must then still be written.
    unwritten: Option<Step>,
    unrecorded: Option<Recording>,
    /// It is set in a comparison.
    tally: Option<Tally>,
}

impl<'a> Explorer<'a> {
    pub async fn new(setup: Setup<'a>) -> Result<Self> {
        let Setup { plan, transport, store, reporter, seed, earlier, resumed, .. } = setup;
        journal::attach(&mut transport.guard.records().write(), &store.session)?;
        let (plugin_set, memory) = (Rc::new(plan.plugin_set(seed)), PathMemory::new(transport.guard.records()));
        let scheduler =
            Scheduler::new(plan, plugin_set.clone(), memory, Frontier::new(&plan.charter, seed, &earlier.keys));
        let shared =
            Shared::new(scheduler, RunLog { store, reporter, findings: Findings::new(&plan.criteria, earlier) });
        let mut pool = SessionPool::new(&plan.charter, transport, plugin_set.knowledge.clone());
        let sessions = pool.open(Role::Main).await?.into();
        let mut explorer =
            Self::assemble(plan, shared.into(), plugin_set, Navigator::new(pool, sessions, plan.workers > 1));
        resumed.into_iter().try_for_each(|run| explorer.resume(run))?;
        Ok(explorer)
    }

    fn assemble(plan: &'a Plan, shared: Rc<Shared<'a>>, plugin_set: Rc<PluginSet>, navigator: Navigator<'a>) -> Self {
        let verifier = Verifier::new(&plan.criteria, plugin_set.clone(), shared.clone());
        Self {
            plan,
            shared,
            plugin_set,
            number: 1,
            navigator,
            verifier,
            support_time: Duration::ZERO,
            unwritten: None,
            unrecorded: None,
            tally: None,
        }
    }

    async fn new_worker(&self, number: usize) -> Result<Self> {
        let navigator = self.navigator.for_another_worker().await?;
        Ok(Self { number, ..Self::assemble(self.plan, self.shared.clone(), self.plugin_set.clone(), navigator) })
    }

    fn scheduler(&self) -> RefMut<'_, Scheduler<'a>> {
        self.shared.scheduler.borrow_mut()
    }

    fn log(&self) -> RefMut<'_, RunLog<'a>> {
        self.shared.log.borrow_mut()
    }

    fn steps(&self) -> usize {
        self.scheduler().memory.steps
    }

    fn survey(&self) -> Offers {
        survey(&self.shared, &self.navigator)
    }

    async fn start_or_stop(&mut self) -> Result<Option<Stop>> {
        Ok(match self.start().await? {
            Start::Blocked(problem) => Some(Stop::new(StopKind::Blocked, problem)),
            Start::Ready => None,
        })
    }

    /// The first worker starts alone. The last to stop knows best why the run is over.
    pub async fn run(&mut self, others: &mut Vec<Self>, known_findings: &[Finding]) -> Result<Stop> {
        self.navigator.set_timers(Timers::Early);
        if let Some(stop) = self.start_or_stop().await? {
            return Ok(stop);
        }
        let (revisited, left_out) = known_findings.split_at(known_findings.len().min(MOST_FINDINGS_REVISITED));
        left_out.iter().for_each(|known| self.scheduler().coverage.note_not_revisited(known, MOST_FINDINGS_REVISITED));
        for known in revisited {
            self.survey();
            self.revisit(known).await?;
            if let Some(outage) = self.navigator.pool.outage() {
                return Ok(Stop::new(StopKind::Blocked, outage));
            }
        }
        for number in 2..=self.plan.workers {
            let worker = self.new_worker(number).await?;
            // It would not be offered the others' probes, and would give up on them.
            if worker.navigator.sessions.active.role != self.navigator.sessions.active.role {
                let count = number - 1;
                self.log().reporter.notice(&format!("worker {number} could not sign in; going on with {count}"));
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

    /// For a step between an agent's actions or a base's. Those keep the page's own time, since no replay checks them.
    async fn advance_with_early_timers(&mut self) -> Result<Option<Stop>> {
        self.navigator.set_timers(Timers::Early);
        let outcome = self.advance().await;
        self.navigator.set_timers(Timers::OnTime);
        outcome
    }

    /// Takes the best probe there is, or says why the run is over.
    async fn advance(&mut self) -> Result<Option<Stop>> {
        let shared = self.shared.clone();
        let acting = shared.acting.read().await;
        self.scheduler().survey_endpoints(&self.navigator.sessions.active, self.navigator.is_on_common_ground);
        let offers = if self.navigator.is_page_stale { Offers::new() } else { self.survey() };
        self.plugin_set.take_notices().iter().for_each(|notice| self.log().reporter.notice(notice));
        let limit = self.limit_reached();
        let best = self.scheduler().choose(&offers);
        if let Some(stop) = self.scheduler().reason_to_stop(limit) {
            return Ok(Some(stop));
        }
        let Some((destination, area)) = best else {
            if self.scheduler().taken.is_empty() {
                return Ok(Some(self.scheduler().nothing_left()));
            }
            drop(acting);
            shared.area_freed.notified().await;
            return Ok(None);
        };
        self.scheduler().taken.push(area.clone());
        let outcome = self.see_through(&destination, offers, acting).await;
        self.scheduler().taken.retain(|it| *it != area);
        shared.area_freed.notify_waiters();
        outcome
    }

    /// Takes a probe, again after a setback. Returns why the run is over, if the target is lost.
    async fn see_through(
        &mut self,
        to: &Destination,
        at_hand: Offers,
        acting: RwLockReadGuard<'_, ()>,
    ) -> Result<Option<Stop>> {
        self.navigator.has_renewed_its_session = false;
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
        if !at_hand.contains_key(&to.key) && self.navigator.act_as(to.place.role).await?.is_err() {
            self.scheduler().frontier.give_up_on(&to.place, &to.key);
            return Ok(None);
        }
        let (page, offers) = match to.place.endpoint {
            Some(index) => self.scheduler().survey_endpoint(
                index,
                &self.navigator.sessions.active,
                self.navigator.is_on_common_ground,
            ),
            None if at_hand.contains_key(&to.key) => (self.navigator.sessions.active.page.clone(), at_hand),
            None => {
                let since = Instant::now();
                let offers = self.navigator.get_back(to, &|it| survey(&self.shared, it)).await?.unwrap_or_default();
                self.support_time += since.elapsed();
                let actions = std::mem::take(&mut self.navigator.actions_to_get_back);
                self.scheduler().memory.effort.in_getting_back += actions;
                (self.navigator.sessions.active.page.clone(), offers)
            }
        };
        if let Some((keys, probe)) = offers.get(&to.key) {
            return self.take_step(page, keys, probe, acting, tries).await;
        }
        let setback = self.navigator.setback_on_the_way(to.place.endpoint.is_none(), tries).await?;
        if setback.is_none() {
            self.scheduler().frontier.give_up_on(&to.place, &to.key);
        }
        Ok(setback)
    }

    async fn replace_tab(&mut self, cause: &anyhow::Error) -> Result<()> {
        self.abandon_step("the tab was lost before it could be rechecked")?;
        self.navigator.replace_tab(cause).await
    }
}

fn survey(shared: &Shared, navigator: &Navigator) -> Offers {
    shared.scheduler.borrow_mut().survey(&navigator.sessions.active, navigator.is_on_common_ground)
}
