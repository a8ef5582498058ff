//! A project's folder under `config/`.

use super::Draft;
use crate::config::environment::Variables;
use anyhow::{Result, bail, ensure};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Project {
    pub name: String,
    pub folder: PathBuf,
}

impl Project {
    /// Its folder of plugins, if there is anything in that.
    pub fn plugins(&self) -> Option<PathBuf> {
        let is_shown = |entry: std::fs::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
        self.file("plugins").filter(|folder| folder.read_dir().is_ok_and(|entries| entries.flatten().any(is_shown)))
    }

    /// A missing folder is an error: falling back would aim the run at another project's app with its credentials.
    pub fn find(root: &Path, name: &str) -> Result<Self> {
        let is_plain = !name.starts_with('.') && !name.contains(['/', '\\', ':']);
        ensure!(is_plain, "project `{name}` is not a plain name; give the name of a folder under config/");
        let folder = root.join("config").join(name);
        if !folder.is_dir() {
            let entries = std::fs::read_dir(root.join("config")).into_iter().flatten().flatten();
            let mut names: Vec<_> =
                entries.filter(|it| it.path().is_dir()).map(|it| it.file_name().display().to_string()).collect();
            names.sort();
            let others =
                if names.is_empty() { String::new() } else { format!(", or name one of: {}", names.join(", ")) };
            bail!("project `{name}` has no folder config/{name}; create config/{name}/config.yaml{others}");
        }
        Ok(Self { name: name.into(), folder })
    }

    pub fn config(&self, variables: &Variables) -> Result<Draft> {
        self.file("config.yaml").map_or_else(|| Ok(Draft::default()), |path| Draft::read(&path, variables))
    }

    pub fn file(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder.join(name)).filter(|path| path.exists())
    }
}
