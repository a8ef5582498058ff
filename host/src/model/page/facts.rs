//! The labelled values of a page, and the list that it is about.

use super::{Group, NodeId, Observation, States};

const MOST: usize = 400;
const LONGEST_LABEL: usize = 30;
const LONGEST_TEXT: usize = 200;

pub struct Fact {
    pub label: String,
    /// The attributes by which the code knows it.
    pub keys: Vec<String>,
    pub value: String,
    pub node: NodeId,
}

impl Observation {
    /// Fields with their values, hidden wizard steps too; terms with their definitions; rows with a header; and
    /// lines such as "City: Oslo".
    pub fn facts(&self) -> Vec<Fact> {
        let field = |id: NodeId| {
            let node = self.node(id);
            let keys = ["name", "id", "formcontrolname"].iter().filter_map(|name| node.attribute(name)).map(Into::into);
            let value = node.value.clone().filter(|_| node.states.contains(States::FIELD))?;
            Some(Fact { label: self.label(id), keys: keys.collect(), value, node: id })
        };
        let fields = self.select("input:not([type=password]), textarea", None).unwrap_or_default();
        let terms = self.visible("dt, tbody th:first-child");
        let cells = self.visible("dt + dd, tbody th:first-child + td:last-child").into_iter().take(MOST);
        let definitions = cells.filter_map(|cell| {
            let [label, value] =
                [*terms.iter().rfind(|term| **term < cell)?, cell].map(|id| self.text(id, LONGEST_TEXT));
            Some(Fact { label, keys: Vec::new(), value, node: cell })
        });
        let lines = self.lines(None).into_iter().take(MOST).filter_map(|line| {
            let (label, value) = line.text.split_once([':', '：'])?;
            let fact = || Fact { label: label.into(), keys: Vec::new(), value: value.trim().into(), node: line.node };
            (label.len() <= LONGEST_LABEL && !value.is_empty()).then(fact)
        });
        fields.into_iter().filter_map(field).chain(definitions).chain(lines).collect()
    }

    /// The group with the most content outside menus and forms.
    pub fn main_list(&self) -> Option<&Group> {
        let weigh = |group: &Group| {
            let first = *group.members.first()?;
            let is_data = matches!(self.region(first), "main" | "") && self.item_of(first) == Some(first);
            is_data.then(|| self.text(first, LONGEST_TEXT).len() * group.members.len())
        };
        let weighed = self.groups().iter().filter_map(|group| Some((weigh(group)?, group)));
        weighed.max_by_key(|(weight, _)| *weight).map(|(_, group)| group)
    }

    pub(super) fn visible(&self, css: &str) -> Vec<NodeId> {
        self.select(&format!(":is({css}):visible"), None).unwrap_or_default()
    }
}
