//! The closing summary, for a person or for a script.

use super::terminal::{count, plain};
use crate::engine::Outcome;
use crate::engine::plan::Plan;
use crate::findings::comparison::{Change, Comparison};
use crate::findings::store::log::{Covered, Dropped, RecordRow, Row};
use crate::findings::store::{LOG, Store};
use crate::findings::{Finding, State, Status};
use crate::model::record::Left;
use crate::model::verdict::Table;
use console::{StyledObject, style};
use serde_json::{Value, json};
use std::path::Path;

const MOST_ROWS_SHOWN: usize = 15;
const ABOUT_ANOMALIES: &str =
    "An anomaly does not fail the run: the app may mean it, or the charter and policy do not let its oracle convict.";

pub fn styled(status: Status) -> StyledObject<Status> {
    match status {
        Status::Fail => style(status).red().bold(),
        Status::Flaky | Status::Anomaly => style(status).yellow(),
        Status::Inconclusive => style(status).dim(),
    }
}

pub fn print(outcome: &Outcome, store: &Store) {
    let ending = &outcome.ending;
    match outcome.comparison() {
        Some(comparison) => print_comparison(comparison, &outcome.findings, &store.session),
        None => print_findings(&outcome.findings),
    }
    print_dropped(&ending.dropped_hypotheses);
    let (stop, size) =
        (&ending.stop_reason, format!("{}, {}", count(outcome.steps, "step"), count(outcome.states, "state")));
    say!("\n{} {}: {} ({size})", style("Stopped").bold(), stop.kind, plain(&stop.detail));
    ending.tables.iter().for_each(print_table);
    print_records(&ending.records);
    print_unused_rules(&ending.coverage);
    print_stuck_forms(&ending.coverage);
    print_stopped(&ending.coverage);
    print_gaps(&ending.coverage);
    say!("\n{}", style("Files").bold());
    say!("  report    {}", store.session.join(crate::output::report::FILE).display());
    say!("  log       {}", store.session.join(LOG).display());
    if !outcome.findings.is_empty() {
        say!("  findings  {}", store.session.join(crate::findings::store::FINDINGS).display());
    }
    say!("  evidence  {}", store.evidence_folder().display());
}

fn print_comparison(comparison: &Comparison, findings: &[Finding], session: &Path) {
    let Comparison { base_target, compared_steps, base_steps, regressions, persisting, fixed, changes, .. } =
        comparison;
    say!(
        "\n{} {compared_steps} of {} with {}",
        style("Compared").bold(),
        count(*base_steps, "step"),
        plain(base_target)
    );
    let named = |ids: &[String]| Vec::from_iter(findings.iter().filter(|it| ids.contains(&it.id)));
    print_in_full("Regressions", &named(regressions));
    say!(
        "\n{} {}",
        style("Changes").bold(),
        if changes.is_empty() { "none".into() } else { changes.len().to_string() }
    );
    for Change { id, kind, title, place, base, head, accepted, .. } in changes {
        say!(
            "  {id} {} {}",
            plain(title),
            style(format!("[{kind}{}]", if *accepted { ", accepted" } else { "" })).dim()
        );
        for (label, text) in [("at", place), ("base", base), ("new", head)].into_iter().filter(|_| !accepted) {
            say!("    {label:<9} {}", plain(text));
        }
    }
    if comparison.unaccepted().next().is_some() {
        say!("  {}", style(format!("If they are meant: explore accept {} [CHANGE...]", session.display())).dim());
    }
    let others = findings.iter().filter(|it| !regressions.contains(&it.id) && !persisting.contains(&it.id));
    for (title, all) in
        [("Fixed", Vec::from_iter(fixed)), ("Persisting", named(persisting)), ("Other findings", others.collect())]
    {
        if !all.is_empty() {
            say!("\n{} {}", style(title).bold(), all.len());
        }
        all.iter().for_each(|it| say!("  {} {}", plain(&it.title), style(format!("[{}]", it.status)).dim()));
    }
}

pub fn print_findings(findings: &[Finding]) {
    print_in_full("Findings", &Vec::from_iter(findings));
    if findings.iter().any(|it| it.status == Status::Anomaly) {
        say!("  {}", style(ABOUT_ANOMALIES).dim());
    }
}

fn print_in_full(title: &str, findings: &[&Finding]) {
    let mut by_importance = findings.to_vec();
    by_importance.sort_by_key(|finding| (finding.status, finding.harm()));
    let tally = by_importance
        .chunk_by(|first, second| first.status == second.status)
        .map(|it| format!("{} {}", it.len(), it[0].status));
    let tally = if findings.is_empty() { "none".into() } else { tally.collect::<Vec<_>>().join(", ") };
    say!("\n{} {tally}", style(title).bold());
    for finding in by_importance {
        let history = match finding.state() {
            State::Open if finding.new => String::new(),
            State::Open => ", seen before".into(),
            state => format!(", {state}"),
        };
        say!(
            "  {} {} {} {}",
            styled(finding.status),
            finding.id,
            plain(&finding.title),
            style(format!("[{}{history}]", finding.oracle)).dim()
        );
        say!("    at        {} (reproduced {})", plain(&finding.place), finding.reproduced);
        say!("    expected  {}", plain(&finding.expected));
        say!("    actual    {}", plain(&finding.actual));
        if let Some(next) = finding.also.iter().find(|it| it.title != finding.title) {
            say!("    also      {} ({} in its file)", plain(&next.title), count(finding.also.len(), "more sighting"));
        }
    }
}

pub fn print_dropped(dropped: &[Dropped]) {
    if !dropped.is_empty() {
        say!("\n{}", style("Dropped").bold());
    }
    dropped.iter().for_each(|it| say!("  {}\n    {}", plain(&it.what), style(plain(&it.why_dropped)).dim()));
}

pub fn print_table(table: &Table) {
    say!("\n{}", style(plain(&table.title)).bold());
    let rows: Vec<_> = [&table.header].into_iter().chain(table.rows.iter().take(MOST_ROWS_SHOWN)).collect();
    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|it| it.chars().count()).max().unwrap_or(0);
    for row in &rows {
        let cells = row.iter().enumerate().map(|(column, cell)| format!("  {:<1$}", plain(cell), width(column)));
        say!("{}", String::from_iter(cells).trim_end());
    }
    if table.rows.len() > MOST_ROWS_SHOWN {
        say!("  and {} more in the log", table.rows.len() - MOST_ROWS_SHOWN);
    }
}

pub fn print_records(records: &[RecordRow]) {
    let of = |left: Left| records.iter().filter(move |it| it.left == left);
    let tally = [Left::Removed, Left::Restored, Left::Kept].map(|left| (of(left).count(), left));
    let tally: Vec<_> = tally.iter().filter(|it| it.0 > 0).map(|(count, left)| format!("{count} {left}")).collect();
    if !records.is_empty() {
        say!("\n{} {}", style("Records").bold(), tally.join(", "));
    }
    for RecordRow { kind, label, place, ours, why, .. } in of(Left::Kept).take(MOST_ROWS_SHOWN) {
        say!("  {}{} \"{}\" at {}", if *ours { "" } else { "stored " }, plain(kind), plain(label), plain(place));
        say!("    {}", style(plain(why)).dim());
    }
    if of(Left::Kept).count() > MOST_ROWS_SHOWN {
        say!("  and {} more in the log", of(Left::Kept).count() - MOST_ROWS_SHOWN);
    }
}

pub fn print_unused_rules(coverage: &[Row]) {
    print_whole("Rules that never applied", &Vec::from_iter(coverage.iter().filter(|row| row.is_an_unused_rule())));
}

fn print_stuck_forms(coverage: &[Row]) {
    print_whole("Forms that could not be sent", &Vec::from_iter(coverage.iter().filter(|row| row.is_a_stuck_form())));
}

fn print_stopped(coverage: &[Row]) {
    let mut stopped: Vec<_> = coverage.iter().filter(|row| row.is_stopped_by_the_guard()).collect();
    stopped.sort_by_key(|row| row.kind != "request");
    print_whole("Stopped by the bounds", &stopped);
}

/// Nothing is cut from a line, since it ends with its fix.
fn print_whole(title: &str, rows: &[&Row]) {
    if !rows.is_empty() {
        say!("\n{}", style(title).bold());
    }
    for Row { item, detail, .. } in rows.iter().take(MOST_ROWS_SHOWN) {
        say!("  {}\n    {}", plain(item), style(plain(detail)).dim());
    }
    if rows.len() > MOST_ROWS_SHOWN {
        say!("  and {} more in the log", rows.len() - MOST_ROWS_SHOWN);
    }
}

fn print_gaps(coverage: &[Row]) {
    let gaps: Vec<_> = coverage.iter().filter(|row| row.status != Covered::Done).collect();
    say!("\n{}{}", style("Not covered").bold(), if gaps.is_empty() { " nothing" } else { "" });
    let (stopped, gaps): (Vec<_>, Vec<_>) = gaps
        .into_iter()
        .partition(|row| row.is_stopped_by_the_guard() || row.is_a_stuck_form() || row.is_an_unused_rule());
    if let Some(status) = stopped.iter().map(|row| row.status).max() {
        say!("  {:<13} what is listed above", status.to_string());
    }
    for Row { kind, item, status, detail } in gaps.iter().take(MOST_ROWS_SHOWN) {
        let detail = console::truncate_str(&plain(detail), 160, "…").into_owned();
        say!("  {:<13} {kind} {} {}", status.to_string(), plain(item), style(format!("({detail})")).dim());
    }
    if gaps.len() > MOST_ROWS_SHOWN {
        say!("  and {} more in the log", gaps.len() - MOST_ROWS_SHOWN);
    }
}

pub fn json(plan: &Plan, outcome: &Outcome, store: &Store) -> Value {
    let with_file = |finding: &Finding| {
        let mut value = json!(finding);
        value["file"] = json!(store.finding_file(&finding.id).map(|file| file.display().to_string()));
        value
    };
    let mut result = json!({
        "format": crate::findings::store::FORMAT,
        "target": plan.charter.target,
        "project": plan.charter.project.as_ref().map(|project| &project.name),
        "session": store.session.display().to_string(),
        "evidence": store.evidence_folder().display().to_string(),
        "steps": outcome.steps,
        "states": outcome.states,
        "stop_reason": outcome.ending.stop_reason,
        "findings": outcome.findings.iter().map(with_file).collect::<Vec<_>>(),
        "dropped_hypotheses": outcome.ending.dropped_hypotheses,
        "coverage": outcome.ending.coverage,
        "records": outcome.ending.records,
        "tables": outcome.ending.tables,
    });
    if let Some(comparison) = outcome.comparison() {
        let named = |ids: &[String]| -> Value {
            outcome.findings.iter().filter(|it| ids.contains(&it.id)).map(with_file).collect()
        };
        result["base"] = json!({
            "session": comparison.base_session,
            "target": comparison.base_target,
            "steps": comparison.base_steps,
            "compared": comparison.compared_steps,
        });
        (result["regressions"], result["persisting"]) = (named(&comparison.regressions), named(&comparison.persisting));
        (result["fixed"], result["changes"]) = (json!(comparison.fixed), json!(comparison.changes));
    }
    result
}
