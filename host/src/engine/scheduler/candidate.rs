//! A probe that waits for its turn, and its score as the run stands.

use super::balance::{Balance, Weights};
use super::coverage::Coverage;
use crate::knowledge::memory::{Allowance, Counter, PathMemory, Tally};
use crate::knowledge::way::Way;
use crate::model::action::Action;
use crate::model::lexicon::Normal;
use crate::model::page::Observation;
use crate::model::role::Role;
use crate::transport::local_data::LocalData;
use std::sync::Arc;

const GOAL: f64 = 0.7;
const UNREACHED_SCOPE: f64 = 0.25;
const UNSEEN_ROUTE: f64 = 0.1;
/// Until the goal's record has been made and changed.
const DETOUR: f64 = 0.6;
const PER_RELATIVE_TRIED: f64 = 0.45;
const PER_VARIANT_TRIED: f64 = 0.1;
/// Each kind of thing is tried as one role before it is tried as the next.
const PER_OTHER_ROLE: f64 = 0.3;
const SIDE_PAGE: f64 = 0.25;
const PER_TWIN_TRIED: f64 = 0.08;
/// A widget that is on every page, such as a chat, is the same on each.
const PER_QUIET_TWIN_ELSEWHERE: f64 = 0.3;
const PER_STEP_IN_STATE: f64 = 0.04;
const PER_STEP_ON_ROUTE: f64 = 0.02;
const PER_STEP_AT_DESTINATION: f64 = 0.05;
const PER_STEP_IN_SECTION: f64 = 0.012;
/// Where several roles explore, each gets its turn.
const WHOLE_ROLE_SHARE: f64 = 0.4;
const WHOLE_LENS_SHARE: f64 = 0.25;
/// The API has many cheap probes, and their writes clutter the pages.
const WHOLE_API_SHARE: f64 = 0.5;
const TRAVEL: f64 = 0.16;
const PER_TRAVEL_ACTION: f64 = 0.015;
const MOST_COUNTED_AT_DESTINATION: f64 = 6.0;
/// The steps that a role may take before its share counts in full.
const ROLE_PATIENCE: usize = 4;

/// A page as it was last seen, and the way there.
pub struct Place {
    pub way: Way,
    /// The records that only the browser had stored then, if any.
    pub local_data: Option<Arc<LocalData>>,
    pub role: Role,
    /// Its position among the endpoints, if it is one.
    pub endpoint: Option<usize>,
    /// Every shard gets to it.
    pub is_common_ground: bool,
    /// The flow whose data it shows.
    pub flow: Option<String>,
    pub(super) is_listed: bool,
}

impl Place {
    pub fn new(page: &Observation, way: Way, is_common_ground: bool) -> Self {
        Self {
            way,
            local_data: None,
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
    pub(super) route: Arc<str>,
    /// Whatever fills or empties a flow works on the same data, on any page.
    pub(super) flow: Option<Arc<str>>,
}

impl WorkArea {
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.route == other.route || (self.flow.is_some() && self.flow == other.flow)
    }
}

/// What has been done already where a probe would take the run.
pub(super) enum Visits {
    Destination { route: Counter, visits: Counter },
    Here { route: Counter, state: Counter },
}

impl Visits {
    pub(super) fn of(page: &Observation, destination: Option<&str>, memory: &mut PathMemory) -> Self {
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
    pub(super) allowance: Allowance,
    pub(super) is_lost: bool,
    /// Its lens has named it as one of a kind, so it is no more of the same however many others were taken.
    pub(super) is_unique: bool,
    /// It has only been offered on side pages, or leads to one.
    pub(super) is_on_the_side: bool,
    pub(super) detour: f64,
    pub(super) weights: Weights,
    /// The part of its score that does not change as the run goes on.
    pub(super) worth: f64,
    /// How much it bears on the goal: 1 if it is about what the goal names, and more if it also does what it asks.
    pub(super) relevance: f64,
    /// What its control is called, and where that leads.
    pub(super) words: Normal,
    /// The positions of the scope entries that it may reach.
    pub(super) touches: Vec<usize>,
    pub(super) visits: Visits,
    pub(super) family: Counter,
    pub(super) family_of_any_role: Counter,
    pub(super) twin: Counter,
    pub(super) quiet_twin: Counter,
    pub(super) quiet_twin_here: Counter,
    pub(super) lens: Counter,
    pub(super) role: Option<Counter>,
    pub(super) section: Counter,
}

/// How the run stands when a probe is chosen.
pub(super) struct Progress<'a> {
    pub(super) memory: &'a PathMemory,
    pub(super) coverage: &'a Coverage<'a>,
    pub(super) here: Option<&'a Arc<Place>>,
    pub(super) api_share: f64,
    pub(super) is_on_the_way: bool,
    pub(super) balance: Balance,
}

impl Candidate {
    pub(super) fn is_at(&self, here: Option<&Arc<Place>>) -> bool {
        here.is_some_and(|here| Arc::ptr_eq(here, &self.place))
    }

    /// Those that path memory must keep for it.
    pub(super) fn counters(&self) -> impl Iterator<Item = Counter> {
        let (Visits::Destination { route, visits: other } | Visits::Here { route, state: other }) = self.visits;
        let twins = [self.twin, self.quiet_twin, self.quiet_twin_here];
        let own = [route, other, self.family, self.family_of_any_role, self.lens, self.section];
        own.into_iter().chain(twins).chain(self.role).chain(self.allowance.counters())
    }

    pub(super) fn score(
        &self,
        Progress { memory, coverage, here, api_share, is_on_the_way, balance }: &Progress,
    ) -> f64 {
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
        let is_at_hand = self.place.endpoint.is_none() && self.is_at(*here);
        let reaching = match self.place.endpoint {
            Some(_) => WHOLE_API_SHARE * api_share,
            None if is_at_hand => 0.0,
            None => TRAVEL + PER_TRAVEL_ACTION * self.place.way.last.actions.len().min(longest_way) as f64,
        };
        let is_new = match self.visits {
            Visits::Destination { visits, .. } => count(visits) == 0.0,
            Visits::Here { .. } => is_at_hand && count(if self.is_unique { self.family } else { self.twin }) == 0.0,
        };
        let quiet_elsewhere = count(self.quiet_twin) - count(self.quiet_twin_here);
        let monotony = WHOLE_LENS_SHARE * count(self.lens) / memory.steps.max(1) as f64
            + PER_TWIN_TRIED * count(self.twin)
            + PER_STEP_IN_SECTION * count(self.section);
        let per_relative = if self.is_unique { PER_VARIANT_TRIED } else { PER_RELATIVE_TRIED };
        self.worth
            + GOAL * self.relevance
            + balance.gain(&self.weights, self.relevance, is_at_hand && quiet_elsewhere == 0.0, is_new)
            + UNREACHED_SCOPE * f64::from(self.touches.iter().any(|index| !coverage.has_reached(*index)))
            - SIDE_PAGE * f64::from(self.is_unique && self.is_on_the_side && self.relevance < 1.0)
            - per_relative * (1.0 - self.relevance.min(1.0) / 2.0) * count(self.family)
            - PER_OTHER_ROLE
                * (count(self.family_of_any_role) - count(self.family)).max(0.0)
                * f64::from(self.is_unique && self.place.role.is_named())
            - monotony * f64::from(!self.is_unique)
            - PER_QUIET_TWIN_ELSEWHERE * quiet_elsewhere
            - DETOUR * self.detour * f64::from(*is_on_the_way)
            - WHOLE_ROLE_SHARE * self.role.map_or(0.0, count) / (memory.steps + ROLE_PATIENCE) as f64
            - crowding
            - reaching
    }
}
