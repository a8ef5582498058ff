//! The probes not yet tried, on every page seen, and which of them comes next.

use super::coverage::Coverage;
use super::memory::{Keys, PathMemory, Tally, section_of};
use super::way::Way;
use crate::focus::Subject;
use crate::page::{Observation, digest, route_of};
use crate::plan::Plan;
use crate::probe::Probe;
use indexmap::IndexMap;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

// A score starts from the lens's own priority, which is from 0 to 1.
const GOAL: f64 = 0.7;
const UNREACHED_SCOPE: f64 = 0.25;
const CHOSEN_LENS: f64 = 0.75;
const UNSEEN_ROUTE: f64 = 0.1;
const OLD_GROUND: f64 = 0.8;
const PER_RELATIVE_TRIED: f64 = 0.45;
const PER_TWIN_TRIED: f64 = 0.08;
const PER_STEP_IN_STATE: f64 = 0.04;
const PER_STEP_ON_ROUTE: f64 = 0.02;
const PER_STEP_AT_DESTINATION: f64 = 0.05;
const PER_STEP_IN_SECTION: f64 = 0.012;
const PER_SEGMENT_OF_A_LINK: f64 = 0.015;
const WHOLE_LENS_SHARE: f64 = 0.25;
/// The API has many cheap probes, and their writes clutter the pages.
const WHOLE_API_SHARE: f64 = 0.5;
const TRAVEL: f64 = 0.12;
const PER_TRAVEL_ACTION: f64 = 0.015;
const JITTER: f64 = 0.04;
/// A probe that could not be found again this often is tried only when it happens to be at hand.
const MOST_FAILED_RETURNS: usize = 2;

/// A page as it was last seen, and the way there.
pub struct Place {
    state: String,
    route: String,
    pub way: Way,
    /// Its position among the endpoints, if it is one.
    pub endpoint: Option<usize>,
    is_listed: bool,
}

impl Place {
    pub fn new(page: &Observation, way: Way) -> Self {
        Self { state: page.state().into(), route: page.route.clone(), way, endpoint: None, is_listed: false }
    }

    pub fn of_endpoint(page: &Observation, index: usize, is_listed: bool) -> Self {
        Self { endpoint: Some(index), is_listed, ..Self::new(page, Way::default()) }
    }
}

pub struct Candidate {
    pub keys: Keys,
    pub lens: String,
    pub place: Arc<Place>,
    /// The part of its score that does not change as the run goes on.
    worth: f64,
    /// How much it bears on the goal, from 0 to 1.
    relevance: f64,
    /// The positions of the scope entries that it may reach.
    touches: Vec<usize>,
    destination: Option<String>,
}

impl Candidate {
    fn score(&self, memory: &PathMemory, coverage: &Coverage, at_hand: &Offers) -> f64 {
        let Self { keys, lens, place, worth, relevance, touches, destination, .. } = self;
        let count = |tally, name: &str| memory.count(tally, name) as f64;
        let crowding = match destination {
            Some(route) => {
                PER_STEP_AT_DESTINATION * count(Tally::Route, route).min(6.0)
                    + PER_SEGMENT_OF_A_LINK * route.matches('/').count() as f64
                    - UNSEEN_ROUTE * f64::from(count(Tally::Visit, route) == 0.0)
            }
            None => {
                PER_STEP_IN_STATE * count(Tally::State, &place.state)
                    + PER_STEP_ON_ROUTE * count(Tally::Route, &place.route)
            }
        };
        // What a link leads to is worth a long way back.
        let way_back = place.way.last.actions.len().min(if destination.is_some() { 2 } else { 12 });
        let travel = TRAVEL + PER_TRAVEL_ACTION * way_back as f64;
        let api_share = count(Tally::Api, "") / (memory.steps + 1) as f64 * f64::from(place.endpoint.is_some());
        worth + UNREACHED_SCOPE * f64::from(touches.iter().any(|index| !coverage.has_reached(*index)))
            - PER_RELATIVE_TRIED * (1.0 - relevance / 2.0) * count(Tally::Family, &keys.family)
            - WHOLE_LENS_SHARE * count(Tally::Lens, lens) / memory.steps.max(1) as f64
            - WHOLE_API_SHARE * api_share
            - PER_TWIN_TRIED * count(Tally::Twin, &keys.twin)
            - crowding
            - PER_STEP_IN_SECTION * count(Tally::Section, section_of(destination.as_ref().unwrap_or(&place.route)))
            - travel * f64::from(place.endpoint.is_none() && !at_hand.contains_key(&keys.key))
    }
}

/// The untried probes of the current page, by key.
pub type Offers = IndexMap<String, (Keys, Probe)>;

pub struct Frontier<'a> {
    seed: u64,
    /// The keys of the steps of earlier sessions.
    old_ground: &'a HashSet<String>,
    candidates: IndexMap<String, Candidate>,
    failed_returns: HashMap<String, usize>,
}

impl<'a> Frontier<'a> {
    pub fn new(seed: u64, old_ground: &'a HashSet<String>) -> Self {
        Self { seed, old_ground, candidates: IndexMap::new(), failed_returns: HashMap::new() }
    }

    pub fn add(&mut self, plan: &Plan, page: &Observation, place: Place, offers: &Offers) {
        let place = Arc::new(place);
        let page_relevance = plan.focus.relevance(&Subject::of_page(page));
        for (key, (keys, probe)) in offers {
            let subject = Subject::of_control(page, probe.target(), &probe.topics);
            let destination = probe.destination(page).map(route_of);
            // A link or a menu leads away, so the page that it is on says nothing for it.
            let stays = destination.is_none() && matches!(page.region(probe.target()), "main" | "" | "dialog");
            let own = plan.focus.relevance(&subject);
            let relevance = match place.endpoint {
                Some(_) if place.is_listed => 1.0,
                Some(_) if plan.charter.is_api_only() => page_relevance / 2.0,
                // A goal about the cart is about its pages first.
                Some(_) => 0.0,
                None if stays => own.max(page_relevance) * 0.8 + own.min(page_relevance) * 0.2,
                None => own * 0.8,
            };
            let jitter = u16::from_str_radix(&digest(&format!("{} {key}", self.seed), 4), 16).unwrap_or(0);
            let candidate = Candidate {
                keys: keys.clone(),
                lens: probe.lens.clone(),
                place: place.clone(),
                worth: probe.priority + GOAL * relevance - OLD_GROUND * f64::from(self.old_ground.contains(key))
                    + CHOSEN_LENS * f64::from(plan.is_chosen(&probe.lens))
                    + JITTER * f64::from(jitter) / f64::from(u16::MAX),
                relevance,
                touches: (0..plan.focus.scope.len())
                    .filter(|index| relevance > 0.0 && plan.focus.scope[*index].is_touched_by(&subject))
                    .collect(),
                destination,
            };
            self.candidates.insert(key.clone(), candidate);
        }
    }

    pub fn forget_endpoint(&mut self, index: usize) {
        self.candidates.retain(|_, candidate| candidate.place.endpoint != Some(index));
    }

    pub fn retain_untried(&mut self, memory: &PathMemory, at_hand: &Offers) {
        let is_lost =
            |key: &String| self.failed_returns.get(key) >= Some(&MOST_FAILED_RETURNS) && !at_hand.contains_key(key);
        self.candidates.retain(|key, candidate| !memory.is_spent(&candidate.keys) && !is_lost(key));
    }

    /// Forgets a probe that was not found again, and the rest that its place no longer offers, until they are seen.
    pub fn give_up_on(&mut self, place: &Arc<Place>, missed: &str) {
        for (key, _) in self.candidates.extract_if(.., |key, it| key == missed || Arc::ptr_eq(&it.place, place)) {
            *self.failed_returns.entry(key).or_default() += 1;
        }
    }

    pub fn best(&self, memory: &PathMemory, coverage: &Coverage, at_hand: &Offers) -> Option<&Candidate> {
        let scored = self.candidates.values().map(|candidate| (candidate.score(memory, coverage, at_hand), candidate));
        scored.max_by(|first, second| first.0.total_cmp(&second.0)).map(|(_, candidate)| candidate)
    }

    pub fn score_of(&self, key: &str, memory: &PathMemory, coverage: &Coverage, at_hand: &Offers) -> Option<f64> {
        Some(self.candidates.get(key)?.score(memory, coverage, at_hand))
    }

    /// Whether anything that bears on the goal is left.
    pub fn has_relevant(&self) -> bool {
        self.candidates.values().any(|candidate| candidate.relevance > 0.0)
    }

    pub fn left_for(&self, lens: &str) -> usize {
        self.candidates.values().filter(|candidate| candidate.lens == lens).count()
    }
}
