//! Writes a test case from what `explore inspect` has seen.

use super::Language;
use crate::config::yaml;
use crate::engine::inspection::Inspection;
use crate::findings::store::{Recording, write_whole};
use crate::plugin::Catalog;
use anyhow::{Context, Result, ensure};
use indexmap::IndexSet;
use serde_json::json;
use std::path::PathBuf;

pub struct NewCase {
    name: String,
    /// The file of cases. The recording lies beside it.
    file: PathBuf,
    ids: IndexSet<String>,
}

impl NewCase {
    /// For the plugin that was loaded last.
    pub fn named(name: &str, catalog: &Catalog) -> Result<Self> {
        let is_plain = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
        ensure!(is_plain, "`{name}` cannot name a case's file; use letters, digits and hyphens");
        let plugin = catalog.last_file.clone().context("--save-case needs the plugin to test; add --plugin FOLDER")?;
        let folder =
            Some(plugin.with_file_name("")).filter(|it| Language::of(&it.join(".")).is_ok()).unwrap_or_default();
        let file = folder.join("tests").join(format!("{name}.yaml"));
        for taken in [&file, &file.with_extension("json.zst")] {
            ensure!(!taken.exists(), "{} exists already; choose another name", taken.display());
        }
        let lenses = catalog.lenses.iter().map(|(id, it)| (id, &it.component));
        let all = lenses.chain(catalog.oracles.iter().map(|(id, it)| (id, &it.component)));
        let ids = all.filter(|(_, it)| it.origin.file() == Some(&plugin)).map(|(id, _)| id.clone());
        Ok(Self { name: name.into(), file, ids: ids.collect() })
    }

    /// With one case for each lens and oracle of the plugin.
    pub fn write(self, recording: &Recording, seen: &Inspection) -> Result<PathBuf> {
        let case = |id: &String| {
            let probes = seen.probes.iter().filter(|it| it.0.lens == *id).map(|it| &it.0.summary);
            let verdicts = seen.verdicts.iter().filter(|it| it.oracle == *id).map(|it| &it.title);
            json!({
                "name": format!("{id} on {}", recording.trail.last().route),
                "id": id,
                "recording": format!("{}.json.zst", self.name),
                "expect": Vec::from_iter(IndexSet::<_>::from_iter(probes).into_iter().chain(verdicts)),
            })
        };
        std::fs::create_dir_all(self.file.with_file_name(""))?;
        write_whole(&self.file.with_extension("json.zst"), &recording.to_bytes()?)?;
        write_whole(&self.file, yaml::to_string(&Vec::from_iter(self.ids.iter().map(case)))?.as_bytes())?;
        Ok(self.file)
    }
}
