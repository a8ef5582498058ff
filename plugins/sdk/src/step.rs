//! A probe as it was carried out.

use crate::bindings::explore::plugin::history;
use crate::{Action, Answer, Element, Expectation, Page};

/// The pages and actions of one step.
pub struct Step<'a> {
    pub(crate) raw: &'a history::Step,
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

    /// The drawn pages that are worth a look of their own: the last, and each that the next action left.
    pub fn views(&self) -> Vec<&Page<'a>> {
        let results = self.results();
        let is_left = |at: usize| {
            results
                .get(at + 1)
                .is_none_or(|next| next.state() != results[at].state() || next.viewport() != results[at].viewport())
        };
        (0..results.len())
            .filter(|at| is_left(*at))
            .map(|at| &results[at])
            .filter(|it| it.is_drawn_by_the_app())
            .collect()
    }

    /// The answers to the app's own calls and to the direct requests of this step.
    pub fn answers(&self) -> Vec<Answer> {
        self.results().iter().flat_map(Page::answers).collect()
    }

    /// The expectations of some kinds, each with the page to compare with and the page on which it should hold.
    pub fn claims(&self, kinds: &[&str]) -> Vec<(Expectation, &Page<'a>, &Page<'a>)> {
        let with_pages = |it: Expectation| {
            let later = it.at.map_or(Some(self.after()), |at| self.pages.get(at as usize))?;
            self.pages.get(it.since as usize).map(|earlier| (it, earlier, later))
        };
        self.expectations().into_iter().filter(|it| kinds.contains(&it.kind.as_str())).filter_map(with_pages).collect()
    }

    /// The target of the action that was taken on a page.
    pub fn target_at(&self, page: u32) -> Option<Element> {
        self.pages.get(page as usize)?.element(self.actions.get(page as usize)?.target?)
    }

    /// The action that led to a page.
    pub fn turn_to(&self, page: &Page) -> Option<Turn<'_, 'a>> {
        let at = page.index().checked_sub(1)?;
        let (action, pair) = (self.actions.get(at as usize)?, self.pages.get(at as usize..at as usize + 2)?);
        Some(Turn { action, target: self.target_at(at), before: &pair[0], after: &pair[1] })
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

impl Turn<'_, '_> {
    /// The app's own writes that the action caused.
    pub fn writes(&self) -> Vec<Answer> {
        self.after.answers().into_iter().filter(Answer::is_write).collect()
    }

    /// Whether it led to another address.
    pub fn moves(&self) -> bool {
        self.before.url() != self.after.url()
    }

    /// Whether it clicked a link and got to just the address that the link names.
    pub fn follows_a_link(&self) -> bool {
        self.moves() && self.target.as_ref().is_some_and(|it| it.href == Some(self.after.url()))
    }
}
