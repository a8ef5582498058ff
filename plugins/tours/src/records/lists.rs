//! Sorts a table by its columns, and pages through a list. Neither needs a record of ours.

use explore_sdk::{Action, Element, Expectation, Page, Priority, Probe, Script, ScriptResult, States};

pub const SORT: &str = "sort";
pub const PAGE: &str = "page";
const FEWEST_ROWS: usize = 3;
const MOST_COLUMNS: usize = 5;
const MOST_PAGES: usize = 6;

pub fn probes(page: &Page) -> Vec<Probe> {
    let rows = page.entries();
    if rows.len() < FEWEST_ROWS {
        return Vec::new();
    }
    let noun = super::ways::noun_of(&page.route()).to_string();
    let sorting = sortable_columns(page).first().map(|(header, _)| {
        let reason = format!("the column \"{}\" can be clicked, and the table has {} rows", header.text, rows.len());
        Probe::of_page("sort by each column, in both directions", reason)
            .scripted(SORT)
            .about("sort")
            .once_as(format!("order of {noun}"))
    });
    let paging = page.next_page().map(|next| {
        Probe::of_page("page through the list", format!("\"{}\" shows more entries", next.label))
            .scripted(PAGE)
            .about("pagination")
            .once_as(format!("pages of {noun}"))
    });
    sorting.into_iter().chain(paging).map(|probe| probe.long().priority(Priority::VERY_HIGH)).collect()
}

/// Each header with the control that has its words.
fn sortable_columns(page: &Page) -> Vec<(Element, Element)> {
    let with_control = |header: Element| {
        let says_it = |it: &Element| {
            it.text.contains(char::is_alphanumeric)
                && !it.is(States::FIELD)
                && it.is_usable()
                && it.attribute("aria-haspopup").is_none()
        };
        let control = page.controls_in(&header).into_iter().filter(says_it).max_by_key(|it| it.text.len())?;
        let stays = control.href.as_deref().is_none_or(|href| href.split('?').next() == page.url().split('?').next());
        (stays && matches!(header.region.as_str(), "main" | "")).then_some((header, control))
    };
    page.visible("thead th, tr:first-child > th + th, tr:first-child > th:has(+ th), [role=columnheader]")
        .into_iter()
        .filter_map(with_control)
        .collect()
}

pub fn sort(script: &mut Script) -> ScriptResult {
    for column in 0..sortable_columns(&script.page()).len().min(MOST_COLUMNS) {
        let before = script.page();
        let Some((header, _)) = sortable_columns(&before).into_iter().nth(column) else { break };
        let position = before.parent(&header).map(|row| {
            before.select_in(&row, "*").iter().filter(|it| it.parent == header.parent && it.id < header.id).count()
        });
        for _ in 0..2 {
            let Some((_, control)) = sortable_columns(&script.page()).into_iter().nth(column) else { break };
            script.click(&control)?;
        }
        if script.page().index() == before.index() + 2 {
            let claim = Expectation::new(
                "list-ordered",
                format!("the column \"{}\" is in order when it is sorted", header.text),
            );
            script.expect(claim.since(&before).with_value(&header.text).with("column", position.unwrap_or(0)));
        } else if script.page().controls().iter().any(|it| it.is(States::COVERED)) {
            script.act(Action::new("press", None, "Escape"))?;
        }
    }
    Ok(())
}

pub fn page_through(script: &mut Script) -> ScriptResult {
    let texts = |page: &Page| Vec::from_iter(page.entries().into_iter().map(|it| it.text));
    for _ in 1..MOST_PAGES {
        let before = script.page();
        let Some(next) = before.next_page() else { break };
        if texts(&script.click(&next)?) == texts(&before) {
            break;
        }
    }
    script.expect(Expectation::new("list-paged", "the pages of a list neither repeat nor lose an entry"));
    Ok(())
}
