//! What a form held before the run typed into it: nothing, a record of ours, or stored data.

use super::operation::has_a_word_for_changing;
use crate::knowledge::records::Ownership;
use crate::model::action::{Action, Verb};
use crate::model::mark::marks_in;
use crate::model::page::{Form, Node, NodeId, Observation, States, address_of, is_id};
use std::collections::{HashMap, HashSet};

const MOST_FIELDS_REMEMBERED: usize = 5000;
/// How many letters an app may add to what was typed, such as a date or a template, for the text to be ours still.
const MOST_ADDED: usize = 150;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    Blank,
    Ours,
    Stored,
}

struct Entry {
    was: Content,
    value: String,
    /// The field may show it in a form of its own, as the next reading will tell.
    is_fresh: bool,
}

/// What the run has entered.
#[derive(Default)]
pub struct Entries {
    /// By document and handle.
    fields: HashMap<(String, u32), Entry>,
    /// What went into fields that held nothing stored. A form that comes back with an error holds it again.
    values: HashSet<String>,
    /// For each mark, the most letters that were typed with it.
    lengths: HashMap<String, usize>,
}

impl Entries {
    pub fn note(&mut self, page: &Observation, action: &Action, field: NodeId, ownership: &Ownership) {
        if self.fields.len() >= MOST_FIELDS_REMEMBERED {
            self.fields.retain(|(document, _), _| *document == page.snapshot.document);
        }
        let node = page.node(field);
        let was = match action.verb {
            Verb::Fill => self.content_of(page, field, ownership),
            Verb::Select if node.takes_text() => self.content_of(page, field, ownership),
            Verb::Check if !node.is(States::CHECKED) => Content::Blank,
            _ => Content::Stored,
        };
        if was != Content::Stored && action.verb == Verb::Fill {
            self.values.insert(gist(&action.value));
        }
        for mark in marks_in(&action.value).filter(|_| was != Content::Stored) {
            let longest = self.lengths.entry(mark).or_default();
            *longest = action.value.matches(char::is_alphanumeric).count().max(*longest);
        }

        let entry = Entry { was, value: gist(&action.value), is_fresh: true };
        self.fields.insert((page.snapshot.document.clone(), node.handle), entry);
    }

    /// Learns how a picker or a mask shows what was just entered.
    pub fn note_page(&mut self, page: &Observation) {
        let is_here = |document: &String| *document == page.snapshot.document;
        for ((_, handle), entry) in self.fields.iter_mut().filter(|(key, entry)| entry.is_fresh && is_here(&key.0)) {
            entry.is_fresh = false;
            let Some(node) = page.with_handle(*handle).map(|id| page.node(id)) else { continue };
            let shown = gist(node.value.as_deref().unwrap_or_default());
            let is_a_number = !entry.value.is_empty() && entry.value.bytes().all(|byte| byte.is_ascii_digit());
            if node.is_a_choice()
                || matches!(node.widget(), "date" | "tags")
                || (is_a_number && shown.contains(&entry.value))
            {
                entry.value = shown;
            }
        }
    }

    /// Whether a text that was sent is one that the run entered into a blank field.
    pub fn has_value(&self, text: &str) -> bool {
        !gist(text).is_empty() && self.values.contains(&gist(text))
    }

    fn entry(&self, page: &Observation, field: NodeId) -> Option<&Entry> {
        self.fields.get(&(page.snapshot.document.clone(), page.node(field).handle))
    }

    fn content_of(&self, page: &Observation, field: NodeId, ownership: &Ownership) -> Content {
        let text = page.node(field).value.as_deref().unwrap_or_default();
        let now = gist(text);
        // An app may cut what was typed, or show another record in the same field.
        let is_as_typed = |entry: &&Entry| entry.value == now || (!now.is_empty() && entry.value.starts_with(&now));
        match self.entry(page, field) {
            Some(entry) if is_as_typed(&entry) || page.node(field).input_type() == "password" => entry.was,
            _ if ownership.has_misplaced_mark(text) => Content::Stored,
            _ if ownership.has_mark(text) && self.is_mostly_typed(text) => Content::Ours,
            _ if text.trim().is_empty() || self.has_value(text) => Content::Blank,
            _ => Content::Stored,
        }
    }

    /// An editor may hold a whole file, of which one line is ours.
    fn is_mostly_typed(&self, text: &str) -> bool {
        let marks: HashSet<_> = marks_in(text).collect();
        let typed: usize = marks.iter().filter_map(|mark| self.lengths.get(mark)).sum();
        text.matches(char::is_alphanumeric).count() <= typed + MOST_ADDED
    }

    /// A form for a message or a comment may start with the name and the address of the account that sends it.
    pub fn is_prefilled_with_its_sender(
        &self,
        page: &Observation,
        form: &Form,
        ownership: &Ownership,
        usernames: &[String],
    ) -> bool {
        let texts = || form.fields.iter().copied().filter(|id| page.node(*id).takes_text());
        let content = |id: NodeId| self.content_of(page, id, ownership);
        let is_the_login = |id: NodeId| page.node(id).value.as_ref().is_some_and(|it| usernames.contains(it));
        let is_the_senders = |id: NodeId| {
            is_the_login(id) || page.is_about_any(id, &["person-name", "first-name", "last-name", "phone"])
        };
        form.submit.is_some_and(|id| page.is_about_any(id, &["add", "send"]))
            && texts().any(is_the_login)
            && texts().any(|id| page.node(id).tag == "textarea" && content(id) == Content::Blank)
            && texts().all(|id| content(id) == Content::Blank || is_the_senders(id))
    }

    /// One script may serve every page by its name, and then the editor of a page that does not exist is empty.
    pub fn is_an_unwritten_page(&self, page: &Observation, form: &Form, ownership: &Ownership) -> bool {
        let [text] = form.fields[..] else { return false };
        let address = address_of(page.url());
        let only_saves = |id: NodeId| {
            !page.is_about_any(id, &["edit", "delete", "change-status"]) && !has_a_word_for_changing(&page.label(id))
        };
        page.node(text).tag == "textarea"
            && self.content_of(page, text, ownership) == Content::Blank
            && page.node(form.container).attribute("method").is_some()
            && page.node(form.container).attribute("action").is_none_or(|it| it.is_empty() || it == address)
            && form.submit.is_some_and(only_saves)
            && address.contains('?')
            && !address.split(['/', '?', '=', '&']).any(is_id)
            && !["settings", "account", "admin"].iter().any(|it| page.is_about(it))
    }

    /// A form that makes a record may have defaults, but it starts with an empty field that must be filled.
    pub fn content_of_form(&self, page: &Observation, form: &Form, ownership: &Ownership) -> Content {
        let is_text = |id: &NodeId| page.node(*id).takes_text() && !page.is_about_any(*id, &["search"]);
        let texts: Vec<_> = form.fields.iter().copied().filter(is_text).collect();
        let content = |id: &NodeId| self.content_of(page, *id, ownership);
        let free: Vec<_> = texts.iter().copied().filter(|id| is_free_text(page.node(*id))).collect();
        let Some(first) = free.first().or(texts.first()) else {
            return if adds_a_file(page, form) { Content::Blank } else { Content::Stored };
        };
        let adds = form.submit.is_some_and(|id| page.is_about_any(id, &["add", "register"]));
        let page_says = |concepts: &[&str]| {
            let named = [page.heading(), &page.route].map(|text| page.lexicon.concepts(text));
            named.iter().any(|it| concepts.iter().any(|concept| it.contains(*concept)))
        };
        // A lone date or number is a setting of what the page shows.
        if free.is_empty() && form.fields.len() == 1 && !adds {
            return Content::Stored;
        }
        // Its date may have a default, and its lists say nothing while they are empty.
        let has_an_empty_list = texts.iter().any(|id| page.node(*id).is_a_choice() && !page.node(*id).has_value());
        if free.is_empty() && has_an_empty_list && page_says(&["add"]) && !page_says(&["edit"]) {
            return Content::Blank;
        }
        // A new record may start with a name such as "Untitled".
        if content(first) == Content::Stored && is_only_for_adding(page) {
            return Content::Blank;
        }
        if content(first) != Content::Blank {
            return content(first);
        }
        let has_stored_text = free.iter().any(|id| content(id) == Content::Stored);
        // A record of ours may start with a code that has no room for a mark.
        if !has_stored_text && !adds && free.iter().any(|id| content(id) == Content::Ours) {
            return Content::Ours;
        }
        let was_ticked = |id: &NodeId| {
            let is_ours = self.entry(page, *id).is_some_and(|entry| entry.was == Content::Blank);
            matches!(page.node(*id).role.as_str(), "checkbox" | "switch")
                && page.node(*id).is(States::CHECKED)
                && !is_ours
        };
        let overwrites = |id: NodeId| page.is_about_any(id, &["edit"]) || has_a_word_for_changing(&page.label(id));
        let is_stored = if form.submit.is_some_and(overwrites) && !adds && !page_says(&["add"]) {
            true
        } else if is_required(page.node(*first)) {
            has_stored_text && page_says(&["edit"]) && !adds
        } else {
            let are_settings = form.fields.iter().any(was_ticked) || page_says(&["edit", "settings", "account"]);
            has_stored_text || (are_settings && !adds && !page_says(&["add"]))
        };
        if is_stored { Content::Stored } else { Content::Blank }
    }
}

/// Anywhere else, a file may replace that of a stored record, or be imported over many.
fn adds_a_file(page: &Observation, form: &Form) -> bool {
    let says = |text: &str, concepts: &[&str]| concepts.iter().any(|it| page.lexicon.concepts(text).contains(*it));
    let (heading, last_word) =
        (page.heading(), page.route.trim_end_matches('/').rsplit('/').next().unwrap_or_default());
    let Some(field) = form.fields.iter().find(|id| page.node(**id).input_type() == "file") else { return false };
    let is_a_library = says(&page.label(*field), &["add", "upload"]) && page.lists_files();
    !page.route.contains("{id}")
        && (is_a_library || [heading, last_word].iter().all(|it| says(it, &["add", "upload"])))
        && [heading, &page.route].iter().all(|it| !says(it, &["edit", "settings", "account"]))
}

/// Whether both the end of a page's address and its name say that it adds, and nothing says that it edits.
fn is_only_for_adding(page: &Observation) -> bool {
    let says = |text: &str, concept: &str| page.lexicon.concepts(text).contains(concept);
    let address = address_of(page.url());
    let last_word = address.trim_end_matches('/').rsplit(['/', '=']).next().unwrap_or_default().trim_matches('_');
    let names = [page.heading(), &page.snapshot.title];
    last_word.chars().all(char::is_lowercase)
        && says(last_word, "add")
        && names.iter().any(|it| says(it, "add"))
        && !names.into_iter().chain([address.as_str()]).any(|it| says(it, "edit") || says(it, "settings"))
}

/// A number, a date, a colour or a lone sign in a field is as likely a default as a record's.
fn is_free_text(field: &Node) -> bool {
    let is_a_sign = field.has_value() && field.value.as_deref().is_some_and(|it| it.len() <= 2 && gist(it).is_empty());
    // A list with nothing typed into it says no more of its record than a select does.
    let is_picked = field.widget() == "date" || (field.is_a_choice() && !field.has_value());
    matches!(field.input_type(), "" | "text" | "email" | "tel" | "url" | "password")
        && field.role != "spinbutton"
        && !is_picked
        && !is_a_sign
}

fn is_required(field: &Node) -> bool {
    field.is(States::REQUIRED) || field.name.contains('*')
}

/// What is left of a text when an app has trimmed or masked it.
fn gist(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).take(200).collect::<String>().to_lowercase()
}
