//! `explore mcp` and `explore run`

use super::Exit;
use super::args::{BrowserArgs, EnvironmentArgs};
use super::terminal::plain;
use crate::config::project_dir::ProjectDir;
use crate::frontend::qa::{Progress, QaPlan, Status, StepResult};
use crate::output::export::junit::{self, Case};
use anyhow::{Context, Result};
use clap::Args;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct McpArgs {
    /// The folder for the sessions that have a charter
    #[arg(long, value_name = "DIR", default_value = "output")]
    output: PathBuf,
    /// Leave screenshots out of replies, unless a call asks for one
    #[arg(long)]
    no_screenshots: bool,
    #[command(flatten)]
    access: AccessArgs,
}

#[derive(Args)]
pub struct RunPlanArgs {
    /// The id of a saved plan, or a file
    plan: String,
    /// The version of a saved plan [default: the latest]
    #[arg(long, value_name = "N")]
    plan_version: Option<u32>,
    /// Write the result as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    environment: EnvironmentArgs,
    #[command(flatten)]
    access: AccessArgs,
}

#[derive(Args)]
struct AccessArgs {
    /// A folder outside the project whose files may be uploaded (repeats)
    #[arg(long, value_name = "DIR")]
    allow_uploads: Vec<PathBuf>,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub async fn serve(args: McpArgs) -> Result<Exit> {
    let options = crate::frontend::mcp::Options {
        home: ProjectDir::find(&args.access.allow_uploads)?,
        user_folder: dirs::home_dir().context("there is no home folder for the logs; set HOME")?,
        output: args.output,
        browser: args.access.browser.options(),
        takes_screenshots: !args.no_screenshots,
    };
    crate::frontend::mcp::serve(options, super::run::interrupt()?).await.map(|()| Exit::Clean)
}

pub async fn run_plan(args: &RunPlanArgs) -> Result<Exit> {
    let (home, file) = (ProjectDir::find(&args.access.allow_uploads)?, Path::new(&args.plan));
    let plan = if file.is_file() { QaPlan::read(file)? } else { QaPlan::load(&home, &args.plan, args.plan_version)? };
    let mut environment =
        args.environment.load(&plan.variables, |name| plan.scenarios.iter().any(|it| it.mentions(name)))?;
    plan.check()?;
    let (mut cases, mut worst, mut progress) = (Vec::new(), Status::Skipped, Progress::default());
    for scenario in &plan.scenarios {
        say!("{}", plain(&scenario.name));
        let print = async |_, step: &StepResult| {
            say!("{}", plain(&format!("  {:<7} {} {}", step.status.to_string(), step.key, complaint(step))).trim_end());
            true
        };
        let ending =
            scenario.run(&home, environment.clone(), args.access.browser.options(), &mut progress, print).await?;
        worst = ending.results.iter().map(|step| step.status).fold(worst, Status::max);
        cases.extend(ending.results.iter().map(|step| case(&scenario.name, step)));
        environment.variables = ending.variables;
    }
    if let Some(file) = &args.junit {
        std::fs::create_dir_all(file.with_file_name(""))?;
        crate::findings::store::write_whole(file, junit::suite(&plan.name, &cases)?.as_bytes())?;
    }
    say!("{}: {worst}", plain(&plan.name));
    Ok(match worst {
        Status::Passed => Exit::Clean,
        Status::Failed | Status::Error => Exit::Failures,
        Status::Skipped => Exit::Blocked,
    })
}

fn case(scenario: &str, step: &StepResult) -> Case {
    let outcome = match step.status {
        Status::Passed => "passed",
        Status::Failed => "failure",
        Status::Error => "error",
        Status::Skipped => "skipped",
    };
    Case { group: scenario.into(), name: step.key.clone(), outcome, message: complaint(step) }
}

fn complaint(step: &StepResult) -> String {
    let failed = step.checks.iter().filter(|check| !check.passed);
    let failed = failed.map(|it| {
        if it.message.is_empty() {
            format!("{}: expected {}, found {}", it.kind, it.expected, it.actual)
        } else {
            it.message.clone()
        }
    });
    Vec::from_iter(step.problem.clone().into_iter().chain(failed)).join("; ")
}
