//! Which records the run made: those that show its marks, and those whose id a create of its own returned.

use super::owned::Owned;
use crate::model::call::created_id;
use crate::model::http::Request;
use crate::model::mark::marks_in;
use crate::model::page::{NodeId, Observation, address_of};
use crate::model::record::{RecordId, records_in};
use crate::model::rpc;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use url::Url;

/// The page that a mark was typed on. All that it shows was there before the mark's record, so none of it is ours
/// by that mark: a comment does not make its ticket ours.
#[derive(Default, PartialEq)]
struct Before {
    /// Another process typed the mark, so any row that does not start with it may be a stored one.
    is_unknown: bool,
    text: String,
    /// The records that its addresses name, as `tickets/7`.
    records: HashSet<String>,
    /// The values of its address's query, which may name the parent too.
    query: HashSet<String>,
    /// Its links that have a query.
    links: HashSet<String>,
    /// Its address, and the ids of its elements.
    address: String,
    anchors: HashSet<String>,
}

#[derive(Default)]
pub struct Ownership {
    /// The marks that were typed into a new record or one of ours.
    marks: HashMap<String, Arc<Before>>,
    latest: Option<Arc<Before>>,
    /// The marks that were typed over stored text, and must reach no server.
    misplaced: HashSet<String>,
    records: Owned,
    ids: HashSet<String>,
    /// The whole addresses of our records, where the id is in the query.
    addresses: HashSet<String>,
    /// The paths of the creates that were let through, whose answers hold our ids.
    creates: HashSet<String>,
    /// The names of things put into a cart, which are ours there and nowhere else.
    picked: HashSet<String>,
}

impl Ownership {
    /// `held` is what their form held. A record is no younger for being edited, so its new marks are as old as it is.
    pub fn note_marks(&mut self, page: &Observation, marks: &[String], held: &str) {
        let before = Before::of(page);
        let before = self.latest.take().filter(|latest| **latest == before).unwrap_or_else(|| before.into());
        let of_the_record = self.before_marks_in(held).next().unwrap_or(&before).clone();
        self.marks.extend(marks.iter().map(|mark| (mark.clone(), of_the_record.clone())));
        self.latest = Some(before);
    }

    /// For the marks of an earlier process. Its ids are not taken over, since they may name other records by now.
    pub fn adopt(&mut self, mark: &str) {
        self.marks.entry(mark.into()).or_insert_with(|| Arc::new(Before { is_unknown: true, ..Before::default() }));
    }

    /// For an address that has just answered with a record of ours.
    pub fn note_address(&mut self, address: &str) {
        match RecordId::last_in(address) {
            Some(RecordId { prefix, id }) if prefix.ends_with('=') => {
                self.addresses.insert(address_of(address));
                self.ids.insert(id);
            }
            _ => self.ids.extend(self.records.add(address)),
        }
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
        let calls = request.calls();
        calls.iter().filter(|it| rpc::creates(it)).for_each(|it| self.note_created_by(it));
        if let Some(id) = created_id(request).filter(|_| calls.is_empty()) {
            let mut segments = url.path().split('/').filter(|it| !it.is_empty());
            let collection = request.made.as_ref().and_then(|it| it.rsplit_once('/')).map_or(url.path(), |it| it.0);
            self.records.add_below(collection, &id);
            // An app may answer with the parent that it added to.
            self.ids.extend(segments.all(|it| it != id).then_some(id));
        }
        match request.response_json() {
            Some(answer) if request.is_write() => self.note_marked_objects(&answer),
            // A page may not read the answer to its create, and only list the collection again.
            Some(answer) => {
                let lists = [&answer].into_iter().chain(answer.as_object().into_iter().flat_map(|it| it.values()));
                let ids: Vec<_> =
                    lists.filter_map(Value::as_array).flatten().filter_map(|it| self.own_id(it)).collect();
                ids.iter().for_each(|id| self.note_address(&format!("{}/{id}", url.path().trim_end_matches('/'))));
            }
            None => {}
        }
    }

    /// A call that adds may answer with the stored record that it has added to, which has no mark of its own.
    fn note_created_by(&mut self, call: &Request) {
        let (sent, made) = (call.request_body.as_deref().unwrap_or_default(), call.response_json().unwrap_or_default());
        let texts = || made.as_object().into_iter().flat_map(|it| it.values()).filter_map(Value::as_str);
        let has_the_mark = marks_in(sent).any(|mark| texts().any(|it| it.to_lowercase().contains(&mark)));
        created_id(call).filter(|_| has_the_mark).iter().for_each(|id| self.records.add_below(&call.url, id));
    }

    fn note_marked_objects(&mut self, value: &Value) {
        self.ids.extend(self.own_id(value));
        value.as_object().into_iter().flat_map(|it| it.values()).for_each(|inner| self.note_marked_objects(inner));
    }

    /// An object is ours if the first of its texts has our mark.
    fn own_id(&self, value: &Value) -> Option<String> {
        let mut texts = value.as_object()?.iter().filter(|(key, _)| !["id", "__typename"].contains(&key.as_str()));
        texts.find_map(|(_, it)| it.as_str()).filter(|text| self.has_mark(text))?;
        crate::model::written::text_of(value.get("id")?)
    }

    /// Learns the addresses of our records from a page that is one, and from the rows that link to them.
    pub fn note_page(&mut self, page: &Observation) {
        if self.marks.is_empty() {
            return;
        }
        let titled = [page.heading(), &page.snapshot.title].map(|name| (name, page.url()));
        let titled =
            titled.into_iter().filter(|_| marks_in(page.url().split_once('?').unwrap_or_default().1).next().is_none());
        let links = page.snapshot.nodes.iter().enumerate().filter_map(|(id, node)| {
            let href = node.href.as_deref()?;
            if self.has_mark(&node.name) {
                return page.item_of(id).filter(|row| self.has_row(page, *row)).map(|_| (node.name.as_str(), href));
            }
            // A row's other links may lead to its author or its category.
            let row = page.subtree(page.item_of(id)?);
            let (_, mark) = page.marks_shown().iter().find(|(at, mark)| row.contains(at) && self.has_mark(mark))?;
            let is_about_its_row = page.is_about_any(id, &["edit", "delete"]) && node.name.split(' ').count() <= 2;
            (is_about_its_row && self.has_row(page, row.start)).then_some((mark.as_str(), href))
        });
        let learnt: Vec<_> =
            titled.chain(links).filter(|(name, url)| self.is_new(name, url)).map(|(_, url)| url).collect();
        learnt.into_iter().for_each(|url| self.note_address(url));
    }

    /// Whether an address names a record that goes by our mark, and did not exist when that was typed.
    fn is_new(&self, name: &str, address: &str) -> bool {
        let Some(before) = self.before_marks_in(name).next() else { return false };
        match RecordId::last_in(address) {
            Some(RecordId { prefix, id }) if prefix.ends_with('=') => {
                !before.query.contains(&id) && !before.links.contains(address)
            }
            _ => records_in(address).pop().is_some_and(|record| !before.knows(&record)),
        }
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
        let start = &page.first_words_in(row).map_or_else(|| page.title_of(row), Into::into);
        let first_link = page.subtree(row).find_map(|id| page.node(id).href.as_deref());
        let leads_to_a_stored_record =
            first_link.and_then(|href| records_in(href).pop()).is_some_and(|record| before.knows(&record));
        self.has_mark(start)
            || before.lacks(page, row)
            || !(before.is_unknown || before.text.contains(start) || leads_to_a_stored_record)
    }

    /// The card of ours that a control is in, where that is the only one of its list and so is no row.
    pub fn lone_card_of(&self, page: &Observation, control: NodeId) -> Option<NodeId> {
        let ours = page
            .marks_shown()
            .iter()
            .filter(|(id, mark)| self.has_mark(mark) && page.item_of(*id) == page.item_of(control));
        let mut cards = ours.filter_map(|(id, _)| page.lone_card_around(*id));
        cards.find(|card| page.subtree(*card).contains(&control) && self.has_mark(&page.title_of(*card)))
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
        let has_our_name = || records_in(address).last().is_some_and(|it| self.has_mark(it));
        self.records.has(address) == Some(true) || has_our_name() || self.has_address_with_a_query(address)
    }

    /// Whether an address names a record that has the number of one of ours, under another parent.
    pub fn has_a_namesake_at(&self, address: &str) -> bool {
        self.records.has(address) == Some(false)
    }

    pub fn has_page(&self, page: &Observation) -> bool {
        self.has_address(page.url()) || self.has_mark(page.heading())
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.ids.contains(id) || self.has_mark(id)
    }

    /// `kind` may be the singular of the word that addresses have before the id.
    pub fn has_record(&self, kind: &str, id: &str) -> bool {
        let stem = kind.trim_end_matches(['s', 'y']);
        let is_of_its_kind = |word: &str| word.starts_with(stem) && word.len() <= stem.len() + "ies".len();
        !stem.is_empty() && self.records.words_before(id).any(is_of_its_kind)
    }

    pub fn has_address_with_a_query(&self, address: &str) -> bool {
        !self.addresses.is_empty() && self.addresses.contains(&address_of(address))
    }

    /// Whether a path names a record that was there before a mark. `None` if the text has no mark of ours.
    pub fn is_older_than(&self, path: &str, text: &str) -> Option<bool> {
        let before = self.before_marks_in(text).next()?;
        Some(
            records_in(path)
                .pop()
                .is_some_and(|record| before.knows(&record) || (before.is_unknown && !self.has_address(path))),
        )
    }
}

impl Before {
    fn of(page: &Observation) -> Self {
        let attributes =
            page.snapshot.nodes.iter().filter_map(|node| node.href.as_deref().or(node.attribute("action")));
        let query = Url::parse(page.url()).into_iter().flat_map(|url| Vec::from_iter(url.query_pairs().into_owned()));
        Self {
            is_unknown: false,
            address: address_of(page.url()),
            anchors: page.snapshot.nodes.iter().filter_map(|it| it.attribute("id")).map(Into::into).collect(),
            links: attributes.clone().filter(|it| it.contains('?')).map(Into::into).collect(),
            text: Vec::from_iter(page.lines(None).into_iter().map(|line| line.text)).join("\n"),
            records: attributes.chain([page.url()]).flat_map(records_in).collect(),
            query: query.map(|(_, value)| value).collect(),
        }
    }

    /// A comment starts with its author. It is new if it links to its own anchor, which its page did not have, or if
    /// all its buttons are of forms for a record that its page did not name.
    fn lacks(&self, page: &Observation, row: NodeId) -> bool {
        let has_a_new_anchor = page.node(row).attribute("id").is_some_and(|anchor| {
            let is_a_permalink = |href: &str| href.rsplit_once('#').is_some_and(|it| it.1 == anchor);
            !self.anchors.contains(anchor)
                && page.subtree(row).filter_map(|id| page.node(id).href.as_deref()).any(is_a_permalink)
        });
        let is_for_a_new_record = |button: &NodeId| {
            let action =
                page.lineage(*button).take_while(|id| *id >= row).find_map(|id| page.node(id).attribute("action"));
            action.and_then(|it| records_in(it).pop()).is_some_and(|record| !self.knows(&record))
        };
        let buttons = Vec::from_iter(page.subtree(row).filter(|id| page.node(*id).role == "button"));
        self.address == address_of(page.url())
            && (has_a_new_anchor || (!buttons.is_empty() && buttons.iter().all(is_for_a_new_record)))
    }

    fn knows(&self, record: &str) -> bool {
        self.records.contains(record) || record.rsplit('/').next().is_some_and(|id| self.query.contains(id))
    }
}
