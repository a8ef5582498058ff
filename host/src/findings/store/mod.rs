//! The files of a run. Each is appended to or replaced whole, so that a run that is killed leaves them valid.

pub mod activity;
mod earlier;
mod evidence;
mod index;
pub mod journal;
pub mod log;
pub mod pages;
mod recording;
mod stored;

pub use earlier::{Earlier, sessions_in, sessions_of};
pub use index::{Index, Issue};
pub use recording::{Decision, Recording};
pub use stored::{Basis, StoredRun, read};

use super::{Criteria, Gate};
use crate::config::charter::{Charter, Writes};
use crate::config::policy::{Level, Policy};
use crate::config::yaml;
use crate::findings::{Finding, Screenshots, Status};
use crate::knowledge::Usernames;
use crate::knowledge::api::Contract;
use crate::model::shard::Shard;
use crate::plugin::Catalog;
use anyhow::{Context, Result};
use evidence::Evidence;
use indexmap::IndexMap;
use log::{Dropped, Ending, Header, Step};
use pages::Pages;
use std::collections::{HashMap, HashSet};
use std::fs::{self, File, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

/// The version of every file that a run writes.
pub const FORMAT: u32 = 1;
pub const LOG: &str = "exploration-log.yaml";
const BASIS: &str = "judged-by.yaml";
const CONTRACT: &str = "contract.json.zst";
pub const RECORDINGS: &str = "recordings";
pub const FINDINGS: &str = "findings";

/// What a session records of how its run was set up.
pub struct RunInfo<'a> {
    pub charter: &'a Charter,
    pub policy: &'a Policy,
    pub catalog: &'a Catalog,
    pub usernames: &'a Usernames,
    pub contract: Option<&'a Contract>,
    /// As the bounds left it.
    pub writes: Writes,
    pub shard: Option<Shard>,
}

pub struct Store {
    pub session: PathBuf,
    evidence: Evidence,
    /// Held while the run writes, so that no other resumes it.
    _lock: File,
    charter: String,
    steps: usize,
    recordings: usize,
    /// By id. A finding keeps its file when its title changes.
    finding_files: IndexMap<String, PathBuf>,
    target: String,
    /// By number, the path-memory keys of the steps that were carried out to their end.
    whole_steps: HashMap<usize, String>,
    /// The fingerprints of the earlier findings whose actions were repeated.
    pub looked_for: HashSet<String>,
    pub pages: Pages,
}

impl Store {
    pub fn create(output: &Path, run: &RunInfo, seed: u64) -> Result<Self> {
        let now = jiff::ZonedDateTime::now();
        Self::begin(output, &Basis::of(run, &now), Header::new(run, seed, &now), run.contract)
    }

    /// A session for the whole charter that a shard had a share of.
    pub fn create_whole_of(output: &Path, shard: &StoredRun) -> Result<Self> {
        let (mut basis, mut header) = (shard.basis.clone(), shard.header.clone());
        (basis.shard, header.shard) = (None, None);
        Self::begin(output, &basis, header, shard.contract()?.as_ref())
    }

    /// Makes the folders of a new session, with a suffix if today has one of that name already.
    fn begin(output: &Path, basis: &Basis, header: Header, contract: Option<&Contract>) -> Result<Self> {
        let unwritable = || format!("cannot write to {}; pass another folder with --output", output.display());
        let today = jiff::ZonedDateTime::now().strftime("%Y-%m-%d_").to_string();
        let share = basis.shard.map(|it| format!("-shard-{}-of-{}", it.index, it.count)).unwrap_or_default();
        let session =
            claim_folder(&output.join("sessions"), &today, &(slug(&basis.name) + &share)).with_context(unwritable)?;
        let evidence = evidence_folder(&session);
        for folder in [&evidence, &session.join(FINDINGS), &session.join(RECORDINGS)] {
            fs::create_dir_all(folder).with_context(unwritable)?;
        }
        write_whole(&session.join(BASIS), yaml::to_string(basis)?.as_bytes())?;
        if let Some(contract) = contract {
            write_whole(&session.join(CONTRACT), &zstd::encode_all(serde_json::to_vec(contract)?.as_slice(), 3)?)?;
        }
        write_whole(&session.join(LOG), yaml::to_string(&header)?.as_bytes())?;
        Ok(Self {
            _lock: lock(&session)?,
            session,
            evidence: Evidence { folder: evidence },
            charter: header.charter,
            target: header.target,
            whole_steps: HashMap::new(),
            looked_for: HashSet::new(),
            pages: Pages::default(),
            steps: 0,
            recordings: 0,
            finding_files: IndexMap::new(),
        })
    }

    /// Opens a session to go on with it. Its log loses its ending, which is written again when the run stops.
    pub fn reopen(run: &StoredRun) -> Result<Self> {
        let (session, _lock) = (run.folder.clone(), lock(&run.folder)?);
        let steps =
            if run.steps.is_empty() { String::new() } else { format!("steps:\n{}", yaml::to_string(&run.steps)?) };
        write_whole(&session.join(LOG), (yaml::to_string(&run.header)? + &steps).as_bytes())?;
        Ok(Self {
            evidence: Evidence { folder: evidence_folder(&session) },
            finding_files: run.finding_files.clone(),
            charter: run.header.charter.clone(),
            target: run.header.target.clone(),
            whole_steps: HashMap::new(),
            looked_for: HashSet::new(),
            pages: run.pages()?,
            steps: run.steps.len(),
            // The numbers may have a gap, where a recording could not be written.
            recordings: run.recordings.iter().filter_map(|file| number_of(file)).max().unwrap_or(0),
            session,
            _lock,
        })
    }

    pub fn evidence_folder(&self) -> &Path {
        &self.evidence.folder
    }

    pub fn finding_file(&self, id: &str) -> Option<&Path> {
        self.finding_files.get(id).map(PathBuf::as_path)
    }

    /// How many steps the log has.
    pub fn steps(&self) -> usize {
        self.steps
    }

    pub fn append_step(&mut self, step: &Step) -> Result<()> {
        let key = if self.steps == 0 { "steps:\n" } else { "" };
        append(&self.session.join(LOG), &format!("{key}{}", yaml::to_string(&[step])?))?;
        self.steps += 1;
        Ok(())
    }

    pub fn record(&mut self, recording: &Recording) -> Result<()> {
        self.recordings += 1;
        self.pages.note_trail(&recording.trail);
        self.pages.write(&self.session)?;
        let is_refused = matches!(recording.trail.last().error_status(), Some(401 | 403));
        let whole = recording
            .decision
            .as_ref()
            .filter(|it| it.shortfall.is_none() && recording.excuse.is_none() && !is_refused);
        self.whole_steps.extend(whole.map(|it| (recording.step, it.keys.key.clone())));
        write_whole(
            &self.session.join(RECORDINGS).join(format!("{:05}.json.zst", self.recordings)),
            &recording.to_bytes()?,
        )
    }

    pub fn log_traffic(&self, recording: &Recording) -> Result<()> {
        self.evidence.log_traffic(recording)
    }

    /// Ties a finding to this session and to its evidence.
    pub fn add_evidence(&self, finding: &mut Finding, shots: &Screenshots) -> Result<()> {
        finding.evidence = self.evidence.add(finding, shots)?;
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

    pub fn finish(&mut self, criteria: &Criteria, findings: &[Finding], ending: &Ending) -> Result<()> {
        // Before the ending, so that no log tells of a whole run whose findings are not all there.
        findings.iter().try_for_each(|finding| self.write_finding(finding))?;
        let no_steps = if self.steps == 0 { "steps: []\n" } else { "" };
        append(&self.session.join(LOG), &format!("{no_steps}{}", yaml::to_string(ending)?))?;
        let gate = Gate::new(criteria, findings, &ending.dropped_hypotheses);
        write_whole(&self.session.join("gate.yaml"), yaml::to_string(&gate)?.as_bytes())?;
        self.evidence.write_manifest(findings)?;
        Index::change(output_of(&self.session), |index| {
            self.add_to(index, criteria, findings, &ending.dropped_hypotheses);
            Ok(())
        })
    }

    /// An earlier finding is fixed if this run looked for it on the same target, and had no suspicion of it.
    fn add_to(&self, index: &mut Index, criteria: &Criteria, findings: &[Finding], dropped: &[Dropped]) {
        let session = self.session.file_name().unwrap_or_default().to_string_lossy();
        let keys: HashSet<_> = self.whole_steps.values().collect();
        let suspected = findings.iter().map(|it| &it.fingerprint).chain(dropped.iter().map(|it| &it.fingerprint));
        let suspected: HashSet<_> = suspected.collect();
        for (fingerprint, issue) in index.issues.iter_mut().filter(|(it, _)| !suspected.contains(it)) {
            let was_looked_for =
                self.looked_for.contains(fingerprint) || (issue.target == self.target && keys.contains(&issue.step));
            let levels = criteria.severities(&issue.oracle, &issue.rule);
            let is_judged = !levels.is_empty() && levels.iter().all(|it| it.level != Level::Off);
            if was_looked_for && is_judged && issue.status != Status::Flaky {
                issue.fixed_in.get_or_insert(session.to_string());
            }
        }
        for finding in findings {
            let step = self.whole_steps.get(&finding.step).map_or("", String::as_str);
            index.note_sighting(finding, &session, &self.target, step);
        }
    }
}

/// The folder that has a session's index.
pub fn output_of(session: &Path) -> &Path {
    session.ancestors().nth(2).unwrap_or(Path::new(""))
}

/// `sessions/2026-03-01_shop` has its evidence in `evidence/20260301-shop`.
pub fn evidence_folder(session: &Path) -> PathBuf {
    let name = session.file_name().unwrap_or_default().to_string_lossy().replacen('-', "", 2).replacen('_', "-", 1);
    session.parent().unwrap_or(session).with_file_name("evidence").join(name)
}

fn number_of(recording: &Path) -> Option<usize> {
    recording.file_prefix()?.to_str()?.parse().ok()
}

pub fn lock(session: &Path) -> Result<File> {
    let file = File::create(session.join(".lock"))?;
    file.try_lock().with_context(|| format!("{} is still running; stop it first", session.display()))?;
    Ok(file)
}

/// Creating the folder is the claim, so two runs at once never share one.
pub fn claim_folder(parent: &Path, prefix: &str, name: &str) -> Result<PathBuf> {
    fs::create_dir_all(parent)?;
    let mut attempt = name.to_string();
    for suffix in 2.. {
        let folder = parent.join(format!("{prefix}{attempt}"));
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt = format!("{name}-{suffix}"),
            result => return Ok(result.map(|()| folder)?),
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
pub fn append(path: &Path, text: &str) -> Result<()> {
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
