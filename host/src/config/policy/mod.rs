//! Which oracles may convict, and how they are tuned.

mod file;
mod loading;

pub use file::{KnownFalsePositive, Level, PolicyFile};

use crate::model::pattern::UrlPattern;
use crate::model::role::Role;
use crate::model::written;
use anyhow::{Context, Result, bail, ensure};
use file::{Base, Override};
use indexmap::IndexMap;
use loading::Loader;
use serde::Serialize;
use serde_json::{Map, Value};
use std::path::{Path, PathBuf};

/// The entry of `oracles` that stands for every oracle not named.
pub const EVERY_ORACLE: &str = "*";
const DEFAULT_MIN_CONFIDENCE: f64 = 0.7;

/// A file with all that it extends.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// The bundled name or the file.
    pub name: String,
    /// Of those that fit a verdict, the last counts.
    pub levels: Vec<LevelEntry>,
    pub known_false_positives: Vec<KnownFalsePositive>,
    pub plugins: Vec<PluginSource>,
    /// By the id of a lens or an oracle.
    pub own_settings: IndexMap<String, Map<String, Value>>,
    /// The further keys, which any plugin may read.
    pub sections: Map<String, Value>,
    /// What a session keeps of it.
    pub written: Value,
    min_confidence: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct LevelEntry {
    pub id: String,
    pub level: Level,
    /// The policy that has it, or what else has set it.
    pub from: String,
    /// It holds everywhere if there are none, and likewise for every role.
    #[serde(rename = "where")]
    pub places: Vec<String>,
    pub roles: Vec<Role>,
    #[serde(skip)]
    pub patterns: Vec<UrlPattern>,
}

impl LevelEntry {
    pub fn new(id: &str, level: Level, from: &str) -> Self {
        Self { id: id.into(), level, from: from.into(), places: Vec::new(), roles: Vec::new(), patterns: Vec::new() }
    }

    pub fn is_about(&self, oracle: &str, rule: &str) -> bool {
        [EVERY_ORACLE, oracle, rule].contains(&self.id.as_str())
    }

    pub fn is_general(&self) -> bool {
        self.places.is_empty() && self.roles.is_empty()
    }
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
    /// A bundled policy by name, or a file.
    pub fn load(name: &Path) -> Result<Self> {
        let mut loader = Loader::default();
        let (name, value) = loader.read(name, Path::new(""))?.unwrap_or_default();
        Ok(Self { plugins: loader.plugins, ..Self::from_value(&name, value)? })
    }

    pub fn from_value(name: &str, written: Value) -> Result<Self> {
        let mut policy = Self { name: name.into(), ..Self::default() };
        policy.add(name, &written).with_context(|| name.to_string())?;
        Ok(Self { written, ..policy })
    }

    fn add(&mut self, name: &str, value: &Value) -> Result<()> {
        let file = loading::parse(value)?;
        for base in &file.extends {
            if let Base::Read { name, policy } = base {
                self.add(name, policy).with_context(|| name.clone())?;
            }
        }
        self.levels.extend(levels_in(&file.oracles, name)?);
        for (at, entry) in file.overrides.iter().enumerate() {
            self.levels.extend(scoped_levels(entry, name).with_context(|| format!("override no. {}", at + 1))?);
        }
        let of_oracles = file.oracles.into_iter().map(|(id, it)| (id, it.as_object().cloned().unwrap_or_default()));
        for (id, mut settings) in file.lenses.into_iter().chain(of_oracles) {
            settings.shift_remove("level");
            merge(self.own_settings.entry(id).or_default(), settings);
        }
        merge(&mut self.sections, file.sections);
        let of_this_file = |it| KnownFalsePositive { from: name.into(), ..it };
        self.known_false_positives.extend(file.known_false_positives.into_iter().map(of_this_file));
        self.min_confidence = file.min_confidence.or(self.min_confidence);
        ensure!((0.0..=1.0).contains(&self.min_confidence()), "`min_confidence` must be from 0 to 1, such as 0.7");
        Ok(())
    }

    pub fn min_confidence(&self) -> f64 {
        self.min_confidence.unwrap_or(DEFAULT_MIN_CONFIDENCE)
    }

    /// What one lens or oracle may read of the policy.
    pub fn settings(&self, id: &str) -> Map<String, Value> {
        let mut all = self.sections.clone();
        all.extend(self.own_settings.get(id).cloned().unwrap_or_default());
        all.extend(self.sections.get(id).map(|value| (id.to_string(), value.clone())));
        all
    }
}

/// The widest first: every oracle, then oracles, then rules.
fn levels_in(entries: &IndexMap<String, Value>, from: &str) -> Result<Vec<LevelEntry>> {
    let mut levels = Vec::new();
    for (id, entry) in entries {
        let written = if entry.is_object() { entry.get("level") } else { Some(entry) };
        let level = written.cloned().map(written::parsed).transpose().with_context(|| format!("`oracles.{id}`"))?;
        levels.extend(level.flatten().map(|level| LevelEntry::new(id, level, from)));
    }
    levels.sort_by_key(|it| (it.id != EVERY_ORACLE, it.id.contains('/')));
    Ok(levels)
}

fn scoped_levels(Override { places, roles, oracles }: &Override, from: &str) -> Result<Vec<LevelEntry>> {
    ensure!(!places.is_empty() || !roles.is_empty(), "give it `where`, `roles` or both");
    ensure!(!oracles.values().any(Value::is_object), "it takes only levels; put settings under the top `oracles`");
    if let Some(place) = places.iter().find(|it| !UrlPattern::is_one(it)) {
        bail!("`where` takes the glob of an address, such as /admin/**, and not \"{place}\"");
    }
    let patterns: Vec<_> = places.iter().map(|it| UrlPattern::new(it)).collect::<Result<_>>()?;
    let scoped = |it| LevelEntry { places: places.clone(), roles: roles.clone(), patterns: patterns.clone(), ..it };
    Ok(levels_in(oracles, from)?.into_iter().map(scoped).collect())
}

/// Lists of entries, such as rules, add up, and one with the name of an earlier one takes its place. Any other value
/// replaces the earlier.
fn merge(known: &mut Map<String, Value>, later: Map<String, Value>) {
    let entries_of = |value: &Value, key: &str| match value {
        Value::Array(items) if !items.is_empty() && items.iter().all(Value::is_object) => Some(items.clone()),
        Value::Object(_) if matches!(key, "rules" | "access") => Some(vec![value.clone()]),
        _ => None,
    };
    for (key, mut value) in later {
        if let Some((mut old, new)) = known.get(&key).and_then(|it| entries_of(it, &key)).zip(entries_of(&value, &key))
        {
            old.retain(|it| it.get("name").is_none_or(|name| new.iter().all(|it| it.get("name") != Some(name))));
            value = [old, new].concat().into();
        }
        known.insert(key, value);
    }
}
