//! Sorts a table by its columns, with their headers or with a select. That needs no record of ours.

use super::narrowing::choose_and_apply;
use explore_sdk::{Action, Element, Expectation, Page, Probe, Script, ScriptResult, States, gist};

pub const PLAN: &str = "sort";
const MOST_COLUMNS: usize = 6;

pub fn probe(page: &Page, noun: &str) -> Option<Probe> {
    let reason = match (sortable_columns(page).first(), orders(page).first()) {
        (Some((header, _)), _) => format!("the column \"{}\" can be clicked", header.text),
        (_, Some((_, option, _))) => format!("\"{option}\" is an order that names a column"),
        _ => return None,
    };
    let probe = Probe::of_page("sort by each column, in both directions", reason);
    Some(probe.scripted(PLAN).about("sort").once_as(format!("order of {noun}")))
}

fn headers(page: &Page) -> Vec<Element> {
    let all = page.visible("thead th, tr:first-child > th + th, tr:first-child > th:has(+ th), [role=columnheader]");
    all.into_iter().filter(|it| matches!(it.region.as_str(), "main" | "")).collect()
}

/// Each header with the control that has its words.
pub fn sortable_columns(page: &Page) -> Vec<(Element, Element)> {
    let with_control = |header: Element| {
        let says_it = |it: &Element| {
            it.text.contains(char::is_alphanumeric)
                && !it.is(States::FIELD)
                && it.is_usable()
                && it.attribute("aria-haspopup").is_none()
        };
        let control = page.controls_in(&header).into_iter().filter(says_it).max_by_key(|it| it.text.len())?;
        let stays = control.href.as_deref().is_none_or(|href| href.split('?').next() == page.url().split('?').next());
        stays.then_some((header, control))
    };
    headers(page).into_iter().filter_map(with_control).collect()
}

/// The options of a select for sorting that name a column, each with its select and that column's header.
fn orders(page: &Page) -> Vec<(Element, String, Element)> {
    let Some(select) = page.visible("select").into_iter().find(|it| it.is_about("sort")) else { return Vec::new() };
    let headers = headers(page);
    let with_header = |option: Element| {
        let is_named = |it: &&Element| gist(&it.text).len() > 1 && gist(&option.name).starts_with(&gist(&it.text));
        let header = headers.iter().filter(is_named).max_by_key(|it| it.text.len())?;
        Some((select.clone(), option.name, header.clone()))
    };
    page.select_in(&select, "option").into_iter().filter_map(with_header).collect()
}

pub fn run(script: &mut Script) -> ScriptResult {
    for column in 0..sortable_columns(&script.page()).len().min(MOST_COLUMNS) {
        let before = script.page();
        let Some((header, _)) = sortable_columns(&before).into_iter().nth(column) else { break };
        for _ in 0..2 {
            let Some((_, control)) = sortable_columns(&script.page()).into_iter().nth(column) else { break };
            script.click(&control)?;
        }
        if script.page().index() == before.index() + 2 {
            script.expect(claim(&before, &header));
        } else if script.page().controls().iter().any(|it| it.is(States::COVERED)) {
            script.act(Action::new("press", None, "Escape"))?;
        }
    }
    for order in 0..orders(&script.page()).len().min(MOST_COLUMNS) {
        let before = script.page();
        let Some((select, option, header)) = orders(&before).into_iter().nth(order) else { break };
        choose_and_apply(script, &select, Action::select(&select, &option))?;
        script.expect(claim(&before, &header).with("option", option));
    }
    Ok(())
}

fn claim(page: &Page, header: &Element) -> Expectation {
    let row = page.parent(header).map(|row| page.select_in(&row, "*")).unwrap_or_default();
    let position = row.iter().filter(|it| it.parent == header.parent && it.id < header.id).count();
    let claim =
        Expectation::new("list-ordered", format!("the column \"{}\" is in order when it is sorted", header.text));
    claim.since(page).with_value(&header.text).with("column", position)
}
