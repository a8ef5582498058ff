//! `issues-index.yaml`: the fingerprints of all runs in one output folder.

use super::{FORMAT, stored, write_whole};
use crate::config::yaml;
use crate::findings::{Finding, Status};
use anyhow::Result;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::fs::File;
use std::path::Path;

const NAME: &str = "issues-index.yaml";

#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    format: u32,
    /// By fingerprint.
    issues: IndexMap<String, Issue>,
}

#[derive(Serialize, Deserialize)]
struct Issue {
    title: String,
    oracle: String,
    status: Status,
    first_seen: String,
    last_seen: String,
    runs: usize,
}

impl Index {
    pub fn read(output: &Path) -> Result<Self> {
        let file = output.join(NAME);
        if file.exists() { stored::read(&file) } else { Ok(Self::default()) }
    }

    /// Those that a session other than these saw first.
    pub fn fingerprints(self, except: &[&Path]) -> HashSet<String> {
        let is_earlier = |issue: &Issue| except.iter().all(|session| !session.ends_with(&issue.first_seen));
        self.issues.into_iter().filter(|(_, issue)| is_earlier(issue)).map(|(fingerprint, _)| fingerprint).collect()
    }

    /// Two runs may end at once, so each reads and writes the index under a lock.
    pub(super) fn add(output: &Path, session: &str, findings: &[Finding]) -> Result<()> {
        let lock = File::create(output.join(".index.lock"))?;
        lock.lock()?;
        let mut index = Self { format: FORMAT, ..Self::read(output)? };
        for Finding { fingerprint, title, oracle, status, .. } in findings {
            let known = index.issues.get(fingerprint);
            let issue = Issue {
                title: title.clone(),
                oracle: oracle.clone(),
                status: *status,
                first_seen: known.map_or(session, |it| &it.first_seen).into(),
                last_seen: session.into(),
                runs: known.map_or(1, |it| it.runs + usize::from(it.last_seen != session)),
            };
            index.issues.insert(fingerprint.clone(), issue);
        }
        write_whole(&output.join(NAME), yaml::to_string(&index)?.as_bytes())
    }
}
