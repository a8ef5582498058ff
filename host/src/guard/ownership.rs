//! Whether an operation is about records of the run's.

use super::operation::Operation;
use crate::knowledge::records::Ownership;
use url::Position;

impl Operation {
    /// Whether every record that it names is ours, and its address names one.
    pub(super) fn names_only_what_is_in(&self, ownership: &Ownership) -> bool {
        let is_ours = |id: &str| ownership.has_id(id) || self.path_id() == Some(id);
        let has_our_address = ownership.has_address(&self.url[..Position::AfterPath])
            || ownership.has_address_with_a_query(&self.url[..Position::AfterQuery]);
        has_our_address && self.field_ids().all(is_ours)
    }

    /// Whether it carries our mark, and is aimed at no record that was there before that mark.
    pub(super) fn is_marked_by(&self, ownership: &Ownership) -> bool {
        let path = &self.url[..Position::AfterPath];
        self.fields.iter().find_map(|(_, value)| ownership.is_older_than(path, value)) == Some(false)
    }
}
