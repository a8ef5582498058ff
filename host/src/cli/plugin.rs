//! `explore plugin …`

use super::Exit;
use anyhow::Result;
use clap::Subcommand;
use std::path::PathBuf;

#[derive(Subcommand)]
pub enum PluginCommand {
    /// Compile a plugin to DIR/NAME.wasm
    Build {
        dir: PathBuf,
        /// Write the component to this folder instead
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}

pub fn run(command: PluginCommand) -> Result<Exit> {
    match command {
        PluginCommand::Build { dir, out } => say!("{}", crate::plugin::build::build(&dir, out.as_deref())?.display()),
    }
    Ok(Exit::Clean)
}
