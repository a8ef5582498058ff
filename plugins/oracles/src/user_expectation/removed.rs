//! An entry was removed, and its list is as it was.

use super::{Comparison, reading};
use explore_sdk::{Element, Page, Rule, States, mentions_any};

pub const RULE: Rule = Rule::new("removed", "an entry that was removed leaves its list");

pub fn compare(text: &str, earlier: &Page, later: &Page) -> Option<Comparison> {
    // A removed product may come back as a suggestion, which has no control to remove it.
    let entries = |page: &Page| {
        let mut items = page.items_showing(text);
        items.retain(|item| page.controls_in(item).iter().any(|control| control.is_about("delete")));
        items
    };
    let (before, after) = (entries(earlier), entries(later));
    // One of several may have gone, or the entry may be marked as removed.
    let unchanged = before.iter().map(|item| reading(earlier, item)).eq(after.iter().map(|it| reading(later, it)));
    // An entry with the same text may have come into view in its place.
    let size = |page: &Page, items: &[Element]| page.parent(items.first()?).map(|list| list.end - list.id);
    let unchanged = unchanged && size(later, &after) >= size(earlier, &before);
    (!before.is_empty() && earlier.route() == later.route()).then(|| Comparison {
        rule: RULE,
        holds: !unchanged || is_pending_or_refused(earlier, later),
        expected: format!("\"{text}\" is no longer listed"),
        actual: format!("\"{text}\" is still listed"),
        element: after.into_iter().next(),
    })
}

/// A dialog or a popover may still be asking, or the app may wait for an undo, or say why it refuses.
fn is_pending_or_refused(earlier: &Page, later: &Page) -> bool {
    let answers = |page: &Page| page.controls().iter().filter(|it| it.is_about_any(&["confirm", "cancel"])).count();
    let explains = |text: &str| mentions_any(text, &["undo", "failure", "negation"]) && !earlier.shows(text);
    later.controls().iter().any(|control| control.is(States::COVERED))
        || answers(later) > answers(earlier)
        || later.lines().iter().any(|line| explains(&line.text))
}
