//! `explore clean`

use super::args::{BrowserArgs, EnvironmentArgs};
use super::terminal::warn;
use super::{Exit, summary};
use crate::config::charter::Source;
use crate::engine::plan::Plan;
use crate::findings::store::{self, StoredRun};
use crate::model::record::Left;
use anyhow::Result;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct CleanArgs {
    /// A folder under output/sessions/
    session: PathBuf,
    /// Print the session's records as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    environment: EnvironmentArgs,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub async fn run(args: &CleanArgs) -> Result<Exit> {
    let run = StoredRun::open(&args.session)?;
    let _lock = store::lock(&run.folder)?;
    let file = Some(PathBuf::from(&run.header.charter)).filter(|file| file.is_file());
    let environment = args.environment.load(&Default::default(), |_| true)?;
    let source = Source { file, flags: environment.network, variables: environment.variables, ..Source::default() };
    let mut warnings = Vec::new();
    let plan = Plan::of_stored_run(&run, source, None, &[], &mut warnings)?;
    warnings.iter().for_each(|warning| warn(warning));
    note!("Cleaning up at {}", plan.charter.target);
    let transport = plan.transport(args.browser.options())?.started().await?;
    let records = match crate::engine::clean(&plan, transport, &run.folder).await {
        Ok(records) => records,
        Err(error) => {
            super::report_error(&format!("{error:#}"));
            return Ok(Exit::Blocked);
        }
    };
    match args.json {
        true => say!(
            "{}",
            crate::model::plain::json(&format!(
                "{:#}",
                serde_json::json!({ "format": store::FORMAT, "records": records })
            ))
        ),
        false if records.is_empty() => say!("The session made and changed no record."),
        false => summary::print_records(&records),
    }
    Ok(if records.iter().any(|it| it.left == Left::Kept) { Exit::Failures } else { Exit::Clean })
}
