//! Findings and runs in the forms that other tools take.

pub mod access;
pub mod curl;
mod ids;
pub mod junit;
pub mod playwright;

use super::finding::FindingView;
use super::people::People;
use super::templates;
use crate::findings::Finding;
use crate::findings::store::StoredRun;
use crate::output::report::RunSummary;
use anyhow::Result;
use serde_json::json;

pub fn ticket(finding: &Finding, file: &str, run: &StoredRun) -> Result<String> {
    let exhibit = FindingView::of(finding, Some(file.into()), run);
    let mut context = json!({ "exhibit": exhibit, "run": run.header, "version": env!("CARGO_PKG_VERSION") });
    People::of(&run.basis).put_in(&mut context);
    templates::render("ticket.md", &context)
}

/// For the page of a CI job.
pub fn summary(run: &RunSummary) -> Result<String> {
    templates::render(if run.comparison.is_some() { "comparison.md" } else { "summary.md" }, run)
}
