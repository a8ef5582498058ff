//! `report.html`: one page with everything in it, made from a session's files alone.

mod map;

use crate::findings::comparison::{Change, Comparison};
use crate::findings::store::log::RecordRow;
use crate::findings::store::log::{Covered, Dropped, Header, Row, Step, Stop};
use crate::findings::store::{self, StoredRun};
use crate::findings::{Finding, Screenshots};
use crate::model::verdict::Table;
use crate::output::templates;
use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::json;
use std::path::PathBuf;

pub const FILE: &str = "report.html";
const MOST_LOG_LINES: usize = 12;

/// A session as its readers want it: the most important finding first.
#[derive(Serialize)]
pub struct RunSummary<'a> {
    #[serde(flatten)]
    header: &'a Header,
    steps: &'a [Step],
    dropped_hypotheses: &'a [Dropped],
    stop_reason: &'a Option<Stop>,
    coverage: &'a [Row],
    records: &'a [RecordRow],
    tables: &'a [Table],
    findings: Vec<&'a Finding>,
    gaps: Vec<&'a Row>,
    pub comparison: &'a Option<Comparison>,
}

impl<'a> RunSummary<'a> {
    pub fn of(run: &'a StoredRun) -> Self {
        let StoredRun { header, steps, dropped, stop_reason, coverage, records, tables, comparison, .. } = run;
        let mut findings = Vec::from_iter(&run.findings);
        findings.sort_by(|one, other| one.status.cmp(&other.status).then(other.confidence.total_cmp(&one.confidence)));
        findings.sort_by_key(|it| comparison.as_ref().is_some_and(|all| !all.regressions.contains(&it.id)));
        let gaps = coverage.iter().filter(|row| row.status != Covered::Done).collect();
        Self {
            header,
            steps,
            dropped_hypotheses: dropped,
            stop_reason,
            coverage,
            records,
            tables,
            findings,
            gaps,
            comparison,
        }
    }
}

/// Returns the file.
pub fn write(run: &StoredRun) -> Result<PathBuf> {
    let (summary, evidence) = (RunSummary::of(run), store::evidence_folder(&run.folder));
    let logs =
        ["console.log", "network.log"].map(|name| std::fs::read_to_string(evidence.join(name)).unwrap_or_default());
    let exhibit = |finding: &Finding| {
        let file = run.finding_files.get(&finding.id).map(|file| file.display().to_string());
        let Screenshots { before, after } = run.shots(finding);
        json!({
            "finding": finding,
            "actions": Vec::from_iter(finding.repro.repro.iter().map(ToString::to_string)),
            "before": before.map(|png| BASE64_STANDARD.encode(png)),
            "after": BASE64_STANDARD.encode(after),
            "log": logs.iter().flat_map(|log| lines_about(log, finding.step)).take(MOST_LOG_LINES).collect::<indexmap::IndexSet<_>>(),
            "file": file,
        })
    };
    let pictured = |change: &Change| {
        let picture =
            |build| std::fs::read(change.picture(&run.folder, build)).ok().map(|it| BASE64_STANDARD.encode(it));
        json!({ "change": change, "base": picture("base"), "head": picture("head") })
    };
    let context = json!({
        "changes": Vec::from_iter(run.comparison.iter().flat_map(|it| &it.changes).map(pictured)),
        "run": summary,
        "session": run.folder,
        "exhibits": Vec::from_iter(summary.findings.iter().copied().map(exhibit)),
        "failures": summary.findings.iter().filter(|it| it.fails()).count(),
        "map": map::draw(summary.steps),
    });
    let file = run.folder.join(FILE);
    store::write_whole(&file, templates::render(FILE, &context)?.as_bytes())?;
    Ok(file)
}

/// A step's lines, less the files that loaded well.
fn lines_about(log: &str, step: usize) -> impl Iterator<Item = &str> {
    let prefix = format!("[step {step}] ");
    let is_routine = |line: &str| {
        let is_a_call = ["(document)", "(xhr)", "(fetch)", "(direct)"].iter().any(|kind| line.ends_with(kind));
        !is_a_call && (line.contains("→ 200") || line.contains("→ 304"))
    };
    log.lines().filter_map(move |line| line.strip_prefix(&prefix)).filter(move |line| !is_routine(line))
}
