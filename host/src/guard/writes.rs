//! Which operations of a page `writes` lets through. A write that is not known to be harmless is stopped.

use super::operation::{Operation, segments};
use super::subject::Subject;
use super::{Channel, Guard, Refusal, State};
use crate::config::charter::Writes;
use crate::model::http::{SOCKET, is_read};
use crate::model::page::address_of;
use crate::model::written::words_of;
use std::collections::HashSet;

/// Keys whose values may differ between two reads of one list.
const PAGING: &[&str] = &[
    "cursor",
    "dir",
    "direction",
    "filter",
    "limit",
    "offset",
    "order",
    "page",
    "q",
    "query",
    "search",
    "size",
    "sort",
];

/// What the pages' requests have shown of their endpoints.
#[derive(Default)]
pub struct Endpoints {
    /// The reads that pages sent by themselves, which an action may cause again.
    reads: HashSet<String>,
    /// The endpoints of writes, which a page may queue and send again by itself.
    writes: HashSet<String>,
    /// Those of the writes that the page of a record of ours sends by itself, such as to hold a lock.
    upkeep: HashSet<String>,
    /// The creates and the writes to the cart that were let through, as `METHOD PATH`.
    passed: HashSet<String>,
    passed_to_the_profile: HashSet<String>,
}

impl Endpoints {
    pub fn was_written_by_a_page(&self, operation: &Operation) -> bool {
        self.passed.contains(&target_of(operation))
    }

    pub fn is_upkeep(&self, operation: &Operation) -> bool {
        self.upkeep.contains(&operation.endpoint())
    }

    pub fn is_the_profile(&self, operation: &Operation) -> bool {
        self.passed_to_the_profile.contains(&target_of(operation))
    }
}

impl Guard {
    /// Whether an operation may change something on the server.
    pub(super) fn is_write(&self, state: &State, operation: &Operation, subject: &Subject, channel: Channel) -> bool {
        if is_read(&operation.method) {
            return operation.is_a_mutation()
                || (channel != Channel::Other && self.is_an_acting_link(state, operation));
        }
        if operation.says_that_it_reads() {
            return false;
        }
        let endpoints = &state.endpoints;
        let is_marked = || operation.fields.iter().any(|(_, value)| state.ownership().has_misplaced_mark(value));
        let may_be_a_read = !operation.says_that_it_writes() && channel != Channel::Other && !is_marked();
        let asks_nothing = || operation.fields.is_empty() && self.bounds.writes == Writes::None;
        let is_a_read = match subject {
            _ if endpoints.reads.contains(&signature(operation)) => true,
            _ if endpoints.writes.contains(&operation.endpoint()) => false,
            Subject::Search => operation.ids().next().is_none(),
            Subject::Page if operation.method == SOCKET => true,
            Subject::Page => channel == Channel::Call && operation.ids().next().is_none() && !asks_nothing(),
            _ => false,
        };
        !(may_be_a_read && is_a_read)
    }

    /// A GET is a read, unless its words say otherwise or it has changed a record of ours.
    fn is_an_acting_link(&self, state: &State, operation: &Operation) -> bool {
        let lexicon = &self.lexicon;
        let path = || segments(&operation.url).filter(|it| !it.contains('.'));
        // A bin and an archive are pages too, so those words count only beside something to act on.
        let acts_on_something =
            operation.ids().next().is_some() || path().count() > 2 || operation.url.query().is_some();
        let own = self.path_concepts(&operation.url);
        let deletes = operation.is_about(&["delete"])
            || (own.contains("delete") && path().any(|it| lexicon.concepts(it).contains("delete")));
        let is_a_file =
            segments(&operation.url).next_back().is_some_and(|it| it.ends_with(".svg") || it.ends_with(".js"));
        let changes = operation.ids().next().is_some() && operation.is_about(&["change-status", "toggle", "publish"]);
        !is_a_file && ((deletes && acts_on_something) || changes || state.links.acts(operation.url.as_str()))
    }

    /// For a write under `writes: own`.
    pub(super) fn check_own_write(
        &self,
        state: &State,
        operation: &Operation,
        subject: &Subject,
    ) -> Result<(), Refusal> {
        let ownership = &state.ownership();
        if *subject == Subject::Allowed || self.is_allowed_by_the_charter(operation) {
            return Ok(());
        }
        let is_about_ours = || {
            operation.refers_only_to(ownership)
                || operation.is_marked_by(ownership)
                || self.makes_a_record(state, operation, &[])
        };
        let is_upkeep = *subject == Subject::Page || state.endpoints.is_upkeep(operation);
        let only_adds = operation.is_open_ended() && !operation.says_that_it_changes();
        let removes = operation.method == "DELETE" || operation.is_about(&["delete", "clear"]);
        let has_a_misplaced_mark = operation.fields.iter().any(|(_, value)| ownership.has_misplaced_mark(value));
        let is_harmless = match subject {
            _ if has_a_misplaced_mark => false,
            _ if operation.names_only_what_is_in(ownership) => true,
            _ if is_upkeep && operation.is_within(ownership) && operation.field_ids().next().is_none() => true,
            Subject::NewRecord { names, is_on_our_page } => {
                self.makes_a_record(state, operation, names)
                    || (*is_on_our_page && !removes && operation.is_aimed_at_one_of(&state.records.read_recursive()))
            }
            Subject::NextStep => {
                let is_aimed_at_one = (operation.ends_in_an_id() && !self.adds_below(operation))
                    || operation.field_ids().any(|id| !ownership.has_id(id));
                operation.may_only_add() && !is_aimed_at_one && !operation.builds_on_a_version()
            }
            Subject::UnwrittenPage(address) => {
                let is_its_own_form = operation.method == "POST" && address_of(operation.url.as_str()) == *address;
                (is_its_own_form && !removes && operation.is_marked_by(ownership))
                    || self.makes_a_record(state, operation, &[])
            }
            Subject::OurPage => is_about_ours(),
            Subject::OurDialog => is_about_ours() || operation.references().next().is_none(),
            Subject::OurRow(row) => operation.keeps_to(row, ownership),
            Subject::OurSelection { .. } if operation.refers_only_to(ownership) && operation.fields.len() == 1 => true,
            Subject::OurSelection { ticked, others } => {
                let is_anothers = |id: &str| others.iter().any(|(_, value)| value == id);
                operation.fields.iter().any(|(_, value)| ticked.contains(value))
                    && !operation.fields.iter().any(|field| others.contains(field))
                    && !operation.ids().any(is_anothers)
            }
            Subject::CartLine => true,
            Subject::Cart | Subject::Addition if self.is_about_a_purchase(operation) => {
                !removes || operation.is_about(&["discount"])
            }
            Subject::Cart | Subject::NewEntry => only_adds && operation.ids().next().is_none(),
            Subject::Addition => only_adds,
            Subject::Profile => !removes && !self.bounds.keeps_existing_data(),
            Subject::Page | Subject::Search | Subject::Allowed | Subject::Stored => false,
        };
        is_harmless.then_some(()).ok_or_else(|| self.not_ours(request_rule(operation)))
    }

    fn is_about_a_purchase(&self, operation: &Operation) -> bool {
        let concepts = &self.path_concepts(&operation.url) | operation.concepts();
        ["add-to-cart", "cart", "checkout"].iter().any(|it| concepts.contains(*it))
    }

    /// It carries what the run entered, and is aimed at no stored record.
    fn makes_a_record(&self, state: &State, operation: &Operation, field_names: &[String]) -> bool {
        let is_ours = |(key, value): &(String, String)| {
            state.ownership().has_mark(value) || state.entries.has_value(value) || field_names.contains(key)
        };
        // A client may choose the id of what it makes, but not a small number.
        let is_stored =
            |id: &str| (id.len() < 12 || state.ownership().was_on_the_form_page(id)) && !state.ownership().has_id(id);
        let adds_below = self.adds_below(operation);
        let is_aimed_at_one = (operation.ends_in_an_id() && !adds_below) || operation.field_ids().any(is_stored);
        // A lone date or number sets something of a stored record, as an empty "Due" does. Only a mark makes a record there.
        let is_below_a_stored_one = operation.path_id().is_some_and(|id| !state.ownership().has_id(id));
        let may_be_a_setting = is_below_a_stored_one && !adds_below;
        let has_a_mark = operation.fields.iter().any(|(_, value)| state.ownership().has_mark(value));
        operation.may_only_add()
            && (has_a_mark || !may_be_a_setting)
            && !is_aimed_at_one
            && !operation.builds_on_a_version()
            && operation.fields.iter().any(is_ours)
    }

    fn adds_below(&self, operation: &Operation) -> bool {
        segments(&operation.url).any(|it| self.lexicon.concepts(it).contains("add"))
    }

    pub(super) fn is_allowed_by_the_charter(&self, operation: &Operation) -> bool {
        self.bounds.allowed_writes.has_request(&operation.method, &operation.url)
    }

    pub(super) fn not_ours(&self, rule: String) -> Refusal {
        if self.bounds.keeps_existing_data() { Refusal::ChangesExistingData } else { Refusal::NotOurs(rule) }
    }
}

impl State {
    pub(super) fn note_read(&mut self, operation: &Operation, subject: &Subject) {
        if *subject == Subject::Page && !is_read(&operation.method) {
            self.endpoints.reads.insert(signature(operation));
        }
    }

    pub(super) fn note_stopped_write(&mut self, operation: &Operation) {
        self.endpoints.writes.insert(operation.endpoint());
    }

    pub(super) fn note_write(&mut self, operation: &Operation, subject: &Subject) {
        self.endpoints.writes.insert(operation.endpoint());
        match subject {
            Subject::Profile => {
                self.endpoints.passed_to_the_profile.insert(target_of(operation));
                self.profiles.note_change();
            }
            Subject::NewRecord { .. } | Subject::NextStep | Subject::Addition | Subject::NewEntry => {
                self.endpoints.passed.insert(target_of(operation));
                self.records.write().ownership.note_create(&operation.url);
            }
            Subject::Cart | Subject::CartLine => drop(self.endpoints.passed.insert(target_of(operation))),
            Subject::Page if !is_read(&operation.method) => {
                self.endpoints.upkeep.insert(operation.endpoint());
                self.links.cancel_trials();
            }
            _ if !is_read(&operation.method) => self.links.cancel_trials(),
            _ => {}
        }
    }
}

/// The entry of `allowed_writes` that would let it through.
pub fn request_rule(operation: &Operation) -> String {
    let endpoint = operation.endpoint();
    match endpoint.strip_prefix(SOCKET) {
        Some(address) => format!("url: {}", serde_json::Value::from(address.trim())),
        None => format!("request: {}", serde_json::Value::from(endpoint)),
    }
}

fn target_of(operation: &Operation) -> String {
    format!("{} {}#{}", operation.method, operation.url.path(), operation.url.fragment().unwrap_or_default())
}

/// Equal for the pages and orders of one list, and for the rounds of a poll.
fn signature(operation: &Operation) -> String {
    let varies = |key: &str, value: &str| {
        let is_a_time = value.len() >= 10 && value.starts_with(|c: char| c.is_ascii_digit());
        is_a_time || words_of(key).iter().any(|word| PAGING.contains(&word.as_str()))
    };
    let fixed = operation.fields.iter().filter(|(key, value)| !varies(key, value));
    format!("{} {:?}", target_of(operation), Vec::from_iter(fixed))
}
