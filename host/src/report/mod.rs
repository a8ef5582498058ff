//! `report.html`: one page with everything in it, made from a session's files alone.

mod map;

use crate::export::templates;
use crate::store::log::{Covered, Dropped, Row, Step, Stop};
use crate::store::{self, LOG, StoredRun};
use crate::triage::{Finding, Status};
use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub const FILE: &str = "report.html";
const MOST_LOG_LINES: usize = 12;

/// A session as its readers want it: the most important finding first.
#[derive(Serialize, Deserialize)]
pub struct Digest {
    target: String,
    goal: String,
    charter: String,
    seed: u64,
    started: String,
    policy: String,
    writes: String,
    #[serde(default)]
    steps: Vec<Step>,
    #[serde(default)]
    dropped_hypotheses: Vec<Dropped>,
    /// A run that was killed has none.
    stop_reason: Option<Stop>,
    #[serde(default)]
    coverage: Vec<Row>,
    #[serde(default)]
    tables: Vec<Value>,
    #[serde(skip_deserializing)]
    findings: Vec<Finding>,
    #[serde(skip_deserializing)]
    gaps: Vec<Row>,
}

impl Digest {
    pub fn of(run: &StoredRun) -> Result<Self> {
        let mut digest: Self = store::read(&run.folder.join(LOG))?;
        digest.findings.clone_from(&run.findings);
        digest
            .findings
            .sort_by(|one, other| one.status.cmp(&other.status).then(other.confidence.total_cmp(&one.confidence)));
        digest.gaps = digest.coverage.iter().filter(|row| row.status != Covered::Done).cloned().collect();
        Ok(digest)
    }
}

/// Returns the file.
pub fn write(run: &StoredRun) -> Result<PathBuf> {
    let (digest, evidence) = (Digest::of(run)?, store::evidence_folder(&run.folder));
    let logs =
        ["console.log", "network.log"].map(|name| std::fs::read_to_string(evidence.join(name)).unwrap_or_default());
    let exhibit = |finding: &Finding| {
        let file = run.finding_files.get(&finding.id).map(|file| file.display().to_string());
        json!({
            "finding": finding,
            "actions": Vec::from_iter(finding.repro.repro.iter().map(ToString::to_string)),
            "before": picture(&evidence, finding, "before"),
            "after": picture(&evidence, finding, "after"),
            "log": logs.iter().flat_map(|log| lines_about(log, finding.step)).take(MOST_LOG_LINES).collect::<indexmap::IndexSet<_>>(),
            "file": file,
        })
    };
    let context = json!({
        "run": digest,
        "exhibits": Vec::from_iter(digest.findings.iter().map(exhibit)),
        "failures": digest.findings.iter().filter(|it| it.status == Status::Fail).count(),
        "map": map::draw(&digest.steps),
    });
    let file = run.folder.join(FILE);
    store::write_whole(&file, templates::render(FILE, &context)?.as_bytes())?;
    Ok(file)
}

fn picture(evidence: &Path, finding: &Finding, moment: &str) -> Option<String> {
    let png = std::fs::read(evidence.join(format!("{}-{moment}.png", finding.id))).ok()?;
    Some(BASE64_STANDARD.encode(png))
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
