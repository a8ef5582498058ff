//! The project's folder, and the checks that keep names and files within it.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct ProjectDir {
    pub root: PathBuf,
    /// Further folders whose files may be uploaded.
    shared: Vec<PathBuf>,
}

impl ProjectDir {
    /// The top of the Git work tree around the current folder, or else that folder.
    pub fn find(shared: &[PathBuf]) -> Result<Self> {
        let current = std::env::current_dir()?.canonicalize()?;
        let root = current.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&current).into();
        let resolve = |folder: &PathBuf| {
            folder.canonicalize().with_context(|| format!("there is no folder {}", folder.display()))
        };
        Ok(Self { root, shared: shared.iter().map(resolve).collect::<Result<_>>()? })
    }

    pub fn folder(&self, name: &str) -> PathBuf {
        self.root.join(".aqua").join(name)
    }

    /// Empty if the project has none.
    pub fn project_key(&self) -> String {
        let config = crate::config::yaml::read_input(&self.folder("config.json")).unwrap_or_default();
        config["project_key"].as_str().unwrap_or_default().into()
    }

    pub fn checked_name(name: &str) -> Result<&str> {
        let is_plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        let is_safe = (1..=100).contains(&name.len()) && name.chars().all(is_plain) && !name.starts_with('.');
        ensure!(is_safe, "{name:?} cannot be a name; use letters, digits, - and _");
        Ok(name)
    }

    /// A file that may be sent. Links are followed first, and hidden folders hold credentials.
    pub fn read_upload(&self, path: &str) -> Result<Vec<u8>> {
        let file = Path::new(path).canonicalize().with_context(|| format!("there is no file {path}"))?;
        let is_hidden = |inner: &Path| inner.iter().any(|part| part.to_string_lossy().starts_with('.'));
        let is_allowed = file.strip_prefix(&self.root).is_ok_and(|inner| !is_hidden(inner))
            || self.shared.iter().any(|it| file.starts_with(it));
        ensure!(
            is_allowed,
            "{path} is hidden, or outside the project's folder; allow its folder with --allow-uploads DIR"
        );
        std::fs::read(&file).with_context(|| format!("cannot read {path}"))
    }
}
