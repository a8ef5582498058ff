//! Reading a run back.

use super::log::{Dropped, Step};
use super::{BASIS, CONTRACT, FINDINGS, FORMAT, LOG, RECORDINGS};
use crate::api::Contract;
use crate::charter::Charter;
use crate::plan::Plan;
use crate::plugin::{Origin, Usernames};
use crate::triage::Finding;
use crate::yaml;
use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// What a run was judged by. It holds no credentials, and stays true when the charter or the policy is edited.
#[derive(Serialize, Deserialize)]
pub struct Basis {
    format: u32,
    /// These two tell the sessions of one charter, and their order.
    name: String,
    started_ms: i64,
    /// The keys of the charter that bear on judging and replaying, as the flags left them.
    pub charter: Value,
    pub usernames: Usernames,
    pub policy_name: String,
    pub policy: Value,
    pub plugins: Vec<PathBuf>,
}

impl Basis {
    /// When a session began, if it is one of this charter and target.
    pub(super) fn start_if_of(session: &Path, charter: &Charter) -> Option<i64> {
        let basis: Self = read(&session.join(BASIS)).ok()?;
        (basis.name == charter.name && basis.charter["target"] == charter.target.as_str()).then_some(basis.started_ms)
    }

    pub(super) fn of(plan: &Plan, now: &jiff::ZonedDateTime) -> Self {
        let charter = &plan.charter;
        let mut plugins: Vec<_> = plan
            .catalog
            .components()
            .filter_map(|it| if let Origin::File(path) = &it.origin { path.canonicalize().ok() } else { None })
            .collect();
        plugins.dedup();
        Self {
            format: FORMAT,
            name: charter.name.clone(),
            started_ms: now.timestamp().as_millisecond(),
            charter: json!({
                "target": charter.target,
                "oracles": charter.oracles,
                "tours": charter.tours,
                "heuristics": charter.heuristics,
                "endpoints": charter.endpoints,
                "lexicon": charter.lexicon,
                "api_base": charter.api_base,
                "contract": charter.contract,
                "origins": charter.origins,
                "out_of_bounds": charter.prohibitions,
                "writes": charter.writes,
                "insecure": charter.insecure,
            }),
            usernames: plan.usernames.clone(),
            policy_name: plan.policy.name.clone(),
            policy: plan.policy.without_plugins(),
            plugins,
        }
    }
}

#[derive(Deserialize)]
struct Log {
    charter: String,
    seed: u64,
    #[serde(default)]
    steps: Vec<Step>,
    /// A run that was killed has none.
    #[serde(default)]
    dropped_hypotheses: Vec<Dropped>,
}

pub struct StoredRun {
    pub folder: PathBuf,
    pub charter: String,
    pub seed: u64,
    pub basis: Basis,
    pub step_keys: Vec<String>,
    pub dropped: Vec<Dropped>,
    pub findings: Vec<Finding>,
    /// By id.
    pub finding_files: IndexMap<String, PathBuf>,
    /// In the order of the run.
    pub recordings: Vec<PathBuf>,
}

impl StoredRun {
    /// `path` is a session's folder or its log.
    pub fn open(path: &Path) -> Result<Self> {
        let folder = if path.is_file() { path.with_file_name("") } else { path.into() };
        ensure!(folder.join(LOG).is_file(), "{} is no session; give a folder under output/sessions/", path.display());
        let Log { charter, seed, steps, dropped_hypotheses: dropped } = read(&folder.join(LOG))?;
        let files = yaml::files_in(&folder.join(FINDINGS));
        let findings: Vec<Finding> = files.iter().map(|file| read(file)).collect::<Result<_>>()?;
        let entries = std::fs::read_dir(folder.join(RECORDINGS))
            .with_context(|| format!("{} has no recordings", folder.display()))?;
        let mut recordings: Vec<_> = entries
            .flatten()
            .map(|it| it.path())
            .filter(|file| file.extension().is_some_and(|it| it == "zst"))
            .collect();
        recordings.sort();
        Ok(Self {
            basis: read(&folder.join(BASIS))?,
            folder,
            charter,
            seed,
            step_keys: steps.into_iter().map(|step| step.key).collect(),
            dropped,
            finding_files: findings.iter().map(|it| it.id.clone()).zip(files).collect(),
            findings,
            recordings,
        })
    }

    pub fn contract(&self) -> Result<Option<Contract>> {
        let Ok(file) = std::fs::File::open(self.folder.join(CONTRACT)) else { return Ok(None) };
        Ok(Some(serde_json::from_slice(&zstd::decode_all(file)?)?))
    }

    pub fn finding(&self, fingerprint: &str) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.fingerprint == fingerprint)
    }
}

pub fn read<T: DeserializeOwned>(file: &Path) -> Result<T> {
    let parse = || {
        let value: Value = yaml::from_str(&std::fs::read_to_string(file)?)?;
        ensure!(value["format"].as_u64() <= Some(FORMAT.into()), "it has format {}; upgrade explore", value["format"]);
        yaml::typed(value)
    };
    parse().with_context(|| format!("cannot read {}", file.display()))
}
