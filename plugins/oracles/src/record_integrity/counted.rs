//! The count of a list is another than the number of its entries, as it is or after a search.
//!
//! A line is known to count the list if a search takes it down to about the number of results. One that a search leaves
//! as it is may rightly count all records, unless it speaks of results or the pager goes by it.

use super::{Case, paged};
use explore_sdk::{Count, Strength, Verdict, gist, integers, mentions};

pub fn check(case: &Case) -> Option<Vec<Verdict>> {
    let (first, last, results) = (case.earlier, case.page_named("last")?, case.page);
    let lists: Vec<_> = case.step.pages()[..=last.index() as usize].iter().map(paged::entries).collect();
    let (seen, size) = (lists.concat().len() as u64, lists[0].len() as u64);
    let rows = results.items_showing(&case.claim.value);
    let found = rows.first().map(|row| 1 + results.siblings_of(row).len() as u64).filter(|it| *it < size)?;
    if !paged::is_sound(case, results) {
        return None;
    }
    let is_whole = last.next_page().is_none()
        && paged::is_the_first(first)
        && (first.next_page().is_some() || !first.has_a_pager());
    let (before, after) = (first.counts(), results.counts());
    let is_right_somewhere = after.iter().any(|it| integers(&it.text).last() == Some(&found));
    let judge = |old: &Count| {
        let new = after.iter().find(|it| words(it) == words(old))?;
        let verdict = |title: &str, expected: u64, count: &Count| {
            case.verdict(paged::RULE, title.into(), format!("a count of {expected}"), format!("\"{}\"", count.text))
        };
        if new.total == old.total {
            let is_of_results = mentions(&new.text, "result") || results.next_page().is_some();
            let verdict = verdict("The count of a list takes no notice of a search", found, new).at(&new.element);
            let verdict = verdict.evidence(format!("a search for \"{}\" lists {found}", case.claim.value));
            return (is_of_results && !integers(&new.text).ends_with(&[found, new.total]) || is_a_range(new))
                .then(|| verdict.strength(Strength::STRONG))
                .filter(|_| !is_right_somewhere);
        }
        let is_off = is_whole && old.total != seen && before.iter().all(|it| it.total != seen);
        // A count of some of the entries, such as the open ones, falls with a search too.
        let counts_all =
            if old.total > seen { new.total.abs_diff(found) <= 1 } else { old.total + found == seen + new.total };
        let verdict = verdict("The pages of a list do not add up to its count", seen, old)
            .fingerprint(format!("{} loses", case.place()))
            .evidence(format!("it counts the list, since a search with {found} result(s) made it \"{}\"", new.text));
        let strength =
            if old.total > seen || mentions(&old.text, "entry") { Strength::STRONG } else { Strength::MODERATE };
        (is_off && counts_all).then(|| verdict.on(first).at(&old.element).strength(strength))
    };
    let is_near = |it: &&Count| {
        it.total > found
            && if is_whole { it.total.abs_diff(seen) <= size.min(seen / 3).max(1) } else { it.total >= seen }
    };
    Some(Vec::from_iter(before.iter().filter(is_near).find_map(judge)))
}

/// The same in the singular, and with what was searched for after it.
fn words(count: &Count) -> String {
    gist(&count.text).chars().filter(|it| it.is_alphabetic()).take(4).collect()
}

/// As "1–10 of 25", whose last number counts what is paged through.
fn is_a_range(count: &Count) -> bool {
    matches!(integers(&count.text)[..], [1, last, total] if last <= total && total == count.total)
}
