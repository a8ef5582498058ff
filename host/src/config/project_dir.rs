//! The project's folder, and the checks that keep names and files within it.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

/// For what outlasts a run and belongs to no project.
pub fn cache_folder() -> Option<PathBuf> {
    std::env::var_os("EXPLORE_CACHE_DIR").map(Into::into).or_else(|| Some(dirs::cache_dir()?.join("explore")))
}

#[derive(Clone)]
pub struct ProjectDir {
    pub root: PathBuf,
    /// The folder whose files may be uploaded, unless explore was started outside any project.
    own: Option<PathBuf>,
    /// Further folders whose files may be uploaded.
    shared: Vec<PathBuf>,
}

impl ProjectDir {
    /// The top of the Git work tree around the current folder, or else that folder.
    pub fn find(shared: &[PathBuf]) -> Result<Self> {
        let current = std::env::current_dir()?.canonicalize()?;
        let root = current.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&current);
        let home = dirs::home_dir().and_then(|home| home.canonicalize().ok());
        let own = [root, &current].into_iter().find(|it| is_a_project(it, home.as_deref())).map(Into::into);
        let resolve = |folder: &PathBuf| {
            folder.canonicalize().with_context(|| format!("there is no folder {}", folder.display()))
        };
        Ok(Self { root: root.into(), own, shared: shared.iter().map(resolve).collect::<Result<_>>()? })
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
        // A folder that holds the home folder does not own what is in it.
        let home = dirs::home_dir().and_then(|home| home.canonicalize().ok()).filter(|home| file.starts_with(home));
        let own = self.own.iter().filter(|own| home.as_ref().is_none_or(|home| own.starts_with(home)));
        let is_allowed = own.filter_map(|own| file.strip_prefix(own).ok()).any(|inner| !is_hidden(inner))
            || self.shared.iter().any(|it| file.starts_with(it));
        ensure!(
            is_allowed,
            "{path} is hidden, or outside a project's folder; allow its folder with --allow-uploads DIR"
        );
        ensure!(file.is_file(), "{path} is not a plain file");
        std::fs::read(&file).with_context(|| format!("cannot read {path}"))
    }
}

/// An MCP client may start its server anywhere: in `/`, in the home folder, or in a folder of the system.
fn is_a_project(folder: &Path, home: Option<&Path>) -> bool {
    if folder.parent().is_none() || home == Some(folder) {
        return false;
    }
    let is_marked = [".git", ".aqua", "explore.yaml", "charters"].iter().any(|name| folder.join(name).exists());
    let is_hidden = home.and_then(|home| folder.strip_prefix(home).ok()).is_some_and(is_hidden);
    let is_the_systems =
        folder.components().count() <= 2 || ["/etc", "/usr", "/proc", "/run"].iter().any(|it| folder.starts_with(it));
    let common = [dirs::desktop_dir(), dirs::document_dir(), dirs::download_dir(), Some(std::env::temp_dir())];
    let is_common = common.iter().flatten().any(|it| it == folder);
    is_marked || !(is_hidden || is_the_systems || is_common)
}

fn is_hidden(path: &Path) -> bool {
    path.iter().any(|part| part.to_string_lossy().starts_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_holds_everything_is_no_project() {
        let scratch = tempfile::tempdir().unwrap();
        let home = scratch.path().join("me");
        std::fs::create_dir_all(home.join(".git")).unwrap();
        for folder in [Path::new("/"), Path::new("/etc"), Path::new("/home"), &home, &home.join(".ssh")] {
            assert!(!is_a_project(folder, Some(&home)), "{}", folder.display());
        }
        assert!(is_a_project(&home.join("shop"), Some(&home)));
    }
}
