//! The addresses of the run's records. Many apps number records within their parent, so an id alone tells nothing.

use crate::model::page::is_id;
use indexmap::IndexSet;
use std::collections::HashMap;

/// For each word and id, such as `issues` and `3`, the segments that have stood before them.
#[derive(Default)]
pub(super) struct Owned(HashMap<(String, String), IndexSet<Vec<String>>>);

impl Owned {
    /// For an address whose last id is ours. Returns that id.
    pub fn add(&mut self, address: &str) -> Option<String> {
        let segments = segments_of(address);
        let at = segments.iter().rposition(|it| is_id(it))?;
        self.add_below(&segments[..at].join("/"), segments[at]);
        Some(segments[at].into())
    }

    /// For an id that a create has returned, which may not look like one.
    pub fn add_below(&mut self, collection: &str, id: &str) {
        let segments = [segments_of(collection), vec![id]].concat();
        let (key, parents) = place_of(&segments);
        self.0.entry(key).or_default().insert(parents);
    }

    /// Whether the last record that an address names is ours. `None` if no record of ours has its word and its id.
    pub fn has(&self, address: &str) -> Option<bool> {
        let segments = segments_of(address);
        let last_id = segments.iter().rposition(|it| is_id(it)).unwrap_or(0);
        (last_id..segments.len()).rev().find_map(|at| self.has_at(&segments[..=at]))
    }

    pub fn words_before<'o>(&'o self, id: &'o str) -> impl Iterator<Item = &'o str> {
        self.0.keys().filter(move |it| it.1 == id).map(|it| it.0.as_str())
    }

    /// A page and the API may each leave out some of the way, as `/notes/3` does of `/cases/7/notes/3`.
    fn has_at(&self, segments: &[&str]) -> Option<bool> {
        let is_part_of = |part: &[String], whole: &[String]| {
            let mut rest = whole.iter();
            part.iter().all(|segment| rest.any(|it| it == segment))
        };
        let (key, parents) = place_of(segments);
        Some(self.0.get(&key)?.iter().any(|known| is_part_of(known, &parents) || is_part_of(&parents, known)))
    }
}

/// Of its path and its fragment.
fn segments_of(address: &str) -> Vec<&str> {
    let path = address.split_once("://").map_or(address, |(_, rest)| rest.split_once('/').map_or("", |it| it.1));
    path.split('#')
        .filter_map(|it| it.split('?').next())
        .flat_map(|it| it.split('/'))
        .filter(|it| !it.is_empty())
        .collect()
}

fn place_of(segments: &[&str]) -> ((String, String), Vec<String>) {
    let is_of_the_api = |it: &&&str| **it == "api" || it.strip_prefix('v').is_some_and(|it| it.parse::<f32>().is_ok());
    let mut backwards = segments.iter().rev().map(ToString::to_string);
    let (id, word) = (backwards.next().unwrap_or_default(), backwards.next().unwrap_or_default());
    let parents = segments[..segments.len().saturating_sub(2)].iter().filter(|it| !is_of_the_api(it));
    ((word, id), parents.map(ToString::to_string).collect())
}
