//! Goes through the pages of a list, as it is and when it is sorted, filtered or searched. That needs no record of ours.

use super::narrowing::{choose_and_apply, narrows, search_for};
use super::sorting::sortable_columns;
use explore_sdk::{Action, Element, Expectation, Page, Probe, Script, ScriptResult, gist, mark_in};
use std::cmp::Reverse;

pub const COUNT: &str = "page";
pub const CARRY: &str = "narrow and page";
const MOST_PAGES: usize = 8;
const MOST_CHOICES: usize = 3;

pub fn probes(page: &Page, noun: &str) -> Vec<Probe> {
    let probe = |plan: &str, summary: &str, reason: String| {
        Probe::of_page(summary, reason).scripted(plan).about("pagination").once_as(format!("{summary} of {noun}"))
    };
    let Some(next) = page.next_page() else {
        let entries = page.entries().len() as u64;
        let has_a_count = (page.search_box().is_some() || rarest_filter(page).is_some())
            && page.counts().iter().any(|it| it.total.abs_diff(entries) <= entries / 3);
        let reason = "the list can be narrowed, and has a line that may count it".into();
        return Vec::from_iter(
            has_a_count.then(|| probe(COUNT, "count the list, and what a search or a filter leaves", reason)),
        );
    };
    let reason = format!("\"{}\" shows more entries", next.label);
    let can_be_narrowed = page.search_box().is_some() || !choices(page).is_empty();
    let carry =
        can_be_narrowed.then(|| probe(CARRY, "sort, filter and search, and open the next page", reason.clone()));
    [probe(COUNT, "page through the list", reason)].into_iter().chain(carry).collect()
}

fn texts(page: &Page) -> Vec<String> {
    page.entries().into_iter().map(|it| it.text).collect()
}

/// A search and a filter show which of the page's numbers counts the list.
pub fn count(script: &mut Script) -> ScriptResult {
    for _ in 1..MOST_PAGES {
        let before = script.page();
        let Some(next) = before.next_page() else { break };
        if texts(&script.click(&next)?) == texts(&before) {
            break;
        }
    }
    let (start, last) = (script.start(), script.page());
    script.expect(Expectation::new("list-paged", "the pages of a list neither repeat nor lose an entry"));
    if start.counts().is_empty() {
        return Ok(());
    }
    let mut claim = Expectation::new("list-counted", "the count of a list is the number of its entries");
    claim = claim.with("last", last.index());
    let mut titles = start.titles_of(&start.entries()).into_iter().flatten();
    if let Some(title) =
        titles.rfind(|it| mark_in(it).is_none() && it.chars().count() < 40).filter(|_| last.search_box().is_some())
    {
        claim = claim.with("search", search_for(script, &title)?.index()).with_value(title);
    }
    if rarest_filter(&start).is_some()
        && let Some((control, action)) = reopen(script)?.as_ref().and_then(rarest_filter)
    {
        choose_and_apply(script, &control, action)?;
        claim = claim.with("filter", script.page().index());
    }
    script.expect(claim);
    Ok(())
}

/// The list as the probe found it. `None` if the app remembers how it was left.
fn reopen<'a>(script: &mut Script<'a>) -> ScriptResult<Option<Page<'a>>> {
    let whole = script.start();
    if script.page().url() != whole.url() {
        script.act(Action::navigate(&whole.url()))?;
    }
    if texts(&script.page()) != texts(&whole) {
        script.act(Action::reload())?;
    }
    Ok(Some(script.page()).filter(|it| texts(it) == texts(&whole)))
}

/// The second page of the list as it is tells when another order or a filter has been dropped.
pub fn carry(script: &mut Script) -> ScriptResult {
    let whole = script.start();
    let second = script.click(&whole.next_page().ok_or("the list has no next page")?)?;
    if texts(&second).starts_with(&texts(&whole)) {
        return Ok(());
    }
    for way in 0..=choices(&whole).len() {
        let Some(list) = reopen(script)? else { break };
        let what = match (choices(&list).into_iter().nth(way), common_text(&whole)) {
            (Some((control, action, what)), _) => choose_and_apply(script, &control, action).map(|_| what)?,
            (None, Some(text)) if list.search_box().is_some() => search_for(script, &text).map(|_| "search")?,
            _ => break,
        };
        if let Some((_, header)) =
            sortable_columns(&script.page()).pop().filter(|_| what == "order" && texts(&script.page()) == texts(&whole))
        {
            script.click(&header)?;
        }
        let narrowed = script.page();
        if let Some(next) = narrowed.next_page().filter(|_| texts(&narrowed) != texts(&whole)) {
            script.click(&next)?;
            let claim = Expectation::new("list-continued", format!("the next page of a list keeps its {what}"));
            script.expect(claim.since(&narrowed).with_value(what).with("second", second.index()));
        }
    }
    Ok(())
}

/// A header, the selects and a link that change what a list starts with, each with what it sets.
fn choices(page: &Page) -> Vec<(Element, Action, &'static str)> {
    let header = sortable_columns(page).pop().map(|(_, it)| (it.clone(), Action::click(&it), "order"));
    let order = page.visible("select").into_iter().find(|it| it.is_about("sort") && narrows(page, it));
    let order =
        order.and_then(|it| Some((it.clone(), Action::select(&it, &page.other_options(&it).pop()?.name), "order")));
    let mut filters = filters(page);
    // The commonest value is the likeliest to fill more than a page.
    filters.sort_by_key(|it| (it.control.href.is_none().then_some(it.control.id), Reverse(it.entries)));
    filters.dedup_by_key(|it| it.control.href.is_none().then_some(it.control.id));
    let filters = filters.into_iter().map(|it| (it.control, it.action, "filter"));
    header.or(order).into_iter().chain(filters).take(MOST_CHOICES).collect()
}

/// A link or an option for a value that some of a list's entries show, and not all.
struct Filter {
    control: Element,
    action: Action,
    entries: usize,
}

fn filters(page: &Page) -> Vec<Filter> {
    let entries = page.entries();
    let shown: Vec<_> = entries.iter().map(|it| gist(&page.text_of(it))).collect();
    let filter = |control: &Element, name: &str, action: Action| {
        let name = gist(name.trim_end_matches(|c: char| !c.is_alphabetic()));
        let entries = shown.iter().filter(|text| name.len() > 1 && text.contains(&name)).count();
        (1..shown.len()).contains(&entries).then(|| Filter { control: control.clone(), action, entries })
    };
    let of_a_control = |control: Element| match control.href {
        Some(_) => Vec::from_iter(filter(&control, &control.name, Action::click(&control))),
        None => page
            .other_options(&control)
            .iter()
            .filter_map(|it| filter(&control, &it.name, Action::select(&control, &it.name)))
            .collect(),
    };
    let is_a_filter =
        |it: &Element| narrows(page, it) && !it.is_about("sort") && entries.iter().all(|entry| !entry.contains(it.id));
    page.usable_controls().into_iter().filter(is_a_filter).flat_map(of_a_control).collect()
}

/// Its results are the likeliest to fit on one page.
fn rarest_filter(page: &Page) -> Option<(Element, Action)> {
    filters(page).into_iter().min_by_key(|it| it.entries).map(|it| (it.control, it.action))
}

/// The letter that most titles have, but not all.
fn common_text(page: &Page) -> Option<String> {
    let titles: Vec<_> = page.titles_of(&page.entries()).into_iter().flatten().map(|it| gist(&it)).collect();
    let share = |letter: &char| titles.iter().filter(|it| it.contains(*letter)).count() % titles.len();
    titles.concat().chars().filter(|it| it.is_alphabetic()).max_by_key(share).map(String::from)
}
