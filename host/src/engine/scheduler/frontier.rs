//! The probes not yet tried, on every page seen, and which of them comes next.

use super::coverage::Coverage;
use super::leads::{Leads, detour_of};
use super::side_pages::SidePages;
use crate::config::focus::Subject;
use crate::engine::plan::Plan;
use crate::guard::Guard;
use crate::knowledge::memory::{Allowance, Counter, Keys, PathMemory, Tally, section_of};
use crate::knowledge::way::Way;
use crate::model::action::{Action, Verb};
use crate::model::lexicon::Normal;
use crate::model::page::{Observation, digest};
use crate::model::probe::{Probe, Trail};
use crate::model::role::Role;
use indexmap::IndexMap;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

// A score starts from the lens's own priority, which is from 0 to 1.
const GOAL: f64 = 0.7;

const UNREACHED_SCOPE: f64 = 0.25;
const CHOSEN_LENS: f64 = 0.75;
const UNSEEN_ROUTE: f64 = 0.1;
/// Most of an app is behind its forms, and a dialog is a long way to come back to.
const UNSENT_FORM: f64 = 0.2;
const OLD_GROUND: f64 = 0.8;
/// Until the goal's record has been made and changed.
const DETOUR: f64 = 0.6;
const PER_RELATIVE_TRIED: f64 = 0.45;
const PER_VARIANT_TRIED: f64 = 0.1;
/// Each kind of thing is tried as one role before it is tried as the next.
const PER_OTHER_ROLE: f64 = 0.3;
/// What the role that explores is offered too, it does first.
const FURTHER_ROLE: f64 = 0.15;
const SIDE_PAGE: f64 = 0.25;
const PER_TWIN_TRIED: f64 = 0.08;
/// A widget that is on every page, such as a chat, is the same on each.
const PER_QUIET_TWIN_ELSEWHERE: f64 = 0.3;
const PER_STEP_IN_STATE: f64 = 0.04;
const PER_STEP_ON_ROUTE: f64 = 0.02;
const PER_STEP_AT_DESTINATION: f64 = 0.05;
const PER_STEP_IN_SECTION: f64 = 0.012;
const PER_SEGMENT_OF_A_LINK: f64 = 0.015;
/// Where several roles explore, each gets its turn.
const WHOLE_ROLE_SHARE: f64 = 0.4;
const WHOLE_LENS_SHARE: f64 = 0.25;
/// The API has many cheap probes, and their writes clutter the pages.
const WHOLE_API_SHARE: f64 = 0.5;
const TRAVEL: f64 = 0.16;
const PER_TRAVEL_ACTION: f64 = 0.015;
/// A link in a stored row may act on it, so it waits until its like has been tried on a row of ours.
const UNTRIED_LINK: f64 = 1.0;
const JITTER: f64 = 0.04;
const MOST_COUNTED_AT_DESTINATION: f64 = 6.0;
/// A probe that could not be found again this often is tried only when it happens to be at hand.
const MOST_FAILED_RETURNS: usize = 2;
/// The steps that a role may take before its share counts in full.
const ROLE_PATIENCE: usize = 4;
const MOST_POSTPONEMENTS: usize = 4;

/// A page as it was last seen, and the way there.
pub struct Place {
    pub way: Way,
    pub role: Role,
    /// Its position among the endpoints, if it is one.
    pub endpoint: Option<usize>,
    /// Every shard gets to it.
    pub is_common_ground: bool,
    /// The flow whose data it shows.
    pub flow: Option<String>,
    is_listed: bool,
}

impl Place {
    pub fn new(page: &Observation, way: Way, is_common_ground: bool) -> Self {
        Self {
            way,
            role: page.identity,
            endpoint: None,
            is_common_ground,
            flow: page.flow_shown().map(Into::into),
            is_listed: false,
        }
    }

    pub fn at_endpoint(self, index: usize, is_listed: bool) -> Self {
        Self { endpoint: Some(index), is_listed, ..self }
    }
}

/// The data that a probe works on, as far as can be told before it is taken. Two workers never share one.
#[derive(Clone, PartialEq)]
pub struct WorkArea {
    route: Arc<str>,
    /// Whatever fills or empties a flow works on the same data, on any page.
    flow: Option<Arc<str>>,
}

impl WorkArea {
    fn overlaps(&self, other: &Self) -> bool {
        self.route == other.route || (self.flow.is_some() && self.flow == other.flow)
    }
}

/// What has been done already where a probe would take the run.
enum Visits {
    Destination { route: Counter, visits: Counter },
    Here { route: Counter, state: Counter },
}

impl Visits {
    fn of(page: &Observation, destination: Option<&str>, memory: &mut PathMemory) -> Self {
        let route = memory.counter(Tally::Route, destination.unwrap_or(&memory.route_of(page)));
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
    /// Its lens has named it as one of a kind, so it is no more of the same however many others were taken.
    is_unique: bool,
    /// It has only been offered on side pages, or leads to one.
    is_on_the_side: bool,
    detour: f64,
    /// The part of its score that does not change as the run goes on.
    worth: f64,
    /// How much it bears on the goal: 1 if it is about what the goal names, and more if it also does what it asks.
    relevance: f64,
    /// What its control is called, and where that leads.
    words: Normal,
    /// The positions of the scope entries that it may reach.
    touches: Vec<usize>,
    visits: Visits,
    family: Counter,
    family_of_any_role: Counter,
    twin: Counter,
    quiet_twin: Counter,
    quiet_twin_here: Counter,
    lens: Counter,
    role: Option<Counter>,
    section: Counter,
}

/// How the run stands when a probe is chosen.
struct Progress<'a> {
    memory: &'a PathMemory,
    coverage: &'a Coverage<'a>,
    here: Option<&'a Arc<Place>>,
    api_share: f64,
    is_on_the_way: bool,
}

impl Candidate {
    fn is_at(&self, here: Option<&Arc<Place>>) -> bool {
        here.is_some_and(|here| Arc::ptr_eq(here, &self.place))
    }

    fn score(&self, Progress { memory, coverage, here, api_share, is_on_the_way }: &Progress) -> f64 {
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
        let monotony = WHOLE_LENS_SHARE * count(self.lens) / memory.steps.max(1) as f64
            + PER_TWIN_TRIED * count(self.twin)
            + PER_STEP_IN_SECTION * count(self.section);
        let per_relative = if self.is_unique { PER_VARIANT_TRIED } else { PER_RELATIVE_TRIED };
        self.worth
            + GOAL * self.relevance
            + UNREACHED_SCOPE * f64::from(self.touches.iter().any(|index| !coverage.has_reached(*index)))
            - SIDE_PAGE * f64::from(self.is_unique && self.is_on_the_side && self.relevance < 1.0)
            - per_relative * (1.0 - self.relevance.min(1.0) / 2.0) * count(self.family)
            - PER_OTHER_ROLE
                * (count(self.family_of_any_role) - count(self.family)).max(0.0)
                * f64::from(self.is_unique && self.place.role.is_named())
            - monotony * f64::from(!self.is_unique)
            - PER_QUIET_TWIN_ELSEWHERE * (count(self.quiet_twin) - count(self.quiet_twin_here))
            - DETOUR * self.detour * f64::from(*is_on_the_way)
            - WHOLE_ROLE_SHARE * self.role.map_or(0.0, count) / (memory.steps + ROLE_PATIENCE) as f64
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
    /// Probes of forms that wait for another record to be made, and how often each has waited.
    postponed: Vec<(Keys, Candidate)>,
    postponements: HashMap<String, usize>,
    leads: Leads,
    side_pages: SidePages,
}

impl<'a> Frontier<'a> {
    pub fn new(seed: u64, old_ground: &'a HashSet<String>) -> Self {
        Self {
            seed,
            old_ground,
            candidates: IndexMap::new(),
            failed_returns: HashMap::new(),
            given_up: IndexMap::new(),
            postponed: Vec::new(),
            postponements: HashMap::new(),
            leads: Leads::default(),
            side_pages: SidePages::default(),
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
        let (place, route) = (Arc::new(place), Arc::<str>::from(memory.route_of(page)));
        let page_relevance = self.leads.relevance(&plan.focus, &Subject::of_page(page));
        for (key, (keys, probe)) in offers {
            let subject = Subject::of_control(page, probe.target(), &probe.topics);
            let destination = probe.destination(page).map(|url| memory.routes.route_of(url));
            let known = self.candidates.get(key);
            let relevance = match place.endpoint {
                Some(_) if place.is_listed => 1.0,
                Some(_) if plan.charter.is_api_only() => page_relevance / 2.0,
                // A goal is about its pages first.
                Some(_) => 0.0,
                None => {
                    let own = self.leads.of_probe(plan, memory, page, probe, &subject, page_relevance);
                    known.map_or_else(|| self.leads.of_a_new_probe(page, probe), |it| it.relevance).max(own)
                }
            };
            let jitter = u16::from_str_radix(&digest(&format!("{} {key}", self.seed), 4), 16).unwrap_or(0);
            let depth = destination.as_ref().map_or(0, |route| route.matches('/').count());
            let flow = place.flow.as_deref().or(place.way.last.fills.as_deref()).or(page.flow_of(probe.target()));
            let candidate = Candidate {
                place: place.clone(),
                area: WorkArea { route: route.clone(), flow: flow.map(Into::into) },
                opener: known.map_or_else(|| opener.clone(), |known| known.opener.clone()),
                allowance: memory.allowance(keys),
                detour: detour_of(&plan.focus, page, probe, relevance),
                is_unique: probe.once_as.is_some(),
                is_on_the_side: self.side_pages.hold(page, probe) && known.is_none_or(|it| it.is_on_the_side),
                is_lost: self.failed_returns.get(key) >= Some(&MOST_FAILED_RETURNS),
                worth: probe.priority
                    - OLD_GROUND * f64::from(self.old_ground.contains(key))
                    - FURTHER_ROLE * f64::from(page.identity.is_named())
                    + UNSENT_FORM * f64::from(probe.form_sent(page).is_some())
                    + CHOSEN_LENS * f64::from(plan.is_chosen(&probe.lens))
                    + JITTER * f64::from(jitter) / f64::from(u16::MAX)
                    - PER_SEGMENT_OF_A_LINK * depth as f64
                    - UNTRIED_LINK * f64::from(destination.is_some() && guard.is_untried_link(page, probe.target())),
                relevance,
                words: subject.all_words(),
                touches: (0..plan.focus.scope.len())
                    .filter(|index| relevance > 0.0 && plan.focus.scope[*index].is_touched_by(&subject))
                    .collect(),
                visits: Visits::of(page, destination.as_deref(), memory),
                family: memory.counter(Tally::Family, &keys.family),
                family_of_any_role: memory.counter(Tally::FamilyOfAnyRole, keys.family_of_any_role()),
                twin: memory.counter(Tally::Twin, &keys.twin),
                quiet_twin: memory.counter(Tally::QuietTwin, &keys.twin),
                quiet_twin_here: memory.counter(Tally::QuietTwin, &keys.twin_on(&route)),
                lens: memory.counter(Tally::Lens, &probe.lens),
                role: (plan.needs_every_role() && plan.charter.role_names.len() > 1)
                    .then(|| memory.counter(Tally::Role, &page.identity.to_string())),
                section: memory.counter(Tally::Section, section_of(destination.as_deref().unwrap_or(&route))),
            };
            self.candidates.insert(key.clone(), candidate);
        }
    }

    /// What a step about the goal typed or opened is about the goal too.
    pub fn note_step(&mut self, key: &str, trail: &Trail, has_sent_a_form: bool) {
        self.side_pages.note_step(trail, self.candidates.get(key).is_some_and(|it| it.is_on_the_side));
        self.leads.note_step(trail, has_sent_a_form, self.candidates.get(key).map_or(0.0, |it| it.relevance));
    }

    /// Sets a form's probe aside until a record has been made, and favours what may make the one that `label` names.
    pub fn postpone(&mut self, keys: &Keys, label: &str) {
        let times = self.postponements.entry(keys.key.clone()).or_default();
        *times += 1;
        let Some(candidate) = self.candidates.swap_remove(&keys.key).filter(|_| *times <= MOST_POSTPONEMENTS) else {
            return;
        };
        let wanted = self.leads.want(label);
        for other in self.candidates.values_mut().filter(|it| wanted.iter().any(|word| it.words.contains(word))) {
            other.relevance = other.relevance.max(1.0);
        }
        self.postponed.push((keys.clone(), candidate));
    }

    pub fn take_up_postponed(&mut self, memory: &mut PathMemory) {
        for (keys, candidate) in self.postponed.drain(..) {
            memory.take_back(&keys);
            self.candidates.insert(keys.key, candidate);
        }
    }

    pub fn has_given_up_on(&self, key: &str) -> bool {
        self.given_up.contains_key(key)
    }

    pub fn has_postponed(&self, key: &str) -> bool {
        self.postponements.contains_key(key)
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
        Progress {
            memory,
            coverage,
            here: self.place_of(at_hand),
            api_share,
            is_on_the_way: self.leads.is_on_the_way(),
        }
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

    pub fn is_empty(&self) -> bool {
        self.candidates.is_empty()
    }

    pub fn left_for(&self, memory: &PathMemory, lens: &str) -> usize {
        let lens = memory.find(Tally::Lens, lens);
        self.candidates.values().filter(|candidate| Some(candidate.lens) == lens).count()
    }
}
