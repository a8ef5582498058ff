//! The data of an app that keeps it in the browser's local storage, which can be put back as it once was.

use super::driver::Tab;
use crate::config::charter::{Item, OriginStorage, StorageState};
use crate::model::mark::marks_in;
use crate::model::page::Observation;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use url::Url;

/// Every page that has untried probes may hold a copy.
const MOST_BYTES: usize = 64 * 1024;

/// The items that actions have changed without a word to the server.
#[derive(Clone, Default)]
pub struct LocalData {
    origin: String,
    items: BTreeMap<String, Arc<str>>,
    /// Those of the pages on which they changed.
    paths: BTreeSet<String>,
}

impl LocalData {
    /// The data after an action, if that has changed it.
    pub async fn after(&self, tab: &dyn Tab, before: &Observation, after: &Observation) -> Option<Self> {
        let is_local = after.follows_a_write() && !after.snapshot.requests.iter().any(|it| it.own && it.is_call());
        if !after.changed("storage") || (!is_local && self.items.is_empty()) {
            return None;
        }
        let origin = Url::parse(after.url()).ok()?.origin().ascii_serialization();
        let mut items = if origin == self.origin { self.items.clone() } else { BTreeMap::new() };
        items.retain(|name, _| after.snapshot.storage.iter().any(|(it, _)| it == name));
        let changed = after.snapshot.storage.iter().filter(|it| !before.snapshot.storage.contains(it));
        for (name, _) in changed.filter(|(name, _)| is_local || self.items.contains_key(name)) {
            let value = tab.live_page().ok()?.location(None, name).await.ok()?.stored;
            items.extend(value.map(|value| (name.clone(), value.into())));
        }
        let fits = items.values().map(|it| it.len()).sum::<usize>() <= MOST_BYTES;
        let paths = self.paths.iter().cloned().chain([before, after].map(path_of)).collect();
        Some(if fits { Self { origin, items, paths } } else { Self::default() })
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        self.origin != other.origin || self.items != other.items
    }

    /// Without a record of ours it is only settings, which no probe needs.
    pub fn bears_on(&self, page: &Observation) -> bool {
        self.paths.contains(&path_of(page)) && self.items.values().any(|value| marks_in(value).next().is_some())
    }

    pub async fn write_to(&self, tab: &dyn Tab) -> Result<()> {
        let item = |(name, value): (&String, &Arc<str>)| Item { name: name.clone(), value: value.to_string() };
        let local_storage = self.items.iter().map(item).collect();
        let origins = vec![OriginStorage { origin: self.origin.clone(), local_storage, ..OriginStorage::default() }];
        tab.storage().write(&StorageState { origins, ..StorageState::default() }).await
    }
}

/// A fragment of one word is often a filter of the same list.
fn path_of(page: &Observation) -> String {
    let filtered = page.route.split_once('#').filter(|(_, fragment)| fragment.matches('/').count() <= 1);
    filtered.map_or(&*page.route, |(path, _)| path).into()
}
