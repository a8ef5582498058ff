//! What has been tried and what is left: keeps path memory, the frontier and the coverage, and picks the next probe.

mod balance;
pub mod candidate;
pub mod coverage;
mod cuts;
mod endpoints;
mod forms;
pub mod frontier;
mod leads;
mod new_ground;
mod proposals;
mod share;
mod side_pages;
mod survey;
pub mod unfinished;

pub use new_ground::NewGround;

use super::plan::Plan;
use crate::config::focus::Subject;
use crate::findings::store::log::{Stop, StopKind};
use crate::knowledge::api::Readiness;
use crate::knowledge::memory::{Keys, PathMemory};
use crate::model::action::Action;
use crate::model::page::Observation;
use crate::model::probe::{Probe, Trail};
use crate::plugin::PluginSet;
use crate::transport::login::LoginForm;
use candidate::{Place, WorkArea};
use coverage::Coverage;
use frontier::{Frontier, Offers};
use proposals::Proposals;
use share::Share;
use std::rc::Rc;
use std::sync::Arc;

/// A probe to get back to.
pub struct Destination {
    pub key: String,
    pub place: Arc<Place>,
    pub opener: Option<Arc<Action>>,
}

pub struct Scheduler<'a> {
    plan: &'a Plan,
    plugin_set: Rc<PluginSet>,
    pub memory: PathMemory,
    pub frontier: Frontier<'a>,
    pub coverage: Coverage<'a>,
    pub proposals: Proposals,
    /// One for each step that is under way.
    pub taken: Vec<WorkArea>,
    /// It is set in a comparison.
    pub new_ground: Option<NewGround>,
    share: Option<Share>,
    idle_steps: usize,
    /// For each endpoint, how ready it was when the lenses were last asked about it.
    endpoint_readiness: Vec<Readiness>,
}

impl<'a> Scheduler<'a> {
    pub fn new(plan: &'a Plan, plugin_set: Rc<PluginSet>, memory: PathMemory, frontier: Frontier<'a>) -> Self {
        Self {
            plan,
            plugin_set,
            memory,
            frontier,
            coverage: Coverage::new(plan),
            proposals: Proposals::default(),
            taken: Vec::new(),
            new_ground: None,
            share: plan.shard.map(Share::new),
            idle_steps: 0,
            endpoint_readiness: Vec::new(),
        }
    }

    pub fn choose(&mut self, at_hand: &Offers) -> Option<(Destination, WorkArea)> {
        self.shorten_proposals();
        let Self { frontier, memory, coverage, taken, proposals, .. } = self;
        frontier.retain_untried(memory, at_hand);
        frontier.trim(memory, coverage, at_hand).iter().for_each(|key| proposals.let_go(key));
        let (key, best) = frontier.best(memory, coverage, at_hand, taken)?;
        Some((
            Destination { key: key.clone(), place: best.place.clone(), opener: best.opener.clone() },
            best.area.clone(),
        ))
    }

    /// Notes that a probe is about to be taken, and says whether every shard takes it.
    pub fn note_attempt(&mut self, start: &Observation, keys: &Keys, probe: &Probe) -> bool {
        let is_everyones =
            self.share.as_ref().is_some_and(|share| share.is_everyones(start, keys, probe, &self.memory));
        self.memory.note_attempt(keys);
        // This stands if the run or its tab ends before the probe does.
        self.coverage.probes.note(&keys.key, &probe.lens, &probe.summary, None, "it was cut off before its end");
        is_everyones
    }

    /// For an attempt that was spoilt through no fault of the app.
    pub fn take_back(&mut self, keys: &Keys) {
        self.memory.take_back(keys);
        self.coverage.probes.forget(&keys.key);
    }

    pub fn note_progress(&mut self, has_shown_something_new: bool) {
        self.idle_steps = if has_shown_something_new { 0 } else { self.idle_steps + 1 };
    }

    /// Adds a trail's pages to what is known, and says whether any of it was new.
    pub fn learn_from(&mut self, trail: &Trail, act: &Subject) -> bool {
        let Self { memory, coverage, .. } = self;
        for page in trail.results() {
            coverage.cuts.note(page);
            if page.snapshot.operation.is_none() && trail.intent != "provoke" && (!trail.is_long || trail.only_opens())
            {
                memory.note_visit(page);
            }
            // An endpoint named after a page does not reach that page.
            if !LoginForm::bars(page) && page.snapshot.operation.is_some() == self.plan.charter.is_api_only() {
                coverage.note(page, act, memory.steps);
            }
        }
        self.plugin_set.knowledge.write().learn(trail)
    }

    /// `limit` is the limit that has been reached, if one has.
    pub fn reason_to_stop(&self, limit: Option<Stop>) -> Option<Stop> {
        let is_idle = self.idle_steps >= self.plan.charter.max_idle_steps;
        let has_nothing_relevant = self.new_ground.is_none() && self.taken.is_empty() && !self.frontier.has_relevant();
        let is_spent = self.memory.steps > 0 && (is_idle || has_nothing_relevant);
        let idle = || Stop::new(StopKind::NoProgress, format!("{} steps in a row showed nothing new", self.idle_steps));
        is_spent.then(|| self.goal_met()).flatten().or(limit).or_else(|| is_idle.then(idle))
    }

    /// For a frontier that is empty.
    pub fn nothing_left(&self) -> Stop {
        match self.frontier.has_let_some_go() {
            true => Stop::new(StopKind::NoProgress, "no untried probe is left, of those that the run had room for"),
            false => Stop::new(StopKind::Exhausted, "no untried probe is left within the bounds"),
        }
    }

    pub fn goal_met(&self) -> Option<Stop> {
        let met = || Stop::new(StopKind::GoalMet, "every scope entry was reached and every checkable oracle exercised");
        self.coverage.is_complete(&self.plugin_set).then(met)
    }

    /// Whether other shards have the rest.
    pub fn has_only_a_share(&self) -> bool {
        self.share.as_ref().is_some_and(Share::is_a_part)
    }
}
