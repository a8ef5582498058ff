//! Names an element as a user would, so that it is found again after a re-render or in a fresh context.

use super::Locator;
use crate::model::mark::{marks_in, without_marks};
use crate::model::page::{NodeId, Observation, without_digits};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Description {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub role: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub tag: String,
    /// A stable attribute, as `name=value`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub hint: String,
    /// The title of the row or card around it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub within: String,
    /// Its position among the elements that all of the above describe.
    #[serde(skip_serializing_if = "is_first")]
    pub nth: usize,
    /// Its name has a count, as in "Inbox 3", which a reader will find at another value.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub counted: bool,
}

fn is_first(nth: &usize) -> bool {
    *nth == 0
}

impl Description {
    /// What the same control in every row has in common.
    pub fn kind(&self) -> String {
        let name = without_digits(&if self.within.is_empty() {
            self.name.clone()
        } else {
            self.name.replace(&self.within, "")
        });
        format!(
            "{} {}",
            self.role_or_tag(),
            if name.is_empty() { self.hint.as_str().into() } else { without_marks(&name) }
        )
    }

    fn role_or_tag(&self) -> &str {
        if self.role.is_empty() { &self.tag } else { &self.role }
    }
}

impl fmt::Display for Description {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.role_or_tag())?;
        match (self.name.as_str(), self.hint.as_str()) {
            ("", "") => {}
            ("", hint) => write!(formatter, " [{hint}]")?,
            (name, _) => write!(formatter, " \"{name}\"")?,
        }
        if !self.within.is_empty() && !self.name.contains(&self.within) {
            write!(formatter, " in \"{}\"", self.within)?;
        }
        if self.nth > 0 {
            write!(formatter, " no. {}", self.nth + 1)?;
        }
        Ok(())
    }
}

impl Observation {
    pub fn locator(&self, id: NodeId) -> Locator {
        Locator::Recorded(self.describe(id))
    }

    pub fn describe(&self, id: NodeId) -> Description {
        let node = self.node(id);
        let mut described = Description {
            role: node.role.clone(),
            name: node.name.clone(),
            tag: node.tag.clone(),
            hint: self.hint(id),
            within: self.container_title(id).into(),
            nth: 0,
            counted: self.has_a_count(id),
        };
        described.nth = self.exact_matches(&described).take_while(|it| *it < id).count();
        described
    }

    /// In a menu, a number in brackets or in an element of its own.
    fn has_a_count(&self, id: NodeId) -> bool {
        let name = &self.node(id).name;
        let is_a_number = |text: &str| text.trim_matches(['(', ')', ' ', '+']).parse::<u32>().is_ok();
        let is_set_apart = || {
            name.rsplit_once('(').is_some_and(|it| is_a_number(it.1))
                || self.subtree(id).skip(1).any(|it| is_a_number(&self.node(it).text))
        };
        name.contains(|c: char| c.is_ascii_digit())
            && name.contains(char::is_alphabetic)
            && matches!(self.region(id), "banner" | "navigation")
            && is_set_apart()
    }

    /// Tolerates a changed count in the name, or a changed name or hint, but never another row.
    pub fn find(&self, described: &Description) -> Option<NodeId> {
        let plain_name = without_digits(&described.name);
        let only = |is_match: &dyn Fn(NodeId) -> bool| {
            let mut matches = self.ids().filter(|id| {
                self.is_alike(*id, described) && is_match(*id) && self.container_title(*id) == described.within
            });
            matches.next().filter(|_| matches.next().is_none())
        };
        self.exact_matches(described)
            .nth(described.nth)
            .or_else(|| {
                only(&|id| {
                    !plain_name.is_empty() && without_digits(&self.node(id).name).eq_ignore_ascii_case(&plain_name)
                })
            })
            .or_else(|| {
                only(&|id| {
                    !described.hint.is_empty()
                        && !described.hint.starts_with("class=")
                        && self.hint(id) == described.hint
                })
            })
            .or_else(|| self.find_outside_any_row(described))
    }

    /// A part of a page counts as a row only while it has a sibling that looks like it.
    fn find_outside_any_row(&self, described: &Description) -> Option<NodeId> {
        let loose = Description { within: String::new(), ..described.clone() };
        let has_the_title =
            |id: &NodeId| self.form_of(*id).is_some_and(|form| self.title_of(form.container) == described.within);
        let mut matches = self.exact_matches(&loose).filter(has_the_title);
        matches.next().filter(|_| matches.next().is_none())
    }

    /// The last element that differs only in its marks, for a record that a replay has made again.
    pub fn find_with_other_marks(&self, described: &Description) -> Option<NodeId> {
        let (name, within) = (without_marks(&described.name), without_marks(&described.within));
        let has_marks = name != described.name || within != described.within;
        self.ids().rev().filter(|_| has_marks).find(|id| {
            self.is_alike(*id, described)
                && without_marks(&self.node(*id).name) == name
                && without_marks(self.container_title(*id)) == within
        })
    }

    fn is_alike(&self, id: NodeId, described: &Description) -> bool {
        let node = self.node(id);
        node.is_reachable() && node.tag == described.tag && node.role == described.role
    }

    fn exact_matches(&self, described: &Description) -> impl Iterator<Item = NodeId> {
        let by_name = self.derived.by_name.get_or_init(|| {
            let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
            self.ids().for_each(|id| by_name.entry(self.node(id).name.clone()).or_default().push(id));
            by_name
        });
        by_name.get(&described.name).into_iter().flatten().copied().filter(move |id| {
            self.is_alike(*id, described)
                && self.container_title(*id) == described.within
                && self.hint(*id) == described.hint
        })
    }

    /// Empty where the item is no more than the node itself, as in a menu.
    fn container_title(&self, id: NodeId) -> &str {
        self.derived.titles[id].get_or_init(|| {
            // A row of ours may start with a date or a state, which other rows have too.
            let marked = |item: NodeId| {
                let (first, _) = self.marks_shown().iter().find(|(it, _)| self.subtree(item).contains(it))?;
                Some(self.title_of(*first))
                    .filter(|it| marks_in(it).next().is_some() && marks_in(&self.title_of(item)).next().is_none())
            };
            let title =
                self.item_of(id).map(|item| marked(item).unwrap_or_else(|| self.title_of(item))).unwrap_or_default();
            if title.is_empty() || title == self.title_of(id) { String::new() } else { title }
        })
    }
}
