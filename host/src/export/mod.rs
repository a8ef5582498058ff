//! Findings and runs in the forms that other tools take.

pub mod curl;
pub mod junit;
pub mod playwright;
pub mod templates;

use crate::report::Digest;
use crate::triage::Finding;
use anyhow::Result;
use serde_json::json;

pub fn ticket(finding: &Finding, file: &str, run: &Digest) -> Result<String> {
    let actions: Vec<_> = finding.repro.repro.iter().map(ToString::to_string).collect();
    let context = json!({ "finding": finding, "actions": actions, "file": file, "run": run, "version": env!("CARGO_PKG_VERSION") });
    templates::render("ticket.md", &context)
}

/// For the page of a CI job.
pub fn summary(run: &Digest) -> Result<String> {
    templates::render("summary.md", run)
}
