//! The loop: observe, decide, check path memory, act, wait for the end state, judge, write the step.

mod cast;
mod courier;
mod coverage;
mod doorman;
mod endpoints;
mod frontier;
mod guided;
mod history;
mod login;
mod login_steps;
mod memory;
mod recheck;
mod replay;
mod session;
mod step;
mod travel;
mod verify;
mod way;

use crate::action::Verb;
use crate::bounds::Refusal;

use crate::page::{Identity, Observation};
use crate::plan::Plan;
use crate::plugin::Panel;
use crate::probe::{Move, Next, Probe, Trail, Verdict};
use crate::store::log::{DropCause, Ending, Row, Step, Stop, StopKind};
use crate::store::{Earlier, Store, StoredRun};
use crate::triage::{Finding, Findings, Shots};
use anyhow::Result;
pub use cast::Means;
use cast::{Cast, Stage};
use coverage::{Coverage, Tallies};
use frontier::{Frontier, Offers, Place};
pub use guided::{AGENT, Guided, Permit};
pub use login::LoginForm;
pub use memory::Keys;
use memory::PathMemory;
pub use session::Session;
pub use verify::replay;

use std::sync::Arc;
use std::time::Duration;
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
    pub means: Means<'a>,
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
    let mut explorer = Explorer::new(setup).await?;
    let known_findings = if resumed.is_some() { &[][..] } else { &earlier.findings };
    let deadline = async {
        let Some(limit) = plan.charter.time_limit else { return std::future::pending().await };
        tokio::time::sleep(limit).await;
        out_of_time(limit)
    };
    let cut_off = async {
        tokio::select! {
            stop = deadline => stop,
            () = interrupt => Stop::new(StopKind::Interrupted, "stopped by a signal"),
        }
    };
    tokio::pin!(cut_off);
    let stop = tokio::select! {
        stop = explorer.run(known_findings) => stop.unwrap_or_else(|error| Stop::new(StopKind::Error, format!("{error:#}"))),
        stop = &mut cut_off => return explorer.finish(stop),
    };
    tokio::select! {
        verified = explorer.verify(), if stop.kind != StopKind::Error => verified?,
        _ = cut_off, if stop.kind != StopKind::Error => {}
        else => {}
    }
    explorer.finish(stop)
}

/// The target's page as a signed-out visitor gets it. The inner error says why it did not open.
pub async fn glance(plan: &Plan, means: Means<'_>) -> Result<Result<Arc<Observation>, String>> {
    let mut session = Cast::new(plan, means, plan.panel(0).knowledge).open(Identity::Anonymous).await?;
    session.guard.enter(crate::bounds::Phase::Starting);
    Ok(session.load(plan.charter.target.as_str()).await?.map(|_| session.page))
}

fn out_of_time(limit: Duration) -> Stop {
    Stop::new(StopKind::TimeLimit, format!("the time limit of {} ran out", humantime::format_duration(limit)))
}

struct Explorer<'a> {
    plan: &'a Plan,
    store: &'a mut Store,
    reporter: &'a mut dyn Reporter,
    started: Instant,
    stage: Stage,
    /// The app's data has changed behind the page that the session shows, or a probe has left it.
    is_page_stale: bool,
    /// For each endpoint, how it stood when the lenses were last asked about it.
    endpoint_standings: Vec<(bool, bool)>,
    panel: Panel,
    cast: Cast<'a>,
    memory: PathMemory,
    frontier: Frontier<'a>,
    coverage: Coverage<'a>,
    findings: Findings<'a>,
    idle_steps: usize,
    /// Since the last step was written.
    support_time: Duration,
    /// A run can be cut off at any await. These two hold what must then still be written.
    unwritten: Option<Step>,
    unchecked: Vec<Verdict>,
}

impl<'a> Explorer<'a> {
    async fn new(setup: Setup<'a>) -> Result<Self> {
        let Setup { plan, means, store, reporter, seed, earlier, resumed } = setup;
        let panel = plan.panel(seed);
        let mut cast = Cast::new(plan, means, panel.knowledge.clone());
        let mut explorer = Self {
            plan,
            store,
            reporter,
            started: Instant::now(),
            stage: cast.open(Identity::As).await?.into(),
            panel,
            is_page_stale: false,
            endpoint_standings: Vec::new(),
            cast,
            memory: PathMemory::default(),
            frontier: Frontier::new(seed, &earlier.keys),
            coverage: Coverage::new(plan),
            findings: Findings::new(plan, earlier),
            idle_steps: 0,
            support_time: Duration::ZERO,
            unwritten: None,
            unchecked: Vec::new(),
        };
        resumed.into_iter().try_for_each(|run| explorer.resume(run))?;
        Ok(explorer)
    }

    async fn run(&mut self, known_findings: &[Finding]) -> Result<Stop> {
        if let Err(problem) = self.start().await? {
            return Ok(Stop::new(StopKind::Blocked, problem));
        }
        for known in known_findings {
            self.survey();
            self.revisit(known).await?;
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
        self.survey_endpoints();
        let offers = if self.is_page_stale { Offers::new() } else { self.survey() };
        self.frontier.retain_untried(&self.memory, &offers);
        if let Some(stop) = self.reason_to_stop() {
            return Ok(Some(stop));
        }
        let Some(best) = self.frontier.best(&self.memory, &self.coverage, &offers) else {
            return Ok(Some(Stop::new(StopKind::Exhausted, "no untried probe is left within the bounds")));
        };
        let (key, place) = (best.keys.key.clone(), best.place.clone());
        let (page, offers) = match place.endpoint {
            Some(index) => self.survey_endpoint(index),
            None if offers.contains_key(&key) => (self.stage.session.page.clone(), offers),
            None => {
                let since = Instant::now();
                let offers = self.get_back(&place, &key).await?.unwrap_or_default();
                self.support_time += since.elapsed();
                (self.stage.session.page.clone(), offers)
            }
        };
        match offers.get(&key) {
            Some((keys, probe)) => self.take_step(page, keys, probe).await?,
            None => self.frontier.give_up_on(&place, &key),
        }
        Ok(None)
    }

    /// Asks the lenses about the current page, and keeps what is within the bounds and not yet tried.
    fn survey(&mut self) -> Offers {
        if self.plan.charter.is_api_only() {
            return Offers::new();
        }
        let page = self.stage.session.page.clone();
        self.survey_of(&page, Place::new(&page, self.stage.session.way.clone()))
    }

    fn survey_of(&mut self, page: &Arc<Observation>, place: Place) -> Offers {
        let mut offers = Offers::new();
        for probe in self.panel.propose(page) {
            let keys = Keys::of(page, &probe);
            if self.memory.is_spent(&keys) {
                continue;
            }
            match self.vet(page, &probe) {
                Ok(()) => drop(offers.entry(keys.key.clone()).or_insert((keys, probe))),
                Err(refusal) => self.coverage.note_refusal(refusal, &probe.summary),
            }
        }
        self.frontier.add(self.plan, page, place, &offers);
        self.panel.take_notices().iter().for_each(|notice| self.reporter.notice(notice));
        offers
    }

    /// An adaptive probe's actions are not known yet, so it is judged by operating its target, or by its first request.
    fn vet(&mut self, page: &Arc<Observation>, probe: &Probe) -> Result<(), Refusal> {
        let moves = match &probe.follow_up {
            Some(plan) if probe.moves.is_empty() && page.snapshot.operation.is_some() => {
                let trail = Trail::starting_on(page.clone(), &probe.lens, &probe.intent);
                if let Next::Act(moves) = self.panel.advance(plan, &trail) { moves } else { Vec::new() }
            }
            _ if probe.moves.is_empty() => {
                let verb = if page.node(probe.target()).takes_text() { Verb::Press } else { Verb::Click };
                vec![Move::new(verb, Some(probe.target()), "")]
            }
            _ => probe.moves.clone(),
        };
        moves.iter().try_for_each(|it| self.stage.session.guard.check(page, &it.on(page), it.target))
    }

    fn reason_to_stop(&self) -> Option<Stop> {
        let charter = &self.plan.charter;
        let is_idle = self.idle_steps >= charter.max_idle_steps;
        let is_spent = self.memory.steps > 0 && (is_idle || !self.frontier.has_relevant());
        if is_spent && self.coverage.is_complete(&self.panel) {
            Some(Stop::new(StopKind::GoalMet, "every scope entry was reached and every checkable oracle exercised"))
        } else {
            let idle =
                || Stop::new(StopKind::NoProgress, format!("{} steps in a row showed nothing new", self.idle_steps));
            self.limit_reached().or_else(|| is_idle.then(idle))
        }
    }

    fn limit_reached(&self) -> Option<Stop> {
        let charter = &self.plan.charter;
        if self.memory.steps >= charter.max_steps {
            return Some(Stop::new(StopKind::MaxSteps, format!("all {} steps were used", charter.max_steps)));
        }
        charter.time_limit.filter(|it| self.started.elapsed() + self.time_to_verify(*it) >= *it).map(out_of_time)
    }

    async fn replace_tab(&mut self, cause: &anyhow::Error) -> Result<()> {
        self.abandon_step("the tab was lost before it could be rechecked")?;
        self.stage = self.cast.open_signed_in(Identity::As).await?.into();
        self.stage.session.support.push(format!("opened a new tab, because {cause:#}"));
        self.stage.session.load(self.plan.charter.target.as_str()).await.map(drop)
    }

    fn abandon_step(&mut self, reason: &str) -> Result<()> {
        for verdict in std::mem::take(&mut self.unchecked) {
            self.findings.drop_suspicion(&verdict, self.memory.steps, DropCause::NotRechecked, reason);
        }
        self.write_step(Vec::new()).map(drop)
    }

    fn finish(mut self, stop: Stop) -> Result<Outcome> {
        self.abandon_step("the run ended before it could be rechecked")?;
        let (verdicts, tables) = self.panel.conclude();
        for sighting in self.findings.sift_conclusions(verdicts) {
            self.file(sighting, &Shots::default())?;
        }
        self.panel.take_notices().iter().for_each(|notice| self.reporter.notice(notice));
        let coverage = self.coverage_rows();
        let wall = self.cast.main.wall();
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
        self.store.finish(self.plan, &findings, &ending)?;
        let (steps, states) = (self.memory.steps, self.panel.knowledge.read().state_count());
        Ok(Outcome { steps, states, has_started: steps + states > 0, findings, ending })
    }

    fn coverage_rows(&mut self) -> Vec<Row> {
        self.frontier.retain_untried(&self.memory, &Offers::new());
        self.coverage.rows(&Tallies {
            panel: &self.panel,
            memory: &self.memory,
            frontier: &self.frontier,
            wall: self.cast.main.wall(),
            lack_of_other: self.cast.other.lack().map(String::as_str),
            stopped_requests: self.stage.session.guard.stopped(),
        })
    }

    fn elapsed_ms(&self) -> u64 {
        self.started.elapsed().as_millis() as u64
    }
}
