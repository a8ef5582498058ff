//! The probes not yet tried, on every page seen, and which of them comes next.

use super::balance::{Balance, Budget, Weights};
use super::candidate::{Candidate, Place, Progress, Visits, WorkArea};
use super::coverage::Coverage;
use super::leads::{Leads, detour_of};
use super::side_pages::SidePages;
use crate::config::charter::Charter;
use crate::config::focus::Subject;
use crate::engine::plan::Plan;
use crate::guard::Guard;
use crate::knowledge::memory::{Counter, Keys, PathMemory, Tally, section_of};
use crate::model::action::{Action, Verb};
use crate::model::page::{Observation, digest};
use crate::model::probe::{Probe, Trail};
use indexmap::IndexMap;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

// A score starts from the lens's own priority, which is from 0 to 1.
const CHOSEN_LENS: f64 = 0.75;
/// Most of an app is behind its forms, and a dialog is a long way to come back to.
const UNSENT_FORM: f64 = 0.2;
const OLD_GROUND: f64 = 0.8;
/// What the role that explores is offered too, it does first.
const FURTHER_ROLE: f64 = 0.15;
const PER_SEGMENT_OF_A_LINK: f64 = 0.015;
/// A link in a stored row may act on it, so it waits until its like has been tried on a row of ours.
const UNTRIED_LINK: f64 = 1.0;
const JITTER: f64 = 0.04;
/// A probe that could not be found again this often is tried only when it happens to be at hand.
const MOST_FAILED_RETURNS: usize = 2;
const MOST_POSTPONEMENTS: usize = 4;
/// An app with no end would otherwise fill the memory. Past it, the quarter with the lowest scores is let go.
pub const MOST_WAITING: usize = 8000;

/// The untried probes of the current page, by key.
pub type Offers = IndexMap<String, (Keys, Probe)>;

pub struct Frontier<'a> {
    seed: u64,
    /// `None` if the charter has chosen lenses, which keep their own order of work.
    budget: Option<Budget>,
    /// The keys of the steps of earlier sessions.
    old_ground: &'a HashSet<String>,
    candidates: IndexMap<String, Candidate>,
    failed_returns: HashMap<String, usize>,
    given_up: IndexMap<String, Candidate>,
    /// Probes of forms that wait for another record to be made, and how often each has waited.
    postponed: Vec<(Keys, Candidate)>,
    postponements: HashMap<String, usize>,
    /// The lenses of which some probes were let go.
    lenses_cut: Vec<Counter>,
    leads: Leads,
    side_pages: SidePages,
}

impl<'a> Frontier<'a> {
    pub fn new(charter: &Charter, seed: u64, old_ground: &'a HashSet<String>) -> Self {
        Self {
            seed,
            budget: (charter.tours.is_empty() && charter.heuristics.is_empty()).then(|| Budget::of(charter)),
            old_ground,
            candidates: IndexMap::new(),
            failed_returns: HashMap::new(),
            given_up: IndexMap::new(),
            postponed: Vec::new(),
            postponements: HashMap::new(),
            lenses_cut: Vec::new(),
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
            let is_old_ground = self.old_ground.contains(key);
            let is_an_untried_link = destination.is_some() && guard.is_untried_link(page, probe.target());
            let sends_a_form = probe.form_sent(page).is_some();
            let opener = known.map_or_else(|| opener.clone(), |known| known.opener.clone());
            let candidate = Candidate {
                place: place.clone(),
                area: WorkArea { route: route.clone(), flow: flow.map(Into::into) },
                allowance: memory.allowance(keys),
                detour: detour_of(&plan.focus, page, probe, relevance),
                weights: if is_old_ground || is_an_untried_link || self.budget.is_none() {
                    Weights::default()
                } else {
                    Weights::of(page, probe, destination.is_some() || sends_a_form)
                },
                is_unique: probe.once_as.is_some(),
                is_on_the_side: self.side_pages.hold(page, probe, opener.as_deref())
                    && known.is_none_or(|it| it.is_on_the_side),
                opener,
                is_lost: self.failed_returns.get(key) >= Some(&MOST_FAILED_RETURNS),
                worth: probe.priority
                    - OLD_GROUND * f64::from(is_old_ground)
                    - FURTHER_ROLE * f64::from(page.identity.is_named())
                    + UNSENT_FORM * f64::from(sends_a_form)
                    + CHOSEN_LENS * f64::from(plan.is_chosen(&probe.lens))
                    + JITTER * f64::from(jitter) / f64::from(u16::MAX)
                    - PER_SEGMENT_OF_A_LINK * depth as f64
                    - UNTRIED_LINK * f64::from(is_an_untried_link),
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

    /// Keeps to `MOST_WAITING`, and returns the keys of the probes that it has let go.
    pub fn trim(&mut self, memory: &mut PathMemory, coverage: &Coverage, at_hand: &Offers) -> Vec<String> {
        if self.candidates.len() <= MOST_WAITING {
            return Vec::new();
        }
        let progress = self.progress(memory, coverage, at_hand);
        let mut ranked = Vec::from_iter(self.candidates.iter().map(|(key, it)| (it.score(&progress), key.clone())));
        ranked.sort_by(|first, second| second.0.total_cmp(&first.0));
        let keys = Vec::from_iter(ranked.into_iter().skip(MOST_WAITING / 4 * 3).map(|(_, key)| key));
        for Candidate { lens, .. } in keys.iter().filter_map(|key| self.candidates.swap_remove(key)) {
            self.lenses_cut.extend((!self.lenses_cut.contains(&lens)).then_some(lens));
        }
        let kept = self.candidates.values().chain(self.given_up.values()).chain(self.postponed.iter().map(|it| &it.1));
        memory.forget_unused(kept.flat_map(Candidate::counters).chain(self.lenses_cut.iter().copied()));
        keys
    }

    pub fn has_let_some_go(&self) -> bool {
        !self.lenses_cut.is_empty()
    }

    pub fn has_let_go(&self, memory: &PathMemory, lens: &str) -> bool {
        memory.find(Tally::Lens, lens).is_some_and(|it| self.lenses_cut.contains(&it))
    }

    fn place_of(&self, offers: &Offers) -> Option<&Arc<Place>> {
        offers.keys().find_map(|key| Some(&self.candidates.get(key)?.place))
    }

    fn progress<'s>(&'s self, memory: &'s PathMemory, coverage: &'s Coverage, at_hand: &Offers) -> Progress<'s> {
        let api_share = f64::from(memory.count(Tally::Api, "")) / (memory.steps + 1) as f64;
        let is_goal_waiting = || self.leads.is_on_the_way() || self.candidates.values().any(|it| it.relevance >= 1.0);
        Progress {
            balance: self
                .budget
                .as_ref()
                .map_or_else(Balance::default, |it| Balance::of(&memory.effort, it, is_goal_waiting)),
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

    /// Gives the score of the probe with a key, as the run stands now.
    pub fn scores<'s>(
        &'s self,
        memory: &'s PathMemory,
        coverage: &'s Coverage,
        at_hand: &Offers,
    ) -> impl Fn(&str) -> Option<f64> + use<'s> {
        let (candidates, progress) = (&self.candidates, self.progress(memory, coverage, at_hand));
        move |key| Some(candidates.get(key)?.score(&progress))
    }

    /// Whether anything that bears on the goal is left.
    pub fn has_relevant(&self) -> bool {
        self.has_let_some_go() || self.candidates.values().any(|candidate| candidate.relevance > 0.0)
    }

    pub fn is_empty(&self) -> bool {
        self.candidates.is_empty()
    }

    pub fn left_for(&self, memory: &PathMemory, lens: &str) -> usize {
        let lens = memory.find(Tally::Lens, lens);
        self.candidates.values().filter(|candidate| Some(candidate.lens) == lens).count()
    }
}
