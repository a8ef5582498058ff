//! Names an element as a user would, so that it is found again after a re-render or in a fresh context.

use super::{NodeId, Observation, without_digits};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Locator {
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
}

fn is_first(nth: &usize) -> bool {
    *nth == 0
}

impl Locator {
    /// What the same control in every row has in common.
    pub fn kind(&self) -> String {
        let name = without_digits(&if self.within.is_empty() {
            self.name.clone()
        } else {
            self.name.replace(&self.within, "")
        });
        format!("{} {}", self.role_or_tag(), if name.is_empty() { &self.hint } else { &name })
    }

    fn role_or_tag(&self) -> &str {
        if self.role.is_empty() { &self.tag } else { &self.role }
    }
}

impl fmt::Display for Locator {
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
        let node = self.node(id);
        let mut locator = Locator {
            role: node.role.clone(),
            name: node.name.clone(),
            tag: node.tag.clone(),
            hint: self.hint(id),
            within: self.container_title(id).into(),
            nth: 0,
        };
        locator.nth = self.exact_matches(&locator).take_while(|it| *it < id).count();
        locator
    }

    /// Tolerates a changed count in the name, or a changed name or hint, but never another row.
    pub fn find(&self, locator: &Locator) -> Option<NodeId> {
        let plain_name = without_digits(&locator.name);
        let only = |is_match: &dyn Fn(NodeId) -> bool| {
            let mut matches = self.ids().filter(|id| {
                self.is_alike(*id, locator) && is_match(*id) && self.container_title(*id) == locator.within
            });
            matches.next().filter(|_| matches.next().is_none())
        };
        self.exact_matches(locator)
            .nth(locator.nth)
            .or_else(|| only(&|id| !plain_name.is_empty() && without_digits(&self.node(id).name) == plain_name))
            .or_else(|| {
                only(&|id| {
                    !locator.hint.is_empty() && !locator.hint.starts_with("class=") && self.hint(id) == locator.hint
                })
            })
    }

    fn is_alike(&self, id: NodeId, locator: &Locator) -> bool {
        let node = self.node(id);
        node.is_reachable() && node.tag == locator.tag && node.role == locator.role
    }

    fn exact_matches(&self, locator: &Locator) -> impl Iterator<Item = NodeId> {
        let by_name = self.derived.by_name.get_or_init(|| {
            let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
            self.ids().for_each(|id| by_name.entry(self.node(id).name.clone()).or_default().push(id));
            by_name
        });
        by_name.get(&locator.name).into_iter().flatten().copied().filter(move |id| {
            self.is_alike(*id, locator) && self.container_title(*id) == locator.within && self.hint(*id) == locator.hint
        })
    }

    /// Empty where the item is no more than the node itself, as in a menu.
    fn container_title(&self, id: NodeId) -> &str {
        self.derived.titles[id].get_or_init(|| {
            let title = self.item_of(id).map(|item| self.title_of(item)).unwrap_or_default();
            if title.is_empty() || title == self.title_of(id) { String::new() } else { title }
        })
    }
}
