//! What follows a run or a merge: the report, the files for CI, the summary and the exit code.

use super::{Exit, summary, terminal};
use crate::engine::Outcome;
use crate::engine::plan::Plan;
use crate::findings::store::{self, Store, StoredRun};
use crate::findings::{Finding, Status};
use crate::output::export::{self, junit};
use crate::output::report::RunSummary;
use anyhow::{Context, Result};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct ResultArgs {
    /// The folder for sessions and evidence
    #[arg(long, value_name = "DIR", default_value = "output")]
    pub output: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Write the result as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Append a Markdown summary to a file, such as $GITHUB_STEP_SUMMARY
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Fail only on findings that the issues index does not have yet
    #[arg(long)]
    only_new: bool,
}

impl ResultArgs {
    /// Before the work, so that a bad path costs none of it.
    pub fn make_folders(&self) -> Result<()> {
        self.junit.iter().chain(&self.summary).try_for_each(|file| {
            std::fs::create_dir_all(file.with_file_name(""))
                .with_context(|| format!("cannot make the folder for {}; choose another path", file.display()))
        })
    }

    pub(super) fn present(&self, plan: &Plan, outcome: &Outcome, store: &Store) -> Exit {
        let is_a_breakdown = outcome.ending.stop_reason.kind.is_a_breakdown();
        if is_a_breakdown {
            super::report_error(&outcome.ending.stop_reason.detail);
        }
        if let Err(error) = self.write_files(plan, outcome, store) {
            terminal::warn(&format!("{error:#}"));
        }
        if self.json {
            say!("{}", crate::model::plain::json(&format!("{:#}", summary::json(plan, outcome, store))));
        } else if outcome.has_started {
            summary::print(outcome, store);
        }
        // A bug that was shown stays shown, whatever became of the run.
        if outcome.findings.iter().any(|finding| self.fails_on(finding)) {
            Exit::Failures
        } else if is_a_breakdown {
            Exit::Blocked
        } else {
            Exit::Clean
        }
    }

    fn fails_on(&self, finding: &Finding) -> bool {
        finding.status == Status::Fail && (finding.new || !self.only_new)
    }

    fn write_files(&self, plan: &Plan, outcome: &Outcome, store: &Store) -> Result<()> {
        if let Some(file) = &self.junit {
            store::write_whole(file, junit::of_run(&plan.charter.name, outcome, |it| self.fails_on(it))?.as_bytes())?;
        }
        let run = StoredRun::open(&store.session)?;
        if let Some(file) = &self.summary {
            store::append(file, &export::summary(&RunSummary::of(&run))?)?;
        }
        crate::output::write_session_files(&run).map(drop)
    }
}
