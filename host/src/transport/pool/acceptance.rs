//! Whether the API takes the credentials of a role. Nothing but its answers tells.

use crate::model::call::Call;
use crate::model::http::Request;
use crate::model::page::route_of;
use crate::model::role::Role;
use indexmap::IndexSet;
use std::collections::HashMap;

#[derive(Default)]
pub(super) struct Acceptance(HashMap<Role, Answers>);

/// Each request is known by its method and route.
#[derive(Default)]
struct Answers {
    answered: IndexSet<String>,
    refused: IndexSet<String>,
}

fn name_of(call: &Call) -> String {
    format!("{} {}", call.method, route_of(&call.url))
}

impl Acceptance {
    pub fn note(&mut self, call: &Call, answer: &Request) {
        let answers = self.0.entry(call.sender).or_default();
        let names = match answer.status {
            // The probe may have spoilt the credentials on purpose.
            _ if call.headers.keys().any(|name| name != "accept") => return,
            Some(401) => &mut answers.refused,
            Some(200..=299) => &mut answers.answered,
            _ => return,
        };
        names.insert(name_of(call));
    }

    pub fn has_refused(&self, call: &Call) -> bool {
        self.0.get(&call.sender).is_some_and(|it| it.refused.contains(&name_of(call)))
    }

    /// A read that was refused, if the credentials seem to open nothing. What was answered may be open to anyone, and
    /// an odd endpoint may refuse a good account, so without proof the majority decides.
    pub fn refusal(&self, role: Role) -> Option<&String> {
        let (Answers { answered, refused }, visitor) = (self.0.get(&role)?, self.0.get(&Role::Anonymous));
        let is_read = |name: &&String| name.starts_with("GET ");
        let refused: Vec<_> = refused.difference(answered).filter(is_read).collect();
        let has_proof = visitor.is_some_and(|it| !answered.is_disjoint(&it.refused));
        refused.first().copied().filter(|_| !has_proof && refused.len() >= answered.iter().filter(is_read).count())
    }
}
