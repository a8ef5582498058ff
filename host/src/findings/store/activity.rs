//! `activity.json`: what each lens and oracle was asked in a run, what it said, and what became of that.

use super::{FORMAT, write_whole};
use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::path::Path;

const FILE: &str = "activity.json";
/// Of one fate and one lens or oracle. The rest are only counted.
pub const MOST_ENTRIES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    #[strum(to_string = "done")]
    Done,
    #[strum(to_string = "became a finding")]
    Finding,
    #[strum(to_string = "came to nothing")]
    Unfinished,
    #[strum(to_string = "stopped by the guard")]
    Stopped,
    #[strum(to_string = "outranked")]
    Outranked,
    #[strum(to_string = "known to path memory")]
    Known,
    #[strum(to_string = "dropped")]
    Dropped,
}

/// A probe or a verdict.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub what: String,
    #[serde(rename = "where")]
    pub route: String,
    /// A verdict's rule.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub rule: String,
    pub times: usize,
    pub fate: Fate,
    pub detail: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Account {
    pub id: String,
    /// `heuristic`, `tour` or `oracle`.
    pub kind: String,
    /// Why it did not run, if it did not.
    pub not_run: Option<String>,
    pub asked: usize,
    /// The first of those that it was asked about.
    pub routes: Vec<String>,
    /// In how many steps an oracle had something to check.
    pub checked: usize,
    /// In how many steps each rule applied. `None` where its oracle does not say.
    pub rules: IndexMap<String, Option<usize>>,
    pub fates: IndexMap<Fate, usize>,
    pub entries: Vec<Entry>,
    /// Each line, with how often it came.
    pub log: IndexMap<String, usize>,
    pub faults: Vec<String>,
}

impl Account {
    pub fn with_entries(mut self, mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(|it| it.fate);
        for alike in entries.chunk_by(|first, second| first.fate == second.fate) {
            self.fates.insert(alike[0].fate, alike.len());
            self.entries.extend(alike.iter().take(MOST_ENTRIES).cloned());
        }
        self
    }

    pub fn is_an_oracle(&self) -> bool {
        self.kind == "oracle"
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    plugins: Vec<Account>,
}

pub fn write(session: &Path, plugins: Vec<Account>) -> Result<()> {
    write_whole(&session.join(FILE), &serde_json::to_vec(&Stored { format: FORMAT, plugins })?)
}

pub fn read(session: &Path) -> Result<Vec<Account>> {
    let file = session.join(FILE);
    let lacking = "it was killed, merged from shards, or run by an earlier release; run it again, or name a shard";
    ensure!(file.is_file(), "{} has no {FILE}: {lacking}", session.display());
    let read = || anyhow::Ok(serde_json::from_slice::<Stored>(&std::fs::read(&file)?)?.plugins);
    read().with_context(|| format!("cannot read {}", file.display()))
}
