//! What a page shows that is private, for the rules to compare.

use super::{is_a_detail, is_a_transaction};
use explore_sdk::{Page, Strength, amounts, is_personal, run, topics};

/// What makes a page its owner's, and how surely.
pub fn private_data(page: &Page) -> Option<(&'static str, Strength)> {
    if page.is_marked_private() && !page.route().ends_with("/new") {
        // The label may belong to one entry of a list.
        let is_listed =
            page.entries().iter().any(|it| page.lines_in(it).iter().any(|line| topics(&line.text) == ["private"]));
        return (!is_listed).then_some(("the label that it is private", Strength::STRONG.raised()));
    }
    let lines = content(page);
    let email = run::account("as").filter(|name| name.contains('@'));
    let names_its_owner = email.is_some_and(|email| lines.iter().any(|line| line.contains(&email)));
    let has_details = page.facts().iter().any(|fact| fact.value.len() > 4 && is_a_detail(&fact.label));
    let is_one_transaction = is_a_transaction(&page.route()) && page.route().contains('{');
    match () {
        _ if is_one_transaction && (has_details || names_its_owner) => {
            Some(("personal details", Strength::CERTAIN.lowered()))
        }
        _ if is_one_transaction && lines.iter().any(|line| !amounts(line).is_empty()) => {
            Some(("its amounts", Strength::STRONG))
        }
        _ if !is_personal(page) || !names_its_owner => None,
        _ if has_details => Some(("the owner's email address and personal details", Strength::STRONG.raised())),
        _ => Some(("the owner's email address", Strength::WEAK)),
    }
}

/// What a page shows outside the frame that all pages share.
pub fn content(page: &Page) -> Vec<String> {
    let is_content = |id| page.element(id).is_some_and(|it| matches!(it.region.as_str(), "main" | ""));
    let lines = page.lines().into_iter().take(150).filter(|line| is_content(line.element)).map(|line| line.text);
    let values = page.visible("input").into_iter().filter_map(|field| field.value);
    lines.chain(values).filter(|text| text.len() > 2).collect()
}

/// Whether a page, or the body of a redirect, has nearly all of the owner's page and all of its data.
pub fn repeats(owners: &Page, page: &Page) -> bool {
    let shown = page.answer().map_or_else(|| content(page).join("\n"), |answer| answer.text);
    let (kept, lost): (Vec<_>, Vec<_>) = content(owners).into_iter().partition(|line| shown.contains(line));
    let is_data = |line: &String| line.contains('@') || !amounts(line).is_empty();
    let is_as_private = page.answer().is_some() || page.is_marked_private() == owners.is_marked_private();
    kept.len() >= 3 && lost.len() * 4 <= kept.len() && !lost.iter().any(is_data) && is_as_private
}

pub fn links_to(list: &Page, url: &str) -> bool {
    let leads_there =
        |href: &String| href.strip_prefix(url).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?']));
    list.controls().iter().filter_map(|it| it.href.as_ref()).any(leads_there)
}
