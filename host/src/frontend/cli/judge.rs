//! `explore judge`

use super::terminal::warn;
use super::{Exit, summary};
use crate::config::charter::Source;
use crate::engine::plan::Plan;
use crate::findings::store::StoredRun;
use crate::findings::{Finding, rejudge};
use anyhow::Result;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct JudgeArgs {
    /// A folder under output/sessions/
    session: PathBuf,
    /// A policy file, or default, strict or lenient [default: the run's own]
    #[arg(long)]
    policy: Option<PathBuf>,
    /// A further plugin file, or a folder of them (repeats)
    #[arg(long, value_name = "PATH")]
    plugin: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &JudgeArgs) -> Result<Exit> {
    let (run, mut warnings) = (StoredRun::open(&args.session)?, Vec::new());
    let mut plan = Plan::of_stored_run(&run, Source::default(), args.policy.as_deref(), &args.plugin, &mut warnings)?;
    plan.usernames.clone_from(&run.basis.usernames);
    warnings.extend(plan.warnings());
    let judged = rejudge::judge(&run, &plan.criteria, &plan.plugin_set(run.header.seed), warnings)?;
    judged.warnings.iter().for_each(|warning| warn(warning));
    if args.json {
        say!("{}", serde_json::to_string_pretty(&judged)?);
    } else {
        say!("Judged {} again under policy {}", args.session.display(), judged.policy);
        summary::print_findings(&judged.findings);
        summary::print_dropped(&judged.dropped_hypotheses);
        say!("\nWritten to {}", judged.folder.display());
    }
    Ok(if judged.findings.iter().any(Finding::fails) { Exit::Failures } else { Exit::Clean })
}
