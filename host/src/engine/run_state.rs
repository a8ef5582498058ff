//! What the workers of a run share: one path memory, one frontier, one set of findings and one log.

use super::Reporter;
use super::coverage::Coverage;
use super::frontier::{Frontier, WorkArea};
use super::share::Share;
use crate::findings::store::Store;
use crate::findings::{Findings, Screenshots, Sighting};
use crate::knowledge::api::Readiness;
use crate::knowledge::memory::PathMemory;
use anyhow::Result;
use std::cell::RefCell;
use std::collections::HashSet;
use tokio::sync::{Mutex, Notify, RwLock};

pub struct Shared<'a> {
    /// The workers take turns on one thread, and none holds this across a wait.
    pub state: RefCell<RunState<'a>>,
    /// A worker that acts has it for reading, and a replay for writing. So what becomes a finding has shown again
    /// while no other worker touched the app.
    pub acting: RwLock<()>,
    /// Held from when a step gets its number until it is written, which keeps the log in order.
    pub log_order: Mutex<()>,
    pub area_freed: Notify,
}

pub struct RunState<'a> {
    pub store: &'a mut Store,
    pub reporter: &'a mut dyn Reporter,
    pub memory: PathMemory,
    pub frontier: Frontier<'a>,
    pub coverage: Coverage<'a>,
    pub findings: Findings<'a>,
    pub share: Option<Share>,
    pub idle_steps: usize,
    /// For each endpoint, how ready it was when the lenses were last asked about it.
    pub endpoint_readiness: Vec<Readiness>,
    /// One for each step that is under way.
    pub taken: Vec<WorkArea>,
    /// The requests that get a 401 in a new session too, by method and route.
    pub always_refused: HashSet<String>,
}

impl<'a> From<RunState<'a>> for Shared<'a> {
    fn from(state: RunState<'a>) -> Self {
        Self { state: state.into(), acting: RwLock::default(), log_order: Mutex::default(), area_freed: Notify::new() }
    }
}

impl RunState<'_> {
    /// Returns the finding's id.
    pub fn file(&mut self, sighting: Sighting, shots: &Screenshots) -> Result<String> {
        let known = self.findings.count();
        let finding = self.findings.file(sighting);
        if let Err(error) = self.store.add_evidence(finding, shots).and_then(|()| self.store.write_finding(finding)) {
            // A resumed run would take it for known, and never write what it lacks.
            self.findings.truncate(known);
            return Err(error);
        }
        self.reporter.finding(finding);
        Ok(finding.id.clone())
    }
}
