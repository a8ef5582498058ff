//! What follows a run or a merge: the report, the files for CI, the summary and the exit code.

use super::compare::FailOn;
use super::{Exit, summary, terminal};
use crate::engine::Outcome;
use crate::engine::plan::Plan;
use crate::findings::Finding;
use crate::findings::comparison::{Change, Comparison};
use crate::findings::store::{self, Store, StoredRun};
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
    /// For a comparison.
    #[arg(skip)]
    pub fail_on: FailOn,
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
        if outcome.findings.iter().any(|it| self.fails_on(outcome, it))
            || self.failing_changes(outcome).next().is_some()
        {
            Exit::Failures
        } else if is_a_breakdown {
            Exit::Blocked
        } else {
            Exit::Clean
        }
    }

    fn fails_on(&self, outcome: &Outcome, finding: &Finding) -> bool {
        let fails = outcome.comparison().map_or(finding.fails(), |it| it.regressions.contains(&finding.id));
        fails && (finding.new || !self.only_new)
    }

    fn failing_changes<'o>(&self, outcome: &'o Outcome) -> impl Iterator<Item = &'o Change> {
        outcome.comparison().filter(|_| self.fail_on == FailOn::Changes).into_iter().flat_map(Comparison::unaccepted)
    }

    fn write_files(&self, plan: &Plan, outcome: &Outcome, store: &Store) -> Result<()> {
        if let Some(file) = &self.junit {
            let fails = |id: &str| {
                outcome.findings.iter().any(|it| it.id == id && self.fails_on(outcome, it))
                    || self.failing_changes(outcome).any(|it| it.id == id)
            };
            store::write_whole(file, junit::of_run(&plan.charter.name, outcome, fails)?.as_bytes())?;
        }
        let run = StoredRun::open(&store.session)?;
        if let Some(file) = &self.summary {
            store::append(file, &export::summary(&RunSummary::of(&run))?)?;
        }
        crate::output::write_session_files(&run).map(drop)
    }
}
