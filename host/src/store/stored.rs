//! Reading a run back.

use super::log::Dropped;
use super::{BASIS, FINDINGS, FORMAT, LOG, RECORDINGS};
use crate::plan::Plan;
use crate::plugin::Origin;
use crate::triage::Finding;
use crate::yaml;
use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// What a run was judged by. It holds no credentials, and stays true when the charter or the policy is edited.
#[derive(Serialize, Deserialize)]
pub struct Basis {
    format: u32,
    /// The keys of the charter that bear on judging.
    pub charter: Value,
    pub policy_name: String,
    pub policy: Value,
    pub plugins: Vec<PathBuf>,
}

impl Basis {
    pub(super) fn of(plan: &Plan) -> Self {
        let charter = &plan.charter;
        let mut plugins: Vec<_> = plan
            .catalog
            .components()
            .filter_map(|it| if let Origin::File(path) = &it.origin { path.canonicalize().ok() } else { None })
            .collect();
        plugins.dedup();
        Self {
            format: FORMAT,
            charter: json!({
                "target": charter.target,
                "oracles": charter.oracles,
                "tours": charter.tours,
                "heuristics": charter.heuristics,
                "endpoints": charter.endpoints,
                "lexicon": charter.lexicon,
            }),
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
    /// A run that was killed has none.
    #[serde(default)]
    dropped_hypotheses: Vec<Dropped>,
}

pub struct StoredRun {
    pub folder: PathBuf,
    pub charter: String,
    pub seed: u64,
    pub basis: Basis,
    pub dropped: Vec<Dropped>,
    pub findings: Vec<Finding>,
    /// In the order of the run.
    pub recordings: Vec<PathBuf>,
}

impl StoredRun {
    /// `path` is a session's folder or its log.
    pub fn open(path: &Path) -> Result<Self> {
        let folder = if path.is_file() { path.with_file_name("") } else { path.into() };
        ensure!(folder.join(LOG).is_file(), "{} is no session; give a folder under output/sessions/", path.display());
        let Log { charter, seed, dropped_hypotheses: dropped } = read(&folder.join(LOG))?;
        let findings = yaml::files_in(&folder.join(FINDINGS)).iter().map(|file| read(file)).collect::<Result<_>>()?;
        let entries = std::fs::read_dir(folder.join(RECORDINGS))
            .with_context(|| format!("{} has no recordings", folder.display()))?;
        let mut recordings: Vec<_> = entries
            .flatten()
            .map(|it| it.path())
            .filter(|file| file.extension().is_some_and(|it| it == "zst"))
            .collect();
        recordings.sort();
        Ok(Self { basis: read(&folder.join(BASIS))?, folder, charter, seed, dropped, findings, recordings })
    }

    pub fn finding(&self, fingerprint: &str) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.fingerprint == fingerprint)
    }
}

fn read<T: DeserializeOwned>(file: &Path) -> Result<T> {
    let parse = || {
        let value: Value = yaml::from_str(&std::fs::read_to_string(file)?)?;
        ensure!(value["format"].as_u64() <= Some(FORMAT.into()), "it has format {}; upgrade explore", value["format"]);
        yaml::typed(value)
    };
    parse().with_context(|| format!("cannot read {}", file.display()))
}
