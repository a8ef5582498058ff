//! The flags, and how they become a plan.

use super::agents::{McpArgs, RunPlanArgs};
use super::check::CheckArgs;
use super::clean::CleanArgs;
use super::compare::{AcceptArgs, CompareArgs};
use super::demo::DemoArgs;
use super::export::ExportArgs;
use super::findings::FindingsArgs;
use super::init::InitArgs;
use super::inspect::InspectArgs;
use super::judge::JudgeArgs;
use super::login::LoginArgs;
use super::merge::MergeArgs;
use super::plugin::PluginCommand;
use super::replay::ReplayArgs;
use super::results::ResultArgs;
use super::why::WhyArgs;
use crate::config::charter::{Charter, Draft, Prohibition, Setting, Source, TimeLimit, Writes};
use crate::config::environment::Environment;
use crate::config::project_dir::ProjectDir;
use crate::engine::plan::Plan;
use crate::model::relocation::Relocation;
use crate::model::role::Role;
use crate::model::shard::Shard;
use crate::transport::browser::BrowserOptions;
use crate::transport::driver::Viewport;
use anyhow::{Result, bail};
use clap::{Args, Parser, Subcommand};
use indexmap::IndexMap;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  explore demo                          explore the bundled shop
  explore http://localhost:3000         explore an app with no charter
  explore init http://localhost:3000    write a charter for it
  explore --tour authz                  look for leaks between accounts
  explore charters/checkout.yaml --url http://localhost:3000
  explore compare --base http://localhost:3001 --url http://localhost:3000
  explore check charters/checkout.yaml  see how a charter is understood

Exit codes: 0 no failure, 1 at least one, 2 bad input, 3 blocked or broken.";

/// Explores a web app by a charter, and reports what is wrong with it.
#[derive(Parser)]
#[command(name = "explore", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// A charter file or a URL [default: ./explore.yaml, or the only file in charters/]
    #[arg(value_name = "CHARTER | URL")]
    pub input: Option<String>,
    #[command(flatten)]
    pub charter: CharterArgs,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start the bundled demo shop and explore it
    Demo(Box<DemoArgs>),
    /// Look at an app and write a commented charter
    Init(InitArgs),
    /// Sign in by hand in a visible browser, and save the storage state for a charter
    Login(LoginArgs),
    /// Show how a charter is understood; sends no request
    Check(Box<CheckArgs>),
    /// Take the same steps on two builds, and say what the new one has broken, fixed and changed
    Compare(Box<CompareArgs>),
    /// Record the changes of a comparison that were meant, in a file to commit
    Accept(AcceptArgs),
    /// List the findings of all runs, and mark one as filed, rejected or open
    Findings(FindingsArgs),
    /// Judge a stored run again, with no browser
    Judge(JudgeArgs),
    /// Reproduce a finding: exit 1 while it shows, 0 once it is gone, 3 if it cannot be played
    Replay(ReplayArgs),
    /// Remove the records that a run made, and put back what it changed: exit 1 if some are left
    Clean(CleanArgs),
    /// Print a finding as a Playwright test, a curl script or a Markdown ticket, or a session as a policy of access
    Export(ExportArgs),
    /// Join the sessions of a charter's shards into one log, one set of findings and one report
    Merge(MergeArgs),
    /// Write a session's report.html again
    Report {
        /// A folder under output/sessions/
        session: PathBuf,
    },
    /// Serve agents over MCP on stdio
    Mcp(McpArgs),
    /// Run a saved QA plan
    Run(RunPlanArgs),
    /// Show a page as plugins get it, with each lens's probes and each oracle's verdicts
    Inspect(Box<InspectArgs>),
    /// Say what a lens, an oracle or a rule did in a run, and what became of it
    Why(WhyArgs),
    /// Write, build and test plugins
    #[command(subcommand)]
    Plugin(PluginCommand),
    /// Print the JSON Schema of a charter or a policy, for an editor
    Schema { of: Schematic },
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Schematic {
    Charter,
    Policy,
}

impl Schematic {
    pub fn schema(self) -> schemars::Schema {
        match self {
            Self::Charter => schemars::schema_for!(Draft),
            Self::Policy => schemars::schema_for!(crate::config::policy::PolicyFile),
        }
    }
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Charter")]
pub struct CharterArgs {
    /// Replace the target, and move the charter's URLs on its origin with it
    #[arg(long)]
    pub url: Option<String>,
    /// The base URL of the app's API
    #[arg(long, value_name = "URL")]
    api_base: Option<String>,
    /// The API's OpenAPI or Swagger file or URL
    #[arg(long, value_name = "FILE | URL")]
    contract: Option<String>,
    /// What the run is for, in prose
    #[arg(long, value_name = "TEXT")]
    goal: Option<String>,
    /// Something to reach: prose, a URL or a glob (repeats)
    #[arg(long, value_name = "TEXT")]
    scope: Vec<String>,
    /// What counts as wrong: an oracle's id or prose (repeats)
    #[arg(long, value_name = "TEXT")]
    oracle: Vec<String>,
    /// A prohibition, added to the charter's: prose or a rule such as "url: /admin/**" (repeats)
    #[arg(long, value_name = "TEXT")]
    out_of_bounds: Vec<String>,
    /// A tour to run (repeats)
    #[arg(long, value_name = "ID")]
    tour: Vec<String>,
    /// The role of `auth_context` that explores [default: as, or else the first]
    #[arg(long = "as", value_name = "ROLE")]
    explorer: Option<Role>,
    /// A heuristic to run (repeats)
    #[arg(long, value_name = "ID")]
    heuristic: Vec<String>,
    /// A plugin file, or a folder of them (repeats)
    #[arg(long, value_name = "PATH")]
    pub plugin: Vec<PathBuf>,
    /// Read config/NAME/
    #[arg(long, value_name = "NAME")]
    project: Option<String>,
    /// A policy file, or default, strict or lenient
    #[arg(long)]
    pub policy: Option<PathBuf>,
    /// What the run may write [default: own]
    #[arg(long, value_name = "none|own|any")]
    writes: Option<Writes>,
    /// The most steps to take [default: 300]
    #[arg(long, value_name = "N")]
    max_steps: Option<usize>,
    /// The longest time to run, such as 60s or 5m
    #[arg(long, value_name = "DURATION")]
    time_limit: Option<TimeLimit>,
    /// An upstream proxy, such as http://user:password@host:3128, or env:NAME
    #[arg(long, value_name = "URL")]
    proxy: Option<Setting>,
    /// Accept self-signed and other invalid certificates
    #[arg(long)]
    insecure: bool,
    #[command(flatten)]
    environment: EnvironmentArgs,
}

#[derive(Args, Clone, Default)]
pub struct EnvironmentArgs {
    /// Take variables, secrets and a proxy from .aqua/environments/NAME.json
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// A value for {{K}}, over the environment's (repeats)
    #[arg(long, value_name = "K=V", value_parser = pair)]
    var: Vec<(String, String)>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("write NAME=VALUE")
}

impl EnvironmentArgs {
    pub fn load(&self, defaults: &IndexMap<String, String>, is_wanted: impl Fn(&str) -> bool) -> Result<Environment> {
        Environment::load(
            &ProjectDir::find(&[])?,
            self.env.as_deref(),
            [defaults, &self.var.iter().cloned().collect()],
            is_wanted,
        )
    }
}

#[derive(Args)]
#[command(next_help_heading = "Run")]
pub struct RunArgs {
    /// The same seed and step limit on the same app give the same path
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Go on with the latest session of this charter, repeating none of its steps
    #[arg(long, conflicts_with = "fresh")]
    pub resume: bool,
    /// Ignore the earlier sessions of this charter
    #[arg(long)]
    pub fresh: bool,
    /// Leave the records that the run made in the app; `explore clean` removes them later
    #[arg(long)]
    pub keep_records: bool,
    /// How many browser contexts explore at once; with more than one, a seed no longer gives one path
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=32))]
    pub workers: u8,
    /// Take only this share of the charter, such as 1/4; `explore merge` joins the shares
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub results: ResultArgs,
    #[command(flatten)]
    pub browser: BrowserArgs,
}

#[derive(Args)]
pub struct BrowserArgs {
    #[arg(long, value_enum, default_value_t)]
    pub viewport: Viewport,
    /// Show the browser
    #[arg(long)]
    pub headed: bool,
    /// The Chromium or Chrome to use [default: found on PATH or in the usual places]
    #[arg(long, value_name = "PATH", env = "EXPLORE_BROWSER")]
    pub browser: Option<PathBuf>,
    /// Use a Chromium that runs already, by its DevTools address: http://HOST:PORT or ws://…
    #[arg(long, value_name = "URL", env = "EXPLORE_BROWSER_URL", hide_env_values = true, conflicts_with = "headed")]
    pub browser_url: Option<url::Url>,
}

impl BrowserArgs {
    pub fn options(&self) -> BrowserOptions {
        BrowserOptions {
            executable: self.browser.clone(),
            remote: self.browser_url.clone(),
            headed: self.headed,
            viewport: self.viewport,
            ..BrowserOptions::default()
        }
    }
}

impl CharterArgs {
    /// `input` is a charter file or a URL.
    pub fn plan(&self, input: Option<&str>) -> Result<Plan> {
        let mut flags = self.draft();
        let file = match input {
            Some(text) if Path::new(text).is_dir() => bail!("{text} is a folder; give a charter file in it"),
            Some(text) if Path::new(text).exists() => Some(text.into()),
            Some(text) if text.contains(':') || text.starts_with("localhost") => {
                flags.target.get_or_insert(text.into());
                None
            }
            Some(text) => bail!(
                "there is no charter file {text}; give a file, a URL that starts with http, or a command (see --help)"
            ),
            None if flags.target.is_some() || flags.project.is_some() => {
                // Flags alone are a one-off run, but `--url` also redirects the folder's own charter, with its bounds.
                Source::discover(Path::new("")).ok().filter(|_| self.goal.is_none() && flags.project.is_none())
            }
            None => Some(Source::discover(Path::new(""))?),
        };
        self.plan_from(Source { file, flags, ..Source::default() })
    }

    /// The flags for another copy of the app that `charter` is for. A charter's file moves with its target.
    pub fn moved(&self, relocation: &Relocation, input: Option<&str>, charter: &Charter) -> Self {
        let moved = |text: &str| relocation.apply(text).into_owned();
        // As it was given, it may have a token that the charter no longer has.
        let given = self.url.as_deref().or(input).filter(|it| moved(it) != *it);
        let own_api =
            charter.api_base.as_ref().filter(|it| self.api_base.is_some() || it.origin() != charter.target.origin());
        Self {
            url: Some(moved(given.unwrap_or(charter.target.as_str()))),
            api_base: own_api.map(|it| moved(it.as_str())),
            contract: self.contract.as_deref().map(moved),
            scope: self.scope.iter().map(|it| moved(it)).collect(),
            out_of_bounds: self.out_of_bounds.iter().map(|it| moved(it)).collect(),
            ..self.clone()
        }
    }

    pub fn plan_from(&self, source: Source) -> Result<Plan> {
        let started = tokio::time::Instant::now();
        let Environment { variables, network } = self.environment.load(&IndexMap::new(), |_| true)?;
        let source = Source { flags: source.flags.over(network), variables, ..source };
        Ok(Plan { started, ..Plan::load(source.resolve()?, self.policy.as_deref(), &self.plugin)? })
    }

    pub fn draft(&self) -> Draft {
        Draft {
            target: self.url.clone(),
            api_base: self.api_base.clone(),
            contract: self.contract.clone(),
            goal: self.goal.iter().cloned().collect(),
            scope: self.scope.clone(),
            oracles: self.oracle.clone(),
            out_of_bounds: self.out_of_bounds.iter().map(|text| Prohibition::from_flag(text)).collect(),
            tours: self.tour.clone(),
            explorer: self.explorer,
            heuristics: self.heuristic.clone(),
            project: self.project.clone(),
            writes: self.writes,
            max_steps: self.max_steps,
            time_limit: self.time_limit,
            proxy: self.proxy.clone(),
            insecure: self.insecure.then_some(true),
            ..Draft::default()
        }
    }
}
