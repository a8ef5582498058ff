//! A search for a word of an entry's title does not list that entry.
//!
//! An app may search other fields, whole titles only, or an index that lags, so this never convicts by default.

use super::is_undisturbed;
use explore_sdk::{Expectation, Page, Rule, Strength, Verdict, gist};

pub const RULE: Rule = Rule::new("search-finds", "a search for a word of an entry's title lists that entry");

pub fn check(claim: &Expectation, whole: &Page, searched: &Page) -> Option<Verdict> {
    let field = whole.element(claim.target?)?;
    let word = searched.counterpart(whole, &field)?.value.filter(|it| !it.is_empty())?;
    // Marking the word may split the title into lines.
    let text = gist(&String::from_iter(searched.lines().into_iter().map(|it| it.text)));
    let is_lost = !text.contains(&gist(&claim.value)) && !searched.has_a_pager() && is_undisturbed(searched);
    let verdict = RULE.verdict(
        format!("A search for \"{word}\" does not find \"{:.60}\"", claim.value),
        format!("\"{}\" is listed", claim.value),
        "it is not on the page",
    );
    is_lost.then(|| {
        verdict
            .fingerprint(format!("{} search misses", whole.route()))
            .evidence(format!("{} listed it before \"{word}\" was typed in \"{}\"", whole.url(), field.label))
            .strength(Strength::MODERATE)
    })
}
