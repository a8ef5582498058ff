//! Repeated siblings: cards, rows, list items.

use super::{NodeId, Observation, States};
use indexmap::IndexMap;

#[derive(Clone, Debug)]
pub struct Group {
    pub container: NodeId,
    pub members: Vec<NodeId>,
}

impl Observation {
    pub fn groups(&self) -> &[Group] {
        &self.groups_and_items().0
    }

    /// The nearest row, card or list item that is or holds a node.
    pub fn item_of(&self, id: NodeId) -> Option<NodeId> {
        let is_item = &self.groups_and_items().1;
        self.lineage(id).find(|it| is_item[*it])
    }

    fn groups_and_items(&self) -> &(Vec<Group>, Vec<bool>) {
        self.derived.groups.get_or_init(|| {
            let mut groups = Vec::new();
            let mut is_item = vec![false; self.ids().len()];
            for container in self.ids().filter(|id| self.node(*id).is(States::VISIBLE)) {
                let mut by_shape: IndexMap<_, Vec<_>> = IndexMap::new();
                for child in self.children(container) {
                    if let Some(shape) = self.shape(child) {
                        by_shape.entry(shape).or_default().push(child);
                    }
                }
                self.join_odd_ones(&mut by_shape);
                // A row is an item even when it is the only one.
                let is_a_group = |it: &Vec<_>| self.is_marked_as_item(it[0]) || (it.len() > 1 && !self.are_columns(it));
                for members in by_shape.into_values().filter(is_a_group) {
                    members.iter().for_each(|member| is_item[*member] = true);
                    groups.push(Group { container, members });
                }
            }
            (groups, is_item)
        })
    }

    fn is_marked_as_item(&self, id: NodeId) -> bool {
        matches!(self.node(id).role.as_str(), "row" | "listitem")
    }

    /// The chosen entry of a list has a class of its own, and the same parts as the others.
    fn join_odd_ones(&self, by_shape: &mut IndexMap<[&str; 4], Vec<NodeId>>) {
        let parts =
            |id: NodeId| Vec::from_iter(self.children(id).map(|it| (&self.node(it).tag, self.node(it).first_class())));
        let odd: Vec<_> = by_shape.iter().filter(|(_, it)| it.len() == 1).map(|(shape, it)| (*shape, it[0])).collect();
        for (shape, id) in odd.into_iter().filter(|(_, id)| self.children(*id).count() > 1) {
            if let Some(others) = by_shape.values_mut().find(|it| it.len() > 1 && parts(it[0]) == parts(id)) {
                others.insert(others.partition_point(|it| *it < id), id);
                by_shape.shift_remove(&shape);
            }
        }
    }

    /// Two parts of a page that each have a name of their own.
    fn are_columns(&self, members: &[NodeId]) -> bool {
        let is_named = |id: &NodeId| self.node(*id).attribute("id").is_some_and(|it| !it.contains(char::is_numeric));
        members.len() == 2 && members.iter().all(is_named)
    }

    /// What a node has in common with its kind, or `None` if it cannot be an item.
    fn shape(&self, id: NodeId) -> Option<[&str; 4]> {
        let node = self.node(id);
        if !node.is(States::VISIBLE) || matches!(node.tag.as_str(), "td" | "th" | "section" | "fieldset" | "form" | "p")
        {
            return None;
        }
        if self.is_marked_as_item(id) {
            return Some([&node.tag, "", "", ""]);
        }
        let first = self.node(self.children(id).next()?);
        let holds = |is_wanted: fn(&super::Node) -> bool| self.subtree(id).any(|it| is_wanted(self.node(it)));
        let texts = self.subtree(id).filter(|it| !self.node(*it).text.trim().is_empty()).take(3).count();
        // The rows of a form look alike too, and so do the columns of a page.
        let has_actions = holds(|it| it.role == "button") && !holds(|it| it.is(States::FIELD) && it.role != "checkbox");

        let is_a_title = |it: NodeId| {
            !self.node(it).text.trim().is_empty()
                && self.lineage(it).take_while(|it| *it >= id).all(|it| self.node(it).role != "button")
        };
        let is_an_entry =
            texts >= 2 || (has_actions && self.subtree(id).any(|it| is_a_title(it) && self.node(it).tag != "label"));
        let is_form_row =
            texts < 3 && holds(|it| it.is(States::FIELD) && (it.value.is_some() || it.tag == "input")) && !has_actions;
        let is_layout = holds(|it| it.tag == "h1" || it.tag == "main");
        (is_an_entry && !is_form_row && !is_layout)
            .then(|| [&node.tag, node.first_class(), &first.tag, first.first_class()])
    }
}
