mod agent;
mod browser;
mod guests;
pub mod rooms;
mod site;
mod workspace;

pub use agent::Agent;
pub use guests::{guest_target_dir, misbehaving_guests};
pub use site::{Call, Demo, Reply, Site};
pub use workspace::{Run, Workspace};

use std::path::{Path, PathBuf};

/// A path in the repository.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

#[track_caller]
pub fn node_modules() -> PathBuf {
    assert!(repo("node_modules").is_dir(), "run `npm ci`, or `make test`");
    repo("node_modules")
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "expected {part:?} in:\n{}", text.as_ref());
}

/// The strings under one key of each item of a JSON list.
pub fn column(items: &serde_json::Value, key: &str) -> Vec<String> {
    let cell = |item: &serde_json::Value| item[key].as_str().unwrap_or_else(|| panic!("no {key} in {item}")).into();
    items.as_array().unwrap().iter().map(cell).collect()
}
