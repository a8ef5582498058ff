//! The evidence folder of a run: screenshots, and what the console and the network said.

use super::{Recording, append, write_whole};
use crate::findings::{Finding, Screenshots};
use crate::model::plain;
use anyhow::Result;
use serde_json::json;
use std::fmt::Write;
use std::path::PathBuf;

const CONSOLE: &str = "console.log";
const NETWORK: &str = "network.log";
const REQUESTS: &str = "requests.jsonl";
pub(super) const SCRIPT: &str = "repro.sh";

pub struct Evidence {
    pub folder: PathBuf,
}

impl Evidence {
    pub fn log_traffic(&self, recording: &Recording) -> Result<()> {
        let (mut console, mut network, mut requests) = (String::new(), String::new(), String::new());
        let step = recording.step;
        for snapshot in recording.trail.results().iter().map(|page| &page.snapshot) {
            for event in snapshot.events.iter().filter(|it| !it.is_a_cut()) {
                let (text, source) = (plain::indented(&event.text, "    "), plain::line(&event.source));
                writeln!(console, "[step {step}] {}: {text} {source}", event.kind)?;
            }
            for request in &snapshot.requests {
                let line = format!("{} {} → {} ({})", request.method, request.url, request.outcome(), request.kind);
                writeln!(network, "[step {step}] {}", plain::line(&line))?;
                if request.is_api() || request.kind == "document" {
                    writeln!(requests, "{}", plain::json(&json!({ "step": step, "request": request }).to_string()))?;
                }
            }
        }
        [(CONSOLE, console), (NETWORK, network), (REQUESTS, requests)]
            .iter()
            .try_for_each(|(name, text)| append(&self.folder.join(name), text))
    }

    /// Writes a finding's screenshots, and returns the paths of all its evidence.
    pub fn add(&self, finding: &Finding, shots: &Screenshots) -> Result<Vec<String>> {
        let (id, mut files) = (&finding.id, Vec::new());
        for (moment, shot) in [("before", shots.before.as_ref()), ("after", Some(&shots.after))] {
            if let Some(png) = shot.filter(|png| !png.is_empty()) {
                let path = self.folder.join(format!("{id}-{moment}.png"));
                write_whole(&path, png)?;
                files.push(path);
            }
        }
        let logs = if finding.has_requests() { [REQUESTS, SCRIPT] } else { [CONSOLE, NETWORK] };
        files.extend(logs.map(|name| self.folder.join(name)));
        Ok(files.iter().map(|path| path.display().to_string()).collect())
    }

    pub fn write_manifest(&self, findings: &[Finding]) -> Result<()> {
        let mut text = format!(
            "# Evidence\n\n| file | what it holds |\n|---|---|\n\
             | {CONSOLE} | console lines, exceptions and dialogs, by step |\n\
             | {NETWORK} | every request and its status, by step |\n\
             | {REQUESTS} | page loads and API calls with headers and bodies, secrets masked |\n\
             | {SCRIPT} | the direct requests of the findings, as curl commands |\n"
        );
        for Finding { id, step, evidence, .. } in findings {
            for moment in ["before", "after"]
                .iter()
                .filter(|moment| evidence.iter().any(|file| file.ends_with(&format!("-{moment}.png"))))
            {
                writeln!(text, "| {id}-{moment}.png | the page {moment} the actions of step {step} that show {id} |")?;
            }
        }
        write_whole(&self.folder.join("manifest.md"), text.as_bytes())
    }
}
