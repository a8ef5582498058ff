//! What a page offers, apart from its data. Two pages of one route have nearly the same.

use super::address::hash;
use crate::model::mark::without_marks;
use crate::model::page::{Observation, States, without_digits};
use std::collections::BTreeSet;

#[derive(Clone, Default, PartialEq)]
pub struct Shape {
    fields: BTreeSet<u64>,
    /// Buttons and column headings.
    others: BTreeSet<u64>,
}

impl Shape {
    pub fn of(page: &Observation) -> Self {
        let mut shape = Self::default();
        let is_content = |id| matches!(page.region(id), "main" | "" | "dialog");
        for (id, node) in page.snapshot.nodes.iter().enumerate().filter(|(_, it)| it.is(States::VISIBLE)) {
            let name = || hash(without_digits(&without_marks(&page.label(id))));
            let is_outside_the_data = || is_content(id) && page.item_of(id).is_none();
            if node.is(States::FIELD) && node.role != "checkbox" && is_outside_the_data() {
                shape.fields.insert(node.attribute("name").map_or_else(name, hash));
            } else if node.role == "columnheader" || (node.role == "button" && is_outside_the_data()) {
                shape.others.insert(name());
            }
        }
        shape
    }

    pub fn without(&self, other: &Self) -> Self {
        Self { fields: &self.fields - &other.fields, others: &self.others - &other.others }
    }

    /// A record may have a button or two that another lacks, but not another form.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_near = |one: &BTreeSet<u64>, other| one.intersection(other).count() * 3 >= one.union(other).count() * 2;
        is_near(&self.fields, &other.fields) && is_near(&self.others, &other.others)
    }

    pub fn has_other_fields(&self, other: &Self) -> bool {
        self.fields.intersection(&other.fields).count() * 2 < self.fields.union(&other.fields).count()
    }
}
