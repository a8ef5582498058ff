//! `explore CHARTER`: one run, from launch to summary.

use super::args::RunArgs;
use super::progress::Progress;
use super::{Exit, summary, terminal};
use crate::bounds::Guard;
use crate::browser::{Browser, BrowserOptions};
use crate::explorer::{self, Outcome, Setup};
use crate::plan::Plan;
use crate::secrets::Secrets;
use crate::store::Store;
use crate::store::log::StopKind;
use crate::triage::Status;
use anyhow::{Result, ensure};
use console::style;
use std::sync::Arc;

pub async fn run(plan: &Plan, args: &RunArgs) -> Result<Exit> {
    let interrupt = interrupt()?;
    announce(plan, args);
    ensure!(
        !plan.charter.is_api_only(),
        "the target is the `api_base`, and no loaded lens explores an API without pages; set `target` to the app's start page"
    );
    ensure!(
        !plan.lenses.is_empty(),
        "`out_of_bounds` switches off every lens that would run; name another with --tour or --heuristic"
    );

    let guard = Arc::new(Guard::new(plan.bounds.clone(), plan.lexicon.clone()));
    let options = BrowserOptions { executable: args.browser.clone(), headed: args.headed, viewport: args.viewport };
    let browser = Browser::launch(&options, guard.clone(), Secrets::of(&plan.charter.accounts)).await?;
    let mut store = Store::create(&args.output, plan, args.seed)?;
    let mut progress = Progress::new(plan.charter.max_steps);
    let setup = Setup { plan, driver: &browser, guard, store: &mut store, reporter: &mut progress, seed: args.seed };
    let outcome = explorer::explore(setup, interrupt).await;
    drop((progress, browser));
    let outcome = match outcome {
        Ok(outcome) => outcome,
        Err(error) => {
            super::report_error(&format!("{error:#}"));
            return Ok(Exit::Blocked);
        }
    };
    if outcome.states == 0 {
        super::report_error(&outcome.ending.stop_reason.detail);
    }
    if args.json {
        say!("{:#}", summary::json(plan, &outcome, &store));
    } else if outcome.states > 0 {
        summary::print(&outcome, &store);
    }
    Ok(exit_of(&outcome))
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

fn exit_of(outcome: &Outcome) -> Exit {
    match outcome.ending.stop_reason.kind {
        _ if outcome.findings.iter().any(|finding| finding.status == Status::Fail) => Exit::Failures,
        StopKind::Blocked | StopKind::Error => Exit::Blocked,
        _ if outcome.states == 0 => Exit::Blocked,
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
