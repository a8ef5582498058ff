//! The files of a run. Each is appended to or replaced whole, so that a run that is killed leaves them valid.

mod evidence;
pub mod log;
mod recording;
mod stored;

pub use recording::Recording;
pub use stored::StoredRun;

use crate::plan::Plan;
use crate::triage::{Finding, Shots};
use crate::yaml;
use anyhow::{Context, Result};
use evidence::Evidence;
use indexmap::IndexMap;
use log::{Ending, Header, Step};
use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

/// The version of every file that a run writes.
pub const FORMAT: u32 = 1;
pub const LOG: &str = "exploration-log.yaml";
const BASIS: &str = "judged-by.yaml";
pub const RECORDINGS: &str = "recordings";
pub const FINDINGS: &str = "findings";

pub struct Store {
    pub session: PathBuf,
    evidence: Evidence,
    charter: String,
    steps: usize,
    recordings: usize,
    /// By id. A finding keeps its file when its title changes.
    finding_files: IndexMap<String, PathBuf>,
}

impl Store {
    /// Makes the folders of a new session, with a suffix if today has one of that name already.
    pub fn create(output: &Path, plan: &Plan, seed: u64) -> Result<Self> {
        let now = jiff::ZonedDateTime::now();
        let unwritable = || format!("cannot write to {}; pass another folder with --output", output.display());
        let (session, name) =
            claim_folder(&output.join("sessions"), &now.strftime("%Y-%m-%d_").to_string(), &slug(&plan.charter.name))
                .with_context(unwritable)?;
        let evidence = output.join("evidence").join(format!("{}-{name}", now.strftime("%Y%m%d")));
        for folder in [&evidence, &session.join(FINDINGS), &session.join(RECORDINGS)] {
            fs::create_dir_all(folder).with_context(unwritable)?;
        }
        write_whole(&session.join(BASIS), yaml::to_string(&stored::Basis::of(plan))?.as_bytes())?;
        let header = Header::new(plan, seed, &now);
        write_whole(&session.join(LOG), yaml::to_string(&header)?.as_bytes())?;
        Ok(Self {
            session,
            evidence: Evidence { folder: evidence },
            charter: header.charter,
            steps: 0,
            recordings: 0,
            finding_files: IndexMap::new(),
        })
    }

    pub fn evidence_folder(&self) -> &Path {
        &self.evidence.folder
    }

    pub fn finding_file(&self, id: &str) -> Option<&Path> {
        self.finding_files.get(id).map(PathBuf::as_path)
    }

    pub fn append_step(&mut self, step: &Step) -> Result<()> {
        let key = if self.steps == 0 { "steps:\n" } else { "" };
        append(&self.session.join(LOG), &format!("{key}{}", yaml::to_string(&[step])?))?;
        self.steps += 1;
        Ok(())
    }

    pub fn record(&mut self, recording: &Recording) -> Result<()> {
        self.recordings += 1;
        write_whole(
            &self.session.join(RECORDINGS).join(format!("{:05}.json.zst", self.recordings)),
            &recording.to_bytes()?,
        )
    }

    pub fn log_traffic(&self, recording: &Recording) -> Result<()> {
        self.evidence.log_traffic(recording)
    }

    /// Ties a finding to this session and to its evidence.
    pub fn add_evidence(&self, finding: &mut Finding, shots: &Shots) -> Result<()> {
        finding.evidence = self.evidence.add(&finding.id, shots)?;
        finding.session = self.session.display().to_string();
        finding.charter.clone_from(&self.charter);
        Ok(())
    }

    pub fn write_finding(&mut self, finding: &Finding) -> Result<()> {
        let name = || self.session.join(FINDINGS).join(format!("{}-{}.yaml", finding.id, slug(&finding.title)));
        write_whole(
            self.finding_files.entry(finding.id.clone()).or_insert_with(name),
            yaml::to_string(finding)?.as_bytes(),
        )
    }

    pub fn finish(&mut self, findings: &[Finding], ending: &Ending) -> Result<()> {
        let no_steps = if self.steps == 0 { "steps: []\n" } else { "" };
        append(&self.session.join(LOG), &format!("{no_steps}{}", yaml::to_string(ending)?))?;
        findings.iter().try_for_each(|finding| self.write_finding(finding))?;
        self.evidence.write_manifest(findings)
    }
}

/// Creating the folder is the claim, so two runs at once never share one. Returns it and its name after `prefix`.
pub fn claim_folder(parent: &Path, prefix: &str, name: &str) -> Result<(PathBuf, String)> {
    fs::create_dir_all(parent)?;
    let mut attempt = name.to_string();
    for suffix in 2.. {
        let folder = parent.join(format!("{prefix}{attempt}"));
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt = format!("{name}-{suffix}"),
            result => return Ok(result.map(|()| (folder, attempt))?),
        }
    }
    unreachable!("the suffixes do not run out")
}

/// Lower-case words joined by hyphens, safe as part of a file name.
pub fn slug(text: &str) -> String {
    let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").to_lowercase().chars().take(48).collect();
    if slug.is_empty() { "untitled".into() } else { slug.trim_end_matches('-').into() }
}

/// A write that fails halfway, as on a full disk, is taken back.
fn append(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let mut file = OpenOptions::new().create(true).append(true).open(path)?;
        let length = file.metadata()?.len();
        file.write_all(text.as_bytes()).inspect_err(|_| drop(file.set_len(length)))
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = path.with_extension("part");
    let written = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path));
    written.inspect_err(|_| drop(fs::remove_file(&draft))).with_context(|| format!("cannot write {}", path.display()))
}
