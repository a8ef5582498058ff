//! What was left out of the readings of each page, and so was neither explored nor judged.

use crate::findings::store::log::{Covered, Row};
use crate::model::http::Request;
use crate::model::page::{Observation, route_of, without_digits};
use indexmap::IndexMap;

const MOST_SHOWN: usize = 5;

/// By route. Texts that differ only in their numbers are one.
#[derive(Default)]
pub struct Cuts(IndexMap<String, IndexMap<String, String>>);

impl Cuts {
    pub fn note(&mut self, page: &Observation) {
        let snapshot = &page.snapshot;
        let reported = snapshot.events.iter().filter(|it| it.is_a_cut()).map(|it| it.text.clone());
        let is_unread = |it: &&Request| it.kind == Request::DIRECT && it.status.is_some() && it.response_body.is_none();
        let unread = snapshot.requests.iter().filter(is_unread).map(|it| {
            format!("the answer to {} {} was too long or no text, and was not read", it.method, route_of(&it.url))
        });
        let is_busy = !snapshot.settled && snapshot.operation.is_none();
        let busy = is_busy.then(|| "it was read while it was still busy, so its text was not judged".into());
        for text in reported.chain(unread).chain(busy) {
            self.0.entry(page.route.clone()).or_default().entry(without_digits(&text)).or_insert(text);
        }
    }

    pub fn note_endless(&mut self, route: &str) {
        let text = "its links lead ever deeper into pages that look the same, and were not followed";
        self.0.entry(route.into()).or_default().insert(text.into(), text.into());
    }

    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.0.iter().map(|(route, texts)| {
            let more = (texts.len() > MOST_SHOWN).then(|| format!("and {} more", texts.len() - MOST_SHOWN));
            let shown: Vec<_> = texts.values().take(MOST_SHOWN).cloned().chain(more).collect();
            Row::new("page", route, Covered::Partial, shown.join("; "))
        })
    }
}
