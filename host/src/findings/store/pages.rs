//! `pages.jsonl`: each route when it is first linked to, and when it is first opened.

use super::append;
use crate::model::page::{NodeId, Observation, route_of};
use crate::model::plain;
use crate::model::probe::Trail;
use anyhow::Result;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::path::Path;
use url::Url;

const FILE: &str = "pages.jsonl";
const MOST: usize = 10_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Page {
    pub route: String,
    pub opened: bool,
    /// The route that first linked or led to it.
    pub from: Option<String>,
}

/// By route.
#[derive(Default)]
pub struct Pages {
    pub all: IndexMap<String, Page>,
    unwritten: String,
}

impl Pages {
    /// `None` for a session that has no such file.
    pub fn read(session: &Path) -> Option<Self> {
        let text = std::fs::read_to_string(session.join(FILE)).ok()?;
        let lines = text.lines().filter_map(|line| serde_json::from_str::<Page>(line).ok());
        Some(Self { all: lines.map(|it| (it.route.clone(), it)).collect(), unwritten: String::new() })
    }

    pub fn note_trail(&mut self, trail: &Trail) {
        let drawn = trail
            .pages
            .iter()
            .enumerate()
            .filter(|(_, it)| it.snapshot.operation.is_none() && it.url().starts_with("http"));
        let mut from = None;
        for (at, page) in drawn {
            // A link that is followed may lead on to another address.
            let loaded = page
                .snapshot
                .requests
                .iter()
                .filter(|it| it.own && it.kind == "document" && !it.is_write() && it.status.is_some());
            let followed = at.checked_sub(1).filter(|it| trail.pages[*it].url() != page.url());
            let followed = followed.and_then(|it| link_on(&trail.pages[it], trail.turns[it].target?));
            for url in followed.into_iter().chain(loaded.map(|it| it.url.as_str())).chain([page.url()]) {
                self.note(url, true, from);
            }
            for link in page.controls(page.ids()).filter_map(|id| link_on(page, id)) {
                self.note(link, false, Some(&page.route));
            }
            from = Some(&page.route);
        }
    }

    pub fn note(&mut self, url: &str, opened: bool, from: Option<&String>) {
        let route = route_of(url);
        let known = self.all.get(&route);
        if known.map_or(self.all.len() < MOST, |it| opened && !it.opened) {
            let from = known.map_or(from.filter(|it| **it != route).cloned(), |it| it.from.clone());
            let page = Page { route: route.clone(), opened, from };
            self.unwritten += &(plain::json(&serde_json::json!(page).to_string()) + "\n");
            self.all.insert(route, page);
        }
    }

    pub fn write(&mut self, session: &Path) -> Result<()> {
        append(&session.join(FILE), &self.unwritten).map(|()| self.unwritten.clear())
    }
}

/// The address of a link to another page of the app. A download and a way to sign out are none.
fn link_on(page: &Observation, id: NodeId) -> Option<&str> {
    let (node, own) = (page.node(id), Url::parse(page.url()).ok()?);
    let url = Url::parse(node.href.as_ref()?).ok().filter(|it| it.origin() == own.origin())?;
    let is_a_file = mime_guess::from_path(url.path()).first().is_some_and(|it| {
        matches!(it.type_().as_str(), "image" | "audio" | "video")
            || matches!(it.subtype().as_str(), "pdf" | "zip" | "csv")
    });
    node.href
        .as_deref()
        .filter(|_| !is_a_file && node.attribute("download").is_none() && !page.is_about_any(id, &["sign-out"]))
}
