//! The count of a list is another than the number of its entries: as it is, after a search or after a filter.
//!
//! A line is known to count what is listed if a search or a filter takes it down to the number of results. One that
//! stays as it is may rightly count all records, unless it speaks of results or the pager goes by it.

use super::{Case, paged};
use explore_sdk::{Count, Element, Page, Strength, Verdict, View, gist, integers, mentions};

/// A list that now fits on one page.
struct Narrowed<'s, 'a> {
    by: &'static str,
    page: &'s Page<'a>,
    entries: u64,
    counts: Vec<Count>,
}

pub fn check(case: &Case) -> Option<Vec<Verdict>> {
    let (first, last) = (case.earlier, case.page_named("last")?);
    let lists: Vec<_> = case.step.pages()[..=last.index() as usize].iter().map(paged::entries).collect();
    let (seen, size) = (lists.concat().len() as u64, lists[0].len() as u64);
    let mut narrowed: Vec<_> = ["search", "filter"].into_iter().filter_map(|by| narrowed(case, by)).collect();
    narrowed.retain(|it| it.entries < size);
    let is_whole = last.next_page().is_none()
        && paged::is_the_first(first)
        && (first.next_page().is_some() || !first.has_a_pager());
    let counts = first.counts();
    let is_off = is_whole && counts.iter().all(|it| it.total != seen);
    let is_near = |it: &&Count| match is_whole {
        true => it.total.abs_diff(seen) <= size.min(seen / 3).max(1),
        false => it.total >= seen,
    };
    let verdicts = counts.iter().filter(is_near).flat_map(|count| {
        let stuck = narrowed.iter().filter_map(|it| stays(case, count, it, &narrowed));
        let wrong = narrowed.iter().filter(|_| is_off).find_map(|it| miscounts(case, count, it, seen));
        Vec::from_iter(stuck.chain(wrong))
    });
    (!narrowed.is_empty()).then(|| verdicts.collect())
}

fn narrowed<'s, 'a>(case: &'s Case<'_, 'a>, by: &'static str) -> Option<Narrowed<'s, 'a>> {
    let page = case.page_named(by).filter(|it| paged::is_sound(case, it))?;
    let titles = case.earlier.titles_of(&case.earlier.entries()).into_iter().flatten();
    let is_like_them = |tag: &str| case.earlier.entries().first().is_some_and(|it| it.tag == tag);
    let row = titles.flat_map(|title| page.items_showing(&title)).find(|it| is_like_them(&it.tag))?;
    Some(Narrowed { by, page, entries: 1 + page.siblings_of(&row).len() as u64, counts: page.counts() })
}

impl Narrowed<'_, '_> {
    /// It may now be in the singular, or end with what was searched for.
    fn reading_of(&self, count: &Count) -> Option<&Count> {
        let words = |it: &Count| String::from_iter(gist(&it.text).chars().filter(|it| it.is_alphabetic()).take(4));
        self.counts.iter().find(|it| words(it) == words(count))
    }
}

fn stays(case: &Case, count: &Count, list: &Narrowed, all: &[Narrowed]) -> Option<Verdict> {
    let now = list.reading_of(count).filter(|it| it.total == count.total && it.total > list.entries)?;
    let follows = |other: &Narrowed| other.reading_of(count).is_some_and(|it| it.total == other.entries);
    let is_a_range = matches!(integers(&now.text)[..], [1, last, total] if last <= total);
    let is_of_results =
        mentions(&now.text, "result") || is_a_range || list.page.next_page().is_some() || all.iter().any(follows);
    // "Showing 1 of 25" is right, and "Page 1 of 3" was there before.
    let earlier = case.earlier.counts();
    let is_right = |it: &Count| {
        let had_it = |old: &Count| {
            list.reading_of(old).is_some_and(|new| new.text == it.text) && integers(&old.text).contains(&list.entries)
        };
        integers(&it.text).contains(&list.entries) && !earlier.iter().any(had_it)
    };
    let is_right_somewhere = !is_a_range && list.counts.iter().any(is_right);
    let verdict = case.verdict(
        paged::RULE,
        format!("The count of a list takes no notice of a {}", list.by),
        format!("a count of {}", list.entries),
        format!("\"{}\"", now.text),
    );
    (is_of_results && !is_right_somewhere).then(|| verdict.on(list.page).at(&now.element).strength(Strength::STRONG))
}

fn miscounts(case: &Case, count: &Count, list: &Narrowed, seen: u64) -> Option<Verdict> {
    let now = list.reading_of(count).filter(|it| it.total < count.total)?;
    // A count of some of the entries, such as the open ones, falls with a search too.
    let (counts_all, strength) = match count.total > seen {
        true => (now.total.abs_diff(list.entries) <= 1, Strength::STRONG),
        false => (
            count.total + list.entries == seen + now.total,
            if mentions(&count.text, "entry") { Strength::STRONG } else { Strength::MODERATE },
        ),
    };
    let title = "The pages of a list do not add up to its count".into();
    let verdict = case
        .verdict(paged::RULE, title, format!("a count of {seen}"), format!("\"{}\"", count.text))
        .fingerprint(format!("{} loses", case.place()))
        .evidence(format!("a {} with {} result(s) made it \"{}\"", list.by, list.entries, now.text));
    counts_all.then(|| verdict.on(list.page).strength(strength))
}

/// A line that falls by one with a deleted record counts its list, and so should be neither one more nor one less.
pub fn check_after_a_delete(case: &Case) -> Option<Verdict> {
    let (earlier, later) = (case.earlier, case.page);
    let row = earlier.view_of(case.marks(), View::List).filter(|_| !later.shows_record(case.marks()))?;
    let others = earlier.siblings_of(&row);
    let is_alike = |it: &Element| earlier.controls_in(it).len() == earlier.controls_in(&row).len();
    let is_whole = |page: &&Page| {
        page.next_page().is_none() && !page.has_a_pager() && page.search_box().is_none_or(|it| it.content().is_empty())
    };
    let left = others.len() as u64;
    let is_comparable = later.url() == earlier.url() && left > 1 && others.iter().all(is_alike);
    let (was, is) = (earlier.counts(), later.counts());
    let words = |it: &Count| it.text.replace(char::is_numeric, "");
    let has_fallen = |new: &&Count| was.iter().any(|old| words(old) == words(new) && old.total == new.total + 1);
    let fallen: Vec<_> = is.iter().filter(has_fallen).collect();
    let count = fallen.iter().find(|it| it.total.abs_diff(left) == 1 && integers(&it.text).len() == 1)?;
    // It may count a record that a filter hides, or only those in one state.
    let has_a_filter = !later.visible("select, [role=tab], [aria-pressed]").is_empty();
    let is_sure = !has_a_filter && fallen.len() == 1 && (count.total > left || mentions(&count.text, "entry"));
    let title = "The count of a list is one off".into();
    let verdict = case.verdict(paged::RULE, title, format!("a count of {left}"), format!("\"{}\"", count.text));
    (is_comparable && [earlier, later].iter().all(is_whole) && fallen.iter().all(|it| it.total != left)).then(|| {
        let verdict = verdict.evidence("it fell by one when a record was deleted").at(&count.element);
        verdict.strength(if is_sure { Strength::STRONG } else { Strength::WEAK })
    })
}
