//! `explore CHARTER`: one run, from launch to summary.

use super::args::RunArgs;
use super::progress::Progress;
use super::{Exit, terminal};
use crate::engine::plan::Plan;
use crate::engine::{self, Outcome, Setup};
use crate::findings::store::{Earlier, Index, Store, StoredRun, sessions_of};
use anyhow::{Context, Result, ensure};
use console::style;
use std::path::Path;

pub async fn run(mut plan: Plan, args: &RunArgs) -> Result<Exit> {
    let ended = explore(&mut plan, args, Purpose::Alone).await?;
    Ok(ended.map_or(Exit::Blocked, |(outcome, store)| args.results.present(&plan, &outcome, &store)))
}

/// What a run is for.
#[derive(Clone, Copy)]
pub enum Purpose<'b> {
    Alone,
    Base,
    /// With the base whose steps it takes.
    Head(&'b StoredRun),
}

/// `None` if it broke before it had a result, which has then been reported.
pub async fn explore(plan: &mut Plan, args: &RunArgs, purpose: Purpose<'_>) -> Result<Option<(Outcome, Store)>> {
    let (interrupt, base) = (interrupt()?, if let Purpose::Head(base) = purpose { Some(base) } else { None });
    let workers = if base.is_some() { 1 } else { args.workers.into() };
    (plan.workers, plan.shard, plan.keeps_records) = (workers, args.shard, args.keep_records);
    announce(plan, args, purpose);
    ensure!(
        !plan.charter.is_api_only() || plan.charter.contract.is_some() || !plan.charter.endpoints.is_empty(),
        "the target is the `api_base`, and nothing names its endpoints; add `contract` or `endpoints`"
    );
    ensure!(
        !plan.lenses.is_empty(),
        "no lens that would run is within the bounds and fits the target; name another with --tour or --heuristic"
    );
    args.results.make_folders()?;
    let load = async {
        let transport = plan.transport(args.browser.options())?.started().await?;
        let contract = transport.load_contract(&plan.charter).await?;
        anyhow::Ok((transport, contract))
    };
    let loaded = match plan.deadline() {
        Some(deadline) => tokio::time::timeout_at(deadline, load).await.ok(),
        None => Some(load.await),
    };
    let Some((transport, contract)) = loaded.transpose()? else {
        super::report_error("the time limit ran out while the browser or the contract was loading; raise --time-limit");
        return Ok(None);
    };
    plan.contract = contract;
    let (plan, output) = (&*plan, &args.results.output);
    let resumed = args.resume.then(|| latest_session(plan, output)).transpose()?;
    let own_folder = resumed.as_ref().map(|it| it.folder.as_path());
    let is_fresh = args.fresh || !matches!(purpose, Purpose::Alone);
    let mut earlier = if is_fresh { Earlier::default() } else { Earlier::read(output, &plan.run_info(), own_folder) };
    earlier.index = Index::read(output)?.before(own_folder.as_slice());
    earlier.warnings.iter().for_each(|warning| terminal::warn(warning));
    if earlier.sessions > 0 {
        note!("  remembering {} (--fresh ignores them)", terminal::count(earlier.sessions, "earlier session"));
    }
    let seed = resumed.as_ref().or(base).map_or(args.seed, |run| run.header.seed);
    let mut store = resumed.as_ref().map_or_else(|| Store::create(output, &plan.run_info(), seed), Store::reopen)?;
    let mut progress = Progress::new(base.map_or(plan.charter.max_steps, |it| it.steps.len()));
    let setup = Setup {
        plan,
        transport,
        store: &mut store,
        reporter: &mut progress,
        seed,
        earlier: &earlier,
        resumed: resumed.as_ref(),
        base,
    };
    let outcome = engine::explore(setup, interrupt).await;
    drop(progress);
    Ok(outcome.inspect_err(|error| super::report_error(&format!("{error:#}"))).ok().map(|outcome| (outcome, store)))
}

fn latest_session(plan: &Plan, output: &Path) -> Result<StoredRun> {
    let none =
        || format!("{} has no session of this charter and target to resume; run without --resume", output.display());
    StoredRun::open(sessions_of(output, &plan.run_info()).first().with_context(none)?)
}

fn announce(plan: &Plan, args: &RunArgs, purpose: Purpose) {
    let charter = &plan.charter;
    let project = charter.project.as_ref().map_or("none".into(), |it| format!("{} ({})", it.name, it.folder.display()));
    let what = match purpose {
        Purpose::Alone => "Exploring",
        Purpose::Base => "Exploring the base",
        Purpose::Head(_) => "Taking the base's steps on",
    };
    note!("{} {}", style(what).bold().for_stderr(), charter.target);
    note!(
        "  charter: {} · project: {project} · writes: {} · rate: {} · seed: {}",
        charter.file.as_ref().map_or("inline".into(), |file| file.display().to_string()),
        plan.bounds.writes,
        plan.bounds.rate.map_or("unlimited".into(), |rate| rate.to_string()),
        args.seed
    );
    note!("  lenses: {}", plan.lenses.join(", "));
    if let Some(shard) = plan.shard {
        note!("  shard: {shard}");
    }
    plan.warnings().iter().for_each(|warning| terminal::warn(warning));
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
