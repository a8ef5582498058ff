//! The place where a page shows a field: under its column, or beside its label.

use crate::model::form::gist;
use crate::model::page::{NodeId, Observation, States};

impl Observation {
    /// What a row, or a part of a page, shows for the field with this label, with its element.
    pub fn shown_as(&self, within: NodeId, label: &str) -> Option<(NodeId, String)> {
        let wanted = Some(gist(label.split(['(', '（']).next()?)).filter(|it| !it.is_empty())?;
        let is_the_label = |text: &str| gist(text.split(['(', '（']).next().unwrap_or_default()) == wanted;
        if self.node(within).role == "row" {
            let table = self
                .lineage(within)
                .find(|id| matches!(self.node(*id).role.as_str(), "table" | "grid") || self.node(*id).tag == "table")?;
            let (headings, cells) = (self.cells_of(self.header_of(table)?), self.cells_of(within));
            let column = headings.iter().position(|id| is_the_label(&self.text(*id, 80)))?;
            return (cells.len() == headings.len()).then(|| (cells[column], self.text(cells[column], 2000)));
        }
        let is_a_label = |id: &NodeId| {
            let node = self.node(*id);
            let is_of_a_form = |it: NodeId| self.node(it).is(States::CONTROL) || self.node(it).tag == "form";
            node.is(States::VISIBLE)
                && node.text.len() < 200
                && is_the_label(node.text.split([':', '：']).next().unwrap_or_default())
                && !self.lineage(*id).any(is_of_a_form)
                && self.is_content(*id)
        };
        let mut slots = self.subtree(within).filter(is_a_label).filter_map(|id| self.value_beside(id));
        slots.next().filter(|_| slots.next().is_none())
    }

    fn value_beside(&self, label: NodeId) -> Option<(NodeId, String)> {
        if let Some((_, value)) = self.text(label, 2000).split_once([':', '：']).filter(|(_, it)| !it.trim().is_empty())
        {
            return Some((label, value.trim().into()));
        }
        let words = self.text(label, 200);
        let mut whole = self.lineage(label).take_while(|id| gist(&self.text(*id, 200)) == gist(&words)).take(2);
        let is_a_term = |id: &NodeId| matches!(self.node(*id).tag.as_str(), "dt" | "th" | "td");
        let term = whole.find(is_a_term).unwrap_or(label);
        let parent = self.node(term).parent?;
        let parts: Vec<_> = self.children(parent).filter(|id| self.node(*id).is(States::VISIBLE)).collect();
        let next = parts.iter().copied().find(|id| *id > term);
        let has_a_field = |id: NodeId| self.subtree(id).any(|it| self.node(it).is(States::FIELD));
        match next {
            Some(value) if self.node(value).tag == "dd" => Some((value, self.text(value, 2000))),
            _ if self.is_a_header(parent) || has_a_field(parent) || self.node(term).role == "heading" => None,
            Some(value) if parts == [term, value] && self.node(term).tail.trim().is_empty() => {
                Some((value, self.text(value, 2000)))
            }
            None if parts == [term] && words.ends_with([':', '：']) => {
                Some((parent, self.node(term).tail.trim().into()))
            }
            _ => None,
        }
    }

    pub fn is_a_header(&self, row: NodeId) -> bool {
        let is_a_heading = |id: &NodeId| self.node(*id).role == "columnheader" || self.node(*id).tag == "th";
        let cells = self.cells_of(row);
        self.node(row).role == "row" && cells.iter().filter(|id| is_a_heading(id)).count() * 2 > cells.len()
    }

    pub(super) fn header_of(&self, table: NodeId) -> Option<NodeId> {
        self.subtree(table).find(|id| self.node(*id).role == "row").filter(|id| self.is_a_header(*id))
    }

    fn cells_of(&self, row: NodeId) -> Vec<NodeId> {
        self.children(row).filter(|id| self.node(*id).is(States::VISIBLE)).collect()
    }
}
