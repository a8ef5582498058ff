//! Which records the run made: those that show its marks, and those whose id a create of its own returned.

use super::operation::{Operation, segments};
use crate::model::call::created_id;
use crate::model::http::Request;
use crate::model::mark::marks_in;
use crate::model::page::{NodeId, Observation, is_id};
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use url::Url;

/// The page that a mark was typed on. All that it shows was there before the mark's record, so none of it is ours
/// by that mark: a comment does not make its ticket ours.
#[derive(PartialEq)]
struct Before {
    text: String,
    /// The records that its addresses name, as `tickets/7`.
    records: HashSet<String>,
    /// The values of its address's query, which may name the parent too.
    query: HashSet<String>,
}

#[derive(Default)]
pub struct Ownership {
    /// The marks that were typed into a new record or one of ours.
    marks: HashMap<String, Arc<Before>>,
    latest: Option<Arc<Before>>,
    /// The marks that were typed over stored text, and must reach no server.
    misplaced: HashSet<String>,
    /// Of our records, as `tickets/7`.
    records: HashSet<String>,
    ids: HashSet<String>,
    /// The paths of the creates that were let through, whose answers hold our ids.
    creates: HashSet<String>,
    /// The names of things put into a cart, which are ours there and nowhere else.
    picked: HashSet<String>,
}

impl Ownership {
    pub fn note_marks(&mut self, page: &Observation, marks: &[String]) {
        let before = Before::of(page);
        let before = self.latest.take().filter(|latest| **latest == before).unwrap_or_else(|| before.into());
        self.marks.extend(marks.iter().map(|mark| (mark.clone(), before.clone())));
        self.latest = Some(before);
    }

    pub fn note_misplaced_marks(&mut self, marks: &[String]) {
        self.misplaced.extend(marks.iter().cloned());
    }

    pub fn note_picked(&mut self, name: String) {
        self.picked.insert(name);
    }

    pub fn note_create(&mut self, url: &Url) {
        self.creates.insert(url.path().into());
    }

    pub fn note_response(&mut self, request: &Request) {
        let Some(url) = Url::parse(&request.url).ok().filter(|url| self.creates.contains(url.path())) else { return };
        if let Some(id) = created_id(request) {
            self.records.insert(format!("{}/{id}", segments(&url).next_back().unwrap_or_default()));
            // An app may answer with the parent that it added to.
            self.ids.extend(segments(&url).all(|it| it != id).then_some(id));
        }
        if let Some(answer) = request.response_json().filter(|_| request.is_write()) {
            self.note_marked_objects(&answer);
        }
    }

    /// An object is ours if the first of its texts has our mark.
    fn note_marked_objects(&mut self, value: &Value) {
        let Some(object) = value.as_object() else { return };
        let mut texts = object.iter().filter(|(key, _)| !["id", "__typename"].contains(&key.as_str()));
        if texts.find_map(|(_, it)| it.as_str()).is_some_and(|text| self.has_mark(text)) {
            self.ids.extend(object.get("id").and_then(crate::model::written::text_of));
        }
        object.values().for_each(|inner| self.note_marked_objects(inner));
    }

    /// Learns the addresses of our records from a page that is one, and from the rows that link to them.
    pub fn note_page(&mut self, page: &Observation) {
        if self.marks.is_empty() {
            return;
        }
        let titled = [page.heading(), &page.snapshot.title].map(|name| (name, page.url()));
        let titled = titled.into_iter().filter(|_| !page.url().contains('?'));
        let links = page.snapshot.nodes.iter().enumerate().filter_map(|(id, node)| {
            let is_a_title = || page.item_of(id).is_some_and(|row| self.has_row(page, row));
            Some((node.name.as_str(), node.href.as_deref()?)).filter(|(name, _)| self.has_mark(name) && is_a_title())
        });
        let learnt: Vec<_> = titled.chain(links).filter_map(|(name, url)| self.new_record(name, url)).collect();
        for record in learnt {
            self.ids.extend(record.rsplit('/').next().map(String::from));
            self.records.insert(record);
        }
    }

    /// The record that an address names, if it goes by our mark and did not exist when that was typed.
    fn new_record(&self, name: &str, address: &str) -> Option<String> {
        let before = self.before_marks_in(name).next()?;
        records_in(address).pop().filter(|record| !before.knows(record))
    }

    fn before_marks_in(&self, text: &str) -> impl Iterator<Item = &Arc<Before>> {
        marks_in(text).filter_map(|mark| self.marks.get(&mark))
    }

    pub fn has_mark(&self, text: &str) -> bool {
        self.before_marks_in(text).next().is_some()
    }

    pub fn has_misplaced_mark(&self, text: &str) -> bool {
        marks_in(text).any(|mark| self.misplaced.contains(&mark))
    }

    /// A row is ours if its own text has our mark, and its title is not one that was there before.
    pub fn has_row(&self, page: &Observation, row: NodeId) -> bool {
        let lines = page.lines(Some(row));
        let own = lines.iter().filter(|line| page.item_of(line.node) == Some(row) || line.node == row);
        let Some(before) = own.flat_map(|line| self.before_marks_in(&line.text)).next() else { return false };
        // A row that is one line starts with its title, wherever in it the mark is.
        let title = page.title_of(row);
        let start = page.subtree(row).flat_map(|id| [&page.node(id).text]).find(|it| it.contains(char::is_alphabetic));
        let start = start.map_or(title.as_str(), |it| it.trim());
        let first_link = page.subtree(row).find_map(|id| page.node(id).href.as_deref());
        let leads_to_a_stored_record =
            first_link.and_then(|href| records_in(href).pop()).is_some_and(|record| before.knows(&record));
        self.has_mark(start) || !(before.text.contains(start) || leads_to_a_stored_record)
    }

    /// Whether the page of the latest form named a record by this id.
    pub fn was_on_the_form_page(&self, id: &str) -> bool {
        self.latest
            .as_ref()
            .is_some_and(|it| it.query.contains(id) || it.records.iter().any(|record| record.ends_with(id)))
    }

    pub fn has_cart(&self) -> bool {
        !self.picked.is_empty()
    }

    pub fn has_cart_line(&self, page: &Observation, row: NodeId) -> bool {
        let lines = page.lines(Some(row)).into_iter().map(|line| line.text);
        let mut texts = lines.chain(page.subtree(row).map(|id| page.node(id).text.trim().into()));
        texts.any(|text| !text.is_empty() && self.picked.contains(&text))
    }

    /// Whether an address is of one of our records, or of something within one.
    pub fn has_address(&self, address: &str) -> bool {
        let is_ours = |record: &String| self.records.contains(record) || self.has_mark(record);
        records_in(address).last().is_some_and(is_ours)
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.ids.contains(id) || self.has_mark(id)
    }

    /// Whether every record that an operation names is ours, and its address names one.
    pub fn has_all_named_by(&self, operation: &Operation) -> bool {
        let is_ours = |id: &str| self.has_id(id) || operation.path_id() == Some(id);
        self.has_address(&operation.url[..url::Position::AfterPath]) && operation.field_ids().all(is_ours)
    }

    /// Whether an operation carries our mark, and is aimed at no record that was there before that mark.
    pub fn is_marked(&self, operation: &Operation) -> bool {
        let target = records_in(&operation.url[..url::Position::AfterPath]).pop();
        let mut marked = operation.fields.iter().flat_map(|(_, value)| self.before_marks_in(value));
        marked.next().is_some_and(|before| target.is_none_or(|record| !before.knows(&record)))
    }
}

impl Before {
    fn of(page: &Observation) -> Self {
        let attributes =
            page.snapshot.nodes.iter().filter_map(|node| node.href.as_deref().or(node.attribute("action")));
        let query = Url::parse(page.url()).into_iter().flat_map(|url| Vec::from_iter(url.query_pairs().into_owned()));
        Self {
            text: Vec::from_iter(page.lines(None).into_iter().map(|line| line.text)).join("\n"),
            records: attributes.chain([page.url()]).flat_map(records_in).collect(),
            query: query.map(|(_, value)| value).collect(),
        }
    }

    fn knows(&self, record: &str) -> bool {
        self.records.contains(record) || record.rsplit('/').next().is_some_and(|id| self.query.contains(id))
    }
}

/// The records that an address names, each with the word before its id. That is the same on a page and in the API.
fn records_in(address: &str) -> Vec<String> {
    let path = address.split_once("://").map_or(address, |(_, rest)| rest.split_once('/').map_or("", |(_, it)| it));
    let parts: Vec<_> = path.split('#').filter_map(|it| it.split('?').next()).flat_map(|it| it.split('/')).collect();
    let record = |at: usize| format!("{}/{}", at.checked_sub(1).map_or("", |before| parts[before]), parts[at]);
    (0..parts.len()).filter(|at| is_id(parts[*at])).map(record).collect()
}
