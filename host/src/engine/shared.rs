//! What the workers of a run share. They take turns on one thread, and none holds a `RefCell` across a wait.

use super::Reporter;
use super::scheduler::Scheduler;
use crate::findings::store::Store;
use crate::findings::{Findings, Screenshots, Sighting};
use anyhow::Result;
use std::cell::RefCell;
use tokio::sync::{Mutex, Notify, RwLock};

pub struct Shared<'a> {
    pub scheduler: RefCell<Scheduler<'a>>,
    pub log: RefCell<RunLog<'a>>,
    /// A worker that acts has it for reading, and a replay for writing. So what becomes a finding has shown again
    /// while no other worker touched the app.
    pub acting: RwLock<()>,
    /// Held from when a step gets its number until it is written, which keeps the log in order.
    pub log_order: Mutex<()>,
    pub area_freed: Notify,
}

impl<'a> Shared<'a> {
    pub fn new(scheduler: Scheduler<'a>, log: RunLog<'a>) -> Self {
        Self {
            scheduler: scheduler.into(),
            log: log.into(),
            acting: RwLock::default(),
            log_order: Mutex::default(),
            area_freed: Notify::new(),
        }
    }
}

/// The findings so far, the files of the session, and whoever watches the run.
pub struct RunLog<'a> {
    pub store: &'a mut Store,
    pub reporter: &'a mut dyn Reporter,
    pub findings: Findings<'a>,
}

impl RunLog<'_> {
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
