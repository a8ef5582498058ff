//! Findings and runs in the forms that other tools take.

pub mod access;
pub mod curl;
mod ids;
pub mod junit;
pub mod playwright;

use super::templates;
use crate::findings::Finding;
use crate::output::report::RunSummary;
use anyhow::Result;
use serde_json::json;

pub fn ticket(finding: &Finding, file: &str, run: &RunSummary) -> Result<String> {
    let actions: Vec<_> = finding.repro.repro.iter().map(ToString::to_string).collect();
    let context = json!({ "finding": finding, "actions": actions, "file": file, "run": run, "version": env!("CARGO_PKG_VERSION") });
    templates::render("ticket.md", &context)
}

/// For the page of a CI job.
pub fn summary(run: &RunSummary) -> Result<String> {
    templates::render(if run.comparison.is_some() { "comparison.md" } else { "summary.md" }, run)
}
