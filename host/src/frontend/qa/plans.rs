//! QA plans, kept in the project as `.aqua/plans/ID/vN.json`. Saving adds a version and replaces none.

use super::Scenario;
use crate::config::project_dir::ProjectDir;
use crate::config::yaml;
use crate::findings::store::{self, FORMAT};
use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Serialize, Deserialize)]
pub struct QaPlan {
    #[serde(default)]
    format: u32,
    pub name: String,
    #[serde(default)]
    pub description: String,
    /// Defaults, which an environment replaces.
    #[serde(default)]
    pub variables: IndexMap<String, String>,
    pub scenarios: Vec<Scenario>,
}

impl QaPlan {
    pub fn read(file: &Path) -> Result<Self> {
        let plan: Self = yaml::typed(yaml::read_input(file)?).with_context(|| file.display().to_string())?;
        ensure!(plan.format <= FORMAT, "{} has format {}; upgrade explore", file.display(), plan.format);
        Ok(plan)
    }

    /// The latest version, unless one is given.
    pub fn load(home: &ProjectDir, id: &str, version: Option<u32>) -> Result<Self> {
        let ids = || Vec::from_iter(Self::list(home).into_iter().map(|(id, _)| id));
        let latest = latest(&folder(home, id)?);
        let latest = latest.with_context(|| {
            format!("there is no QA plan `{id}`; {}", yaml::suggestion(id, ids().iter().map(String::as_str)))
        })?;
        ensure!(
            version.is_none_or(|it| (1..=latest).contains(&it)),
            "the QA plan `{id}` has the versions 1 to {latest}"
        );
        Self::read(&folder(home, id)?.join(format!("v{}.json", version.unwrap_or(latest))))
    }

    /// Each id with its latest version.
    pub fn list(home: &ProjectDir) -> Vec<(String, u32)> {
        let entries = std::fs::read_dir(home.folder("plans")).into_iter().flatten().flatten();
        let mut plans: Vec<_> =
            entries.filter_map(|it| Some((it.file_name().into_string().ok()?, latest(&it.path())?))).collect();
        plans.sort();
        plans
    }

    /// That each step depends only on what can come before it.
    pub fn check(&self) -> Result<()> {
        let mut earlier = Vec::new();
        for scenario in &self.scenarios {
            scenario.ordered(&earlier).with_context(|| scenario.name.clone())?;
            earlier.extend(scenario.keys());
        }
        Ok(())
    }

    /// Returns the file.
    pub fn save(self, home: &ProjectDir, id: &str) -> Result<PathBuf> {
        ensure!(!self.scenarios.is_empty(), "a plan needs at least one scenario");
        self.check()?;
        let folder = folder(home, id)?;
        std::fs::create_dir_all(&folder)?;
        let file = folder.join(format!("v{}.json", latest(&folder).unwrap_or(0) + 1));
        store::write_whole(&file, &serde_json::to_vec_pretty(&Self { format: FORMAT, ..self })?)?;
        Ok(file)
    }
}

fn folder(home: &ProjectDir, id: &str) -> Result<PathBuf> {
    Ok(home.folder("plans").join(ProjectDir::checked_name(id)?))
}

fn latest(folder: &Path) -> Option<u32> {
    let names = std::fs::read_dir(folder).ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    names.filter_map(|name| name.strip_prefix('v')?.strip_suffix(".json")?.parse().ok()).max()
}
