//! What lenses propose, what came of it, and what oracles say.

use crate::action::{Action, Verb};
use crate::api::Call;
use crate::page::{Locator, NodeId, Observation};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

/// The most actions in one probe.
pub const MOST_ACTIONS: usize = 12;

/// How widely path memory counts a probe as the same one.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Reach {
    App,
    Route,
    Page,
    State,
}

/// One decision of a lens. Its node ids belong to the page that it was proposed on.
#[derive(Clone, Debug)]
pub struct Probe {
    pub lens: String,
    pub summary: String,
    pub reason: String,
    /// Never empty. The first is the target.
    pub cites: Vec<NodeId>,
    pub variant: String,
    pub reach: Reach,
    pub intent: String,
    pub priority: f64,
    pub topics: Vec<String>,
    pub moves: Vec<Move>,
    pub claims: Vec<Expectation<NodeId>>,
    pub follow_up: Option<String>,
}

impl Probe {
    pub fn target(&self) -> NodeId {
        self.cites[0]
    }

    /// The address that it opens, if that is all that it does.
    pub fn destination<'a>(&'a self, page: &'a Observation) -> Option<&'a str> {
        match (self.moves.as_slice(), &self.follow_up) {
            ([Move { verb: Verb::Click, target: Some(link), .. }], None) => page.node(*link).href.as_deref(),
            ([Move { verb: Verb::Navigate, value, .. }], None) => Some(value),
            _ => None,
        }
    }
}

/// An action whose target is still a node of one observation.
#[derive(Clone, Debug)]
pub struct Move {
    pub verb: Verb,
    pub target: Option<NodeId>,
    pub value: String,
    pub request: Option<Call>,
}

impl Move {
    pub fn new(verb: Verb, target: Option<NodeId>, value: impl Into<String>) -> Self {
        Self { verb, target, value: value.into(), request: None }
    }

    pub fn on(&self, page: &Observation) -> Action {
        let target = self.target.map(|id| page.locator(id));
        Action { request: self.request.clone(), ..Action::new(self.verb, target, &self.value) }
    }
}

/// A lens's answer when its probe's actions are done.
pub enum Next {
    Act(Vec<Move>),
    Done(Vec<Expectation<NodeId>>),
    GiveUp(String),
}

/// What should hold. Its target is kept as a locator, so that it also holds for a replay.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Expectation<Target = Locator> {
    pub kind: String,
    pub description: String,
    /// Positions in `Trail::pages`.
    pub since: usize,
    pub at: Option<usize>,
    pub target: Option<Target>,
    pub value: String,
    pub extra: Vec<(String, String)>,
}

/// A probe as it was carried out: all that an oracle judges.
#[derive(Clone)]
pub struct Trail {
    pub lens: String,
    pub intent: String,
    /// Action `n` leads from page `n` to page `n + 1`.
    pub turns: Vec<Turn>,
    pub pages: Vec<Arc<Observation>>,
    pub expectations: Vec<Expectation>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    pub action: Action,
    /// A node of the page before the action.
    pub target: Option<NodeId>,
}

impl Trail {
    pub fn starting_on(page: Arc<Observation>, lens: &str, intent: &str) -> Self {
        Self {
            lens: lens.into(),
            intent: intent.into(),
            turns: Vec::new(),
            pages: vec![page],
            expectations: Vec::new(),
        }
    }

    pub fn push(&mut self, turn: Turn, page: Arc<Observation>) {
        self.turns.push(turn);
        self.pages.push(page);
    }

    pub fn first(&self) -> &Arc<Observation> {
        &self.pages[0]
    }

    pub fn last(&self) -> &Arc<Observation> {
        &self.pages[self.pages.len() - 1]
    }

    /// The pages whose requests and events this trail caused.
    pub fn results(&self) -> &[Arc<Observation>] {
        &self.pages[self.turns.len().min(1)..]
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.turns.iter().map(|turn| &turn.action)
    }

    /// This trail with its last page read again later.
    pub fn reread_as(&self, later: &Observation) -> Self {
        let mut trail = self.clone();
        trail.pages[self.turns.len()] = Arc::new(self.last().reread_as(later));
        trail
    }

    /// Adds what a lens expects, or says what it refers to that does not exist.
    pub fn expect(&mut self, claim: Expectation<NodeId>) -> Result<(), String> {
        let Expectation { kind, description, since, at, target, value, extra } = claim;
        let page = self.pages.get(since).filter(|page| target.is_none_or(|id| page.has(id)));
        let page =
            page.ok_or_else(|| format!("it expected \"{description}\" of a page or an element that does not exist"))?;
        let target = target.map(|id| page.locator(id));
        self.expectations.push(Expectation { kind, description, since, at, target, value, extra });
        Ok(())
    }
}

/// What is at fault, other than the app's code.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Cause {
    Environment,
    TestData,
}

/// One oracle's objection to one trail.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub oracle: String,
    pub title: String,
    pub rule: String,
    pub expected: String,
    pub actual: String,
    pub evidence: Vec<String>,
    /// A hash of the oracle's id and its own fingerprint.
    pub fingerprint: String,
    pub strength: f64,
    /// A position in `Trail::pages`, if not the last.
    pub page: Option<usize>,
    pub element: Option<NodeId>,
    pub cause: Option<Cause>,
    /// How long it must last before it is believed.
    pub patience: Duration,
    /// It is read off one page, whatever led there, so as an anomaly it needs no replay.
    pub is_in_plain_sight: bool,
    /// Its kind and its value.
    pub symptom: Option<(String, String)>,
}

impl Verdict {
    pub fn page_in<'t>(&self, trail: &'t Trail) -> &'t Arc<Observation> {
        self.page.and_then(|index| trail.pages.get(index)).unwrap_or(trail.last())
    }

    /// The address of its page or, at an endpoint, of the request that it is about.
    pub fn place_in(&self, trail: &Trail) -> String {
        let page = self.page_in(trail);
        let request = page.snapshot.operation.as_ref().and(page.snapshot.requests.first());
        request.map_or(page.url(), |it| &it.url).into()
    }
}

#[derive(Clone, Debug, Serialize, serde::Deserialize)]
pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

#[derive(Default)]
pub struct Judgement {
    pub checked: bool,
    pub verdicts: Vec<Verdict>,
    pub notes: Vec<(String, String)>,
    pub tables: Vec<Table>,
}
