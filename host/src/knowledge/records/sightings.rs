//! Learns from each page where the run's records show, and which of them are gone.

use super::{Effect, Records};
use crate::model::mark::marks_in;
use crate::model::page::{NodeId, Observation, address_of};
use crate::model::record::{Event, Left, Record, RecordId, Storage, View};

impl Records {
    pub fn note_page(&mut self, page: &Observation) {
        self.ownership.note_page(page);
        if self.all.is_empty() {
            return;
        }
        for request in page.snapshot.requests.iter().filter(|it| it.own && it.is_call() && it.succeeded()) {
            self.note_address(request);
        }
        for request in page.snapshot.requests.iter().filter(|it| it.own && it.changes_data() && it.succeeded()) {
            // An app that works offline sends its records later.
            if let Some(number) = request.request_body.as_deref().and_then(|it| Some(self.named_in(it)?.number)) {
                self.change(number, |it| it.storage = Storage::Server);
                self.note_copy(number, request);
            }
        }
        let place = format!("{} {}", page.url(), page.state());
        for number in Vec::from_iter(self.on(page).filter(|it| it.ours).map(|it| it.number)) {
            if self.searched.insert((number, place.clone())) || self.all[number].did.contains(&Event::Deleted) {
                self.note_sightings(number, page, false);
            }
        }
        let is_gone = |record: &&Record| record.left == Left::Kept && self.shows_it_gone(page, record);
        let deleted = self.all.iter().filter(|it| it.ours && it.did.contains(&Event::Deleted));
        for number in Vec::from_iter(deleted.filter(is_gone).map(|it| it.number)) {
            self.change(number, |it| it.left = Left::Removed);
        }
    }

    /// `follows_its_making` is for the page that the app shows next, which lists the record if it has a row of it.
    pub(super) fn note_sightings(&mut self, number: usize, page: &Observation, follows_its_making: bool) {
        let (record, url) = (&self.all[number], page.url());
        let views = page.views_of(&record.marks);
        let is_its_list = follows_its_making || record.lists_to_try.iter().any(|it| path_of(it) == path_of(url));
        let mut found = Vec::new();
        for (view, node) in views.iter().copied() {
            match view {
                View::List if !is_its_list => continue,
                View::List => {
                    let is_a_search = marks_in(url.split_once('?').unwrap_or_default().1).next().is_some();
                    let link = self.link_of(page, node, record);
                    // A list beside the record's own page may show it for as long as that is open.
                    if link.is_none_or(|href| path_of(href) != path_of(url)) {
                        found.push((view, if is_a_search { path_of(url) } else { url }));
                    }
                    found.extend(link.map(|href| (View::Page, href)));
                }
                // The answer to a form has no address that shows it again.
                _ if page.snapshot.requests.last().is_some_and(|it| it.kind == "document" && it.is_write()) => {}
                View::Page if node > 0 => {}
                View::Form if url == record.made_at || page.follows_a_write() => {}
                // Its parent's form may have a line for it.
                View::Form if !has_its_fields(page, record) => {}
                _ => found.push((view, url)),
            }
        }
        // Any list is worth a look for a record that shows nowhere else.
        let is_only_here = !is_its_list && record.views.is_empty() && views.iter().any(|it| it.0 == View::List);
        let has_copies = views.iter().filter(|(view, _)| *view == View::List).count() > 1 && is_its_list;
        let is_still_there = !found.is_empty() && is_freshly_read(page) && record.did.contains(&Event::Deleted);
        // Another page may have a log of changes that names it.
        let is_its_own = |(view, at): &(View, &str)| record.view(*view).is_none_or(|it| path_of(it) == path_of(at));
        let is_back = is_still_there && found.iter().any(is_its_own);
        self.kinds.entry(record.kind.clone()).or_default().has_copies |= has_copies;
        let unnamed = |it: &String| !page.lexicon.concepts(it).contains("delete");
        if let Some(control) = self.deleted_by.get(&number).filter(|it| is_still_there && unnamed(it)).cloned() {
            self.note_effect(number, &control, Effect::ChangesState);
        }
        self.change(number, |record| {
            for (view, address) in found {
                if view != View::List {
                    record.ids.extend(RecordId::last_in(address).filter(|id| !id.is_in(&record.made_at)));
                }
                // The tabs of a record lie below its page.
                if record.view(view).is_none_or(|known| view == View::Page && known.starts_with(address)) {
                    record.views.insert(view, address.into());
                }
            }
            if is_only_here {
                record.lists_to_try.insert(0, url.into());
            }
            record.did.extend((!views.is_empty() && !follows_its_making).then_some(Event::Viewed));
            record.left = if is_back { Left::Kept } else { record.left };
        });
    }

    /// Where the title of a row leads, if that is to the record.
    fn link_of<'p>(&self, page: &'p Observation, row: NodeId, record: &Record) -> Option<&'p str> {
        let titles = page.subtree(row).map(|id| page.node(id)).filter(|it| record.has_mark_in(&it.name));
        titles.filter_map(|it| it.href.as_deref()).find(|href| self.ownership.has_address(href))
    }

    /// A list that has further pages, or is searched for something else, proves nothing.
    fn shows_it_gone(&self, page: &Observation, record: &Record) -> bool {
        let is_at = |view| record.view(view).is_some_and(|it| address_of(it) == address_of(page.url()));
        let has_copies_in_the_api = record.may_have_copies && record.view(View::Api).is_some();
        // A control that does not say that it deletes may only have moved the record to another list.
        let may_have_moved = record.view(View::Page).is_some()
            && self.deleted_by.get(&record.number).is_some_and(|it| !page.lexicon.concepts(it).contains("delete"));
        let is_narrowed = || {
            let query = page.search_box().and_then(|(field, _)| page.node(field).value.as_deref());
            query.is_some_and(|it| !it.is_empty() && !record.has_mark_in(it))
        };
        let is_whole = || {
            is_at(View::List)
                && page.next_page().is_none()
                && !is_narrowed()
                && !has_copies_in_the_api
                && !may_have_moved
        };
        let is_its_own = (is_at(View::Page) || is_at(View::Form)) && !self.may_have_copies(record);
        let has_failed = page
            .snapshot
            .requests
            .iter()
            .any(|it| it.own && (it.is_unavailable() || matches!(it.status, Some(401 | 403 | 500..))));
        is_freshly_read(page)
            && page.identity == record.by
            && !has_failed
            && (is_its_own || is_whole())
            && page.views_of(&record.marks).is_empty()
    }
}

fn has_its_fields(page: &Observation, record: &Record) -> bool {
    let held = page.form_holding(&record.marks).map(|form| page.values_of(form)).unwrap_or_default();
    let mut marked = held.iter().filter(|it| record.has_mark_in(&it.value));
    marked.any(|it| record.fields.iter().any(|own| own.key == it.key || own.label == it.label))
}

/// Whether what a page shows has just come from the server.
fn is_freshly_read(page: &Observation) -> bool {
    let last_call = page.snapshot.requests.iter().rfind(|it| it.own && it.is_call());
    page.snapshot.settled && (page.changed("document") || last_call.is_some_and(|it| !it.changes_data()))
}

pub(super) fn path_of(url: &str) -> &str {
    url.split('?').next().unwrap_or(url)
}
