//! One policy file, as it is written.

use crate::model::role::Role;
use crate::model::written;
use indexmap::IndexMap;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::str::FromStr;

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

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum OneOrMore {
    One(String),
    More(Vec<String>),
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(title = "explore policy")]
pub struct PolicyFile {
    /// Bundled names, or files relative to this one. A later one wins over an earlier one, and this file over all.
    #[serde(deserialize_with = "written::list")]
    #[schemars(with = "OneOrMore")]
    pub(super) extends: Vec<Base>,
    /// By the id of an oracle or of a rule: a level, or a map with `level` and the oracle's settings.
    #[schemars(with = "BTreeMap<String, Tuning>")]
    pub(super) oracles: IndexMap<String, Value>,
    /// Levels for some pages or roles only.
    #[serde(deserialize_with = "written::list")]
    pub(super) overrides: Vec<Override>,
    /// Settings, by the id of a lens.
    #[schemars(with = "Map<String, Value>")]
    pub(super) lenses: IndexMap<String, Map<String, Value>>,
    #[serde(deserialize_with = "written::list")]
    pub(super) known_false_positives: Vec<KnownFalsePositive>,
    #[serde(deserialize_with = "written::parsed")]
    pub(super) min_confidence: Option<f64>,
    #[serde(deserialize_with = "written::list")]
    pub(super) plugins: Vec<PluginEntry>,
    /// Further keys, such as `rules` and `access`, are settings that any plugin may read.
    #[serde(flatten)]
    pub(super) sections: Map<String, Value>,
}

/// A session keeps each base whole, so that it is judged the same once the files have changed.
#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "`extends` takes a file, or default, strict or lenient")]
pub(super) enum Base {
    Named(PathBuf),
    Read { name: String, policy: Value },
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Override {
    /// Globs of pages or requests.
    #[serde(default, rename = "where", deserialize_with = "written::strings")]
    #[schemars(with = "OneOrMore")]
    pub places: Vec<String>,
    #[serde(default, deserialize_with = "written::list")]
    #[schemars(with = "OneOrMore")]
    pub roles: Vec<Role>,
    /// Levels, by the id of an oracle or of a rule.
    #[schemars(with = "BTreeMap<String, Level>")]
    pub oracles: IndexMap<String, Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a path, or {path: FILE, sha256: HASH}")]
pub(super) enum PluginEntry {
    Path(PathBuf),
    Pinned { path: PathBuf, sha256: Option<String> },
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct KnownFalsePositive {
    /// The id of an oracle or of a rule.
    pub oracle: Option<String>,
    #[serde(rename = "match")]
    pub text: String,
    pub when: Option<Role>,
    /// The last day on which it applies, such as 2027-03-31.
    #[serde(default, deserialize_with = "day")]
    #[schemars(with = "Option<String>")]
    pub until: Option<Date>,
    #[serde(default)]
    pub reason: String,
    /// For people, such as `decided_by`.
    #[serde(flatten)]
    pub notes: Map<String, Value>,
    /// The policy that has it.
    #[serde(skip)]
    pub from: String,
}

fn day<'de, D: serde::Deserializer<'de>>(text: D) -> Result<Option<Date>, D::Error> {
    let refusal = |_| serde::de::Error::custom("`until` is no date; write it as YYYY-MM-DD, such as 2027-03-31");
    written::parsed(text).map_err(refusal)
}

impl KnownFalsePositive {
    pub fn has_ended(&self) -> bool {
        self.until.is_some_and(|day| day < jiff::ZonedDateTime::now().date())
    }

    pub fn why_dropped(&self) -> String {
        let reason = if self.reason.is_empty() { &self.text } else { &self.reason };
        format!("the policy lists it as a known false positive: {reason}")
    }
}
