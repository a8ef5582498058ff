//! `explore judge`

use super::terminal::{plain, warn};
use super::{Exit, summary};
use crate::config::charter::{Project, Source};
use crate::engine::plan::Plan;
use crate::findings::Finding;
use crate::findings::rejudge::{self, Change};
use crate::findings::store::StoredRun;
use crate::findings::store::log::Row;
use anyhow::{Context, Result};
use clap::Args;
use console::style;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct JudgeArgs {
    /// A folder under output/sessions/
    session: PathBuf,
    /// A policy file, or default, strict or lenient [default: the run's own]
    #[arg(long)]
    policy: Option<PathBuf>,
    /// Take the policy and the plugins of config/NAME/
    #[arg(long, value_name = "NAME", conflicts_with = "policy")]
    project: Option<String>,
    /// A further plugin file, or a folder of them (repeats)
    #[arg(long, value_name = "PATH")]
    plugin: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &JudgeArgs) -> Result<Exit> {
    let (run, mut warnings) = (StoredRun::open(&args.session)?, Vec::new());
    let project = args.project.as_ref().map(|name| Project::find(Path::new(""), name)).transpose()?;
    let policy_of =
        |it: &Project| it.file("policy.yaml").with_context(|| format!("{} has no policy.yaml", it.folder.display()));
    let policy = project.as_ref().map(policy_of).transpose()?.or(args.policy.clone());
    let plugins = Vec::from_iter(project.as_ref().and_then(Project::plugins).into_iter().chain(args.plugin.clone()));
    let mut plan = Plan::of_stored_run(&run, Source::default(), policy.as_deref(), &plugins, &mut warnings)?;
    plan.usernames.clone_from(&run.basis.usernames);
    warnings.extend(plan.warnings());
    let judged = rejudge::judge(&run, &plan.catalog, &plan.criteria, &plan.plugin_set(run.header.seed), warnings)?;
    judged.warnings.iter().for_each(|warning| warn(warning));
    if args.json {
        say!("{}", serde_json::to_string_pretty(&judged)?);
    } else {
        say!("Judged {} again under policy {}", args.session.display(), judged.policy);
        summary::print_findings(&judged.findings);
        summary::print_dropped(&judged.dropped_hypotheses);
        summary::print_unused_rules(&judged.rules);
        judged.unmatched_false_positives.iter().for_each(summary::print_table);
        print_changes(&judged.changes, &run.basis.policy_name);
        say!("\nWritten to {}", judged.folder.display());
    }
    let broken = judged.rules.iter().find_map(Row::broken_rule).inspect(|problem| super::report_error(problem));
    Ok(match broken {
        _ if judged.findings.iter().any(Finding::fails) => Exit::Failures,
        Some(_) => Exit::Blocked,
        None => Exit::Clean,
    })
}

fn print_changes(changes: &[Change], own_policy: &str) {
    let title = format!("Changed against the run's own policy ({})", plain(own_policy));
    say!("\n{}{}", style(title).bold(), if changes.is_empty() { " nothing" } else { "" });
    for Change { title, rule, was, now, why } in changes {
        let [was, now] = [was, now].map(|status| status.map_or("no finding".into(), |it| it.to_string()));
        say!("  {was} → {now}  {} {}", plain(title), style(format!("[{}]", plain(rule))).dim());
        say!("    {}", style(plain(why)).dim());
    }
}
