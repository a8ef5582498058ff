//! Which oracles may convict, and how they are tuned.

use crate::config::yaml;
use crate::model::role::Role;
use crate::model::written;
use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

const BUNDLED: &[(&str, &str)] = &[
    ("default", include_str!("../../policies/default.yaml")),
    ("strict", include_str!("../../policies/strict.yaml")),
    ("lenient", include_str!("../../policies/lenient.yaml")),
];
const KEYS: &[&str] =
    &["oracles", "lenses", "known_false_positives", "rules", "access", "min_confidence", "plugins", "format"];
/// The entry of `oracles` that stands for every oracle not named.
const EVERY_ORACLE: &str = "*";
const DEFAULT_MIN_CONFIDENCE: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    Fail,
    Anomaly,
    Off,
}

impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "fail" => Ok(Self::Fail),
            "anomaly" => Ok(Self::Anomaly),
            // Tools that rewrite YAML 1.1 turn `off` into `false`.
            "off" | "false" => Ok(Self::Off),
            _ => Err("write fail, anomaly or off"),
        }
    }
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Tuning {
    Level(Level),
    WithSettings { level: Option<Level> },
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(title = "explore policy")]
pub struct Policy {
    /// The bundled name or the file.
    #[serde(skip)]
    pub name: String,
    /// By the id of an oracle or of a rule: a level, or a map with `level` and the oracle's settings.
    #[schemars(with = "BTreeMap<String, Tuning>")]
    oracles: IndexMap<String, Value>,
    /// Settings, by the id of a lens.
    #[schemars(with = "Map<String, Value>")]
    lenses: IndexMap<String, Map<String, Value>>,
    #[serde(deserialize_with = "written::list")]
    pub known_false_positives: Vec<KnownFalsePositive>,
    #[serde(deserialize_with = "written::parsed")]
    min_confidence: Option<f64>,
    #[serde(deserialize_with = "written::list")]
    plugins: Vec<PluginEntry>,
    /// Further keys, such as `rules` and `access`, are settings that any plugin may read.
    #[serde(flatten)]
    sections: Map<String, Value>,
    #[serde(skip)]
    written: Value,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a path, or {path: FILE, sha256: HASH}")]
enum PluginEntry {
    Path(PathBuf),
    Pinned { path: PathBuf, sha256: Option<String> },
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct KnownFalsePositive {
    pub oracle: Option<String>,
    #[serde(rename = "match")]
    pub text: String,
    pub when: Option<Role>,
    #[serde(default)]
    pub reason: String,
}

/// A plugin file, or a folder of them, to load.
#[derive(Clone, Debug)]
pub struct PluginSource {
    pub path: PathBuf,
    pub sha256: Option<String>,
}

impl From<PathBuf> for PluginSource {
    fn from(path: PathBuf) -> Self {
        Self { path, sha256: None }
    }
}

impl Policy {
    /// A bundled policy by name, or a file. A file's plugin paths are relative to it.
    pub fn load(name: &Path) -> Result<Self> {
        let shown = name.display().to_string();
        let value = match BUNDLED.iter().find(|(bundled, _)| *bundled == shown) {
            Some((_, text)) => yaml::parse_input(text)?,
            None if name.exists() => yaml::read_input(name)?,
            None => bail!("no policy `{shown}`; give a file, or one of default, strict and lenient"),
        };
        let mut policy = Self::from_value(value).with_context(|| shown.clone())?;
        for PluginEntry::Path(path) | PluginEntry::Pinned { path, .. } in &mut policy.plugins {
            *path = name.with_file_name("").join(&*path);
        }
        Ok(policy.named(&shown))
    }

    pub fn from_value(value: Value) -> Result<Self> {
        ensure!(value.is_object() || value.is_null(), "it is not a policy; write keys such as `oracles:`");
        let mut policy: Self = if value.is_null() { Self::default() } else { yaml::typed(value.clone())? };
        policy.written = value;
        for (id, entry) in &policy.oracles {
            level_of(entry).with_context(|| format!("`oracles.{id}`"))?;
        }
        ensure!((0.0..=1.0).contains(&policy.min_confidence()), "`min_confidence` must be from 0 to 1, such as 0.7");
        let unknown = policy.sections.keys().filter(|key| !KEYS.contains(&key.as_str()));
        let warn = |key: &String| {
            format!("unknown policy key `{key}` is ignored; {}", yaml::suggestion(key, KEYS.iter().copied()))
        };
        policy.warnings = unknown.map(warn).collect();
        Ok(policy)
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    pub fn plugin_sources(&self) -> impl Iterator<Item = PluginSource> {
        self.plugins.iter().cloned().map(|entry| match entry {
            PluginEntry::Path(path) => path.into(),
            PluginEntry::Pinned { path, sha256 } => PluginSource { path, sha256 },
        })
    }

    /// The policy as it was written, less the paths that depend on where its file is.
    pub fn without_plugins(&self) -> Value {
        self.written
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| *key != "plugins")
            .map(|(key, value)| (key, value.clone()))
            .collect()
    }

    /// The level that the policy gives an oracle, if it gives one.
    pub fn level(&self, oracle: &str) -> Option<Level> {
        self.own_level(oracle).or_else(|| self.own_level(EVERY_ORACLE))
    }

    /// The level in the entry of that very oracle or rule.
    pub fn own_level(&self, id: &str) -> Option<Level> {
        level_of(self.oracles.get(id)?).ok()?
    }

    /// The ids that the policy speaks of.
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.oracles.keys().chain(self.lenses.keys()).filter(|id| *id != EVERY_ORACLE)
    }

    pub fn min_confidence(&self) -> f64 {
        self.min_confidence.unwrap_or(DEFAULT_MIN_CONFIDENCE)
    }

    /// What one lens or oracle may read of the policy.
    pub fn settings(&self, id: &str) -> Map<String, Value> {
        let own = self.oracles.get(id).and_then(Value::as_object).or(self.lenses.get(id));
        let (own, mut all) = (own.cloned().unwrap_or_default(), self.sections.clone());
        all.extend(own.into_iter().filter(|(key, _)| key != "level"));
        all.extend(self.sections.get(id).map(|value| (id.to_string(), value.clone())));
        all
    }
}

fn level_of(entry: &Value) -> Result<Option<Level>> {
    let written = if entry.is_object() { entry.get("level") } else { Some(entry) };
    Ok(written.cloned().map(written::parsed).transpose()?.flatten())
}
