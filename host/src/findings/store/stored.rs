//! Reading a run back.

use super::evidence::SCRIPT;
use super::log::{Dropped, Header, RecordRow, Row, Step, Stop};
use super::pages::Pages;
use super::{BASIS, CONTRACT, FINDINGS, FORMAT, LOG, RECORDINGS, Recording, RunInfo, evidence_folder, write_whole};
use crate::config::{lexicon, yaml};
use crate::findings::comparison::Comparison;
use crate::findings::{Finding, Screenshots};
use crate::knowledge::Usernames;
use crate::knowledge::api::Contract;
use crate::model::relocation::Relocation;
use crate::model::role::{Role, RoleNames};
use crate::model::shard::Shard;
use crate::model::verdict::Table;
use crate::plugin::Origin;
use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use url::Url;

/// What a run was judged by. It holds no credentials, and stays true when the charter or the policy is edited.
#[derive(Clone, Serialize, Deserialize)]
pub struct Basis {
    format: u32,
    /// These three tell the sessions of one charter, and their order.
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    pub started_ms: i64,
    /// The keys of the charter that bear on judging and replaying, as the flags left them.
    pub charter: Value,
    pub usernames: Usernames,
    #[serde(default)]
    pub role_names: RoleNames,
    /// The environment variables that a replay reads each role's account from.
    #[serde(default)]
    pub variables: IndexMap<Role, Vec<String>>,
    /// The command that starts the app, where explore has started it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub started_by: Option<String>,
    pub policy_name: String,
    pub policy: Value,
    pub plugins: Vec<PathBuf>,
    /// Its recordings have the marks and the records that it takes to play them on another build.
    #[serde(default)]
    pub is_comparable: bool,
}

impl Basis {
    pub fn read(session: &Path) -> Result<Self> {
        read(&session.join(BASIS))
    }

    /// The target or the `api_base`.
    pub fn address(&self, key: &str) -> Option<Url> {
        Url::parse(self.charter[key].as_str()?).ok()
    }

    pub fn relocation_to(&self, target: Option<&Url>, api_base: Option<&Url>) -> Relocation {
        let old = ["api_base", "target"].map(|key| self.address(key));
        Relocation::between(old.iter().zip([api_base, target]).filter_map(|(old, new)| old.as_ref().zip(new)))
    }

    pub(crate) fn of(run: &RunInfo, now: &jiff::ZonedDateTime) -> Self {
        let charter = run.charter;
        let mut plugins: Vec<_> = run
            .catalog
            .components()
            .filter_map(|it| if let Origin::File(path) = &it.origin { path.canonicalize().ok() } else { None })
            .collect();
        plugins.dedup();
        Self {
            format: FORMAT,
            name: charter.name.clone(),
            shard: run.shard,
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
                "allowed_writes": charter.allowed_writes,
                "insecure": charter.insecure,
            }),
            usernames: run.usernames.clone(),
            role_names: charter.role_names.clone(),
            variables: charter.variables_for_a_replay(),
            started_by: charter.started_by.clone(),
            policy_name: run.policy.name.clone(),
            policy: run.policy.written.clone(),
            plugins,
            is_comparable: true,
        }
    }
}

#[derive(Deserialize)]
struct Log {
    #[serde(flatten)]
    header: Header,
    #[serde(default)]
    steps: Vec<Step>,
    #[serde(default)]
    dropped_hypotheses: Vec<Dropped>,
    stop_reason: Option<Stop>,
    #[serde(default)]
    coverage: Vec<Row>,
    #[serde(default)]
    records: Vec<RecordRow>,
    #[serde(default)]
    tables: Vec<Table>,
}

pub struct StoredRun {
    pub folder: PathBuf,
    pub header: Header,
    pub basis: Basis,
    pub steps: Vec<Step>,
    /// A run that was killed has none of these five.
    pub dropped: Vec<Dropped>,
    pub stop_reason: Option<Stop>,
    pub coverage: Vec<Row>,
    pub records: Vec<RecordRow>,
    pub tables: Vec<Table>,
    /// What `explore compare` made of it.
    pub comparison: Option<Comparison>,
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
        let Log { header, steps, dropped_hypotheses: dropped, stop_reason, coverage, records, tables } =
            read(&folder.join(LOG))?;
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
            basis: Basis::read(&folder)?,
            comparison: Comparison::read(&folder)?,
            folder,
            header,
            steps,
            dropped,
            stop_reason,
            coverage,
            records,
            tables,
            finding_files: findings.iter().map(|it| it.id.clone()).zip(files).collect(),
            findings,
            recordings,
        })
    }

    pub fn contract(&self) -> Result<Option<Contract>> {
        let Ok(file) = std::fs::File::open(self.folder.join(CONTRACT)) else { return Ok(None) };
        Ok(Some(serde_json::from_slice(&zstd::decode_all(file)?)?))
    }

    /// A session of an earlier release has them only in its recordings.
    pub fn pages(&self) -> Result<Pages> {
        if let Some(pages) = Pages::read(&self.folder) {
            return Ok(pages);
        }
        let (mut pages, lexicon) = (Pages::default(), lexicon::builtin());
        for file in &self.recordings {
            pages.note_trail(&Recording::read(file, &lexicon)?.trail);
        }
        Ok(pages)
    }

    /// It lies beside the folder of the sessions, so a session that was copied alone has none.
    pub fn has_its_evidence(&self) -> bool {
        self.findings.is_empty() || evidence_folder(&self.folder).is_dir()
    }

    /// Writes the shell script that the findings with direct requests name as evidence.
    pub fn write_script(&self, script: &str) -> Result<()> {
        let path = evidence_folder(&self.folder).join(SCRIPT);
        write_whole(&path, script.as_bytes())?;
        #[cfg(unix)]
        std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        Ok(())
    }

    pub fn shots(&self, finding: &Finding) -> Screenshots {
        let picture =
            |moment| std::fs::read(evidence_folder(&self.folder).join(format!("{}-{moment}.png", finding.id))).ok();
        Screenshots { before: picture("before"), after: picture("after").unwrap_or_default() }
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
