//! `explore export` and `explore report`

use super::Exit;
use crate::findings::store::StoredRun;
use crate::output::export::{self, curl, playwright};
use crate::output::report;
use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct ExportArgs {
    /// A file under a session's findings/, or for `access` the session's folder
    #[arg(value_name = "FINDING | SESSION")]
    finding: PathBuf,
    #[arg(long = "as", value_enum)]
    form: Form,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    /// A test that fails while the bug is there
    Playwright,
    /// A shell script with the finding's direct requests
    Curl,
    /// A ticket
    Markdown,
    /// The `access` rules of a policy, from what each role got in the session
    Access,
}

pub fn run(args: &ExportArgs) -> Result<Exit> {
    let (file, read) = (args.finding.display().to_string(), || super::replay::read(&args.finding));
    let text = match args.form {
        Form::Access => export::access::policy(&StoredRun::open(&args.finding)?.tables)?,
        Form::Playwright => {
            let (run, finding) = read()?;
            playwright::test(&finding, &file, run.basis.charter["target"].as_str().unwrap_or_default())?
        }
        Form::Markdown => {
            let (run, finding) = read()?;
            export::ticket(&finding, &file, &run)?
        }
        Form::Curl => {
            let (_, finding) = read()?;
            ensure!(
                finding.has_requests(),
                "{} was found on a page, with no direct request; export it --as playwright",
                finding.id
            );
            curl::script(&[finding])
        }
    };
    say!("{}", text.trim_end());
    Ok(Exit::Clean)
}

pub fn report(session: &Path) -> Result<Exit> {
    say!("{}", report::write(&StoredRun::open(session)?)?.display());
    Ok(Exit::Clean)
}
