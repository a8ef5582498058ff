//! The earlier sessions of one charter on one target.

use super::log::Dropped;
use super::stored::Basis;
use super::{Index, RunInfo, StoredRun};
use crate::findings::{Finding, Status};
use indexmap::IndexMap;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const MOST_SESSIONS: usize = 20;

#[derive(Default)]
pub struct Earlier {
    pub sessions: usize,
    /// The path-memory keys of their steps.
    pub keys: HashSet<String>,
    pub dropped: Vec<Dropped>,
    /// The findings of the latest session that finished, the gravest first.
    pub findings: Vec<Finding>,
    pub index: Index,
    /// One line for each session that could not be read.
    pub warnings: Vec<String>,
}

impl Earlier {
    pub fn read(output: &Path, run: &RunInfo, except: Option<&Path>) -> Self {
        let mut earlier = Self::default();
        let mut findings = IndexMap::new();
        let mut has_a_whole_run = false;
        for folder in sessions_of(output, run).iter().filter(|it| Some(it.as_path()) != except).take(MOST_SESSIONS) {
            match StoredRun::open(folder) {
                Ok(run) => {
                    earlier.sessions += 1;
                    // A whole run has looked at all the findings before it, and kept those that still show.
                    let news = run.findings.into_iter().filter(|it| {
                        !has_a_whole_run && it.status != Status::Inconclusive && !it.repro.repro.is_empty()
                    });
                    for finding in news {
                        findings.entry(finding.fingerprint.clone()).or_insert(finding);
                    }
                    has_a_whole_run |= !run.steps.is_empty();
                    earlier.keys.extend(run.steps.into_iter().map(|step| step.key));
                    earlier.dropped.extend(run.dropped);
                }
                Err(error) => earlier.warnings.push(format!("an earlier session is ignored: {error:#}")),
            }
        }
        earlier.findings = findings.into_values().collect();
        earlier.findings.sort_by_key(|finding| finding.status);
        earlier
    }
}

/// Those of a run's charter, target and shard, the newest first.
pub fn sessions_of(output: &Path, RunInfo { charter, shard, .. }: &RunInfo) -> Vec<PathBuf> {
    let is_its_own = |basis: &Basis| {
        basis.name == charter.name && basis.charter["target"] == charter.target.as_str() && basis.shard == *shard
    };
    sessions_in(output).into_iter().filter(|(basis, _)| is_its_own(basis)).map(|(_, folder)| folder).collect()
}

/// The newest first.
pub fn sessions_in(output: &Path) -> Vec<(Basis, PathBuf)> {
    let folders = std::fs::read_dir(output.join("sessions")).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found: Vec<_> = folders.filter_map(|folder| Some((Basis::read(&folder).ok()?, folder))).collect();
    found.sort_by_key(|(basis, _)| std::cmp::Reverse(basis.started_ms));
    found
}
