//! JUnit XML, for a run or a QA plan.

use crate::engine::Outcome;
use crate::findings::Finding;
use crate::findings::comparison::Change;
use crate::findings::store::log::{Covered, Row};
use crate::output::templates;
use anyhow::Result;
use serde::Serialize;
use serde_json::json;

#[derive(Serialize)]
pub struct Case {
    pub group: String,
    pub name: String,
    /// `passed`, `failure`, `error` or `skipped`.
    pub outcome: &'static str,
    pub message: String,
}

pub fn suite(name: &str, cases: &[Case]) -> Result<String> {
    templates::render("junit.xml", &json!({ "name": name, "cases": cases }))
}

/// A case for the run itself, for each finding and change, and for each row of the coverage check. `fails` takes an id.
pub fn of_run(name: &str, outcome: &Outcome, fails: impl Fn(&str) -> bool) -> Result<String> {
    let stop = &outcome.ending.stop_reason;
    let run = Case {
        group: "run".into(),
        name: "the run comes to an end".into(),
        outcome: if stop.kind.is_a_breakdown() { "error" } else { "passed" },
        message: format!("{}: {}", stop.kind, stop.detail),
    };
    let finding = |it: &Finding| Case {
        group: it.oracle.clone(),
        name: it.title.clone(),
        outcome: if fails(&it.id) { "failure" } else { "skipped" },
        message: format!("{} {} at {}: expected {}, found {}", it.status, it.id, it.place, it.expected, it.actual),
    };
    let change = |it: &Change| Case {
        group: format!("change.{}", it.kind),
        name: it.title.clone(),
        outcome: if fails(&it.id) { "failure" } else { "skipped" },
        message: format!("{} at {}: the base has {}, the new build {}", it.id, it.place, it.base, it.head),
    };
    let changes = outcome.comparison().into_iter().flat_map(|it| &it.changes).map(change);
    let row = |it: &Row| Case {
        group: format!("coverage.{}", it.kind),
        name: it.item.clone(),
        outcome: if it.status == Covered::Done { "passed" } else { "skipped" },
        message: format!("{}: {}", it.status, it.detail),
    };
    let cases = [run]
        .into_iter()
        .chain(outcome.findings.iter().map(finding))
        .chain(changes)
        .chain(outcome.ending.coverage.iter().map(row));
    suite(name, &Vec::from_iter(cases))
}
