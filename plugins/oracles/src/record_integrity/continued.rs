//! A list was sorted, filtered or searched, and its next page is the second page of the list as it was before.

use super::{Case, paged};
use explore_sdk::{Strength, Verdict};

pub fn check(case: &Case) -> Option<Vec<Verdict>> {
    let [whole, second, narrowed, next] =
        [case.step.before(), case.page_named("second")?, case.earlier, case.page].map(paged::entries);
    // An order that only moves entries within the first page rightly leaves the second as it was.
    if whole.iter().all(|it| narrowed.contains(it)) || second.len() < 2 || !paged::is_sound(case, case.page) {
        return None;
    }
    let what = &case.claim.value;
    let verdict = case.verdict(
        paged::RULE,
        format!("The next page of a list forgets the {what}"),
        format!("the entries that follow with this {what}"),
        format!("the same {} entries as with no {what}", next.len()),
    );
    let verdict = verdict.evidence(format!("{} leads on to {}", case.earlier.url(), case.page.url()));
    Some(Vec::from_iter((next == second).then(|| verdict.strength(Strength::STRONG))))
}
