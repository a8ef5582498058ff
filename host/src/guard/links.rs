//! Links in rows that act on their record, although a GET should not. Following one on a row of ours shows it.

use super::ownership::Ownership;
use super::subject::row_of;
use crate::model::mark::marks_in;
use crate::model::page::{Departure, NodeId, Observation, address_of, is_id};
use std::collections::HashSet;
use url::Url;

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
            && row_of_an_action(page, link).is_some_and(|row| !ownership.has_row(page, row))
    }

    pub fn note_click(&mut self, page: &Observation, control: NodeId, ownership: &Ownership) {
        let trial = || {
            let row = row_of_an_action(page, control).filter(|row| ownership.has_row(page, *row))?;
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

/// The row of a link that names its record, and is neither its title nor known to open a form.
fn row_of_an_action(page: &Observation, link: NodeId) -> Option<NodeId> {
    let url = Url::parse(page.node(link).href.as_deref()?).ok()?;
    let names_a_record = url.path().split('/').any(is_id) || url.query_pairs().any(|(_, value)| is_id(&value));
    let row = row_of(page, link).filter(|_| names_a_record && !page.is_about_any(link, &["edit"]))?;
    let (title, label) = (page.title_of(row), page.text(link, 60));
    let is_its_title = !label.is_empty() && (title.starts_with(&label) || marks_in(&label).next().is_some());
    (!is_its_title).then_some(row)
}

fn kind_of(address: &str) -> String {
    Departure::between("http://elsewhere.invalid/-", address).family
}
