//! `issues-index.yaml`: the findings of all runs in one output folder, and what the team has said of them.

use super::{FORMAT, stored, write_whole};
use crate::config::yaml;
use crate::findings::{Finding, Mark, State, Status};
use anyhow::Result;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::path::Path;

const NAME: &str = "issues-index.yaml";

#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    format: u32,
    /// By fingerprint.
    pub issues: IndexMap<String, Issue>,
}

/// Sessions go by the names of their folders.
#[derive(Serialize, Deserialize)]
pub struct Issue {
    pub title: String,
    pub oracle: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub rule: String,
    pub status: Status,
    #[serde(flatten)]
    pub mark: Mark,
    pub first_seen: String,
    pub last_seen: String,
    pub runs: usize,
    /// The session that looked for it and did not find it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixed_in: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub came_back_in: Option<String>,
    /// Where it last showed, and the path-memory key of that step.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub target: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub step: String,
}

impl Index {
    pub fn read(output: &Path) -> Result<Self> {
        let file = output.join(NAME);
        if file.exists() { stored::read(&file) } else { Ok(Self::default()) }
    }

    /// Two runs may end at once, so each reads and writes the index under a lock.
    pub fn change<T>(output: &Path, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let lock = File::create(output.join(".index.lock"))?;
        lock.lock()?;
        let mut index = Self { format: FORMAT, ..Self::read(output)? };
        let result = change(&mut index)?;
        write_whole(&output.join(NAME), yaml::to_string(&index)?.as_bytes())?;
        Ok(result)
    }

    /// Less what these sessions saw first, unless someone has marked it since.
    pub fn before(mut self, sessions: &[&Path]) -> Self {
        self.issues.retain(|_, issue| {
            let first = issue.came_back_in.as_ref().unwrap_or(&issue.first_seen);
            issue.mark.state != State::Open || sessions.iter().all(|session| !session.ends_with(first))
        });
        self
    }

    /// Says of a finding whether it is new, and how it is marked. One that was fixed is new again.
    pub fn label(&self, finding: &mut Finding) {
        let issue = self.issues.get(&finding.fingerprint);
        finding.new = issue.is_none_or(|it| it.fixed_in.is_some());
        finding.marked = issue.map(Issue::mark_if_seen).filter(|it| it.state != State::Open);
    }

    pub(super) fn note_sighting(&mut self, finding: &Finding, session: &str, target: &str, step: &str) {
        let known = self.issues.get(&finding.fingerprint);
        let issue = Issue {
            title: finding.title.clone(),
            oracle: finding.oracle.clone(),
            rule: finding.rule.clone(),
            status: finding.status,
            mark: known.map(Issue::mark_if_seen).unwrap_or_default(),
            first_seen: known.map_or(session, |it| &it.first_seen).into(),
            last_seen: session.into(),
            runs: known.map_or(1, |it| it.runs + usize::from(it.last_seen != session)),
            fixed_in: None,
            came_back_in: known.and_then(|it| it.fixed_in.as_ref().map(|_| session.into()).or(it.came_back_in.clone())),
            target: target.into(),
            step: known.filter(|_| step.is_empty()).map_or(step, |it| &it.step).into(),
        };
        self.issues.insert(finding.fingerprint.clone(), issue);
    }
}

impl Issue {
    /// The ticket of a bug that was fixed has been closed.
    fn mark_if_seen(&self) -> Mark {
        let is_closed = self.fixed_in.is_some() && self.mark.state == State::Filed;
        Mark { state: if is_closed { State::Open } else { self.mark.state }, ..self.mark.clone() }
    }
}
