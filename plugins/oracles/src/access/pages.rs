//! Access control as pages show it.

use super::{is_a_dealing, is_a_detail, is_open_to_all, is_unguessable, leak, page_after, stranger};
use explore_sdk::{Page, Step, Verdict, amounts, gist, is_personal, run};

/// A list this short has no further page on which a record could be.
const LONGEST_WHOLE_LIST: usize = 9;

pub fn shown(step: &Step, owners: &Page, strangers: &Page) -> Option<Verdict> {
    let (what, strength) = private_matter(owners)?;
    let identity = strangers.identity();
    let strength = match identity.as_str() {
        _ if !repeats(owners, strangers) => return None,
        "anonymous" if is_unguessable(&owners.url()) => 0.45,
        "anonymous" => strength,
        _ if is_open_to_all(step, |page| repeats(owners, page)) => return None,
        _ => match page_after(step, strangers) {
            Some(list) if links_to(list, &owners.url()) => return None,
            // They may have been invited, or have a role that sees everything.
            None => 0.55,
            Some(_) if owners.is_marked_private() => 0.55,
            Some(_) => strength,
        },
    };
    let actual = format!("`{identity}` got the same page as its owner, with {what}");
    let verdict = leak(stranger(&identity), &owners.route(), actual).strength(strength);
    Some(verdict.evidence(format!("{} shows both of them: {:.300}", owners.url(), content(owners).join(" | "))))
}

pub fn shown_after_signing_out(owners: &Page, later: &Page) -> Option<Verdict> {
    let (what, _) = private_matter(owners).filter(|_| repeats(owners, later))?;
    let verdict =
        Verdict::new("Back after signing out shows a private page", "the login", format!("the page, with {what}"));
    Some(verdict.evidence(format!("{} came from the browser's cache", later.url())).strength(0.45))
}

/// A page like ours for another id, which our own list does not offer.
pub fn foreign(step: &Step, ours: &Page, theirs: &Page) -> Option<Verdict> {
    let words = |page: &Page| page.heading().map(|text| gist(&text).replace(|c: char| c.is_ascii_digit(), ""));
    let is_alike = theirs.route() == ours.route() && theirs.url() != ours.url() && words(theirs) == words(ours);
    let (what, _) = private_matter(theirs)
        .filter(|_| is_alike && is_a_dealing(&ours.route()) && content(ours) != content(theirs))?;
    let list = page_after(step, theirs).filter(|list| links_to(list, &ours.url()) && !links_to(list, &theirs.url()))?;
    let verdict = leak(stranger("other"), &ours.route(), format!("{} is shown, with {what}", theirs.url()));
    let verdict = verdict.evidence(format!("{} lists {} and not {}", list.url(), ours.url(), theirs.url()));
    Some(verdict.strength(if list.entries().len() > LONGEST_WHOLE_LIST { 0.55 } else { 0.8 }))
}

/// What makes a page its owner's, and how surely.
fn private_matter(page: &Page) -> Option<(&'static str, f32)> {
    if page.is_marked_private() && !page.route().ends_with("/new") {
        // The label may belong to one entry of a list.
        let is_listed = page
            .entries()
            .iter()
            .any(|it| page.lines_in(it).iter().any(|line| explore_sdk::topics(&line.text) == ["private"]));
        return (!is_listed).then_some(("the label that it is private", 0.8));
    }
    let lines = content(page);
    let email = run::account("as").filter(|name| name.contains('@'));
    let names_its_owner = email.is_some_and(|email| lines.iter().any(|line| line.contains(&email)));
    let has_details = page.facts().iter().any(|fact| fact.value.len() > 4 && is_a_detail(&fact.label));
    let is_one_dealing = is_a_dealing(&page.route()) && page.route().contains('{');
    match () {
        _ if is_one_dealing && (has_details || names_its_owner) => Some(("personal details", 0.85)),
        _ if is_one_dealing && lines.iter().any(|line| !amounts(line).is_empty()) => Some(("its amounts", 0.75)),
        _ if !is_personal(page) || !names_its_owner => None,
        _ if has_details => Some(("the owner's email address and personal details", 0.8)),
        _ => Some(("the owner's email address", 0.45)),
    }
}

/// What a page shows outside the frame that all pages share.
fn content(page: &Page) -> Vec<String> {
    let is_content = |id| page.element(id).is_some_and(|it| matches!(it.region.as_str(), "main" | ""));
    let lines = page.lines().into_iter().take(150).filter(|line| is_content(line.element)).map(|line| line.text);
    let values = page.visible("input").into_iter().filter_map(|field| field.value);
    lines.chain(values).filter(|text| text.len() > 2).collect()
}

/// Whether a page, or the body of a redirect, has nearly all of the owner's page and all of its data.
fn repeats(owners: &Page, page: &Page) -> bool {
    let shown = page.answer().map_or_else(|| content(page).join("\n"), |answer| answer.text);
    let (kept, lost): (Vec<_>, Vec<_>) = content(owners).into_iter().partition(|line| shown.contains(line));
    let is_data = |line: &String| line.contains('@') || !amounts(line).is_empty();
    let is_as_private = page.answer().is_some() || page.is_marked_private() == owners.is_marked_private();
    kept.len() >= 3 && lost.len() * 4 <= kept.len() && !lost.iter().any(is_data) && is_as_private
}

fn links_to(list: &Page, url: &str) -> bool {
    let leads_there =
        |href: &String| href.strip_prefix(url).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?']));
    list.controls().iter().filter_map(|it| it.href.as_ref()).any(leads_there)
}
