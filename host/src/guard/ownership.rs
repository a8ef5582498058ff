//! Whether an operation is about records of the run's.

use super::operation::Operation;
use super::subject::Row;
use crate::knowledge::records::{Ownership, Records};
use crate::model::record::records_in;
use crate::model::written::words_of;
use std::collections::HashSet;
use url::Position;

impl Operation {
    fn is_ours(&self, id: &str, ownership: &Ownership) -> bool {
        ownership.has_id(id) && !(self.path_id() == Some(id) && ownership.has_a_namesake_at(self.url.path()))
    }

    /// Whether every record that it names is ours, and its address names one.
    pub(super) fn names_only_what_is_in(&self, ownership: &Ownership) -> bool {
        let is_ours = |id: &str| ownership.has_id(id) || self.path_id() == Some(id);
        let has_our_address = ownership.has_address(&self.url[..Position::AfterPath])
            || ownership.has_address_with_a_query(&self.url[..Position::AfterQuery]);
        has_our_address && self.field_ids().all(is_ours)
    }

    /// Whether it names records, by ids or by fields such as `milestone_id`, and all are ours. Two kinds of record may
    /// have the same id, so such a field must name the kind too.
    pub(super) fn refers_only_to(&self, ownership: &Ownership) -> bool {
        let has_only_our_ids = self.ids().all(|id| self.is_ours(id, ownership));
        let has_only_our_references = || self.typed_references().all(|(kind, id)| ownership.has_record(&kind, id));
        has_only_our_ids
            && (self.ids().next().is_some() || (self.typed_references().next().is_some() && has_only_our_references()))
    }

    /// Whether it names a record that the run has made, by its id or by its name, and no other.
    pub(super) fn is_aimed_at_one_of(&self, records: &Records) -> bool {
        let is_a_name = |value: &str| records.named_in(value).is_some_and(|it| it.ours && value.starts_with(&it.label));
        let has_its_name = self.fields.iter().any(|(_, value)| is_a_name(value));
        self.refers_only_to(&records.ownership) || (has_its_name && self.references().next().is_none())
    }

    /// Whether it is about a row of ours, and about no other record.
    pub(super) fn keeps_to(&self, row: &Row, ownership: &Ownership) -> bool {
        // One that names two records may link ours into a stored one.
        let unknown: HashSet<_> = self.references().filter(|id| !self.is_ours(id, ownership)).collect();
        let links_two = unknown.len() + usize::from(self.references().any(|id| self.is_ours(id, ownership))) > 1;
        (!links_two && unknown.iter().all(|id| !row.others.contains(*id)))
            || self.names_only(&row.anchor)
            || self.takes_from_its_parent(row, ownership)
    }

    /// Whether it goes to an address below the record that a row leaves, and names the row there by an id or a mark.
    fn takes_from_its_parent(&self, row: &Row, ownership: &Ownership) -> bool {
        let (records, Some(parent)) = (records_in(self.url.path()), &row.leaves) else { return false };
        let Some((_, below)) = self.url.path().split_once(&format!("/{parent}/")) else { return false };
        let names_the_row = match records.last().filter(|it| *it != parent).and_then(|it| it.split_once('/')) {
            Some((_, id)) => !row.others.contains(id),
            // A bare "delete" there would be the parent's own.
            None => !self.is_about(&["delete"]) || words_of(below).len() > 1,
        };
        let is_marked = self.fields.iter().any(|(_, value)| ownership.has_mark(value));
        names_the_row && self.field_ids().next().is_none() && (is_marked || records.last() != Some(parent))
    }

    /// Whether its only record is the one that an element's id names, as `/comments/3` is by `issuecomment-3`.
    fn names_only(&self, anchor: &str) -> bool {
        let Some((kind, id)) = anchor.rsplit_once(['-', '_']) else { return false };
        let is_it = |record: &str| {
            let (collection, own) = record.split_once('/').unwrap_or_default();
            own == id && collection.len() > 2 && kind.ends_with(collection.trim_end_matches('s'))
        };
        matches!(&records_in(self.url.path())[..], [only] if is_it(only)) && self.references().all(|it| it == id)
    }

    /// Whether its path starts from a record of ours, whatever it names below that.
    pub(super) fn is_within(&self, ownership: &Ownership) -> bool {
        let path = self.url.path();
        let Some(first) = records_in(path).into_iter().next() else { return false };
        let start = &path[..path.find(&first).unwrap_or(0) + first.len()];
        first.split_once('/').is_some_and(|(kind, id)| ownership.has_record(kind, id))
            && !ownership.has_a_namesake_at(start)
    }

    /// Whether it carries our mark, and is aimed at no record that was there before that mark.
    pub(super) fn is_marked_by(&self, ownership: &Ownership) -> bool {
        let path = &self.url[..Position::AfterPath];
        self.fields.iter().find_map(|(_, value)| ownership.is_older_than(path, value)) == Some(false)
    }
}
