//! Reads a policy with all that it extends.

use super::PluginSource;
use super::file::{Base, PluginEntry, PolicyFile};
use crate::config::yaml;
use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const BUNDLED: &[(&str, &str)] = &[
    ("default", include_str!("../../../policies/default.yaml")),
    ("strict", include_str!("../../../policies/strict.yaml")),
    ("lenient", include_str!("../../../policies/lenient.yaml")),
];

#[derive(Default)]
pub(super) struct Loader {
    pub plugins: Vec<PluginSource>,
    /// The files that are being read, and those that have been.
    open: Vec<PathBuf>,
    read: Vec<PathBuf>,
}

impl Loader {
    /// With each base in place of its name, and with no `plugins`, whose paths depend on where the file is. `None` for a
    /// file that an earlier base has extended already.
    pub fn read(&mut self, name: &Path, folder: &Path) -> Result<Option<(String, Value)>> {
        if let Some((name, text)) = BUNDLED.iter().find(|(bundled, _)| Path::new(bundled) == name) {
            return Ok(Some(((*name).into(), yaml::parse_input(text)?)));
        }
        let file = folder.join(name);
        let shown = file.display().to_string();
        let Ok(real) = file.canonicalize() else {
            let names = BUNDLED.iter().map(|it| it.0).collect::<Vec<_>>();
            let hint = yaml::nearest(&name.to_string_lossy(), &names).map(|it| format!("; did you mean `{it}`?"));
            bail!(
                "no policy `{shown}`{}",
                hint.unwrap_or("; give a file, or one of default, strict and lenient".into())
            );
        };
        let here = Path::new(".").canonicalize().unwrap_or_default();
        let shown =
            real.strip_prefix(here).ok().filter(|_| !self.open.is_empty()).map_or(shown, |it| it.display().to_string());
        ensure!(!self.open.contains(&real), "{shown} extends itself; take it out of `extends`");
        if self.read.contains(&real) {
            return Ok(None);
        }
        self.open.push(real.clone());
        let value = self.resolve(yaml::read_input(&file)?, &file.with_file_name("")).with_context(|| shown.clone())?;
        self.open.pop();
        self.read.push(real);
        Ok(Some((shown, value)))
    }

    fn resolve(&mut self, mut value: Value, folder: &Path) -> Result<Value> {
        let file = parse(&value)?;
        let mut bases = Vec::new();
        for base in file.extends {
            let Base::Named(name) = base else { bail!("`extends` takes a file, or default, strict or lenient") };
            bases.extend(self.read(&name, folder)?.map(|(name, policy)| Base::Read { name, policy }));
        }
        self.plugins.extend(file.plugins.into_iter().map(|entry| match entry {
            PluginEntry::Path(path) => folder.join(path).into(),
            PluginEntry::Pinned { path, sha256 } => PluginSource { path: folder.join(path), sha256 },
        }));
        if let Some(keys) = value.as_object_mut() {
            keys.shift_remove("plugins");
            keys.entry("extends").and_modify(|it| *it = json!(bases));
        }
        Ok(value)
    }
}

pub(super) fn parse(value: &Value) -> Result<PolicyFile> {
    ensure!(value.is_object() || value.is_null(), "it is not a policy; write keys such as `oracles:`");
    if value.is_null() { Ok(PolicyFile::default()) } else { yaml::typed(value.clone()) }
}
