//! Holds back what a page writes to a record of the run's, so that a probe can send that write as another role.

use super::operation::Operation;
use super::subject::Subject;
use super::{Channel, Guard, Outgoing, Refusal, State, payload};
use crate::model::call::Alterations;
use crate::model::http::{Message, SOCKET, is_read};
use crate::model::mark::marks_in;

#[derive(Default)]
pub(super) struct Holding {
    is_on: bool,
    /// A link that says that it deletes may only lead to a question.
    holds_links: bool,
    /// The latest action may send a form, and has not yet had a write held back.
    is_awaited: bool,
    write: Option<Message>,
    /// The method and the address of each that was held back since the page was last read.
    unreported: Vec<(String, String)>,
}

impl Holding {
    pub fn note_action(&mut self, may_send: bool) {
        self.is_awaited = may_send;
    }
}

impl Guard {
    pub fn hold_writes(&self, holds_links: bool) {
        self.doing.lock().holding = Holding { is_on: true, holds_links, ..Holding::default() };
    }

    /// The write that was held back can still be sent.
    pub fn pass_writes(&self) {
        self.doing.lock().holding.is_on = false;
    }

    pub fn take_held(&self) -> Vec<(String, String)> {
        std::mem::take(&mut self.doing.lock().holding.unreported)
    }

    /// For a write that the bounds allow. Says whether it is held back.
    pub(super) fn holds(&self, state: &State, request: &Outgoing, operation: &Operation, subject: &Subject) -> bool {
        let holding = &mut self.doing.lock().holding;
        let is_the_actions_own = !matches!(subject, Subject::Page | Subject::Search)
            && !state.endpoints.is_upkeep(operation)
            && request.channel != Channel::Other
            && (holding.holds_links || !is_read(request.method));
        if !holding.is_on || !is_the_actions_own || !(holding.is_awaited || holding.write.is_some()) {
            return false;
        }
        if std::mem::take(&mut holding.is_awaited) {
            let (method, url, body) = (request.method.into(), request.url.to_string(), request.body.as_bytes());
            let body = (!is_read(request.method)).then(|| body.into());
            let write = Message { method, url, headers: request.headers.into(), body };
            holding.write = names_our_record(state, operation, subject).then_some(write);
        }
        holding.unreported.push((request.method.into(), request.url.to_string()));
        true
    }

    /// The write that was held back last, if it may be sent with these alterations. It holds its maker's secrets.
    pub fn held_write(&self, Alterations { sign, fields }: &Alterations) -> Result<Message, Refusal> {
        let write = self.doing.lock().holding.write.clone().ok_or(Refusal::NothingHeld)?;
        let own = payload::of_body(&write.text(), write.header("content-type"));
        // One of the form's own fields, or an id, could aim the write at another record.
        let is_harmless = |name: &String| {
            let is_an_id =
                ["id", "ids", "pk", "uuid", "_method"].contains(&name.trim_end_matches("[]").to_lowercase().as_str());
            !is_an_id && own.iter().all(|(key, _)| key != name) && !self.lexicon.concepts(name).contains("password")
        };
        let is_a_sign = sign.is_empty() || marks_in(sign).any(|mark| *sign.trim_end_matches(char::is_numeric) == mark);
        (is_a_sign && fields.keys().all(is_harmless)).then_some(write).ok_or(Refusal::NothingHeld)
    }

    pub(super) fn check_held(&self, message: &Message) -> Result<(), Refusal> {
        let path = |url: &str| url.split('?').next().map(String::from);
        let write = self.held_write(&Alterations::default())?;
        (write.method == message.method && path(&write.url) == path(&message.url))
            .then_some(())
            .ok_or(Refusal::NothingHeld)
    }
}

/// A write that goes by the session or by a position in a list would, from another role, change that role's own data.
fn names_our_record(state: &State, operation: &Operation, subject: &Subject) -> bool {
    let ownership = &state.ownership();
    let names_it = operation.names_only_what_is_in(ownership)
        || operation.is_within(ownership)
        || operation.refers_only_to(ownership)
        || ownership.has_mark(operation.url.as_str());
    let has_an_id = || operation.references().next().is_some();
    operation.method != SOCKET
        && match subject {
            Subject::NewRecord { .. } | Subject::OurSelection { .. } => true,
            Subject::OurRow(_) | Subject::OurPage | Subject::OurDialog => names_it || has_an_id(),
            _ => names_it,
        }
}
