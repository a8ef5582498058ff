//! `report.html`: one page with everything in it, made from a session's files alone.

mod map;
mod pictures;
mod tables;
mod tested;

use super::finding::FindingView;
use super::people::People;
use super::templates;
use crate::findings::Finding;
use crate::findings::comparison::Comparison;
use crate::findings::store::log::{Covered, Dropped, Header, RecordRow, Row, Step, Stop};
use crate::findings::store::{self, StoredRun};
use anyhow::Result;
use indexmap::IndexSet;
use map::Map;
use pictures::Pictures;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::path::PathBuf;
use tables::TableView;
use tested::Tested;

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
    findings: Vec<&'a Finding>,
    gaps: Vec<&'a Row>,
    pub comparison: &'a Option<Comparison>,
}

impl<'a> RunSummary<'a> {
    pub fn of(run: &'a StoredRun) -> Self {
        let StoredRun { header, steps, dropped, stop_reason, coverage, records, comparison, .. } = run;
        let mut findings = Vec::from_iter(&run.findings);
        findings.sort_by(|one, other| {
            (one.status, one.harm())
                .cmp(&(other.status, other.harm()))
                .then(other.confidence.total_cmp(&one.confidence))
        });
        findings.sort_by_key(|it| comparison.as_ref().is_some_and(|all| !all.regressions.contains(&it.id)));
        let gaps = coverage.iter().filter(|row| row.status != Covered::Done).collect();
        Self { header, steps, dropped_hypotheses: dropped, stop_reason, coverage, records, findings, gaps, comparison }
    }
}

/// Returns the file.
pub fn write(run: &StoredRun) -> Result<PathBuf> {
    let (summary, evidence) = (RunSummary::of(run), store::evidence_folder(&run.folder));
    let (people, pages, mut pictures) = (People::of(&run.basis), run.pages()?, Pictures::default());
    let logs =
        ["console.log", "network.log"].map(|name| std::fs::read_to_string(evidence.join(name)).unwrap_or_default());
    let log_lines = lines_by_step(&logs);

    let mut findings = summary.findings.clone();
    findings.sort_by_key(|it| (heading_of(it, run).0, it.harm()));
    let mut exhibit = |finding: &Finding| {
        let file = run.finding_files.get(&finding.id).map(|file| file.display().to_string());
        let mut exhibit = json!(FindingView::of(finding, file, run));
        for moment in ["after", "before"] {
            exhibit[moment] = json!(pictures.source(&evidence.join(format!("{}-{moment}.png", finding.id))));
        }
        // A long probe goes through many pages, and most have nothing to do with one finding.
        let is_its_own = |line: &&&str| !finding.repro.probe.long || line.contains(&format!("{} ", finding.place));
        let lines = log_lines.get(&finding.step).into_iter().flatten().filter(is_its_own);
        exhibit["log"] = json!(Vec::from_iter(lines.take(MOST_LOG_LINES)));
        exhibit
    };
    let groups = findings.chunk_by(|one, other| heading_of(one, run) == heading_of(other, run));
    let groups = Value::from_iter(groups.map(|all| {
        json!({ "heading": heading_of(all[0], run).1, "exhibits": Value::from_iter(all.iter().map(|it| exhibit(it))) })
    }));
    let changes = Value::from_iter(run.comparison.iter().flat_map(|it| &it.changes).map(|change| {
        let [base, head] = ["base", "head"].map(|build| pictures.source(&change.picture(&run.folder, build)));
        json!({ "change": change, "base": base, "head": head })
    }));
    let mut first_seen: HashMap<String, Vec<&String>> = HashMap::new();
    run.findings.iter().for_each(|it| first_seen.entry(it.step.to_string()).or_default().push(&it.id));
    let mut context = json!({
        "run": summary,
        "session": run.folder,
        "failures": run.findings.iter().filter(|it| it.fails()).count(),
        "groups": groups,
        "changes": changes,
        "has_linked_pictures": pictures.has_links,
        "tested": Tested::of(run, &pages),
        "map": Map::of(run, &pages),
        "tables": Vec::from_iter(run.tables.iter().map(|it| TableView::of(it, run, &people))),
        "first_seen": first_seen,
        "people": people.by_id(),
    });
    people.put_in(&mut context);
    let file = run.folder.join(FILE);
    store::write_whole(&file, templates::render(FILE, &context)?.as_bytes())?;
    Ok(file)
}

/// With its rank.
fn heading_of(finding: &Finding, run: &StoredRun) -> (usize, String) {
    match &run.comparison {
        Some(it) if it.regressions.contains(&finding.id) => (0, "Regressions".into()),
        Some(it) if it.persisting.contains(&finding.id) => (2, "On the base too".into()),
        Some(_) => (1, "Other findings".into()),
        None => (finding.harm() as usize, finding.harm().to_string()),
    }
}

/// Less the files that loaded well.
fn lines_by_step(logs: &[String]) -> HashMap<usize, IndexSet<&str>> {
    let is_routine = |line: &str| {
        let is_a_call = ["(document)", "(xhr)", "(fetch)", "(direct)"].iter().any(|kind| line.ends_with(kind));
        !is_a_call && (line.contains("→ 200") || line.contains("→ 304"))
    };
    let mut all: HashMap<_, IndexSet<_>> = HashMap::new();
    let lines =
        logs.iter().flat_map(|log| log.lines()).filter_map(|line| line.strip_prefix("[step ")?.split_once("] "));
    for (step, line) in lines.filter_map(|(step, line)| Some((step.parse().ok()?, line))).filter(|it| !is_routine(it.1))
    {
        all.entry(step).or_default().insert(line);
    }
    all
}
