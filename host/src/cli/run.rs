//! `explore CHARTER`: one run, from launch to summary.

use super::args::RunArgs;
use super::progress::Progress;
use super::{Exit, summary, terminal};
use crate::api::Contract;
use crate::explorer::{self, Outcome, Setup};
use crate::plan::Plan;
use crate::reach::Reach;

use crate::export::{self, junit};
use crate::report::{self, Digest};
use crate::store::log::StopKind;
use crate::store::{self, Earlier, Index, Store, StoredRun, sessions_of};
use crate::triage::{Finding, Status};
use anyhow::{Context, Result, ensure};
use console::style;
use std::sync::Arc;

pub async fn run(mut plan: Plan, args: &RunArgs) -> Result<Exit> {
    let interrupt = interrupt()?;
    announce(&plan, args);
    ensure!(
        !plan.charter.is_api_only() || plan.charter.contract.is_some() || !plan.charter.endpoints.is_empty(),
        "the target is the `api_base`, and nothing names its endpoints; add `contract` or `endpoints`"
    );
    ensure!(
        !plan.lenses.is_empty(),
        "no lens that would run is within the bounds and fits the target; name another with --tour or --heuristic"
    );
    for file in args.junit.iter().chain(&args.summary) {
        std::fs::create_dir_all(file.with_file_name("")).with_context(|| format!("cannot write {}", file.display()))?;
    }
    let reach = Reach::start(&plan, args.browser.options()).await?;
    let means = reach.means();
    plan.contract = Contract::load(&plan.charter, &means.guard, &means.client).await?.map(Arc::new);

    let (plan, charter) = (&plan, &plan.charter);
    let resumed = args.resume.then(|| latest_session(plan, args)).transpose()?;
    let own_folder = resumed.as_ref().map(|it| it.folder.as_path());
    let mut earlier = if args.fresh { Earlier::default() } else { Earlier::read(&args.output, charter, own_folder) };
    earlier.indexed = Index::read(&args.output)?.fingerprints(own_folder);
    earlier.warnings.iter().for_each(|warning| terminal::warn(warning));
    if earlier.sessions > 0 {
        note!("  remembering {} (--fresh ignores them)", terminal::count(earlier.sessions, "earlier session"));
    }
    let seed = resumed.as_ref().map_or(args.seed, |run| run.seed);
    let mut store = resumed.as_ref().map_or_else(|| Store::create(&args.output, plan, seed), Store::reopen)?;
    let mut progress = Progress::new(charter.max_steps);
    let setup = Setup {
        plan,
        means,
        store: &mut store,
        reporter: &mut progress,
        seed,
        earlier: &earlier,
        resumed: resumed.as_ref(),
    };
    let outcome = explorer::explore(setup, interrupt).await;
    drop((progress, reach));
    let outcome = match outcome {
        Ok(outcome) => outcome,
        Err(error) => {
            super::report_error(&format!("{error:#}"));
            return Ok(Exit::Blocked);
        }
    };
    if !outcome.has_started {
        super::report_error(&outcome.ending.stop_reason.detail);
    }
    let fails = |finding: &Finding| finding.status == Status::Fail && (finding.new || !args.only_new);
    if let Err(error) = publish(plan, &outcome, &store, args, fails) {
        terminal::warn(&format!("{error:#}"));
    }
    if args.json {
        say!("{:#}", summary::json(plan, &outcome, &store));
    } else if outcome.has_started {
        summary::print(&outcome, &store);
    }
    Ok(exit_of(&outcome, fails))
}

/// The report, and the files for CI.
fn publish(
    plan: &Plan,
    outcome: &Outcome,
    store: &Store,
    args: &RunArgs,
    fails: impl Fn(&Finding) -> bool,
) -> Result<()> {
    if let Some(file) = &args.junit {
        store::write_whole(file, junit::of_run(&plan.charter.name, outcome, fails)?.as_bytes())?;
    }
    let run = StoredRun::open(&store.session)?;
    if let Some(file) = &args.summary {
        store::append(file, &export::summary(&Digest::of(&run)?)?)?;
    }
    report::write(&run).map(drop)
}

fn latest_session(plan: &Plan, args: &RunArgs) -> Result<StoredRun> {
    let sessions = sessions_of(&args.output, &plan.charter);
    let none = || {
        format!("{} has no session of this charter and target to resume; run without --resume", args.output.display())
    };
    StoredRun::open(sessions.first().with_context(none)?)
}

fn announce(plan: &Plan, args: &RunArgs) {
    let charter = &plan.charter;
    let project = charter.project.as_ref().map_or("none".into(), |it| format!("{} ({})", it.name, it.folder.display()));
    note!("{} {}", style("Exploring").bold().for_stderr(), charter.target);
    note!(
        "  charter: {} · project: {project} · writes: {} · rate: {} · seed: {}",
        charter.file.as_ref().map_or("inline".into(), |file| file.display().to_string()),
        plan.bounds.writes,
        plan.bounds.rate.map_or("unlimited".into(), |rate| rate.to_string()),
        args.seed
    );
    note!("  lenses: {}", plan.lenses.join(", "));
    plan.warnings().iter().for_each(|warning| terminal::warn(warning));
}

fn exit_of(outcome: &Outcome, fails: impl Fn(&Finding) -> bool) -> Exit {
    match outcome.ending.stop_reason.kind {
        _ if outcome.findings.iter().any(fails) => Exit::Failures,
        StopKind::Blocked | StopKind::Error => Exit::Blocked,
        _ if !outcome.has_started => Exit::Blocked,
        _ => Exit::Clean,
    }
}

/// Completes at Ctrl-C or a request to terminate, also one that came before it is first polled.
#[cfg(unix)]
pub fn interrupt() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub fn interrupt() -> Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
