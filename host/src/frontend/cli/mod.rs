//! The command line.

#[macro_use]
mod terminal;
mod agents;
mod args;
mod check;
mod clean;
mod compare;
mod demo;
mod export;
mod findings;
mod init;
mod inspect;
mod judge;
mod login;
mod merge;
mod plugin;
mod progress;
mod replay;
mod results;
mod run;
mod summary;
mod why;

use anyhow::Result;
use args::{Cli, Command};
use clap::{CommandFactory, Parser};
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
    // A write past a size limit then fails like one to a full disk, and is taken back.
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    let exit = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| {
        let exit = runtime.block_on(dispatch(cli));
        // A thread that reads stdin would hold up the exit for ever.
        runtime.shutdown_timeout(std::time::Duration::from_millis(200));
        exit
    });
    ExitCode::from(exit.unwrap_or_else(|error| {
        report_error(&format!("{error:#}"));
        if error.is::<crate::transport::contract::Unreachable>() { Exit::Blocked } else { Exit::BadInput }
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
        Some(Command::Compare(args)) => compare::run(*args).await,
        Some(Command::Accept(args)) => compare::accept(args),
        Some(Command::Findings(args)) => findings::run(args),
        Some(Command::Judge(args)) => judge::run(&args),
        Some(Command::Replay(args)) => replay::run(&args).await,
        Some(Command::Clean(args)) => clean::run(&args).await,
        Some(Command::Mcp(args)) => agents::serve(args).await,
        Some(Command::Run(args)) => agents::run_plan(&args).await,
        Some(Command::Export(args)) => export::run(&args),
        Some(Command::Merge(args)) => merge::run(&args),
        Some(Command::Report { session }) => export::report(&session),
        Some(Command::Init(args)) => init::run(&args).await,
        Some(Command::Login(args)) => login::run(&args).await,
        Some(Command::Schema { of }) => {
            say!("{:#}", of.schema().as_value());
            Ok(Exit::Clean)
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "explore", &mut script);
            say!("{}", String::from_utf8_lossy(&script));
            Ok(Exit::Clean)
        }
        Some(Command::Inspect(args)) => inspect::run(&args).await,
        Some(Command::Why(args)) => why::run(args),
        Some(Command::Plugin(command)) => plugin::run(command).await,
    }
}
