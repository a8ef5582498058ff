//! `explore findings`

use super::Exit;
use super::summary::styled;
use super::terminal::{count, plain};
use crate::findings::store::{self, Index, Issue, StoredRun};
use crate::findings::{Finding, State};
use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Subcommand};
use console::style;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use url::Url;

/// The start of a fingerprint that is shown, which is enough to name it.
const SHOWN: usize = 8;

#[derive(Args)]
pub struct FindingsArgs {
    #[command(subcommand)]
    command: Option<Command>,
    /// The folder that has the issues index [default: output, or that of the finding's file]
    #[arg(long, value_name = "DIR", global = true)]
    output: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// List every finding of the runs so far (the default)
    List,
    /// Say what has become of a finding
    Mark {
        /// The start of its fingerprint, its file, or its id in the latest session, such as F-003
        finding: String,
        state: State,
        /// The address of its ticket
        #[arg(long, value_name = "URL")]
        issue: Option<Url>,
        /// The reason, for whoever meets it next
        #[arg(long, value_name = "TEXT")]
        why: Option<String>,
    },
}

pub fn run(args: FindingsArgs) -> Result<Exit> {
    let of_its_file = match &args.command {
        Some(Command::Mark { finding, .. }) if finding.ends_with(".yaml") => {
            let file =
                std::fs::canonicalize(finding).with_context(|| format!("there is no finding's file {finding}"))?;
            file.ancestors().nth(4).map(PathBuf::from)
        }
        _ => None,
    };
    let output = &args.output.clone().or(of_its_file).unwrap_or("output".into());
    let mut index = Index::read(output)?;
    ensure!(
        !index.issues.is_empty() || output.join("sessions").is_dir(),
        "{} has no runs; name the folder of your runs with --output",
        output.display()
    );
    if let Some(Command::Mark { finding, state, issue, why }) = args.command {
        let fingerprint = fingerprint_of(&finding, &index, output)?;
        Index::change(output, |index| {
            let lacks_it =
                || format!("the index in {} does not have {finding}; name its folder with --output", output.display());
            let mark = &mut index.issues.get_mut(&fingerprint).with_context(lacks_it)?.mark;
            // A reason was given for one state, and a ticket holds for all.
            mark.why = why.or((mark.state == state).then(|| mark.why.clone())).unwrap_or_default();
            (mark.state, mark.issue) = (state, issue.map_or(mark.issue.clone(), String::from));
            Ok(())
        })?;
        index = Index::read(output)?;
        index.issues.retain(|it, _| *it == fingerprint);
    }
    index.issues.sort_by_key(|_, it| (it.fixed_in.is_some(), it.mark.state == State::Rejected, it.status));
    if args.json {
        let with_its_key = |(fingerprint, issue): (&String, &Issue)| {
            let mut value = json!(issue);
            value["fingerprint"] = json!(fingerprint);
            value
        };
        let all =
            json!({ "format": store::FORMAT, "findings": Value::from_iter(index.issues.iter().map(with_its_key)) });
        say!("{}", crate::model::plain::json(&format!("{all:#}")));
    } else if index.issues.is_empty() {
        say!("No findings in {}", output.display());
    } else {
        index.issues.iter().for_each(|(fingerprint, issue)| print(fingerprint, issue));
    }
    Ok(Exit::Clean)
}

fn fingerprint_of(name: &str, index: &Index, output: &Path) -> Result<String> {
    if Path::new(name).is_file() {
        return Ok(store::read::<Finding>(Path::new(name))
            .context("give a file under a session's findings/")?
            .fingerprint);
    }
    if let Some((_, latest)) = store::sessions_in(output).first().filter(|_| name.starts_with("F-")) {
        let finding = StoredRun::open(latest)?.findings.into_iter().find(|it| it.id == name);
        let lacks_it =
            || format!("the latest session, {}, has no {name}; give its file or its fingerprint", latest.display());
        return Ok(finding.with_context(lacks_it)?.fingerprint);
    }
    match Vec::from_iter(index.issues.keys().filter(|it| it.starts_with(name) && !name.is_empty()))[..] {
        [only] => Ok(only.clone()),
        [] => bail!(
            "no finding is called `{name}`; give a fingerprint that `explore findings` lists, or a finding's file"
        ),
        _ => bail!("several fingerprints start with `{name}`; give more of it"),
    }
}

fn print(fingerprint: &str, issue: &Issue) {
    let Issue { title, oracle, status, mark, last_seen, runs, fixed_in, .. } = issue;
    let state =
        if fixed_in.is_some() && mark.state != State::Rejected { "fixed".into() } else { mark.state.to_string() };
    say!("{:.SHOWN$}  {state:<8}  {} {}", plain(fingerprint), styled(*status), plain(title));
    let seen = format!("{oracle}, in {}, last in {last_seen}", count(*runs, "run"));
    for line in [&seen, &mark.issue, &mark.why].into_iter().filter(|it| !it.is_empty()) {
        say!("{:20}{}", "", style(plain(line)).dim());
    }
}
