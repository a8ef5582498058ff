//! Waits for a plugin's sources or tests to be saved.

use anyhow::{Context, Result};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use std::path::Path;
use std::time::Duration;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

/// Builds write to these, and they are too large to watch.
const GENERATED: &[&str] = &["node_modules", "target", "output", "__pycache__"];
const SOURCES: &[&str] = &["rs", "toml", "ts", "js", "py", "yaml", "yml", "html", "css", "zst"];
/// An editor saves in several steps.
const QUIET: Duration = Duration::from_millis(150);

pub struct Saves {
    saved: UnboundedReceiver<()>,
    watcher: RecommendedWatcher,
}

impl Saves {
    pub fn new() -> Result<Self> {
        let (sender, saved) = unbounded_channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_a_source = |file: &Path| file.extension().is_some_and(|own| SOURCES.iter().any(|it| own == *it));
            if event.is_ok_and(|it| !it.kind.is_access() && it.paths.iter().any(|file| is_a_source(file))) {
                let _ = sender.send(());
            }
        })?;
        Ok(Self { saved, watcher })
    }

    /// Call it again to take in new folders.
    pub fn watch(&mut self, folder: &Path) -> Result<()> {
        let folders = folder.read_dir()?.flatten().filter(|entry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            entry.path().is_dir() && !name.starts_with('.') && !GENERATED.contains(&name.as_str())
        });
        let mut all = folders
            .map(|it| (it.path(), RecursiveMode::Recursive))
            .chain([(folder.into(), RecursiveMode::NonRecursive)]);
        all.try_for_each(|(path, mode)| self.watcher.watch(&path, mode))
            .with_context(|| format!("cannot watch {}", folder.display()))
    }

    pub async fn next(&mut self) {
        self.saved.recv().await;
        while tokio::time::timeout(QUIET, self.saved.recv()).await.is_ok() {}
    }
}
