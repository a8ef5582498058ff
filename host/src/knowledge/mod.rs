//! What the run has learned: states, endpoints, what it has tried, and the way to where it is.

pub mod api;
pub mod effort;
pub mod forms;
pub mod memory;
pub mod records;
pub mod routes;
pub mod way;

use crate::config::focus::Focus;
use crate::knowledge::api::Endpoints;
use crate::knowledge::forms::Forms;
use crate::knowledge::records::SharedRecords;
use crate::model::http::Request;
use crate::model::operation::Operation;
use crate::model::page::{Observation, route_of};
use crate::model::probe::Trail;
use crate::model::role::{Role, RoleNames};
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;

const MOST_NOTES_PER_KEY: usize = 1000;

/// The user name of each role that has a usable account. It is empty for a token.
pub type Usernames = IndexMap<Role, String>;

pub struct KnownState {
    pub url: Box<str>,
    pub route: Box<str>,
    pub identity: Role,
    /// Positions in `Knowledge::states`.
    pub leads_to: Vec<u32>,
}

#[derive(Default)]
pub struct Knowledge {
    pub seed: u64,
    pub endpoints: Endpoints,
    pub usernames: Usernames,
    pub role_names: RoleNames,
    pub forms: Forms,
    pub records: SharedRecords,
    /// What the charter is about, if there is one.
    pub focus: Option<Focus>,
    pub states: IndexMap<Box<str>, KnownState>,
    /// Of each role's direct reads, by lens and route.
    statuses: HashMap<(String, String), IndexMap<Role, u16>>,
    /// By oracle and key.
    notes: HashMap<(String, String), IndexSet<String>>,
}

impl Knowledge {
    pub fn new(seed: u64, endpoints: Endpoints, usernames: Usernames) -> Self {
        Self { seed, endpoints, usernames, ..Self::default() }
    }

    /// Takes in a trail, and says whether it showed a new state, or an answer that its endpoint had not given.
    pub fn learn(&mut self, trail: &Trail) -> bool {
        let (start, mut is_new) = (trail.first(), false);
        let username = self.usernames.get(&start.identity).cloned().unwrap_or_default();
        for page in trail.results() {
            let direct = page.snapshot.requests.iter().filter(|it| it.kind == Request::DIRECT);
            for read in direct.flat_map(Request::as_calls).filter(|it| it.method == "GET") {
                let known = self.statuses.entry((trail.lens.clone(), route_of(&read.url))).or_default();
                is_new |= known.insert(page.identity, read.status.unwrap_or(0)).is_none() && trail.is_long;
            }
            for request in page.snapshot.requests.iter().filter(|it| it.own && it.is_api()) {
                let is_normal = |call: &Request| match &start.snapshot.operation {
                    Some(operation) => is_its_normal_request(operation, call),
                    None => request.is_call() && trail.intent != "provoke",
                };
                let owner = |call: &Request| (is_normal(call) && page.identity == start.identity).then_some(&*username);
                is_new |= self.endpoints.learn(request, owner);
            }
            is_new |= page.snapshot.operation.is_none() && self.learn_state(start, page);
        }
        is_new
    }

    fn learn_state(&mut self, from: &Observation, page: &Observation) -> bool {
        let known = self.states.len();
        let entry = self.states.entry(page.state().into());
        let position = entry.index() as u32;
        entry.or_insert_with(|| KnownState {
            url: page.url().into(),
            route: page.route.as_str().into(),
            identity: page.identity,
            leads_to: Vec::new(),
        });
        if let Some(state) = self.states.get_mut(from.state()).filter(|_| from.state() != page.state())
            && !state.leads_to.contains(&position)
        {
            state.leads_to.push(position);
        }
        self.states.len() > known
    }

    pub fn statuses(&self, lens: &str, url: &str) -> IndexMap<Role, u16> {
        self.statuses.get(&(lens.into(), route_of(url))).cloned().unwrap_or_default()
    }

    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    pub fn notes(&self, oracle: &str, key: &str) -> Vec<String> {
        self.notes.get(&(oracle.into(), key.into())).into_iter().flatten().cloned().collect()
    }

    pub fn note(&mut self, oracle: &str, key: String, value: String) {
        let values = self.notes.entry((oracle.into(), key)).or_default();
        if values.len() < MOST_NOTES_PER_KEY {
            values.insert(value);
        }
    }
}

fn is_its_normal_request(operation: &Operation, request: &Request) -> bool {
    request.method == operation.method && request.url == operation.url
}
