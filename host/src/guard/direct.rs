//! Whether a request may be sent directly. No control shows what it does, so its method and its path must.

use super::operation::{Operation, segments};
use super::writes::request_rule;
use super::{Guard, Refusal, State};
use crate::config::charter::Writes;
use crate::knowledge::records::Ownership;
use crate::model::http::{Request, is_read};
use crate::model::mark::marks_in;
use crate::model::role::Role;
use crate::model::rpc;

/// Ends of a path that change something, even behind a GET.
const ACTS: &[&str] = &["delete", "clear", "change-status", "publish", "refund", "transfer", "send", "subscribe"];
/// Ends of a path that make a record, other than a plural.
const ADDING: &[&str] = &["add", "register", "sign-in"];

impl Guard {
    /// `calls` are all those that share its request.
    pub(super) fn check_direct_operation(
        &self,
        state: &State,
        operation: &Operation,
        calls: &[Request],
        role: Role,
    ) -> Result<(), Refusal> {
        let last = segments(&operation.url).next_back().unwrap_or_default();
        let is_plural = last.ends_with('s') && !last.ends_with("ss") && !last.ends_with("us");
        let ends_a_session =
            operation.is_about(&["sign-out", "refresh"]) || (operation.method == "DELETE" && last.contains("session"));
        let reads = match is_read(&operation.method) {
            true => !operation.is_a_mutation() && (is_plural || !operation.is_about(ACTS)),
            false => operation.says_that_it_reads(),
        };
        let writes = self.bounds.writes;
        let has_no_exception = || self.bounds.forbids_write(&operation.method, &operation.url);
        let makes_a_record = || {
            let is_a_collection = is_plural && !operation.is_about(&["settings"]) && !operation.is_about(ACTS);
            operation.method == "POST"
                && !operation.says_that_it_changes()
                && (is_a_collection || operation.is_about(ADDING))
                && operation
                    .field_ids()
                    .all(|id| state.ownership().has_id(id) || state.endpoints.was_written_by_a_page(operation))
        };
        match writes {
            Writes::None if ends_a_session => Err(Refusal::NoWrites),
            _ if ends_a_session && role != Role::Spare => Err(Refusal::EndsTheSession),
            _ if ends_a_session || reads => Ok(()),
            _ if has_no_exception() || (writes == Writes::None && is_read(&operation.method)) => Err(Refusal::NoWrites),
            _ if self.changes_credentials(state, operation) => Err(Refusal::ChangesCredentials),
            _ if operation.method == "DELETE"
                && state.records.read_recursive().deletes_others_at(operation.url.as_str()) =>
            {
                Err(Refusal::DeletesOthers)
            }
            Writes::None | Writes::Any => Ok(()),
            Writes::Own if self.is_allowed_by_the_charter(operation) => Ok(()),
            Writes::Own if operation.is_a_mutation() || !calls.is_empty() => {
                let is_harmless = !calls.is_empty() && calls.iter().all(|it| keeps_to_ours(it, &state.ownership()));
                is_harmless.then_some(()).ok_or_else(|| self.not_ours(request_rule(operation)))
            }
            Writes::Own if operation.names_only_what_is_in(&state.ownership()) => Ok(()),
            Writes::Own if operation.method == "DELETE" || operation.is_about(&["delete", "clear"]) => {
                Err(self.not_ours(request_rule(operation)))
            }
            Writes::Own if state.records.read_recursive().keeps_what_is_posted_to(operation.url.as_str()) => {
                Err(self.not_ours(request_rule(operation)))
            }
            Writes::Own if state.endpoints.is_the_profile(operation) || makes_a_record() => Ok(()),
            // An address that names its record is as harmless as when a page wrote to it. A body may name another.
            Writes::Own
                if state.endpoints.was_written_by_a_page(operation)
                    && operation.field_ids().all(|id| state.ownership().has_id(id)) =>
            {
                Ok(())
            }
            Writes::Own => Err(self.not_ours(request_rule(operation))),
        }
    }
}

/// Two kinds of record may have the same id, so the name of a call must say the kind that the run has made.
fn keeps_to_ours(call: &Request, ownership: &Ownership) -> bool {
    let sent = call.request_body.as_deref().unwrap_or_default();
    let names_no_other = serde_json::from_str(sent)
        .map_or(true, |it: serde_json::Value| ["id", "ids", "where", "filter"].iter().all(|key| it.get(key).is_none()));
    let makes_one = rpc::creates(call) && marks_in(sent).next().is_some();
    !call.is_write() || (names_no_other && (makes_one || ownership.has_address(&call.url)))
}
