//! A filter was set to a value, and an entry with that value left the list.
//!
//! It convicts if the filter kept another entry with that value in the same place, and dropped all the rest.

use super::labelled::Entry;
use explore_sdk::{Element, Page, Rule, Strength, Verdict};

pub const RULE: Rule = Rule::new("filter-keeps", "a filter keeps every entry that has the chosen value");

pub fn check(entries: &[Entry], filtered: &Page, control: &Element, choice: &str) -> Option<Verdict> {
    let lost = entries.iter().find(|it| it.has_the_choice && !it.is_kept)?;
    let kept: Vec<_> = entries.iter().filter(|it| it.is_kept).collect();
    // With entries that were not in sight before, the lost one may only have moved out of sight.
    let listed = |entry: &Entry| {
        let item = filtered.items_showing(&entry.title).pop();
        let group = item.and_then(|item| filtered.groups().into_iter().find(|it| it.members.contains(&item.id)));
        group.map_or(1, |it| it.members.len())
    };
    let strength = match kept.first() {
        _ if filtered.has_a_pager() || kept.iter().any(|it| !it.has_the_choice) => return None,
        Some(first) if listed(first) <= kept.len() => Strength::STRONG,
        None if control.is_choice() && filtered.entries().iter().all(|it| it.tag != lost.element.tag) => Strength::WEAK,
        _ => return None,
    };
    let verdict = RULE.verdict(
        format!("The filter \"{choice}\" drops an entry that is \"{choice}\""),
        format!("\"{}\" stays in the list", lost.title),
        format!("{} of the entries with that value are left", kept.len()),
    );
    Some(
        verdict
            .fingerprint(format!("{} filter drops", filtered.route()))
            .evidence(format!("before the filter, {} listed \"{}\"", filtered.url(), lost.element.text))
            .strength(strength),
    )
}
