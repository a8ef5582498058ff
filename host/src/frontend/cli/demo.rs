//! `explore demo`: the bundled shop, explored by the bundled charter.

use super::Exit;
use super::args::{CharterArgs, RunArgs};
use crate::config::charter::{Account, Draft, Setting, Source};
use crate::config::yaml;
use crate::demo::{ADMIN, Bug, CUSTOMER, OTHER_CUSTOMER, Shop};
use crate::model::role::Role;
use anyhow::{Context, Result, anyhow};
use clap::Args;

const CHARTER: &str = include_str!("../../../bundled/demo/charter.yaml");

#[derive(Args)]
pub struct DemoArgs {
    /// The planted bugs to switch on: ids separated by commas, all or none
    #[arg(long, value_name = "IDS", default_value = "all")]
    bugs: String,
    /// Only serve the shop, until Ctrl-C
    #[arg(long)]
    serve: bool,
    /// The shop's port [default: any free one]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,
    #[command(flatten)]
    charter: CharterArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub async fn run(args: DemoArgs) -> Result<Exit> {
    let bugs = match args.bugs.as_str() {
        "all" => Bug::ALL.to_vec(),
        "none" => Vec::new(),
        ids => ids
            .split(',')
            .map(|id| id.trim().parse().map_err(|problem| anyhow!("--bugs: {problem}")))
            .collect::<Result<_>>()?,
    };
    let shop = Shop::start(args.port, &bugs).await.context("cannot start the demo shop; pass another --port")?;
    note!("The demo shop is at {}", shop.url());
    bugs.iter().for_each(|bug| note!("  {}: {}", bug.id(), bug.description()));
    if args.serve {
        let interrupt = super::run::interrupt()?;
        [CUSTOMER, OTHER_CUSTOMER, ADMIN]
            .iter()
            .for_each(|it| note!("Sign in as {} with {}", it.username, it.password));
        interrupt.await;
        return Ok(Exit::Clean);
    }
    let mut flags = args.charter.draft().over(Draft::from_value(yaml::parse_input(CHARTER)?)?);
    flags.target = Some(shop.url());
    let literal = |text: &str| Some(Setting::Literal(text.into()));
    let account = |it: &crate::demo::Account| Account {
        username: literal(it.username),
        password: literal(it.password),
        ..Account::default()
    };
    flags.auth_context.0 =
        [(Role::Main, Some(account(&CUSTOMER))), (Role::other(), Some(account(&OTHER_CUSTOMER)))].into();
    let mut plan = args.charter.plan_from(Source { flags, ..Source::default() })?;
    plan.charter.name = "demo".into();
    let (bugs, port) =
        (crate::output::templates::shell_word(&args.bugs), plan.charter.target.port().unwrap_or_default());
    plan.charter.started_by = Some(format!("explore demo --serve --bugs {bugs} --port {port}"));
    super::run::run(plan, &args.run).await
}
