//! What the run knows so far, as plugins may read it.

use crate::page::{Identity, Observation, route_of};
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;

const MOST_NOTES_PER_KEY: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Endpoint {
    pub method: String,
    pub route: String,
}

impl Endpoint {
    /// Whether a call that was seen is one to this endpoint, under whatever base path.
    pub fn covers(&self, seen: &Self) -> bool {
        let mut called = seen.route.rsplit('/');
        let is_called = |segment: &str| called.next().is_some_and(|it| it == segment || segment.starts_with('{'));
        self.method == seen.method && self.route.trim_matches('/').rsplit('/').all(is_called)
    }
}

impl std::fmt::Display for Endpoint {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} {}", self.method, self.route)
    }
}

pub(super) struct KnownState {
    pub url: String,
    pub route: String,
    pub identity: Identity,
    pub leads_to: IndexSet<String>,
}

#[derive(Default)]
pub struct Knowledge {
    pub seed: u64,
    pub(super) states: IndexMap<String, KnownState>,
    /// The calls that pages made to the app.
    pub observed: IndexSet<Endpoint>,
    /// The endpoints that the charter lists.
    pub listed: Vec<Endpoint>,
    /// By oracle and key.
    notes: HashMap<(String, String), IndexSet<String>>,
}

impl Knowledge {
    pub fn new(seed: u64, endpoints: &[String]) -> Self {
        let parse = |entry: &String| {
            let (method, route) = entry.split_once(' ').unwrap_or(("GET", entry));
            Endpoint { method: method.to_uppercase(), route: route.trim().into() }
        };
        Self { seed, listed: endpoints.iter().map(parse).collect(), ..Self::default() }
    }

    /// Takes in a page, and says whether its state or one of its calls is new.
    pub fn learn(&mut self, from: Option<&Observation>, page: &Observation) -> bool {
        let known = self.states.len() + self.observed.len();
        self.states.entry(page.state().into()).or_insert_with(|| KnownState {
            url: page.url().into(),
            route: page.route.clone(),
            identity: page.identity,
            leads_to: IndexSet::new(),
        });
        if let Some(state) =
            from.filter(|from| from.state() != page.state()).and_then(|from| self.states.get_mut(from.state()))
        {
            state.leads_to.insert(page.state().into());
        }
        let calls =
            page.snapshot.requests.iter().filter(|request| request.own && request.is_call() && !request.blocked);
        self.observed
            .extend(calls.map(|request| Endpoint { method: request.method.clone(), route: route_of(&request.url) }));
        self.states.len() + self.observed.len() > known
    }

    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    pub(super) fn notes(&self, oracle: &str, key: &str) -> Vec<String> {
        self.notes.get(&(oracle.into(), key.into())).into_iter().flatten().cloned().collect()
    }

    pub(super) fn note(&mut self, oracle: &str, key: String, value: String) {
        let values = self.notes.entry((oracle.into(), key)).or_default();
        if values.len() < MOST_NOTES_PER_KEY {
            values.insert(value);
        }
    }
}
