//! An edit was cancelled or refused, and the record shows the text that was typed.
//!
//! A form that only holds it again may be keeping a draft, and one that saves as it is typed has nothing to cancel.

use super::Case;
use explore_sdk::{Page, Rule, Strength, Verdict, View};

pub const RULE: Rule = Rule::new("refused-means-unchanged", "after a refusal or a cancel the record is as it was");

pub fn check(case: &Case) -> Option<Vec<Verdict>> {
    let (how, opened) = (case.claim.get("how")?, case.page_named("opened")?);
    let typed = case.marks().rsplit(' ').next().filter(|it| !it.is_empty())?.to_lowercase();
    let typing = &case.step.pages()[opened.index() as usize + 1..=case.earlier.index() as usize];
    let saves_by_itself = typing.iter().any(|page| page.answers().iter().any(|it| it.is_write()));
    let was_refused = || {
        case.step.write(opened.index(), case.earlier.index()).is_some_and(|it| case.step.outcome_of(&it) == "refused")
    };
    if saves_by_itself || (how == "refused" && !was_refused()) {
        return None;
    }
    let later = case
        .pages_from(case.earlier)
        .get(2..)
        .filter(|it| !it.is_empty())
        .unwrap_or(&case.pages_from(case.earlier)[1..]);
    let shows_it = |page: &&Page| [View::List, View::Page].into_iter().any(|view| page.view_of(&typed, view).is_some());
    let refusal = case.pages_from(case.earlier).get(1)?;
    let was_posted = refusal.changes().iter().all(|it| it != "storage")
        && refusal
            .answers()
            .iter()
            .any(|it| it.is_write() && it.request.kind == "document" && it.status != 302 && it.status != 303);
    let was_read_again = |page: &&Page| {
        page.view_of(&typed, View::Form).is_some()
            && (was_posted && page.changes().iter().any(|it| it == "document")
                || later.iter().any(|it| it.answers().iter().any(|it| !it.is_write() && it.text.contains(&typed))))
    };
    let verdict =
        later.iter().find(shows_it).or_else(|| later.iter().find(was_read_again).filter(|_| how == "refused")).map(
            |page| {
                let verdict = case.verdict(
                    RULE,
                    format!("An edit that is {how} changes the record"),
                    "its old text",
                    format!("the text with {typed}"),
                );
                verdict
                    .evidence(format!("{} shows what was typed at {}", page.url(), opened.url()))
                    .strength(Strength::STRONG)
            },
        );
    Some(Vec::from_iter(verdict))
}
