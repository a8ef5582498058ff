//! What a page offers, apart from its data. Two pages of one route have nearly the same.

use super::address::hash;
use crate::model::mark::without_marks;
use crate::model::page::{Observation, States, without_digits};
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone, Default, PartialEq)]
pub struct Shape {
    fields: Names,
    /// Buttons and column headings.
    others: Names,
}

impl Shape {
    pub fn of(page: &Observation) -> Self {
        let (mut fields, mut others) = (BTreeSet::new(), BTreeSet::new());
        let is_content = |id| matches!(page.region(id), "main" | "" | "dialog");
        for (id, node) in page.snapshot.nodes.iter().enumerate().filter(|(_, it)| it.is(States::VISIBLE)) {
            let name = || hash(without_digits(&without_marks(&page.label(id))));
            let is_outside_the_data = || is_content(id) && page.item_of(id).is_none();
            if node.is(States::FIELD) && node.role != "checkbox" && is_outside_the_data() {
                fields.insert(node.attribute("name").map_or_else(name, hash) as u32);
            } else if node.role == "columnheader" || (node.role == "button" && is_outside_the_data()) {
                others.insert(name() as u32);
            }
        }
        Self { fields: Names::of(fields), others: Names::of(others) }
    }

    pub fn without(&self, other: &Self) -> Self {
        Self { fields: self.fields.without(&other.fields), others: self.others.without(&other.others) }
    }

    /// A record may have a button or two that another lacks, but not another form.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_near = |(shared, all): (usize, usize)| shared * 3 >= all * 2;
        is_near(self.fields.overlap(&other.fields)) && is_near(self.others.overlap(&other.others))
    }

    pub fn has_other_fields(&self, other: &Self) -> bool {
        let (shared, all) = self.fields.overlap(&other.fields);
        shared * 2 < all
    }
}

/// Sorted hashes. A run keeps some for every page that it opens, so they are short and shared.
#[derive(Clone, Default, PartialEq)]
struct Names(Arc<[u32]>);

impl Names {
    fn of(sorted: impl IntoIterator<Item = u32>) -> Self {
        let names = Vec::from_iter(sorted);
        if names.is_empty() { Self::default() } else { Self(names.into()) }
    }

    fn has(&self, name: &u32) -> bool {
        self.0.binary_search(name).is_ok()
    }

    fn without(&self, other: &Self) -> Self {
        Self::of(self.0.iter().copied().filter(|it| !other.has(it)))
    }

    /// How many names both have, and how many either has.
    fn overlap(&self, other: &Self) -> (usize, usize) {
        let shared = self.0.iter().filter(|it| other.has(it)).count();
        (shared, self.0.len() + other.0.len() - shared)
    }
}
