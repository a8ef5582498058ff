//! How much a run has tested, and what it has not.

use crate::findings::store::StoredRun;
use crate::findings::store::log::{Covered, Row};
use crate::findings::store::pages::{Page, Pages};
use crate::model::record::Event;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

/// By the kind of a row of the coverage, in the order of the page.
const HEADINGS: &[(&[&str], &str)] = &[
    (&["scope"], "Parts of the scope"),
    (&["identity"], "Users, and what they may access"),
    (&["oracle", Row::RULE, "coverage-rule"], "Checks that did not apply"),
    (&[Row::FORM, "value"], "Forms that were not sent"),
    (&["endpoint", "contract"], "Endpoints of the API"),
    (&["bound", "request"], "Left out for safety, or out of bounds"),
    (&["probe", "earlier-finding"], "Begun and not finished"),
    (&["page"], "Pages that were read only in part"),
    (&["lens"], "Kinds of test that were not finished, or did not apply"),
];

#[derive(Serialize)]
pub struct Tested<'a> {
    tallies: Vec<Tally>,
    unopened: Vec<&'a Page>,
    gaps: Vec<Gaps<'a>>,
}

#[derive(Serialize)]
struct Tally {
    name: &'static str,
    /// What counts as done.
    verb: &'static str,
    done: usize,
    /// `None` where a run that was killed does not tell.
    seen: Option<usize>,
    /// The id of the part of the page that has the rest.
    link: String,
}

#[derive(Serialize)]
struct Gaps<'a> {
    id: &'static str,
    heading: &'static str,
    rows: Vec<&'a Row>,
}

impl<'a> Tested<'a> {
    pub fn of(run: &'a StoredRun, pages: &'a Pages) -> Self {
        let unopened = Vec::from_iter(pages.all.values().filter(|it| !it.opened));
        let has_ended = run.stop_reason.is_some();
        let of_rows = |name, verb, kind: &str| {
            let rows = || run.coverage.iter().filter(|it| it.kind == kind && it.item != Row::ALL_ENDPOINTS);
            let done = rows().filter(|it| it.status == Covered::Done).count();
            let link = if done < rows().count() { format!("untested-{kind}") } else { "coverage".into() };
            Tally { name, verb, done, seen: has_ended.then(|| rows().count()), link }
        };
        let kinds = |is_done: bool| {
            let records = run.records.iter().filter(|it| !is_done || it.did.contains(&Event::Viewed));
            IndexSet::<_>::from_iter(records.map(|it| &it.kind)).len()
        };
        let link = if unopened.is_empty() { "map" } else { "untested-pages" }.into();
        let mut tallies = vec![
            of_rows("Scope", "reached", "scope"),
            Tally {
                name: "Pages",
                verb: "opened",
                done: pages.all.len() - unopened.len(),
                seen: Some(pages.all.len()),
                link,
            },
            of_rows("Forms", "sent", Row::FORM),
            Tally {
                name: "Kinds of record",
                verb: "read back",
                done: kinds(true),
                seen: has_ended.then(|| kinds(false)),
                link: "records".into(),
            },
        ];
        tallies.extend(Some(of_rows("Endpoints", "probed", "endpoint")).filter(|it| it.seen > Some(0)));

        let mut gaps: IndexMap<usize, Vec<&Row>> = IndexMap::new();
        for row in run.coverage.iter().filter(|it| it.status != Covered::Done) {
            gaps.entry(HEADINGS.iter().position(|it| it.0.contains(&row.kind.as_str())).unwrap_or(HEADINGS.len()))
                .or_default()
                .push(row);
        }
        gaps.sort_keys();
        let titled = |(at, rows): (usize, _)| {
            let (id, heading) = HEADINGS.get(at).map_or(("other", "Other"), |it| (it.0[0], it.1));
            Gaps { id, heading, rows }
        };
        Self { tallies, unopened, gaps: gaps.into_iter().map(titled).collect() }
    }
}
