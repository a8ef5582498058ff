//! The records of `exploration-log.yaml`.

use super::RunInfo;
use crate::findings::Category;
use crate::model::record::{Event, Left, Record};
use crate::model::role::Role;
use crate::model::shard::Shard;
use crate::model::verdict::Table;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    format: u32,
    pub charter: String,
    project: Option<String>,
    pub target: String,
    pub goal: String,
    pub seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    started: String,
    policy: String,
    writes: crate::config::charter::Writes,
    plugins: Vec<Loaded>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Loaded {
    id: String,
    version: String,
    origin: String,
    sha256: String,
}

impl Header {
    pub(super) fn new(run: &RunInfo, seed: u64, started: &jiff::ZonedDateTime) -> Self {
        let lenses = run.catalog.lenses.values().map(|it| (&it.info.id, &it.info.version, &it.component));
        let oracles = run.catalog.oracles.values().map(|it| (&it.info.id, &it.info.version, &it.component));
        let plugins = lenses.chain(oracles).map(|(id, version, component)| Loaded {
            id: id.clone(),
            version: version.clone(),
            origin: component.origin.to_string(),
            sha256: component.sha256.clone(),
        });
        let charter = run.charter;
        Self {
            format: super::FORMAT,
            charter: charter.file.as_ref().map_or("inline".into(), |file| file.display().to_string()),
            project: charter.project.as_ref().map(|project| project.name.clone()),
            target: charter.target.to_string(),
            goal: charter.goal.clone(),
            seed,
            shard: run.shard,
            started: started.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string(),
            policy: run.policy.name.clone(),
            writes: run.writes,
            plugins: plugins.collect(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub n: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worker: Option<usize>,
    #[serde(rename = "where")]
    pub place: String,
    /// The address of its last page. Empty for a step at the API.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub ends_at: String,
    pub identity: Role,
    pub lens: String,
    pub assumption: String,
    pub why: String,
    pub action: String,
    /// Its path-memory key.
    pub key: String,
    pub observed: String,
    /// How many actions the probe itself made.
    pub actions: usize,
    pub performed: Vec<String>,
    pub at_ms: u64,
    /// The time spent on getting back to its page and on signing in, in the run's own context.
    #[serde(default)]
    pub support_ms: u64,
    /// The time spent on its suspicions.
    #[serde(default)]
    pub recheck_ms: u64,
    /// The time that lenses and oracles took, within any of the other times.
    #[serde(default)]
    pub plugins_ms: f64,
    pub leads_to: Vec<String>,
    /// Getting back, signing in and rechecking, which this step needed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub support: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DropCause {
    RightAtRest,
    NotRepeated,
    /// The bounds or a lost session caused it.
    OurDoing,
    /// It came with an outage.
    Environment,
    KnownFalsePositive,
    NotRechecked,
    /// An agent said so.
    Withdrawn,
}

impl DropCause {
    pub fn category(self) -> Category {
        match self {
            Self::RightAtRest | Self::OurDoing | Self::Withdrawn => Category::OperationArtifact,
            Self::NotRepeated => Category::Flaky,
            Self::Environment => Category::Environment,
            Self::KnownFalsePositive => Category::KnownIssue,
            Self::NotRechecked => Category::NeedsInvestigation,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dropped {
    pub what: String,
    pub why_dropped: String,
    pub cause: DropCause,
    pub category: Category,
    pub oracle: String,
    pub step: usize,
    pub fingerprint: String,
}

/// From the most to the least complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum StopKind {
    GoalMet,
    Exhausted,
    NoProgress,
    MaxSteps,
    TimeLimit,
    Interrupted,
    Blocked,
    Error,
}

impl StopKind {
    pub fn is_a_breakdown(self) -> bool {
        self >= Self::Blocked
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stop {
    pub kind: StopKind,
    pub detail: String,
}

impl Stop {
    pub fn new(kind: StopKind, detail: impl Into<String>) -> Self {
        Self { kind, detail: detail.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Covered {
    Done,
    Partial,
    NotReached,
    Blocked,
    NotCheckable,
}

/// One item of the coverage check.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub kind: String,
    pub item: String,
    pub status: Covered,
    pub detail: String,
}

impl Row {
    pub const FORM: &str = "form";
    pub const ALL_ENDPOINTS: &str = "the list of endpoints";
    pub const RULE: &str = "rule";

    pub fn is_an_unused_rule(&self) -> bool {
        self.status > Covered::Partial && self.kind == Self::RULE
    }

    /// Why there is no verdict, if it is a rule that could never be evaluated.
    pub fn broken_rule(&self) -> Option<String> {
        let is_one = self.status == Covered::Blocked && self.kind == Self::RULE;
        is_one.then(|| {
            format!("the rule \"{}\" was never checked, since {}; correct it in the policy", self.item, self.detail)
        })
    }

    pub fn is_a_stuck_form(&self) -> bool {
        self.status == Covered::Blocked && self.kind == Self::FORM
    }

    pub fn is_stopped_by_the_guard(&self) -> bool {
        self.status == Covered::Blocked && matches!(self.kind.as_str(), "request" | "bound")
    }

    pub fn new(kind: &str, item: impl ToString, status: Covered, detail: impl ToString) -> Self {
        Self { kind: kind.into(), item: item.to_string(), status, detail: detail.to_string() }
    }
}

/// A record that the run made or changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordRow {
    pub kind: String,
    pub label: String,
    pub by: Role,
    #[serde(rename = "where")]
    pub place: String,
    pub ours: bool,
    pub did: Vec<Event>,
    pub left: Left,
    /// Why it was kept.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub why: String,
}

impl From<&Record> for RecordRow {
    fn from(record: &Record) -> Self {
        let Record { kind, label, by, ours, did, left, why, .. } = record.clone();
        let why = if left == Left::Kept { why } else { String::new() };
        Self { kind, label, by, place: record.place().into(), ours, did: Vec::from_iter(did), left, why }
    }
}

/// What follows the steps.
#[derive(Clone, Debug, Serialize)]
pub struct Ending {
    pub dropped_hypotheses: Vec<Dropped>,
    pub stop_reason: Stop,
    pub coverage: Vec<Row>,
    pub records: Vec<RecordRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<Table>,
}
