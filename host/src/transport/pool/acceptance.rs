//! Whether the API takes the credentials that the run explores with. Nothing but its answers tells.

use crate::model::call::Call;
use crate::model::http::Request;
use crate::model::page::route_of;
use crate::model::role::Role;
use indexmap::IndexSet;

/// Each request is known by its method and route.
#[derive(Default)]
pub(super) struct Acceptance {
    answered: IndexSet<String>,
    refused: IndexSet<String>,
    refused_to_a_visitor: IndexSet<String>,
}

fn name_of(call: &Call) -> String {
    format!("{} {}", call.method, route_of(&call.url))
}

impl Acceptance {
    pub fn note(&mut self, call: &Call, answer: &Request) {
        let names = match (call.sender, answer.status) {
            // The probe may have spoilt the credentials on purpose.
            _ if !call.headers.is_empty() => return,
            (Role::Main, Some(401)) => &mut self.refused,
            (Role::Main, Some(200..=299)) => &mut self.answered,
            (Role::Anonymous, Some(401)) => &mut self.refused_to_a_visitor,
            _ => return,
        };
        names.insert(name_of(call));
    }

    pub fn has_refused(&self, call: &Call) -> bool {
        self.refused.contains(&name_of(call))
    }

    /// A read that was refused, if the credentials seem to open nothing. What was answered may be open to anyone, and
    /// an odd endpoint may refuse a good account, so without proof the majority decides.
    pub fn refusal(&self) -> Option<&String> {
        let is_read = |name: &&String| name.starts_with("GET ");
        let refused: Vec<_> = self.refused.difference(&self.answered).filter(is_read).collect();
        let has_proof = !self.answered.is_disjoint(&self.refused_to_a_visitor);
        refused.first().copied().filter(|_| !has_proof && refused.len() >= self.answered.iter().filter(is_read).count())
    }
}
