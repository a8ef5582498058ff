//! Links in rows that act on their record, although a GET should not. Following one on a row of ours shows it.

use super::row_link::RowLink;
use crate::knowledge::records::Ownership;
use crate::model::page::{Departure, NodeId, Observation, address_of, route_of};
use std::collections::HashSet;

/// A link that was followed on a row of ours, until its list is seen again.
struct Trial {
    kind: String,
    list: String,
    row_text: String,
}

#[derive(Default)]
pub struct Links {
    trials: Vec<Trial>,
    harmless: HashSet<String>,
    acting: HashSet<String>,
}

impl Links {
    pub fn acts(&self, address: &str) -> bool {
        !self.acting.is_empty() && self.acting.contains(&kind_of(address))
    }

    /// Whether a link of a stored row may act on it, for all that is known yet.
    pub fn is_untried(&self, page: &Observation, link: NodeId, ownership: &Ownership) -> bool {
        let is_unknown = |href: &str| !self.harmless.contains(&kind_of(href)) && !self.acts(href);
        page.node(link).href.as_deref().is_some_and(is_unknown)
            && !page.is_about_any(link, &["add"])
            && RowLink::of(page, link).is_some_and(|it| !ownership.has_row(page, it.row))
    }

    /// Whether a link is known to act, or looks as if it did and has not been seen to be harmless.
    pub fn may_act(&self, page: &Observation, link: NodeId) -> bool {
        let looks_like_it = || RowLink::of(page, link).is_some_and(|it| it.has_an_unknown_verb(page, link));
        let may_act = |href: &str| self.acts(href) || (!self.harmless.contains(&kind_of(href)) && looks_like_it());
        page.node(link).href.as_deref().is_some_and(may_act)
    }

    pub fn note_click(&mut self, page: &Observation, control: NodeId, ownership: &Ownership) {
        let trial = || {
            let row = RowLink::of(page, control).map(|it| it.row).filter(|row| ownership.has_row(page, *row))?;
            let row_text = page.text(row, 1000);
            Some(Trial { kind: kind_of(page.node(control).href.as_deref()?), list: address_of(page.url()), row_text })
        };
        self.trials.extend(trial());
    }

    /// After another write to a record of ours, which may be what changes its row.
    pub fn cancel_trials(&mut self) {
        self.trials.clear();
    }

    pub fn note_page(&mut self, page: &Observation) {
        // A time or a count in the row may move by itself.
        let plain = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
        for trial in self.trials.extract_if(.., |trial| trial.list == address_of(page.url())) {
            let mut rows = page.groups().iter().flat_map(|group| &group.members).map(|row| page.text(*row, 1000));
            let is_as_it_was = rows.any(|text| plain(&text) == plain(&trial.row_text));
            if is_as_it_was { &mut self.harmless } else { &mut self.acting }.insert(trial.kind);
        }
    }
}

fn kind_of(address: &str) -> String {
    route_of(address) + &Departure::between("http://elsewhere.invalid/-", address).query_family
}
