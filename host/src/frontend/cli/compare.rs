//! `explore compare` and `explore accept`

use super::args::{CharterArgs, RunArgs};
use super::run::{Purpose, explore, interrupt};
use super::terminal::{count, plain};
use super::{Exit, report_error};
use crate::engine::check_on_the_base;
use crate::engine::plan::Plan;
use crate::findings::comparison::accepted::{self, Accepted};
use crate::findings::comparison::{Comparison, check_base};
use crate::findings::store::log::StopKind;
use crate::findings::store::{self, StoredRun};
use crate::model::relocation::Relocation;
use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use std::path::{Path, PathBuf};
use tokio::time::Instant;
use url::Url;

#[derive(Args)]
pub struct CompareArgs {
    /// A charter file, or the URL of the new build [default: ./explore.yaml, or the only file in charters/]
    #[arg(value_name = "CHARTER | URL")]
    input: Option<String>,
    /// The build to compare with: its URL, a session of it, or an output folder, whose latest session counts
    #[arg(long, value_name = "URL | SESSION")]
    base: String,
    /// The API of that build, if it has an origin of its own
    #[arg(long, value_name = "URL")]
    base_api: Option<Url>,
    /// What makes the exit code 1
    #[arg(long, value_enum, default_value_t)]
    fail_on: FailOn,
    /// The changes that were meant [default: explore-accepted.yaml beside the charter]
    #[arg(long, value_name = "FILE")]
    accepted: Option<PathBuf>,
    #[command(flatten)]
    charter: CharterArgs,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum FailOn {
    /// A finding that the base does not have
    #[default]
    Regressions,
    /// That, or a change that was not accepted
    Changes,
}

pub async fn run(mut args: CompareArgs) -> Result<Exit> {
    ensure!(!args.run.resume, "a comparison cannot be resumed; run it again with the base's session as --base");
    args.run.results.fail_on = args.fail_on;
    let mut plan = args.charter.plan(args.input.as_deref())?;
    if let Some(file) = args.accepted.as_ref().filter(|it| !it.is_file()) {
        bail!("there is no file {}; `explore accept --accepted` writes one", file.display());
    }
    let accepted = Accepted::read(&args.accepted.clone().unwrap_or(accepted::file_for(plan.charter.file.as_deref())))?;
    let (base, live) = if Path::new(&args.base).exists() {
        (stored_base(Path::new(&args.base), &plan)?, None)
    } else {
        let (mut base_plan, to_the_base) = plan_of_the_base(&args, &plan)?;
        let Some(base) = explore_the_base(&mut base_plan, &args.run).await? else { return Ok(Exit::Blocked) };
        plan.started = Instant::now();
        (base, Some((base_plan, to_the_base)))
    };
    let Some((mut outcome, store)) = explore(&mut plan, &args.run, Purpose::Head(&base)).await? else {
        return Ok(Exit::Blocked);
    };
    let has_doubts = outcome.comparison.as_ref().is_some_and(|(_, it)| it.changes.len() + it.regressions.len() > 0);
    let is_wanted = outcome.ending.stop_reason.kind != StopKind::Interrupted && has_doubts;
    if let Some((base_plan, to_the_base)) = live.filter(|_| is_wanted) {
        note!("Replaying the differences on the base");
        let check = async {
            let transport = base_plan.transport(args.run.browser.options())?.started().await?;
            check_on_the_base(&base_plan, transport, &base, &to_the_base, (&mut outcome, &store.session)).await
        };
        tokio::select! {
            checked = check => checked.unwrap_or_else(|it| super::terminal::warn(&format!("the base was not replayed: {it:#}"))),
            () = interrupt()? => {}
        }
    }
    if let Some((comparison, _)) = &mut outcome.comparison {
        comparison.changes.iter_mut().for_each(|change| change.accepted = accepted.has(change));
        comparison.write(&store.session)?;
    }
    Ok(args.run.results.present(&plan, &outcome, &store))
}

/// Of an output folder, the latest run that fits and is no comparison.
fn stored_base(path: &Path, plan: &Plan) -> Result<StoredRun> {
    let open = |folder: &Path| StoredRun::open(folder).and_then(|run| check_base(&run, &plan.run_info()).map(|()| run));
    let mut tried = store::sessions_in(path).into_iter().map(|(_, folder)| open(&folder));
    let mut tried = tried.by_ref().filter(|it| !it.as_ref().is_ok_and(|run| run.comparison.is_some()));
    match tried.next() {
        None => open(path),
        Some(Err(error)) => tried.find_map(Result::ok).ok_or(error),
        Some(run) => run,
    }
}

/// With what moves the new build's addresses there.
fn plan_of_the_base(args: &CompareArgs, head: &Plan) -> Result<(Plan, Relocation)> {
    let given = Url::parse(&args.base).ok().filter(|it| matches!(it.scheme(), "http" | "https"));
    let given = given.with_context(|| {
        format!(
            "there is no session {}; give a folder under output/sessions/, or a URL that starts with http",
            args.base
        )
    })?;
    let (target, api_base) = (&head.charter.target, head.charter.api_base.as_ref());
    ensure!(
        given.path() == "/" || given.path().trim_end_matches('/') == target.path().trim_end_matches('/'),
        "the base is at {} and the new build at {}; serve both under the same path",
        given.path(),
        target.path()
    );
    let own_api = api_base.filter(|it| it.origin() != target.origin());
    if let (Some(api), None) = (own_api, &args.base_api) {
        bail!("the API at {api} has an origin of its own; name that of the base with --base-api");
    }
    let relocation = Relocation::between(own_api.zip(args.base_api.as_ref()).into_iter().chain([(target, &given)]));
    let plan = args.charter.moved(&relocation, args.input.as_deref(), &head.charter).plan(args.input.as_deref())?;
    Ok((plan, relocation))
}

async fn explore_the_base(plan: &mut Plan, args: &RunArgs) -> Result<Option<StoredRun>> {
    let Some((outcome, store)) = explore(plan, args, Purpose::Base).await? else { return Ok(None) };
    let stop = &outcome.ending.stop_reason;
    if stop.kind >= StopKind::Interrupted {
        report_error(&format!(
            "nothing was compared, since the run on the base did not come to its end: {}",
            stop.detail.replace("--url", "--base")
        ));
        return Ok(None);
    }
    let run = StoredRun::open(&store.session)?;
    crate::output::write_session_files(&run)?;
    Ok(Some(run))
}

#[derive(Args)]
pub struct AcceptArgs {
    /// The session that `explore compare` wrote, or its output folder, whose latest comparison counts
    session: PathBuf,
    /// The ids of the changes that were meant, such as C-1a2b3c4d [default: all of them]
    #[arg(value_name = "CHANGE")]
    changes: Vec<String>,
    /// The reason, for whoever reviews the file
    #[arg(long, value_name = "TEXT")]
    why: Option<String>,
    /// The file to add them to [default: explore-accepted.yaml beside the charter]
    #[arg(long, value_name = "FILE")]
    accepted: Option<PathBuf>,
}

pub fn accept(args: AcceptArgs) -> Result<Exit> {
    let mut sessions = store::sessions_in(&args.session).into_iter().map(|it| it.1);
    let latest = sessions.find(|it| Comparison::read(it).is_ok_and(|it| it.is_some()));
    let run = StoredRun::open(&latest.unwrap_or(args.session))?;
    let is_none =
        || format!("{} is no comparison; give the session that `explore compare` names", run.folder.display());
    let comparison = run.comparison.as_ref().with_context(is_none)?;
    if let Some(id) = args.changes.iter().find(|id| comparison.changes.iter().all(|it| it.id != **id)) {
        ensure!(
            !id.starts_with("F-"),
            "{id} is a finding; if it is no bug, say so with `explore findings mark {id} rejected`"
        );
        bail!(
            "the comparison has no change {id}; {}",
            crate::config::yaml::suggestion(id, comparison.changes.iter().map(|it| &*it.id))
        );
    }
    let meant: Vec<_> =
        comparison.changes.iter().filter(|it| args.changes.is_empty() || args.changes.contains(&it.id)).collect();
    if meant.is_empty() {
        say!("The comparison has no changes to accept");
        return Ok(Exit::Clean);
    }
    let charter = Some(Path::new(&run.header.charter)).filter(|it| it.is_file());
    let file = args.accepted.unwrap_or(accepted::file_for(charter));
    let mut accepted = Accepted::read(&file)?;
    meant.iter().for_each(|change| accepted.add(change, args.why.as_deref()));
    accepted.write(&file)?;
    meant.iter().for_each(|change| say!("  {} {}", change.id, plain(&change.title)));
    say!("Accepted {} in {}; commit that file", count(meant.len(), "change"), file.display());
    Ok(Exit::Clean)
}
