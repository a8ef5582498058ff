//! The way to a record, one action at a time. Plugins keep no state, so the next is worked out from the trail.

use super::{Effect, Records};
use crate::knowledge::forms::{Obstacle, Progress};
use crate::model::action::{Action, Verb};
use crate::model::mark::{as_asked_for, marks_in};
use crate::model::page::{NodeId, Observation, States, address_of};
use crate::model::probe::{Move, Trail};
use crate::model::record::{Record, Storage};
use std::collections::HashSet;

pub struct Walk<'a> {
    pub records: &'a Records,
    pub record: &'a Record,
    pub trail: &'a Trail,
    /// The position of the page that it started on.
    pub start: usize,
    /// The actions that did not land or were not allowed, by `attempt_key`.
    pub missed: &'a HashSet<String>,
}

/// Equal for two tries of one action, whatever they type, and whatever the first has put into the query.
pub fn attempt_key(page: &Observation, action: &Action) -> String {
    let address = address_of(page.url());
    let place = Vec::from_iter(address.split('&').filter_map(|pair| pair.split('=').next())).join("&");
    match &action.target {
        Some(target) => format!("{place} {} {target}", action.verb),
        None => action.to_string(),
    }
}

impl<'a> Walk<'a> {
    /// Makes another record like this one.
    pub fn make_another(&self) -> Progress {
        let Some(action) = self.record.recipe.get(self.actions()) else { return self.done() };
        let typed = marks_in(&action.value).next().filter(|mark| action.marks.contains(mark));
        let value =
            typed.map_or(action.value.clone(), |mark| as_asked_for(&action.value, &format!("{} {mark}", self.start)));
        let target = action.target.as_ref().map(|it| self.page().find(it.description()?));
        match target {
            _ if action.request.is_some() => Progress::stuck("it was made through the API; send its operation"),
            Some(None) => Progress::stuck(format!("could not {action}")),
            _ => Progress::Act(Move::new(action.verb, target.flatten(), value).into()),
        }
    }

    pub(super) fn page(&self) -> &'a Observation {
        self.trail.last()
    }

    pub(super) fn actions(&self) -> usize {
        self.trail.turns.len() - self.start
    }

    pub(super) fn done(&self) -> Progress {
        Progress::Done(self.trail.turns.len())
    }

    pub(super) fn effect_of(&self, page: &Observation, control: NodeId) -> Option<Effect> {
        self.records.kinds.get(&self.record.kind)?.controls.get(&page.describe(control).kind()).copied()
    }

    fn times_tried(&self, step: &Move) -> usize {
        let key = attempt_key(self.page(), &step.on(self.page()));
        let turns = self.trail.pages.iter().zip(self.trail.actions()).skip(self.start);
        if self.missed.contains(&key) {
            usize::MAX
        } else {
            turns.filter(|(page, it)| attempt_key(page, it) == key).count()
        }
    }

    pub(super) fn untried(&self, verb: Verb, target: Option<NodeId>, value: &str) -> Option<Move> {
        Some(Move::new(verb, target, value)).filter(|step| self.times_tried(step) == 0)
    }

    /// For a control that stays in its place, such as a pager's.
    pub(super) fn click_again(&self, control: NodeId, most: usize) -> Option<Move> {
        Some(Move::new(Verb::Click, Some(control), "")).filter(|step| self.times_tried(step) < most)
    }

    /// Loads an address afresh.
    pub(super) fn load(&self, url: &str) -> Option<Move> {
        // Going to the current address does nothing if it has a fragment, and going to another fragment loads nothing.
        let is_in_place = url.contains('#') && url.split('#').next() == self.page().url().split('#').next();
        if is_in_place { self.untried(Verb::Reload, None, "") } else { self.untried(Verb::Navigate, None, url) }
    }

    /// The way to an address, unless the walk has been there `most` times. A load would lose what is only in memory.
    pub(super) fn go(&self, url: &str, most: usize) -> Option<Move> {
        let (page, pages) = (self.page(), &self.trail.pages[self.start..]);
        let arrivals = pages.windows(2).filter(|it| it[1].url() == url && it[0].url() != url).count();
        if page.url() == url || arrivals + usize::from(pages[0].url() == url) >= most {
            return None;
        }
        let leads_there = |id: &NodeId| {
            page.node(*id).href.as_deref() == Some(url) && is_usable(page, *id) && page.node(*id).is(States::VISIBLE)
        };
        let by_link = page.controls(page.ids()).find(leads_there).and_then(|link| self.click_again(link, most));
        let by_address = Some(Move::new(Verb::Navigate, None, url)).filter(|it| self.times_tried(it) < most);
        let came_from = self.trail.pages.iter().rev().map(|it| it.url()).find(|it| *it != page.url());
        match self.record.storage {
            Storage::Memory if url.contains('#') => by_link.or(by_address),
            Storage::Memory => {
                by_link.or_else(|| self.untried(Verb::Back, None, "").filter(|_| came_from == Some(url)))
            }
            _ => by_address,
        }
    }

    /// Closes a dialog or a menu that lies over the page.
    pub(super) fn close(&self) -> Option<Move> {
        let page = self.page();
        let (covered, free): (Vec<_>, Vec<_>) =
            page.controls(page.ids()).partition(|id| page.node(*id).is(States::COVERED));
        let closer = page.closer_of_a_dialog();
        let escape = Some(Move::new(Verb::Press, None, "Escape")).filter(|it| self.times_tried(it) < 2);
        closer
            .and_then(|id| self.click_again(id, 2))
            .or(escape)
            .filter(|_| covered.len() > free.len() || (closer.is_some() && !covered.is_empty()))
    }
}

pub(super) fn is_usable(page: &Observation, id: NodeId) -> bool {
    !page.node(id).states.intersects(States::DISABLED | States::COVERED)
}

impl Progress {
    pub fn stuck(reason: impl Into<String>) -> Self {
        Self::Stuck(Obstacle::of_no_field(reason.into()))
    }

    pub(super) fn of(next: Option<Move>, otherwise: &str) -> Self {
        next.map_or_else(|| Self::stuck(otherwise), |it| Self::Act(it.into()))
    }
}
