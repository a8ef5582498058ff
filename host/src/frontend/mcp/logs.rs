//! The logs of explorations, in aqua's format and place.

use super::Clock;
use super::reply::Reply;
use crate::config::project_dir::ProjectDir;
use anyhow::{Context, Result};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};

const KEPT_FOR: SignedDuration = SignedDuration::from_hours(24);
const MOST_KEPT: usize = 30;
pub const BROWSER_STEP: &str = "browser_step";

#[derive(Serialize, Deserialize)]
pub struct Log {
    session_id: String,
    project_key: String,
    started_at: String,
    updated_at: String,
    actions: Vec<Entry>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Entry {
    #[serde(rename = "type")]
    pub kind: String,
    /// With its templates as they were written.
    pub input: Value,
    pub success: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url_after: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub http_status: Option<u16>,
    pub timestamp: String,
}

/// The logs of one project.
#[derive(Clone)]
pub struct LogStore {
    folder: PathBuf,
    project_key: String,
    clock: Clock,
}

impl LogStore {
    pub fn new(user_folder: &Path, project_key: String, clock: Clock) -> Self {
        let name = project_key.replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "_");
        let name = if name.trim_matches('.').is_empty() { "_no_project" } else { &name };
        Self { folder: user_folder.join(".aqua/explorations").join(name), project_key, clock }
    }

    pub fn begin(&self, session_id: &str) -> Result<Log> {
        let (project_key, now) = (self.project_key.clone(), self.now());
        let log = Log {
            session_id: session_id.into(),
            project_key,
            started_at: now.clone(),
            updated_at: now,
            actions: Vec::new(),
        };
        self.write(&log)?;
        self.prune();
        Ok(log)
    }

    pub fn add(&self, log: &mut Log, entry: Entry) -> Result<()> {
        log.updated_at = self.now();
        log.actions.push(Entry { timestamp: self.now(), ..entry });
        self.write(log)
    }

    /// A file that is no log is left alone.
    pub fn prune(&self) {
        let is_recent =
            |log: &Log| log.updated_at.parse().is_ok_and(|time| (self.clock)().duration_since(time) <= KEPT_FOR);
        for (_, (file, _)) in
            self.all().iter().enumerate().filter(|(index, (_, log))| *index >= MOST_KEPT || !is_recent(log))
        {
            let _ = std::fs::remove_file(file);
        }
    }

    pub fn list(&self, limit: usize) -> Reply {
        let logs = self.all();
        let mut reply =
            Reply::saying(if logs.is_empty() { "No exploration logs found." } else { "# Exploration Logs" });
        for (index, (_, log)) in logs.iter().take(limit).enumerate() {
            let (start, passed) = (
                format!("{:.16}", log.started_at).replace('T', " "),
                log.actions.iter().filter(|it| it.success).count(),
            );
            reply.line(format!(
                "{}. [{start}] `{}`: {} actions ({passed} successful)",
                index + 1,
                log.session_id,
                log.actions.len()
            ));
            reply.line(format!(
                "   Last URL: {}",
                log.actions.iter().rev().find_map(|it| it.url_after.as_deref()).unwrap_or("N/A")
            ));
        }
        reply
    }

    pub fn show(&self, session_id: &str) -> Result<Reply> {
        let log = read(&self.file(ProjectDir::checked_name(session_id)?));
        let log = log.with_context(|| {
            format!("there is no log `{session_id}`; list_exploration_logs shows those that are kept")
        })?;
        let mut reply = Reply::default();
        for (name, value) in [("Session", &log.session_id), ("Started", &log.started_at), ("Updated", &log.updated_at)]
        {
            reply.label(name, value);
        }
        reply.label("Actions", log.actions.len());
        for (index, entry) in log.actions.iter().enumerate() {
            reply.heading(format!(
                "### {}. [{}] {}",
                index + 1,
                if entry.success { "PASS" } else { "FAIL" },
                entry.kind
            ));
            reply.fence("json", &entry.input.to_string());
            entry.error.iter().for_each(|error| reply.label("Error", error));
            entry.url_after.iter().for_each(|url| reply.label("URL after", url));
            entry.http_status.iter().for_each(|status| reply.label("HTTP status", status));
        }
        let steps: Vec<_> = log
            .actions
            .iter()
            .filter(|it| it.success && it.kind == BROWSER_STEP)
            .map(|it| it.input.to_string())
            .collect();
        if !steps.is_empty() {
            reply.heading("## Successful browser steps, ready for browser_steps");
            reply.fence("json", &format!("[\n{}\n]", steps.join(",\n")));
        }
        Ok(reply)
    }

    /// The latest first.
    fn all(&self) -> Vec<(PathBuf, Log)> {
        let files = std::fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut logs: Vec<_> = files.filter_map(|file| read(&file).map(|log| (file, log))).collect();
        logs.sort_by_key(|(_, log)| std::cmp::Reverse(log.updated_at.parse::<Timestamp>().ok()));
        logs
    }

    fn write(&self, log: &Log) -> Result<()> {
        std::fs::create_dir_all(&self.folder).with_context(|| format!("cannot write to {}", self.folder.display()))?;
        crate::findings::store::write_whole(&self.file(&log.session_id), &serde_json::to_vec_pretty(log)?)
    }

    fn file(&self, session_id: &str) -> PathBuf {
        self.folder.join(format!("{session_id}.json"))
    }

    fn now(&self) -> String {
        format!("{:.3}", (self.clock)())
    }
}

fn read(file: &Path) -> Option<Log> {
    serde_json::from_slice(&std::fs::read(file).ok()?).ok()
}
