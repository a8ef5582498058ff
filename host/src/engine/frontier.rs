//! The probes not yet tried, on every page seen, and which of them comes next.

use super::coverage::Coverage;
use crate::config::focus::Subject;
use crate::engine::plan::Plan;
use crate::guard::Guard;
use crate::knowledge::memory::{Allowance, Counter, Keys, PathMemory, Tally, section_of};
use crate::knowledge::way::Way;
use crate::model::action::{Action, Verb};
use crate::model::page::{Observation, digest, route_of};
use crate::model::probe::Probe;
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
/// A widget that is on every page, such as a chat, is the same on each.
const PER_QUIET_TWIN_ELSEWHERE: f64 = 0.3;
const PER_STEP_IN_STATE: f64 = 0.04;
const PER_STEP_ON_ROUTE: f64 = 0.02;
const PER_STEP_AT_DESTINATION: f64 = 0.05;
const PER_STEP_IN_SECTION: f64 = 0.012;
const PER_SEGMENT_OF_A_LINK: f64 = 0.015;
const WHOLE_LENS_SHARE: f64 = 0.25;
/// The API has many cheap probes, and their writes clutter the pages.
const WHOLE_API_SHARE: f64 = 0.5;
const TRAVEL: f64 = 0.16;
const PER_TRAVEL_ACTION: f64 = 0.015;
/// A link in a stored row may act on it, so it waits until its like has been tried on a row of ours.
const UNTRIED_LINK: f64 = 1.0;
const JITTER: f64 = 0.04;
/// A control and its page each say how close a probe is to the goal. These weigh the two.
const STRONGER_SIGN: f64 = 0.8;
const WEAKER_SIGN: f64 = 0.2;
const MOST_COUNTED_AT_DESTINATION: f64 = 6.0;
/// A probe that could not be found again this often is tried only when it happens to be at hand.
const MOST_FAILED_RETURNS: usize = 2;

/// Whatever fills or empties a cart works on the same data, on any page.
const PURCHASE: &[&str] = &["add-to-cart", "cart", "checkout", "place-order"];

/// A page as it was last seen, and the way there.
pub struct Place {
    pub way: Way,
    /// Its position among the endpoints, if it is one.
    pub endpoint: Option<usize>,
    /// Every shard gets to it.
    pub is_common_ground: bool,
    pub needs_a_cart: bool,
    is_listed: bool,
}

impl Place {
    pub fn new(page: &Observation, way: Way, is_common_ground: bool) -> Self {
        Self { way, endpoint: None, is_common_ground, needs_a_cart: page.needs_a_cart(), is_listed: false }
    }

    pub fn at_endpoint(self, index: usize, is_listed: bool) -> Self {
        Self { endpoint: Some(index), is_listed, ..self }
    }
}

/// The data that a probe works on, as far as can be told before it is taken. Two workers never share one.
#[derive(Clone, PartialEq)]
pub struct WorkArea {
    route: Arc<str>,
    buys: bool,
}

impl WorkArea {
    fn overlaps(&self, other: &Self) -> bool {
        self.route == other.route || (self.buys && other.buys)
    }
}

/// What has been done already where a probe would take the run.
enum Visits {
    Destination { route: Counter, visits: Counter },
    Here { route: Counter, state: Counter },
}

impl Visits {
    fn of(page: &Observation, destination: Option<&str>, memory: &mut PathMemory) -> Self {
        let route = memory.counter(Tally::Route, destination.unwrap_or(&page.route));
        match destination {
            Some(name) => Self::Destination { route, visits: memory.counter(Tally::Visit, name) },
            None => Self::Here { route, state: memory.counter(Tally::State, page.state()) },
        }
    }
}

pub struct Candidate {
    pub place: Arc<Place>,
    pub area: WorkArea,
    /// The click after which it was first offered, which is often all of the way that it needs.
    pub opener: Option<Arc<Action>>,
    allowance: Allowance,
    is_lost: bool,
    /// The part of its score that does not change as the run goes on.
    worth: f64,
    /// How much it bears on the goal, from 0 to 1.
    relevance: f64,
    /// The positions of the scope entries that it may reach.
    touches: Vec<usize>,
    visits: Visits,
    family: Counter,
    twin: Counter,
    quiet_twin: Counter,
    quiet_twin_here: Counter,
    lens: Counter,
    section: Counter,
}

/// How the run stands when a probe is chosen.
struct Progress<'a> {
    memory: &'a PathMemory,
    coverage: &'a Coverage<'a>,
    here: Option<&'a Arc<Place>>,
    api_share: f64,
}

impl Candidate {
    fn is_at(&self, here: Option<&Arc<Place>>) -> bool {
        here.is_some_and(|here| Arc::ptr_eq(here, &self.place))
    }

    fn score(&self, Progress { memory, coverage, here, api_share }: &Progress) -> f64 {
        let count = |counter| f64::from(memory.read(counter));
        // What a link leads to is worth a long way back.
        let (crowding, longest_way) = match self.visits {
            Visits::Destination { route, visits } => (
                PER_STEP_AT_DESTINATION * count(route).min(MOST_COUNTED_AT_DESTINATION)
                    - UNSEEN_ROUTE * f64::from(count(visits) == 0.0),
                2,
            ),
            Visits::Here { route, state } => (PER_STEP_IN_STATE * count(state) + PER_STEP_ON_ROUTE * count(route), 12),
        };
        let reaching = match self.place.endpoint {
            Some(_) => WHOLE_API_SHARE * api_share,
            None if self.is_at(*here) => 0.0,
            None => TRAVEL + PER_TRAVEL_ACTION * self.place.way.last.actions.len().min(longest_way) as f64,
        };
        self.worth + UNREACHED_SCOPE * f64::from(self.touches.iter().any(|index| !coverage.has_reached(*index)))
            - PER_RELATIVE_TRIED * (1.0 - self.relevance / 2.0) * count(self.family)
            - WHOLE_LENS_SHARE * count(self.lens) / memory.steps.max(1) as f64
            - PER_TWIN_TRIED * count(self.twin)
            - PER_QUIET_TWIN_ELSEWHERE * (count(self.quiet_twin) - count(self.quiet_twin_here))
            - PER_STEP_IN_SECTION * count(self.section)
            - crowding
            - reaching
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
    given_up: IndexMap<String, Candidate>,
}

impl<'a> Frontier<'a> {
    pub fn new(seed: u64, old_ground: &'a HashSet<String>) -> Self {
        Self {
            seed,
            old_ground,
            candidates: IndexMap::new(),
            failed_returns: HashMap::new(),
            given_up: IndexMap::new(),
        }
    }

    pub fn add(
        &mut self,
        plan: &Plan,
        memory: &mut PathMemory,
        page: &Observation,
        place: Place,
        offers: &Offers,
        guard: &Guard,
    ) {
        let only_opens = |action: &&Action| action.verb == Verb::Click && !page.follows_a_write();
        let opener = place.way.last.actions.last().filter(only_opens).cloned().map(Arc::new);
        let (place, route) = (Arc::new(place), Arc::<str>::from(page.route.as_str()));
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
                None if stays => own.max(page_relevance) * STRONGER_SIGN + own.min(page_relevance) * WEAKER_SIGN,
                None => own * STRONGER_SIGN,
            };
            let jitter = u16::from_str_radix(&digest(&format!("{} {key}", self.seed), 4), 16).unwrap_or(0);
            let depth = destination.as_ref().map_or(0, |route| route.matches('/').count());
            let buys = place.needs_a_cart || place.way.last.fills_a_cart || page.is_about_any(probe.target(), PURCHASE);
            let candidate = Candidate {
                place: place.clone(),
                area: WorkArea { route: route.clone(), buys },
                opener: self.candidates.get(key).map_or_else(|| opener.clone(), |known| known.opener.clone()),
                allowance: memory.allowance(keys),
                is_lost: self.failed_returns.get(key) >= Some(&MOST_FAILED_RETURNS),
                worth: probe.priority + GOAL * relevance - OLD_GROUND * f64::from(self.old_ground.contains(key))
                    + CHOSEN_LENS * f64::from(plan.is_chosen(&probe.lens))
                    + JITTER * f64::from(jitter) / f64::from(u16::MAX)
                    - PER_SEGMENT_OF_A_LINK * depth as f64
                    - UNTRIED_LINK * f64::from(destination.is_some() && guard.is_untried_link(page, probe.target())),
                relevance,
                touches: (0..plan.focus.scope.len())
                    .filter(|index| relevance > 0.0 && plan.focus.scope[*index].is_touched_by(&subject))
                    .collect(),
                visits: Visits::of(page, destination.as_deref(), memory),
                family: memory.counter(Tally::Family, &keys.family),
                twin: memory.counter(Tally::Twin, &keys.twin),
                quiet_twin: memory.counter(Tally::QuietTwin, &keys.twin),
                quiet_twin_here: memory.counter(Tally::QuietTwin, &keys.twin_on(&page.route)),
                lens: memory.counter(Tally::Lens, &probe.lens),
                section: memory.counter(Tally::Section, section_of(destination.as_ref().unwrap_or(&page.route))),
            };
            self.candidates.insert(key.clone(), candidate);
        }
    }

    pub fn forget(&mut self, key: &str) {
        self.candidates.swap_remove(key);
    }

    pub fn forget_endpoint(&mut self, index: usize) {
        self.candidates.retain(|_, candidate| candidate.place.endpoint != Some(index));
    }

    pub fn retain_untried(&mut self, memory: &PathMemory, at_hand: &Offers) {
        let here = self.place_of(at_hand).cloned();
        self.candidates.retain(|_, it| !it.allowance.is_spent(memory) && (!it.is_lost || it.is_at(here.as_ref())));
    }

    fn place_of(&self, offers: &Offers) -> Option<&Arc<Place>> {
        offers.keys().find_map(|key| Some(&self.candidates.get(key)?.place))
    }

    fn progress<'s>(&'s self, memory: &'s PathMemory, coverage: &'s Coverage, at_hand: &Offers) -> Progress<'s> {
        let api_share = f64::from(memory.count(Tally::Api, "")) / (memory.steps + 1) as f64;
        Progress { memory, coverage, here: self.place_of(at_hand), api_share }
    }

    /// Forgets a probe that was not found again, and the rest that its place no longer offers, until they are seen.
    pub fn give_up_on(&mut self, place: &Arc<Place>, missed: &str) {
        for (key, candidate) in self.candidates.extract_if(.., |key, it| key == missed || Arc::ptr_eq(&it.place, place))
        {
            *self.failed_returns.entry(key.clone()).or_default() += 1;
            self.given_up.insert(key, candidate);
        }
    }

    /// The places of a lens's probes that were given up on, and neither tried nor found again since.
    pub fn lost_for(&self, memory: &PathMemory, lens: &str) -> impl Iterator<Item = &Place> {
        let lens = memory.find(Tally::Lens, lens);
        let untried =
            self.given_up.iter().filter(move |(_, it)| Some(it.lens) == lens && !it.allowance.is_spent(memory));
        untried.filter(|(key, _)| !self.candidates.contains_key(*key)).map(|(_, it)| &*it.place)
    }

    /// With its key.
    pub fn best(
        &self,
        memory: &PathMemory,
        coverage: &Coverage,
        at_hand: &Offers,
        taken: &[WorkArea],
    ) -> Option<(&String, &Candidate)> {
        let progress = self.progress(memory, coverage, at_hand);
        let free = self.candidates.iter().filter(|(_, candidate)| !taken.iter().any(|it| it.overlaps(&candidate.area)));
        let scored = free.map(|entry| (entry.1.score(&progress), entry));
        scored.max_by(|first, second| first.0.total_cmp(&second.0)).map(|(_, entry)| entry)
    }

    pub fn score_of(&self, key: &str, memory: &PathMemory, coverage: &Coverage, at_hand: &Offers) -> Option<f64> {
        Some(self.candidates.get(key)?.score(&self.progress(memory, coverage, at_hand)))
    }

    /// Whether anything that bears on the goal is left.
    pub fn has_relevant(&self) -> bool {
        self.candidates.values().any(|candidate| candidate.relevance > 0.0)
    }

    pub fn left_for(&self, memory: &PathMemory, lens: &str) -> usize {
        let lens = memory.find(Tally::Lens, lens);
        self.candidates.values().filter(|candidate| Some(candidate.lens) == lens).count()
    }
}
