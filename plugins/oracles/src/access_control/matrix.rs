//! Who got what, for the report.

use explore_sdk::{Judgement, Page, Table, run};
use std::collections::BTreeMap;

const CELLS: &str = "cells";
const IDENTITIES: [&str; 3] = ["as", "other", "anonymous"];
const LEAK: &str = "LEAK";

pub fn note(owners: &Page, strangers: &Page, is_a_leak: bool, judgement: &mut Judgement) {
    let resource = owners.answer().map_or_else(|| owners.route(), |answer| answer.name());
    let theirs = if is_a_leak { LEAK.into() } else { outcome(owners, strangers) };
    judgement.note(CELLS, [resource.clone(), owners.identity(), outcome(owners, owners)].join("\n"));
    judgement.note(CELLS, [resource, strangers.identity(), theirs].join("\n"));
}

fn outcome(owners: &Page, page: &Page) -> String {
    let answer = page.answer().or_else(|| page.answers().into_iter().rfind(|it| it.request.kind == "document"));
    match answer.map_or(200, |it| it.status) {
        status @ (300..400) => format!("sent elsewhere ({status})"),
        status @ (401 | 403 | 404) => format!("refused ({status})"),
        status @ (..200 | 400..) => format!("failed ({status})"),
        _ if page.answer().is_some() => "answered".into(),
        _ if page.route() != owners.route() => format!("sent to {}", page.route()),
        _ if page.heading() != owners.heading() => "shown something else".into(),
        _ => "shown".into(),
    }
}

pub fn table() -> Option<Table> {
    let notes = run::notes(CELLS);
    let mut rows: BTreeMap<&str, [&str; 3]> = BTreeMap::new();
    for note in &notes {
        let [resource, identity, outcome] = Vec::from_iter(note.split('\n'))[..] else { continue };
        let Some(column) = IDENTITIES.iter().position(|it| *it == identity) else { continue };
        let cell = &mut rows.entry(resource).or_insert(["not tried"; 3])[column];
        if *cell == "not tried" || outcome == LEAK {
            *cell = outcome;
        }
    }
    let row = |first: &str, rest: [&str; 3]| [first].into_iter().chain(rest).map(String::from).collect();
    (!rows.is_empty()).then(|| Table {
        title: "Access by identity".into(),
        header: row("resource", IDENTITIES),
        rows: rows.into_iter().map(|(resource, cells)| row(resource, cells)).collect(),
    })
}
