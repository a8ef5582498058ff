//! The command line.

#[macro_use]
mod terminal;
mod args;
mod check;
mod demo;
mod judge;
mod plugin;
mod progress;
mod reach;
mod replay;
mod run;
mod summary;

use anyhow::Result;
use args::{Cli, Command};
use clap::Parser;
use console::style;
use std::process::ExitCode;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Exit {
    Clean = 0,
    Failures = 1,
    BadInput = 2,
    Blocked = 3,
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let exit = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| runtime.block_on(dispatch(cli)));
    ExitCode::from(exit.unwrap_or_else(|error| {
        report_error(&format!("{error:#}"));
        if error.is::<crate::api::Unreachable>() { Exit::Blocked } else { Exit::BadInput }
    }) as u8)
}

fn report_error(message: &str) {
    note!("{} {}", style("error:").red().bold().for_stderr(), terminal::plain_lines(message));
}

async fn dispatch(cli: Cli) -> Result<Exit> {
    match cli.command {
        None => run::run(cli.charter.plan(cli.input.as_deref())?, &cli.run).await,
        Some(Command::Demo(args)) => demo::run(*args).await,
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Judge(args)) => judge::run(&args),
        Some(Command::Replay(args)) => replay::run(&args).await,
        Some(Command::Plugin(command)) => plugin::run(command),
    }
}
