//! A role opens a function that only others are offered, while the functions around it refuse that role.

use super::attempt::{Attempt, Intent, Outcome, bare_path, names_an_account, note_rank, refused_or_not_tried};
use explore_sdk::{Answer, Html, Judgement, Page, Rule, Step, Value, mentions_any, role_name};
use std::collections::{BTreeMap, BTreeSet};

pub const RULE: Rule = Rule::new("function", "a function that a role is not offered refuses it, as those around it do");

/// An app that a script draws sends one empty page to everyone.
const FEWEST_WORDS: usize = 3;
/// The share of the words that only this page has for the role that is offered it.
const SAME_PAGE: f32 = 0.6;
const FOR_ALL: &[&str] = &["help", "about", "contact"];

struct Opening {
    attempt: Attempt,
    /// `row`, or `menu` and a number, if the page that the step began on links to it.
    link: String,
    /// The page of the step that has that page as this role gets it.
    offering: Option<u32>,
    /// The step has the pages above it and around it.
    is_examined: bool,
}

/// The HTML of each answer, by its page.
type Documents = BTreeMap<u32, Html>;

pub fn attempts(step: &Step, judgement: &mut Judgement) -> Vec<Attempt> {
    let claims = step.claims(&["role-opens"]);
    let pages: BTreeMap<_, _> =
        claims.iter().flat_map(|(_, first, second)| [(first.index(), *first), (second.index(), *second)]).collect();
    let read = |page: &Page| page.answer().filter(|it| it.is_ok() && it.json.is_null()).map(|it| it.html());
    let documents: Documents = pages.iter().filter_map(|(index, page)| Some((*index, read(page)?))).collect();
    let start = claims
        .first()
        .filter(|(claim, ..)| claim.get("offering").is_some())
        .and_then(|it| documents.get(&it.1.index()));
    let (mut all, mut references) = (Vec::new(), BTreeMap::new());
    for (claim, reference, page) in &claims {
        let Some(other_side) = reference.answer().filter(|it| it.is_ok() && has_content(it, &documents)) else {
            continue;
        };
        let mut attempt = Attempt::new(RULE, "open", page, Outcome::Allowed);
        if !attempt.answer.as_ref().is_some_and(|it| is_alike(&other_side, it, &documents, start)) {
            let is_another_page = attempt.answer.as_ref().is_some_and(|it| it.is_ok() && !says_no(it, &documents));
            attempt.outcome =
                if is_another_page { Outcome::NotTried } else { refused_or_not_tried(attempt.answer.as_ref()) };
        }
        if attempt.is_refused() && attempt.status() != 404 && !attempt.resource.contains('{') {
            note_rank(&other_side.identity, &attempt.identity, judgement);
        }
        references.entry(reference.index()).or_insert_with(|| Attempt::new(RULE, "open", reference, Outcome::Allowed));
        (attempt.other_side, attempt.pages.1) = (Some(other_side), step.after().index());
        let (link, offering) =
            (claim.get("link").unwrap_or_default().into(), claim.get("offering").and_then(|it| it.parse().ok()));
        all.push(Opening { attempt, link, offering, is_examined: claim.get("examined") == Some("true") });
    }
    let judged = |opening: &Opening| match &opening.attempt {
        it if it.is_allowed() => Attempt { intent: intent(opening, &all, &documents), ..it.clone() },
        it => it.clone(),
    };
    all.iter().map(judged).chain(references.into_values()).collect()
}

fn words(html: &Html) -> BTreeSet<&str> {
    html.text.split(' ').filter(|it| it.contains(char::is_alphabetic)).collect()
}

fn has_content(answer: &Answer, documents: &Documents) -> bool {
    documents.get(&answer.page).map_or(!answer.reports_an_error(), |it| words(it).len() >= FEWEST_WORDS)
}

/// `start` tells which words are only the frame around every page.
fn is_alike(reference: &Answer, answer: &Answer, documents: &Documents, start: Option<&Html>) -> bool {
    let (Some(ours), Some(theirs)) = (documents.get(&reference.page), documents.get(&answer.page)) else {
        let is_filled = |value: &Value| !value.is_null() && value.as_object().is_none_or(|it| !it.is_empty());
        return answer.is_ok()
            && !answer.reports_an_error()
            && is_filled(answer.content())
            && !reference.json.is_null();
    };
    let (all, got, frame) = (words(ours), words(theirs), start.map(words).unwrap_or_default());
    let own: Vec<_> = all.difference(&frame).collect();
    let own = if own.len() < FEWEST_WORDS { all.iter().collect() } else { own };
    let share = own.iter().filter(|it| got.contains(**it)).count() as f32 / own.len() as f32;
    let asks_for_a_password = |html: &Html| html.fields.iter().any(|it| it.kind == "password");
    let has_its_title = ours.title == theirs.title && start.is_some_and(|it| it.title != ours.title);
    (share >= SAME_PAGE || (has_its_title && !says_no(answer, documents)))
        && asks_for_a_password(theirs) <= asks_for_a_password(ours)
}

/// A refusal with a status of 200.
fn says_no(answer: &Answer, documents: &Documents) -> bool {
    documents.get(&answer.page).map_or(answer.reports_an_error(), |html| {
        let is_short = html.text.len() < 600;
        html.fields.iter().any(|it| it.kind == "password")
            || (is_short && mentions_any(&html.text, &["failure", "authorisation", "access-control"]))
    })
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |it| it.0)
}

fn intent(opening: &Opening, all: &[Opening], documents: &Documents) -> Intent {
    let (attempt, path) = (&opening.attempt, opening.attempt.path());
    let others = || all.iter().filter(|it| it.attempt.identity == attempt.identity && it.attempt.path() != path);
    let is_above = |other: &Attempt| path.strip_prefix(other.path()).is_some_and(|it| it.starts_with('/'));
    let links = |page: u32, path: &str| {
        documents.get(&page).is_some_and(|it| it.addresses.iter().any(|it| bare_path(it) == path))
    };
    let is_offered = |path: &str| {
        let above = others().filter(|it| it.attempt.is_allowed() && is_above(&it.attempt)).map(|it| it.attempt.pages.0);
        opening.offering.into_iter().chain(above).any(|page| links(page, path))
    };
    let is_of_the_api = attempt.answer.as_ref().is_some_and(|it| !it.json.is_null()) && opening.offering.is_none();
    let is_kept_from_a_role = |it: &&Opening| it.attempt.path() == path && it.attempt.status() == 403;
    if let Some(role) = all.iter().find(is_kept_from_a_role).filter(|_| attempt.identity == "anonymous") {
        return Intent::Closed(role.attempt.refusal());
    } else if !is_of_the_api && (opening.link.is_empty() || is_offered(path)) {
        return Intent::Open;
    } else if !is_of_the_api && !opening.is_examined {
        return Intent::Unknown;
    }
    // A person's page or a stored record may be for all to see where its list is not, but not where all above it is closed.
    let (last, name) = (path.rsplit('/').next().unwrap_or_default(), role_name(&attempt.identity));
    if names_an_account(last) || attempt.resource.trim_end_matches('/').ends_with('}') || mentions_any(last, FOR_ALL) {
        let closed =
            |path: &str| others().find(|it| !path.is_empty() && it.attempt.path() == path && it.attempt.is_refused());
        let refusal = closed(parent(path)).and(closed(parent(parent(path))));
        return refusal.map_or(Intent::Unknown, |it| {
            Intent::Closed(format!("`{name}` is offered no link to it, and {}", it.attempt.refusal()))
        });
    }
    // What is open to a visitor is kept from no role.
    let is_the_visitors =
        |it: &&Opening| it.attempt.identity == "anonymous" && it.attempt.path() == path && it.attempt.is_allowed();
    if let Some(visitor) = all.iter().find(is_the_visitors).filter(|_| attempt.identity != "anonymous")
        && !matches!(intent(visitor, all, documents), Intent::Closed(_))
    {
        return Intent::Open;
    }
    let is_barred = |it: &&Opening| it.attempt.is_refused() && it.attempt.status() != 404;
    let is_a_section = parent(path).split('/').any(|it| it.len() > 3);
    let has_rights_of_its_own =
        |it: &&Opening| it.attempt.identity != "anonymous" || !it.attempt.path().ends_with("/new");
    let sibling = others()
        .filter(is_barred)
        .filter(has_rights_of_its_own)
        .find(|it| is_a_section && parent(it.attempt.path()) == parent(path));
    let above = others().find(|it| it.attempt.is_refused() && is_above(&it.attempt) && !it.attempt.path().is_empty());
    let above = above.filter(|_| opening.link != "row" || mentions_any(last, &["edit", "add", "settings"]));
    // An app leaves out the links that would refuse a role, on the pages that are meant for it.
    let is_near = |it: &str| it.starts_with(path) || (is_a_section && it.starts_with(parent(path)));
    let mut below = others().filter(|it| matches!(it.attempt.status(), 403 | 404) && is_near(it.attempt.path()));
    let below = below.find(|it| links(attempt.pages.0, it.attempt.path()) && !is_offered(it.attempt.path()));
    let in_its_menu = || {
        let withheld: Vec<_> =
            others().filter(|it| it.link == opening.link && !is_offered(it.attempt.path())).collect();
        let barred: Vec<_> = withheld.iter().copied().filter(is_barred).collect();
        let is_shut_out =
            attempt.identity != "anonymous" || others().any(|it| it.attempt.path().is_empty() && is_barred(&it));
        barred.first().copied().filter(|_| opening.link != "row" && is_shut_out && barred.len() * 2 >= withheld.len())
    };
    match sibling.or(above).or(below).or_else(in_its_menu).map(|it| it.attempt.refusal()) {
        Some(refusal) if is_of_the_api && mentions_any(parent(path), &["admin"]) => Intent::Closed(refusal),
        Some(_) if is_of_the_api => Intent::Unknown,
        Some(refusal) => Intent::Closed(format!("`{name}` is offered no link to it, and {refusal}")),
        None if is_of_the_api => Intent::Open,
        None => Intent::Unknown,
    }
}
