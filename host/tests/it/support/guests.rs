//! Plugins that are built for the tests.

use super::{Workspace, repo};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Shared by all guest builds, so that their dependencies compile once.
pub fn guest_target_dir() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("guests")
}

pub fn misbehaving_guests() -> &'static str {
    static BUILT: LazyLock<String> = LazyLock::new(|| {
        let source = repo("host/tests/guests");
        let run =
            Workspace::new().run(&["plugin", "build", source.to_str().unwrap(), "--out", env!("CARGO_TARGET_TMPDIR")]);
        assert_eq!(run.code, 0, "{}", run.stderr);
        run.stdout.trim().into()
    });
    &BUILT
}
