//! Goes through the pages of a list, as it is and when it is sorted, filtered or searched. That needs no record of ours.

use super::narrowing::{choose_and_apply, narrows, search_for};
use super::sorting::sortable_columns;
use explore_sdk::{Action, Element, Expectation, Page, Probe, Script, ScriptResult, gist, mark_in};

pub const COUNT: &str = "page";
pub const CARRY: &str = "narrow and page";
const MOST_PAGES: usize = 8;
const MOST_CHOICES: usize = 3;

pub fn probes(page: &Page, noun: &str) -> Vec<Probe> {
    let probe = |plan: &str, summary: &str, reason: String| {
        Probe::of_page(summary, reason).scripted(plan).about("pagination").once_as(format!("{plan} {noun}"))
    };
    let Some(next) = page.next_page() else {
        let has_a_count = page.search_box().is_some() && !page.counts().is_empty();
        let reason = "the list has a search box, and a line that may count it".into();
        return Vec::from_iter(
            has_a_count.then(|| probe(COUNT, "count the list, and the results of a search", reason)),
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

/// A search shows which of the page's numbers counts the list.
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
    let titles = last.titles_of(&last.entries()).into_iter().chain(start.titles_of(&start.entries())).flatten();
    let title = titles.filter(|it| mark_in(it).is_none()).find(|it| it.chars().count() < 40);
    if let Some(title) = title.filter(|_| last.search_box().is_some() && !start.counts().is_empty()) {
        search_for(script, &title)?;
        let claim = Expectation::new("list-counted", "the count of a list is the number of its entries");
        script.expect(claim.with_value(title).with("last", last.index()));
    }
    Ok(())
}

/// The second page of the list as it is tells when another order or a filter has been dropped.
pub fn carry(script: &mut Script) -> ScriptResult {
    let whole = script.start();
    let second = script.click(&whole.next_page().ok_or("the list has no next page")?)?;
    if texts(&second).starts_with(&texts(&whole)) {
        return Ok(());
    }
    for way in 0..=choices(&whole).len() {
        let is_in_place = script.page().url() == whole.url();
        let mut list = script.act(if is_in_place { Action::reload() } else { Action::navigate(&whole.url()) })?;
        if texts(&list) != texts(&whole) && !is_in_place {
            list = script.act(Action::reload())?;
        }
        // The app remembers how it was left.
        if texts(&list) != texts(&whole) {
            break;
        }
        let what = match (choices(&list).into_iter().nth(way), common_text(&whole)) {
            (Some((control, action, what)), _) => choose_and_apply(script, &control, action).map(|_| what)?,
            (None, Some(text)) if list.search_box().is_some() => search_for(script, &text).map(|_| "search".into())?,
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
fn choices(page: &Page) -> Vec<(Element, Action, String)> {
    let entries = page.entries();
    let shown: Vec<_> = entries.iter().map(|it| gist(&it.text)).collect();
    // The commonest value is the likeliest to fill more than a page.
    let share = |it: &Element| {
        let name = gist(it.name.trim_end_matches(|c: char| !c.is_alphabetic()));
        shown.iter().filter(|text| name.len() > 1 && text.contains(&name)).count() % shown.len().max(1)
    };
    let mut controls = page.usable_controls();
    controls.retain(|it| entries.iter().all(|entry| !entry.contains(it.id)) && narrows(page, it));
    let header = sortable_columns(page).pop().map(|(_, it)| (it.clone(), Action::click(&it), "order".into()));
    let selects = controls.iter().filter(|it| it.tag == "select").filter_map(|select| {
        let option = page.other_options(select).into_iter().max_by_key(share)?;
        let what = if select.is_about("sort") { "order" } else { "filter" };
        (what == "order" || share(&option) > 0)
            .then(|| (select.clone(), Action::select(select, &option.name), what.into()))
    });
    let link = controls.iter().filter(|it| it.href.is_some() && share(it) > 0).max_by_key(|it| share(it));
    let link = link.map(|it| (it.clone(), Action::click(it), "filter".into()));
    header.into_iter().chain(link).chain(selects).take(MOST_CHOICES).collect()
}

/// The letter that most titles have, but not all.
fn common_text(page: &Page) -> Option<String> {
    let titles: Vec<_> = page.titles_of(&page.entries()).into_iter().flatten().map(|it| gist(&it)).collect();
    let share = |letter: &char| titles.iter().filter(|it| it.contains(*letter)).count() % titles.len();
    titles.concat().chars().filter(|it| it.is_alphabetic()).max_by_key(share).map(String::from)
}
