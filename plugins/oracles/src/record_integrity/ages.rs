//! A list has a new record in the same place whether the oldest or the newest come first.

use explore_sdk::{Page, Strength, Verdict, View};

use super::{Case, ordered, other_records};

pub fn check(case: &Case) -> Option<Vec<Verdict>> {
    let (oldest, newest) = (case.page_named("oldest")?, case.page);
    let position = |page: &Page| {
        let row = page.view_of(case.marks(), View::List)?;
        let others = other_records(page, &row);
        Some((others.iter().filter(|it| it.id < row.id).count(), others.len()))
    };
    let (place, others) = position(oldest)?;
    // In the middle it may stay put, and equal dates leave the order open.
    let is_at_an_end = others > 0 && (place == 0 || place == others);
    let verdict = case.verdict(
        ordered::RULE,
        "A list has the same order with the oldest first as with the newest first".into(),
        "the new record at opposite ends",
        format!("it is entry {} of {} both times", place + 1, others + 1),
    );
    let verdict = verdict.evidence(format!("at {} and at {}", oldest.url(), newest.url())).compared_with(oldest);
    Some(Vec::from_iter(
        (is_at_an_end && position(newest)? == (place, others)).then(|| verdict.strength(Strength::STRONG)),
    ))
}
