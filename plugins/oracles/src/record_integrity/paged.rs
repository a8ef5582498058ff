//! The pages of a list repeat an entry, or together have other than as many as the list says.

use super::Case;
use explore_sdk::View;
use explore_sdk::{Element, Page, Rule, States, Strength, Verdict, integers};

pub const RULE: Rule =
    Rule::new("paged", "the pages of a list neither repeat nor lose an entry, and agree with its count and its filter");

pub fn check(case: &Case) -> Option<Vec<Verdict>> {
    let pages = case.pages_from(case.earlier);
    let lists: Vec<_> = pages.iter().map(entries).collect();

    let has_equal_rows = lists[0].iter().enumerate().any(|(at, it)| lists[0][..at].contains(it));
    if pages.len() < 2 || has_equal_rows || !pages[1..].iter().all(|it| is_sound(case, it)) {
        return None;
    }
    let repeated = (1..pages.len()).find_map(|at| repeats(case, &pages[at - 1..=at], &lists[at - 1], &lists[at]));
    Some(Vec::from_iter(repeated.or_else(|| loses(case, pages, &lists))))
}

pub fn is_sound(case: &Case, page: &Page) -> bool {
    page.route() == case.earlier.route() && super::found::is_sound(page)
}

/// Each with its first link, less the query, which may name the page of the list.
pub fn entries(page: &Page) -> Vec<String> {
    let is_data = |it: &Element| it.role != "row" || !page.select_in(it, "td, [role=cell], [role=gridcell]").is_empty();
    let link = |it: &Element| {
        page.controls_in(it)
            .into_iter()
            .find_map(|it| Some(it.href?.split('?').next()?.to_string()))
            .unwrap_or_default()
    };
    page.entries().into_iter().filter(is_data).map(|it| format!("{}\t{}", it.text, link(&it))).collect()
}

fn repeats(case: &Case, pages: &[Page], earlier: &[String], later: &[String]) -> Option<Verdict> {
    let grows = later.len() > earlier.len() && later.starts_with(earlier);
    let added = if grows { &later[earlier.len()..] } else { later };
    // A pinned entry heads every page.
    let pinned = if grows || later == earlier {
        0
    } else {
        earlier.iter().zip(later).take_while(|(one, other)| one == other).count()
    };
    let twice = added[pinned..].iter().find(|it| earlier.contains(it))?;
    let has_turned = pages[0].url() != pages[1].url()
        || pages[0].next_page().map(|it| it.name) != pages[1].next_page().map(|it| it.name);
    let is_a_pager = case
        .step
        .target_at(pages[0].index())
        .is_some_and(|it| it.name.trim().parse::<u32>().is_ok() || it.href.is_some());
    // A carousel moves on by one card.
    let slides = !grows
        && later.len() == earlier.len()
        && later != earlier
        && earlier.ends_with(&later[..later.len() - 1])
        && !is_a_pager;
    let title = if later == earlier {
        "The next page of a list has the same entries"
    } else {
        "Two pages of a list have the same entry"
    };
    let verdict = case.verdict(RULE, title.into(), "other entries", format!("\"{}\" again", twice.split('\t').next()?));
    let verdict = verdict.fingerprint(format!("{} repeats", case.place())).evidence(format!(
        "at {} and at {}",
        pages[0].url(),
        pages[1].url()
    ));
    ((later != earlier || has_turned) && !slides).then(|| verdict.compared_with(&pages[0]).strength(Strength::STRONG))
}

/// The total is a number beside the pager that is on every page, and is more than one page holds.
fn loses(case: &Case, pages: &[Page], lists: &[Vec<String>]) -> Option<Verdict> {
    let (first, next) = (&pages[0], pages[0].next_page()?);
    let around = pager_around(first, &next)?;
    let seen = lists.concat().into_iter().collect::<std::collections::HashSet<_>>().len() as u64;
    let size = lists[0].len() as u64;
    let offered: Vec<_> = first.controls_in(&around).iter().flat_map(|it| integers(&it.name)).collect();
    let on_every_page =
        |number: &u64| pages.iter().all(|page| page.lines().iter().any(|it| integers(&it.text).contains(number)));
    let text = first.text_of(&around);
    let stated = text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse::<u64>().ok());
    let totals: Vec<_> = stated
        .filter(|it| *it > size && !offered.contains(it) && it.abs_diff(seen) <= size)
        .filter(on_every_page)
        .collect();
    let is_whole = is_the_first(first) && case.page.next_page().is_none() && lists.windows(2).all(|it| it[0] != it[1]);
    let [total] = totals[..] else { return None };
    let verdict = case.verdict(
        RULE,
        "The pages of a list do not add up to its count".into(),
        format!("{total} entries, as \"{text:.100}\" says"),
        format!("{seen} on {} pages", pages.len()),
    );
    (is_whole && total != seen)
        .then(|| verdict.fingerprint(format!("{} loses", case.place())).strength(Strength::STRONG))
}

fn pager_around(page: &Page, next: &Element) -> Option<Element> {
    let is_apart = |it: &Element| it.text.len() < 200 && page.entries().iter().all(|row| !it.contains(row.id));
    page.ancestors(next).take(4).take_while(is_apart).last()
}

/// Whether no page of the list comes before this one.
pub fn is_the_first(page: &Page) -> bool {
    let Some(next) = page.next_page() else { return !page.url().contains('?') };
    let leads_back = |it: &Element| {
        let is_to_the_first =
            it.name == "1" && !it.is(States::SELECTED) && it.href.as_ref().is_some_and(|href| *href != page.url());
        it.is_usable() && (it.is_about("back") || is_to_the_first)
    };
    let others = pager_around(page, &next).map(|it| page.controls_in(&it)).unwrap_or_default();
    next.name.trim() == "2"
        || (next.name.trim().parse::<u32>().is_err() && !page.url().contains('?') && !others.iter().any(leads_back))
}

/// A list says which of its entries it shows, as in "1–5 of 4", and that is more than it says that it has.
pub fn check_the_range(case: &Case) -> Option<Verdict> {
    let row = case.page.view_of(case.marks(), View::List)?;
    let shown = case.page.siblings_of(&row).len() as u64 + 1;
    let is_too_few = |text: &str| {
        let parts: Vec<_> = text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse::<u64>().ok()).collect();
        let is_a_range = text.contains(['-', '–']) && text.len() < 50 && !text.contains(['.', ':']);
        matches!(parts[..], [1, last, total] if is_a_range && last == shown && total < last)
    };
    let lines = case.page.lines().into_iter().filter(|it| is_too_few(&it.text));
    let line = lines
        .filter_map(|it| case.page.element(it.element))
        .find(|it| case.page.item_of(it).is_none_or(|item| item.parent != row.parent))?;
    let verdict = case.verdict(
        RULE,
        "A list counts fewer entries than it shows".into(),
        format!("a count of at least {shown}"),
        format!("\"{}\"", line.text),
    );
    Some(verdict.at(&line).strength(Strength::STRONG))
}
