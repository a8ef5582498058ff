//! For plugin authors: scaffolding, building and testing.

mod app;
mod build;
mod cases;
mod live;
mod new_case;
mod scaffold;
mod watch;
mod written_step;

pub use build::{build, component_name};
pub use cases::{CaseResult, run_cases};
pub use new_case::NewCase;
pub use scaffold::{Kind, scaffold};
pub use watch::Saves;

use anyhow::{Context, Result, ensure};
use std::path::Path;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Language {
    #[default]
    Rust,
    Ts,
    Js,
    Python,
}

impl Language {
    /// The file that holds a plugin's logic.
    pub fn main_file(self) -> &'static str {
        match self {
            Self::Rust => "src/lib.rs",
            Self::Ts => "plugin.ts",
            Self::Js => "plugin.js",
            Self::Python => "plugin.py",
        }
    }

    pub fn of(folder: &Path) -> Result<Self> {
        ensure!(folder.is_dir(), "there is no folder {}; `explore plugin new` makes one", folder.display());
        let marks =
            [("Cargo.toml", Self::Rust), ("plugin.ts", Self::Ts), ("plugin.js", Self::Js), ("plugin.py", Self::Python)];
        let language = marks.into_iter().find(|(file, _)| folder.join(file).is_file()).map(|(_, language)| language);
        language.with_context(|| {
            format!("{} holds no plugin: it has no Cargo.toml, plugin.ts, plugin.js or plugin.py", folder.display())
        })
    }
}
