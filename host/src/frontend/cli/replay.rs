//! `explore replay`

use super::Exit;
use super::args::{BrowserArgs, EnvironmentArgs};
use super::terminal::{plain, warn};
use crate::config::charter::Source;
use crate::config::secrets::AddressTokens;
use crate::engine::Recurrence;
use crate::engine::plan::Plan;
use crate::findings::Finding;
use crate::findings::store::{self, StoredRun};
use anyhow::{Context, Result, ensure};
use clap::Args;
use std::path::{Path, PathBuf};
use url::Url;

#[derive(Args)]
pub struct ReplayArgs {
    /// A file under a session's findings/
    finding: PathBuf,
    /// Replay against another copy of the app
    #[arg(long)]
    url: Option<Url>,
    /// The API of that copy, if it has an origin of its own
    #[arg(long, value_name = "URL")]
    api_base: Option<Url>,
    #[command(flatten)]
    environment: EnvironmentArgs,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub async fn run(args: &ReplayArgs) -> Result<Exit> {
    let (run, finding) = read(&args.finding)?;
    let (run, finding) = moved(run, finding, args)?;
    let file = Some(PathBuf::from(&finding.charter)).filter(|file| file.is_file());
    let mut warnings = Vec::new();
    let environment = args.environment.load(&Default::default(), |_| true)?;
    let source = Source { file, flags: environment.network, variables: environment.variables, ..Source::default() };
    let mut plan = Plan::of_stored_run(&run, source, None, &[], &mut warnings)?;
    if let Some(tokens) = args.url.as_ref().map(AddressTokens::of).filter(|it| it.values().next().is_some()) {
        plan.charter.target_tokens = tokens;
    }
    warnings.iter().for_each(|warning| warn(warning));
    ensure!(
        plan.criteria.oracles.contains_key(&finding.oracle),
        "the oracle `{}` is not loaded; restore its plugin",
        finding.oracle
    );
    note!("Replaying {} at {}: {}", finding.id, plan.charter.target, plain(&finding.title));

    let transport = plan.transport(args.browser.options())?.started().await?;
    let (exit, outcome) = match crate::engine::replay(&plan, transport, &finding).await {
        Recurrence::Shows(_) => (Exit::Failures, "still shows".into()),
        Recurrence::Gone => (Exit::Clean, "no longer shows".into()),
        Recurrence::Unplayable(reason) => (Exit::Blocked, format!("could not be replayed: {}", plain(&reason))),
    };
    say!("{} {outcome}", finding.id);
    Ok(exit)
}

/// A finding, and the session around its file or else the one that it names.
pub fn read(file: &Path) -> Result<(StoredRun, Finding)> {
    let finding: Finding = store::read(file).context("give a file under a session's findings/")?;
    let around = file.ancestors().nth(2).filter(|folder| folder.join(store::LOG).is_file());
    Ok((StoredRun::open(around.unwrap_or(Path::new(&finding.session)))?, finding))
}

/// Moves every recorded address to the origins that the flags give.
fn moved(mut run: StoredRun, finding: Finding, args: &ReplayArgs) -> Result<(StoredRun, Finding)> {
    let relocation = run.basis.relocation_to(args.url.as_ref(), args.api_base.as_ref());
    run.basis.charter = serde_json::from_str(&relocation.apply(&run.basis.charter.to_string()))?;
    Ok((run, serde_json::from_str(&relocation.apply(&serde_json::to_string(&finding)?))?))
}
