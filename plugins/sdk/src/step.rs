//! A probe as it was carried out.

use crate::bindings::explore::plugin::history;
use crate::{Action, Element, Expectation, Page};

/// The pages and actions of one step.
pub struct Step<'a> {
    raw: &'a history::Step,
    actions: Vec<Action>,
    pages: Vec<Page<'a>>,
}

/// One action that landed, with the pages on either side of it.
pub struct Turn<'s, 'a> {
    pub action: &'s Action,
    /// An element of `before`.
    pub target: Option<Element>,
    pub before: &'s Page<'a>,
    pub after: &'s Page<'a>,
}

impl<'a> Step<'a> {
    pub(crate) fn new(raw: &'a history::Step) -> Self {
        let pages = (0..).map_while(|index| Some(Page::owned(raw.page(index)?, index))).collect();
        Self { raw, actions: raw.actions(), pages }
    }

    /// The id of the lens that proposed it. Empty for the first look at the app.
    pub fn lens(&self) -> String {
        self.raw.lens()
    }

    /// Whether an error is the right answer to this step.
    pub fn provokes(&self) -> bool {
        self.raw.intent() == "provoke"
    }

    /// Page `n` is the one after `n` actions.
    pub fn pages(&self) -> &[Page<'a>] {
        &self.pages
    }

    pub fn before(&self) -> &Page<'a> {
        &self.pages[0]
    }

    pub fn after(&self) -> &Page<'a> {
        &self.pages[self.pages.len() - 1]
    }

    /// The pages whose requests and events this step caused.
    pub fn results(&self) -> &[Page<'a>] {
        if self.actions.is_empty() { &self.pages } else { &self.pages[1..] }
    }

    pub fn turns(&self) -> impl Iterator<Item = Turn<'_, 'a>> {
        self.actions.iter().zip(self.pages.windows(2)).map(|(action, pair)| Turn {
            action,
            target: action.target.and_then(|id| pair[0].element(id)),
            before: &pair[0],
            after: &pair[1],
        })
    }

    pub fn expectations(&self) -> Vec<Expectation> {
        self.raw.expectations()
    }
}
