//! `explore-accepted.yaml`: the changes that were meant. It is made for committing, so it names no host and no run.

use super::{Change, Kind};
use crate::config::yaml;
use crate::findings::store::{self, FORMAT};
use crate::model::page::route_of;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const FILE: &str = "explore-accepted.yaml";
const HEADING: &str = "# Changes that were meant. `explore accept` adds one; delete its entry to take that back.\n";

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Accepted {
    format: u32,
    /// By id, so that two branches seldom add at the same line.
    changes: BTreeMap<String, Entry>,
}

/// Only its id counts. The rest is for whoever reviews the file.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    kind: Option<Kind>,
    title: String,
    #[serde(rename = "where")]
    place: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    why: String,
}

/// Beside the charter's file, or in the current folder if there is none.
pub fn file_for(charter: Option<&Path>) -> PathBuf {
    charter.map_or(FILE.into(), |it| it.with_file_name(FILE))
}

impl Accepted {
    pub fn read(file: &Path) -> Result<Self> {
        if !file.exists() {
            return Ok(Self::default());
        }
        let read = || yaml::typed::<Self>(yaml::without_empty_keys(yaml::read_input(file)?));
        let accepted = read().with_context(|| format!("cannot read {}", file.display()))?;
        ensure!(accepted.format <= FORMAT, "{} has format {}; upgrade explore", file.display(), accepted.format);
        Ok(accepted)
    }

    pub fn has(&self, change: &Change) -> bool {
        self.changes.contains_key(&change.id)
    }

    pub fn add(&mut self, change: &Change, why: Option<&str>) {
        let entry = self.changes.entry(change.id.clone()).or_default();
        (entry.kind, entry.title, entry.place) = (Some(change.kind), change.title.clone(), route_of(&change.place));
        why.into_iter().for_each(|why| entry.why = why.into());
    }

    pub fn write(self, file: &Path) -> Result<()> {
        store::write_whole(file, (HEADING.to_string() + &yaml::to_string(&Self { format: FORMAT, ..self })?).as_bytes())
    }
}
