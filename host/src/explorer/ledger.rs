//! What the workers of a run share: one path memory, one frontier, one set of findings and one log.

use super::Reporter;
use super::coverage::Coverage;
use super::frontier::{Frontier, Turf};
use super::memory::PathMemory;
use super::share::Share;
use crate::store::Store;
use crate::triage::{Findings, Shots, Sighting};
use anyhow::Result;
use std::cell::RefCell;
use tokio::sync::{Mutex, Notify, RwLock};

pub struct Shared<'a> {
    /// The workers take turns on one thread, and none holds this across a wait.
    pub ledger: RefCell<Ledger<'a>>,
    /// A worker that acts has it for reading, and a replay for writing. So what becomes a finding has shown again
    /// while no other worker touched the app.
    pub floor: RwLock<()>,
    /// Held from when a step gets its number until it is written, which keeps the log in order.
    pub pen: Mutex<()>,
    pub turf_freed: Notify,
}

pub struct Ledger<'a> {
    pub store: &'a mut Store,
    pub reporter: &'a mut dyn Reporter,
    pub memory: PathMemory,
    pub frontier: Frontier<'a>,
    pub coverage: Coverage<'a>,
    pub findings: Findings<'a>,
    pub share: Option<Share>,
    pub idle_steps: usize,
    /// For each endpoint, how it stood when the lenses were last asked about it.
    pub endpoint_standings: Vec<(bool, bool)>,
    /// One for each step that is under way.
    pub taken: Vec<Turf>,
}

impl<'a> From<Ledger<'a>> for Shared<'a> {
    fn from(ledger: Ledger<'a>) -> Self {
        Self { ledger: ledger.into(), floor: RwLock::default(), pen: Mutex::default(), turf_freed: Notify::new() }
    }
}

impl Ledger<'_> {
    /// Returns the finding's id.
    pub fn file(&mut self, sighting: Sighting, shots: &Shots) -> Result<String> {
        let finding = self.findings.file(sighting);
        self.store.add_evidence(finding, shots)?;
        self.store.write_finding(finding)?;
        self.reporter.finding(finding);
        Ok(finding.id.clone())
    }
}
