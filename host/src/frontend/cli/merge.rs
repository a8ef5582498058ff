//! `explore merge`

use super::results::ResultArgs;
use super::{Exit, terminal};
use crate::output::merge::Shards;
use anyhow::Result;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct MergeArgs {
    /// The shards' sessions, or their output folders; of each shard the latest counts
    #[arg(required = true, value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// A plugin that the shards had at another path, or a folder of them (repeats)
    #[arg(long, value_name = "PATH")]
    plugin: Vec<PathBuf>,
    #[command(flatten)]
    results: ResultArgs,
}

pub fn run(args: &MergeArgs) -> Result<Exit> {
    args.results.make_folders()?;
    let shards = Shards::find(&args.folders)?;
    for (shard, run) in shards.iter() {
        note!("  shard {shard}: {}, {}", run.folder.display(), terminal::count(run.steps.len(), "step"));
        if !run.has_its_evidence() {
            terminal::warn("its screenshots are missing; copy the shard's whole output folder to keep them");
        }
    }
    note!("  {} in common", terminal::count(shards.steps_in_common(), "step"));
    let mut warnings = Vec::new();
    let plan = shards.plan(&args.plugin, &mut warnings)?;
    warnings.iter().for_each(|warning| terminal::warn(warning));
    let (outcome, store) = shards.merge(&plan, &args.results.output)?;
    Ok(args.results.present(&plan, &outcome, &store))
}
