//! What lenses propose, and what came of it.

use super::mark::{Substitution, is_placeholder, marks_in};
use crate::model::action::{Action, Verb};
use crate::model::call::Call;
use crate::model::http::Request;
use crate::model::locator::Description;
use crate::model::page::{Form, NodeId, Observation};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The most actions in one probe.
pub const MOST_ACTIONS: usize = 48;
/// The same for a long probe.
pub const MOST_ACTIONS_IF_LONG: usize = 200;

/// How widely path memory counts a probe as the same one.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum OncePer {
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
    pub once_per: OncePer,
    pub intent: String,
    pub priority: f64,
    pub topics: Vec<String>,
    pub moves: Vec<Move>,
    pub claims: Vec<Expectation<NodeId>>,
    pub follow_up: Option<String>,
    /// What it is known by in place of its page and its target, so that it is taken once in a run.
    pub once_as: Option<String>,
    /// It makes the records that it needs, and only passes through its pages.
    pub is_long: bool,
}

impl Probe {
    pub fn target(&self) -> NodeId {
        self.cites[0]
    }

    /// The form that it sends in good faith, unless that is a search or a login.
    pub fn form_sent<'a>(&self, page: &'a Observation) -> Option<&'a Form> {
        let is_a_login = |form: &Form| form.fields.iter().any(|id| page.node(*id).input_type() == "password");
        let form = page.forms().iter().find(|form| form.submit == Some(self.target()) && self.intent == "use")?;
        (self.topics.iter().any(|it| it == "form") && !page.is_a_search(form) && !is_a_login(form)).then_some(form)
    }

    /// Whether it does one thing to one element, and expects nothing in particular of it.
    pub fn is_one_move(&self) -> bool {
        matches!(self.moves.as_slice(), [only] if only.target.is_some()) && self.claims.is_empty()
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
    pub marks: Vec<String>,
    /// These two are as in `Action`.
    pub to: Option<NodeId>,
    pub stays_open: bool,
}

impl Move {
    pub fn new(verb: Verb, target: Option<NodeId>, value: impl Into<String>) -> Self {
        Self { verb, target, value: value.into(), request: None, marks: Vec::new(), to: None, stays_open: false }
    }

    /// With a mark in place of each that its lens asked for.
    pub fn marked(mut self, marks: &mut Substitution, mint: impl FnMut() -> String) -> Self {
        let typed = self.request.as_mut().map_or(Some(&mut self.value), |call| call.body.as_mut());
        if let Some(text) = typed {
            self.marks = marks.add(marks_in(text).filter(|it| is_placeholder(it)), mint);
            *text = marks.apply(text);
        }
        self
    }

    pub fn on(&self, page: &Observation) -> Action {
        let target = self.target.map(|id| page.locator(id));
        Action {
            request: self.request.clone(),
            marks: self.marks.clone(),
            to: self.to.map(|id| page.locator(id)),
            stays_open: self.stays_open,
            ..Action::new(self.verb, target, &self.value)
        }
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
pub struct Expectation<Target = Description> {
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
    /// As in `Probe`.
    pub is_long: bool,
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
            is_long: false,
        }
    }

    pub fn push(&mut self, turn: Turn, page: Arc<Observation>) {
        self.turns.push(turn);
        self.pages.push(page);
    }

    pub fn first(&self) -> &Arc<Observation> {
        &self.pages[0]
    }

    /// Whether it is no more than a click that opens a menu or a dialog, or up to two that lead to another route.
    pub fn only_opens(&self) -> bool {
        let (first, last) = (self.first(), self.last());
        let most = if first.route != last.route { 2 } else { usize::from(first.url() == last.url()) };
        self.turns.len() <= most && self.actions().all(|it| it.verb == Verb::Click)
    }

    pub fn last(&self) -> &Arc<Observation> {
        &self.pages[self.pages.len() - 1]
    }

    /// The pages whose requests and events this trail caused.
    pub fn results(&self) -> &[Arc<Observation>] {
        &self.pages[self.turns.len().min(1)..]
    }

    /// The changes to the app's data that one turn sent. What scripts send as a link loads its page is the doing of
    /// the pages, such as to give up a lock.
    pub fn writes_of(&self, turn: usize) -> impl DoubleEndedIterator<Item = &Request> {
        let (before, after) = (&self.pages[turn], &self.pages[turn + 1]);
        let href = self.turns[turn].target.and_then(|id| before.node(id).href.as_deref());
        let follows_a_link = href == Some(after.url()) && before.url() != after.url() && after.changed("document");
        let is_its_own = move |it: &&Request| !follows_a_link || it.kind == "document" || it.method == "DELETE";
        after.snapshot.requests.iter().filter(|it| it.own && it.changes_data() && !it.blocked).filter(is_its_own)
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.turns.iter().map(|turn| &turn.action)
    }

    /// This trail as far as one of its pages.
    pub fn up_to(&self, page: usize) -> Self {
        let mut trail = self.clone();
        trail.turns.truncate(page);
        trail.pages.truncate(page + 1);
        trail.expectations.retain(|it| it.at.unwrap_or(self.turns.len()).max(it.since) <= page);
        trail
    }

    /// For the page that a session shows after an action that did not land, which it may not have read again.
    pub fn seen_again_as(&self, page: &Arc<Observation>) -> Self {
        if Arc::ptr_eq(self.last(), page) { self.clone() } else { self.reread_as(page) }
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
        let target = target.map(|id| page.describe(id));
        self.expectations.push(Expectation { kind, description, since, at, target, value, extra });
        Ok(())
    }
}
