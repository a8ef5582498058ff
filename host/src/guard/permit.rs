//! Proof that the guard has allowed something.

use crate::model::action::Action;
use crate::model::page::{Node, Observation};
use std::ops::Deref;

/// Only the guard can make one, and the transport sends only what one holds.
pub struct Permit<T>(pub(super) T);

impl<T> Deref for Permit<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// An action on the page that a tab shows.
pub struct Input<'a> {
    pub action: &'a Action,
    /// A node of the tab's latest snapshot.
    pub target: Option<&'a Node>,
    pub(super) page: &'a Observation,
}

impl Input<'_> {
    /// Where a drag ends.
    pub fn destination(&self) -> Option<&Node> {
        self.page.destination_of(self.action).map(|id| self.page.node(id))
    }
}
