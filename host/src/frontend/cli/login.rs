//! `explore login`: a person signs in, and the browser's storage state is saved for later runs.

use super::Exit;
use super::args::EnvironmentArgs;
use crate::config::charter::{AuthContext, Draft, Setting, Source};
use crate::config::environment::Environment;
use crate::model::role::Role;
use crate::transport::browser::{BrowserOptions, Window};
use crate::transport::client::Network;
use anyhow::{Context, Result, ensure};
use clap::Args;
use std::io::Write;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

const USUAL_FILE: &str = "storage-state.json";

#[derive(Args)]
pub struct LoginArgs {
    /// A charter file or a URL [default: ./explore.yaml, or the only file in charters/]
    #[arg(value_name = "CHARTER | URL")]
    input: Option<String>,
    /// The file to write [default: the charter's `storage_state`, or storage-state.json]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The Chromium or Chrome to use [default: found on PATH or in the usual places]
    #[arg(long, value_name = "PATH", env = "EXPLORE_BROWSER")]
    browser: Option<PathBuf>,
    /// An upstream proxy, such as http://host:3128, or env:NAME
    #[arg(long, value_name = "URL")]
    proxy: Option<Setting>,
    /// Accept self-signed and other invalid certificates
    #[arg(long)]
    insecure: bool,
    #[command(flatten)]
    environment: EnvironmentArgs,
}

pub async fn run(args: &LoginArgs) -> Result<Exit> {
    let source = args.source()?;
    let written = source.file.as_ref().map(|file| Draft::read(file, &source.variables)).transpose()?;
    let named = written.and_then(|it| it.auth_context.0.get(&it.auth_context.first())?.clone()?.storage_state);
    let out = args.out.clone().or(named).unwrap_or(USUAL_FILE.into());
    let charter = source.resolve()?;
    // Before the person has gone to the trouble.
    let mut draft = private_file_beside(&out)?;

    let options = BrowserOptions {
        executable: args.browser.clone(),
        network: Network::of(&charter)?,
        ..BrowserOptions::default()
    };
    let interrupt = super::run::interrupt()?;
    let window = Window::open(options, &charter.target_tokens.reveal(charter.target.as_str())).await?;
    note!("Sign in at {} in the browser. Then press Enter here, or close its window.", charter.target);
    let state = tokio::select! {
        state = window.state_at_the_end(enter()) => Some(state),
        () = interrupt => None,
    };
    let Some(state) = state.filter(|it| !it.is_empty()) else {
        super::report_error(
            "nothing was saved, since no session was there to read; sign in before you end the command",
        );
        return Ok(Exit::Blocked);
    };
    let saved = writeln!(draft, "{:#}", serde_json::json!(state)).and_then(|()| Ok(draft.persist(&out)?));
    saved.with_context(|| format!("cannot write {}", out.display()))?;
    note!("Wrote {}. It opens the account, so keep it out of version control. In the charter, write:", out.display());
    say!("auth_context: {{as: {{storage_state: {}}}}}", serde_json::json!(out.to_string_lossy()));
    Ok(Exit::Clean)
}

impl LoginArgs {
    fn source(&self) -> Result<Source> {
        let (file, target) = match &self.input {
            Some(text) if Path::new(text).is_file() => (Some(text.into()), None),
            Some(text) => {
                let is_a_url = text.contains(':') || text.starts_with("localhost");
                ensure!(is_a_url, "there is no charter file {text}; give a file, or a URL that starts with http");
                (None, Some(text.clone()))
            }
            None => (Some(Source::discover(Path::new("")).context("give the app's URL: `explore login URL`")?), None),
        };
        let Environment { variables, network } = self.environment.load(&Default::default(), |_| true)?;
        let flags = Draft {
            target,
            proxy: self.proxy.clone(),
            insecure: self.insecure.then_some(true),
            // The charter may name the file that is yet to be written.
            auth_context: AuthContext([(Role::Main, None), (Role::other(), None)].into()),
            ..Draft::default()
        };
        Ok(Source { file, flags: flags.over(network), variables, ..Source::default() })
    }
}

/// A file that only its owner can read.
fn private_file_beside(out: &Path) -> Result<NamedTempFile> {
    ensure!(!out.is_dir(), "{} is a folder; give --out a file", out.display());
    let folder = out.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let made = std::fs::create_dir_all(folder).and_then(|()| NamedTempFile::new_in(folder));
    made.with_context(|| format!("cannot write {}; name another file with --out", out.display()))
}

/// Never completes if stdin is closed.
async fn enter() {
    let reading = tokio::task::spawn_blocking(|| std::io::stdin().read_line(&mut String::new()));
    if !matches!(reading.await, Ok(Ok(1..))) {
        std::future::pending().await
    }
}
