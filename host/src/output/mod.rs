//! What is made from stored sessions: the report, exports, and one session from a charter's shards.

pub mod export;
mod finding;
pub mod merge;
mod people;
pub mod report;
pub mod templates;

use crate::findings::store::StoredRun;
use anyhow::Result;
use std::path::PathBuf;

/// Writes the files that follow from a finished session, and returns its report.
pub fn write_session_files(run: &StoredRun) -> Result<PathBuf> {
    run.write_script(&export::curl::script(&run.findings))?;
    report::write(run)
}
