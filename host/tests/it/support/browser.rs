//! Which browser a test runs in. Chromium's headless shell has no window or profile to build, so it costs far less.

use std::path::{Path, PathBuf};

/// The modules that test what the browser does or lets out, which has to hold in the one that users have.
const IN_FULL_CHROMIUM: &[&str] = &[
    "bounds",
    "browser",
    "challenges",
    "conditions",
    "network",
    "pages",
    "secrets",
    "sessions",
    "waiting",
    "widgets",
    "writes",
];

/// The headless shell, if it is installed and will do for the tests in a source file. `EXPLORE_BROWSER` overrides it.
pub fn lighter_browser_for(file: &str) -> Option<PathBuf> {
    let module = Path::new(file).file_stem()?.to_str()?;
    let will_do = !IN_FULL_CHROMIUM.contains(&module) && std::env::var_os("EXPLORE_BROWSER").is_none();
    which::which("chromium-headless-shell").ok().filter(|_| will_do)
}
