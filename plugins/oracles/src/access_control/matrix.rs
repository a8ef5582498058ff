//! Who got what, for the report.

use super::attempt::{Attempt, Outcome};
use explore_sdk::{Judgement, Table, role_name, run};
use std::collections::BTreeMap;

const OWNER: &str = "owner";
const NOT_TRIED: &str = "not tried";
const QUESTION: &str = "allowed?";

fn key_of(column: &str) -> String {
    format!("cells of {column}")
}

pub fn note(attempt: &Attempt, finding: Option<&String>, is_a_question: bool, judgement: &mut Judgement) {
    let cell = match (attempt.outcome, finding) {
        (Outcome::Allowed, Some(fingerprint)) => format!("LEAK {{finding:{fingerprint}}}"),
        (Outcome::Refused, Some(fingerprint)) => format!("LOCKED OUT {{finding:{fingerprint}}}"),
        (Outcome::Allowed, None) => if is_a_question { QUESTION } else { "allowed" }.into(),
        (Outcome::Refused, None) => "refused".into(),
        (Outcome::NotTried, _) => NOT_TRIED.into(),
    };
    let column = if attempt.is_the_owners() { OWNER } else { &attempt.identity };
    judgement.note(key_of(column), [attempt.resource.as_str(), attempt.operation, &cell].join("\n"));
}

/// What several attempts of one role come to.
fn merged<'c>(cells: &[&'c str]) -> &'c str {
    let with = |start: &str| cells.iter().copied().find(|it| it.starts_with(start));
    match (with("allowed"), with("refused")) {
        _ if let Some(breach) = with("LEAK").or(with("LOCKED")) => breach,
        (Some(_), Some(_)) => "varies",
        (allowed, refused) => with(QUESTION).or(allowed).or(refused).unwrap_or(NOT_TRIED),
    }
}

/// What needs a look comes first.
pub fn table() -> Option<Table> {
    let roles = run::roles().into_iter().map(|(identity, _)| identity);
    let columns: Vec<_> = [OWNER.into()].into_iter().chain(roles).chain(["anonymous".into()]).collect();
    let notes: Vec<_> = columns.iter().map(|it| run::notes(&key_of(it))).collect();
    let mut cells: BTreeMap<_, Vec<Vec<&str>>> = BTreeMap::new();
    for (column, note) in notes.iter().enumerate().flat_map(|(column, all)| all.iter().map(move |it| (column, it))) {
        let [resource, operation, cell] = Vec::from_iter(note.split('\n'))[..] else { continue };
        let path = resource.split_once(' ').map_or(resource, |it| it.1);
        cells.entry((path, operation, resource)).or_insert_with(|| vec![Vec::new(); columns.len()])[column].push(cell);
    }
    let is_a_function = |operation: &str| matches!(operation, "open" | "view");
    let row = |((_, operation, resource), cells): ((&str, &str, &str), Vec<Vec<&str>>)| {
        let owners = if is_a_function(operation) { "-" } else { merged(&cells[0]) };
        Vec::from_iter(
            [resource, operation, owners].into_iter().chain(cells[1..].iter().map(|it| merged(it))).map(String::from),
        )
    };
    let mut rows: Vec<_> = cells.into_iter().map(row).collect();
    let lacks = |row: &[String], start: &str| !row[2..].iter().any(|it| it.starts_with(start));
    rows.sort_by_key(|row| (lacks(row, "L"), lacks(row, QUESTION), is_a_function(&row[1])));
    let header =
        ["resource".into(), "operation".into()].into_iter().chain(columns.iter().map(|it| role_name(it))).collect();
    (!rows.is_empty()).then(|| Table { title: "Access by role".into(), header, rows })
}
