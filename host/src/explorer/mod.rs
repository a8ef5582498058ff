//! The loop: observe, decide, check path memory, act, wait for the end state, judge, write the step.

mod coverage;
mod doorman;
mod frontier;
mod login;
mod memory;
mod recheck;
mod session;
mod step;
mod travel;
mod way;

use crate::action::Verb;
use crate::bounds::{Guard, Refusal};
use crate::driver::Driver;
use crate::page::Observation;
use crate::plan::Plan;
use crate::plugin::Panel;
use crate::probe::{Move, Probe, Verdict};
use crate::store::Store;
use crate::store::log::{DropCause, Ending, Step, Stop, StopKind};
use crate::triage::{Finding, Findings, Shots};
use anyhow::Result;
use coverage::{Coverage, Tallies};
use doorman::Doorman;
use frontier::{Frontier, Offers};
use memory::{Keys, PathMemory};
use session::Session;
use std::sync::Arc;
use tokio::time::Instant;

/// How often a crashed tab is replaced before the run gives up.
const MOST_TAB_LOSSES: usize = 3;

/// Hears of a run's progress.
pub trait Reporter {
    fn step(&mut self, _step: &Step) {}
    fn finding(&mut self, _finding: &Finding) {}
    fn notice(&mut self, _text: &str) {}
}

/// What a run needs.
pub struct Setup<'a> {
    pub plan: &'a Plan,
    pub driver: &'a dyn Driver,
    /// The guard that the driver's requests pass too.
    pub guard: Arc<Guard>,
    pub store: &'a mut Store,
    pub reporter: &'a mut dyn Reporter,
    pub seed: u64,
}

pub struct Outcome {
    pub steps: usize,
    pub states: usize,
    pub findings: Vec<Finding>,
    pub ending: Ending,
}

/// Explores until there is a reason to stop, or until `interrupt` completes.
pub async fn explore(setup: Setup<'_>, interrupt: impl Future<Output = ()>) -> Result<Outcome> {
    let Setup { plan, driver, guard, store, reporter, seed } = setup;
    let mut explorer = Explorer {
        plan,
        driver,
        store,
        reporter,
        started: Instant::now(),
        session: Session::open(driver, guard, plan.lexicon.clone()).await?,
        panel: plan.panel(seed),
        doorman: Doorman::new(&plan.charter),
        memory: PathMemory::default(),
        frontier: Frontier::new(seed),
        coverage: Coverage::new(plan),
        findings: Findings::new(plan),
        idle_steps: 0,
        unwritten: None,
        unchecked: Vec::new(),
    };
    let deadline = async {
        let Some(limit) = plan.charter.time_limit else { return std::future::pending().await };
        tokio::time::sleep(limit).await;
        Stop::new(StopKind::TimeLimit, format!("the time limit of {} ran out", humantime::format_duration(limit)))
    };
    let stop = tokio::select! {
        stop = explorer.run() => stop.unwrap_or_else(|error| Stop::new(StopKind::Error, format!("{error:#}"))),
        stop = deadline => stop,
        () = interrupt => Stop::new(StopKind::Interrupted, "stopped by a signal"),
    };
    explorer.finish(stop)
}

struct Explorer<'a> {
    plan: &'a Plan,
    driver: &'a dyn Driver,
    store: &'a mut Store,
    reporter: &'a mut dyn Reporter,
    started: Instant,
    session: Session,
    panel: Panel,
    doorman: Doorman,
    memory: PathMemory,
    frontier: Frontier,
    coverage: Coverage<'a>,
    findings: Findings<'a>,
    idle_steps: usize,
    /// A run can be cut off at any await. These two hold what must then still be written.
    unwritten: Option<Step>,
    unchecked: Vec<Verdict>,
}

impl Explorer<'_> {
    async fn run(&mut self) -> Result<Stop> {
        if let Err(problem) = self.start().await? {
            return Ok(Stop::new(StopKind::Blocked, problem));
        }
        let mut tab_losses = 0;
        loop {
            match self.advance().await {
                Ok(Some(stop)) => return Ok(stop),
                Ok(None) => {}
                Err(error) if error.is::<std::io::Error>() || tab_losses == MOST_TAB_LOSSES => return Err(error),
                Err(error) => {
                    tab_losses += 1;
                    self.replace_tab(&error).await?;
                }
            }
        }
    }

    /// Takes the best probe there is, or says why the run is over.
    async fn advance(&mut self) -> Result<Option<Stop>> {
        let mut offers = self.survey();
        self.frontier.retain_untried(&self.memory, &offers);
        if let Some(stop) = self.reason_to_stop() {
            return Ok(Some(stop));
        }
        let Some(best) = self.frontier.best(&self.memory, &self.coverage, &offers) else {
            return Ok(Some(Stop::new(StopKind::Exhausted, "no untried probe is left within the bounds")));
        };
        let (key, place) = (best.keys.key.clone(), best.place.clone());
        if !offers.contains_key(&key) {
            offers = self.get_back(&place, &key).await?.unwrap_or_default();
        }
        match offers.get(&key) {
            Some((keys, probe)) => self.take_step(keys, probe).await?,
            None => self.frontier.give_up_on(&place, &key),
        }
        Ok(None)
    }

    /// Asks the lenses about the current page, and keeps what is within the bounds and not yet tried.
    fn survey(&mut self) -> Offers {
        let page = self.session.page.clone();
        let mut offers = Offers::new();
        for probe in self.panel.propose(&page) {
            let keys = Keys::of(&page, &probe);
            if self.memory.is_spent(&keys) {
                continue;
            }
            match self.vet(&page, &probe) {
                Ok(()) => drop(offers.entry(keys.key.clone()).or_insert((keys, probe))),
                Err(refusal) => self.coverage.note_refusal(refusal, &probe.summary),
            }
        }
        self.frontier.add(self.plan, &page, &self.session.way, &offers);
        self.panel.take_notices().iter().for_each(|notice| self.reporter.notice(notice));
        offers
    }

    /// An adaptive probe's actions are not known yet, so it is judged by operating its target.
    fn vet(&self, page: &Observation, probe: &Probe) -> Result<(), Refusal> {
        let verb = if page.node(probe.target()).takes_text() { Verb::Press } else { Verb::Click };
        let presumed = [Move { verb, target: Some(probe.target()), value: String::new() }];
        let moves = if probe.moves.is_empty() { &presumed[..] } else { &probe.moves };
        moves.iter().try_for_each(|it| self.session.guard.check(page, &it.on(page), it.target))
    }

    fn reason_to_stop(&self) -> Option<Stop> {
        let charter = &self.plan.charter;
        let is_idle = self.idle_steps >= charter.max_idle_steps;
        let is_spent = self.memory.steps > 0 && (is_idle || !self.frontier.has_relevant());
        if is_spent && self.coverage.is_complete(&self.panel) {
            Some(Stop::new(StopKind::GoalMet, "every scope entry was reached and every checkable oracle exercised"))
        } else if self.memory.steps >= charter.max_steps {
            Some(Stop::new(StopKind::MaxSteps, format!("all {} steps were used", charter.max_steps)))
        } else {
            is_idle.then(|| {
                Stop::new(StopKind::NoProgress, format!("{} steps in a row showed nothing new", self.idle_steps))
            })
        }
    }

    async fn replace_tab(&mut self, cause: &anyhow::Error) -> Result<()> {
        self.abandon_step("the tab was lost before it could be rechecked")?;
        self.session = self.open_session().await?;
        self.session.support.push(format!("opened a new tab, because {cause:#}"));
        let _ = self.session.load(self.plan.charter.target.as_str()).await?;
        self.doorman.sign_in(&mut self.session).await.map(drop)
    }

    fn abandon_step(&mut self, reason: &str) -> Result<()> {
        for verdict in std::mem::take(&mut self.unchecked) {
            self.findings.drop_suspicion(&verdict, self.memory.steps, DropCause::NotRechecked, reason);
        }
        self.write_step(Vec::new())
    }

    fn finish(mut self, stop: Stop) -> Result<Outcome> {
        self.abandon_step("the run ended before it could be rechecked")?;
        let (verdicts, tables) = self.panel.conclude();
        for sighting in self.findings.sift_conclusions(verdicts) {
            self.file(sighting, Shots::default())?;
        }
        self.panel.take_notices().iter().for_each(|notice| self.reporter.notice(notice));
        self.frontier.retain_untried(&self.memory, &Offers::new());
        let wall = self.doorman.wall();
        let stopped_requests = self.session.guard.stopped();
        let coverage = self.coverage.rows(&Tallies {
            panel: &self.panel,
            memory: &self.memory,
            frontier: &self.frontier,
            wall,
            stopped_requests,
        });
        let stop_reason = match (stop.kind, wall) {
            (StopKind::Exhausted | StopKind::NoProgress, Some(wall)) => Stop::new(StopKind::Blocked, wall),
            (StopKind::MaxSteps | StopKind::TimeLimit, Some(wall)) if !self.coverage.has_reached_all() => {
                Stop::new(StopKind::Blocked, format!("{wall} ({})", stop.detail))
            }
            (kind, Some(wall)) => Stop::new(kind, format!("{}; {wall}", stop.detail)),
            (_, None) => stop,
        };
        let (findings, dropped_hypotheses) = self.findings.into_parts();
        let ending = Ending { dropped_hypotheses, stop_reason, coverage, tables };
        self.store.finish(&findings, &ending)?;
        Ok(Outcome { steps: self.memory.steps, states: self.panel.knowledge.read().state_count(), findings, ending })
    }

    fn elapsed_ms(&self) -> u64 {
        self.started.elapsed().as_millis() as u64
    }
}
