//! A record was deleted, and is still in its list or at its address, or has taken another with it.
//!
//! A row that has changed may be in a bin, and an app may refuse with a reason or wait for an undo.

use super::Case;
use explore_sdk::{Answer, Element, Page, Rule, Strength, Tone, Value, Verdict, View, gist, mentions, mentions_any};
use explore_sdk::{TextLine, Turn};
use std::collections::HashSet;

pub const RULE: Rule =
    Rule::new("gone", "a deleted record leaves its list and its address, and takes no other with it");

pub fn check(case: &Case) -> Option<Vec<Verdict>> {
    let deleted = case.page_named("deleted")?;
    let turns: Vec<_> = case
        .step
        .pages()
        .get(case.earlier.index() as usize + 1..=deleted.index() as usize)?
        .iter()
        .filter_map(|it| case.step.turn_to(it))
        .collect();
    let says_delete =
        |it: &Answer| it.request.method == "DELETE" || it.request.route.split('/').any(|it| mentions(it, "delete"));
    // Whatever else comes with a link is the doing of the pages, such as to give up a lock.
    let writes_of = |turn: &Turn| {
        Vec::from_iter(
            turn.writes()
                .into_iter()
                .filter(|it| !turn.follows_a_link() || it.request.kind == "document" || says_delete(it)),
        )
    };
    let writes: Vec<_> = turns.iter().flat_map(writes_of).collect();
    let is_a_delete = turns.iter().any(|it| it.target.as_ref().is_some_and(|it| it.is_about("delete")))
        || writes.iter().any(says_delete);
    let last = turns.last()?;
    let explains = |text: &str| {
        mentions_any(text, &["undo", "failure", "negation"]) && !last.before.shows(text) && !case.earlier.shows(text)
    };
    let was_stopped = || turns.iter().any(|it| it.after.requests().iter().any(|it| it.blocked && it.first_party));
    let has_only_asked = || {
        let shows_it_alone = deleted.shows_record(case.marks()) && deleted.view_of(case.marks(), View::List).is_none();
        (last.moves() && shows_it_alone) || (last.follows_a_link() && deleted.control_about("delete").is_some())
    };
    let gives_a_reason = || deleted.lines().iter().any(|it| it.text.len() < 200 && explains(&it.text));
    let is_held_up = last.notice(Tone::Error).is_some()
        || !writes.iter().all(Answer::is_accepted)
        || (writes.is_empty() && (gives_a_reason() || was_stopped() || has_only_asked()));
    if !is_a_delete || is_held_up || is_about_a_part(case, &turns, &writes) {
        return None;
    }
    let verdict =
        if case.claim.get("address").is_some() { still_at_its_address(case) } else { in_the_list(case, deleted) };
    let evidence =
        || writes.iter().map(|it| format!("{} {} answered {}", it.request.method, it.request.url, it.status));
    Some(verdict.into_iter().map(|it| evidence().fold(it, Verdict::evidence)).collect())
}

/// A record's page also has controls that remove a tag or an attachment.
fn is_about_a_part(case: &Case, turns: &[Turn], writes: &[Answer]) -> bool {
    let is_in_its_row = |turn: &Turn| {
        turn.before
            .view_of(case.marks(), View::List)
            .zip(turn.target.as_ref())
            .is_some_and(|(row, it)| row.contains(it.id))
    };
    let earlier = &case.step.pages()[..=case.earlier.index() as usize];
    let made = earlier
        .iter()
        .flat_map(Page::answers)
        .filter(|it| it.is_write() && case.marks().split(' ').any(|mark| it.sent.contains(mark)));
    let places = Vec::from_iter(earlier.iter().map(Page::route).chain(made.map(|it| it.request.route))).join(" ");
    let is_of_another_kind = |write: &Answer| {
        let collection = write.request.route.rsplit_once("/{id}").and_then(|(it, _)| it.rsplit('/').next());
        collection.is_some_and(|it| !places.contains(it.trim_end_matches('s')))
    };
    let says_more =
        |turn: &Turn| turn.target.as_ref().is_some_and(|it| it.is_about("delete") && it.name.trim().contains(' '));
    !turns.iter().any(is_in_its_row)
        && if writes.is_empty() { turns.iter().any(says_more) } else { writes.iter().all(is_of_another_kind) }
}

fn in_the_list(case: &Case, deleted: &Page) -> Option<Verdict> {
    let (had, rows) = (case.earlier.views_of(case.marks(), View::List), case.page.views_of(case.marks(), View::List));
    let row = had.first().filter(|_| case.page.route() == case.earlier.route())?;
    if rows.len() < had.len() {
        return took_another(case, row, had.len());
    }
    if let Some(missing) = missing_sibling(case, row).filter(|_| case.page.url() == case.earlier.url()) {
        let verdict = case.verdict(
            RULE,
            "Deleting a record removes another in its place".into(),
            format!("\"{missing:.80}\" is still listed, and \"{:.80}\" is not", row.text),
            "it is the other way round",
        );
        return Some(verdict.fingerprint(format!("{} stays", case.place())).at(&rows[0]).strength(Strength::CERTAIN));
    }
    let reading = |page: &Page, row: &Element| {
        let lines = page.lines_in(row).into_iter().map(|it| (it.text.replace(char::is_numeric, ""), it.struck_out));
        (Vec::from_iter(lines), page.controls_in(row).len())
    };
    let is_asking = case.page.controls().iter().any(|it| it.is(explore_sdk::States::COVERED));
    let is_as_it_was = rows.iter().any(|it| reading(case.page, it) == reading(case.earlier, row));
    let (title, strength) = match case.page.index() == deleted.index() {
        true => ("A deleted record stays in its list", Strength::STRONG),
        false => ("A deleted record is still listed when the list is opened again", Strength::CERTAIN),
    };
    let verdict = case
        .verdict(RULE, title.into(), "no row", format!("the row \"{}\"", rows[0].text))
        .fingerprint(format!("{} stays", case.place()));
    // A list beside the record's own page may still have it at that address, from the app's bin.
    let place = |page: &Page| page.url().split('?').next().map(String::from);
    let is_at_its_own_address = case.page.route().ends_with("{id}")
        && place(deleted) != place(case.page)
        && deleted.route() == case.page.route()
        && !deleted.shows_record(case.marks());
    (is_as_it_was && !is_asking && !is_at_its_own_address).then(|| verdict.at(&rows[0]).strength(strength))
}

/// The text of the only other row that has left the list.
fn missing_sibling(case: &Case, row: &Element) -> Option<String> {
    let now = case.page.siblings_of(&case.page.view_of(case.marks(), View::List)?);
    let words = |it: &Element| it.text.replace(char::is_numeric, "");
    let mut others = super::other_records(case.earlier, row);
    for row in &now {
        others
            .iter()
            .position(|it| it.text == row.text)
            .or(others.iter().position(|it| words(it) == words(row)))
            .map(|at| others.remove(at));
    }
    matches!(&others[..], [only] if !case.page.shows(&only.text)).then(|| others.remove(0).text)
}

fn took_another(case: &Case, row: &Element, copies: usize) -> Option<Verdict> {
    let (siblings, entries) = (case.earlier.siblings_of(row), case.page.entries());
    let name = |it: &Element| {
        case.earlier.lines_in(it).into_iter().map(|it| it.text).find(|it| it.matches(char::is_alphabetic).count() > 2)
    };
    let is_whole = case.page.url() == case.earlier.url()
        && case.page.next_page().is_none()
        && case.earlier.next_page().is_none()
        && case.page.search_box().map(|it| it.value) == case.earlier.search_box().map(|it| it.value)
        && copies == 1;
    let missing = siblings
        .iter()
        .filter_map(name)
        .find(|it| !case.page.shows(it))
        .filter(|_| is_whole && entries.len() + 1 < case.earlier.entries().len())?;
    let verdict = case.verdict(
        RULE,
        "Deleting a record takes another with it".into(),
        format!("\"{missing}\" is still listed"),
        "it is gone",
    );
    Some(verdict.strength(Strength::STRONG))
}

fn still_at_its_address(case: &Case) -> Option<Verdict> {
    let is_as_it_was = match case.page.answer() {
        Some(answer) => {
            let is_flagged = |(key, value): (&String, &Value)| {
                let says = |text: &str| {
                    mentions_any(text, &["delete", "change-status"])
                        || ["delet", "archiv", "trash"].iter().any(|it| gist(text).contains(it))
                };
                (says(key) && !value.is_null() && *value != false)
                    || value.as_str().is_some_and(says)
                    || (key.contains("active") && *value == false)
            };
            answer.is_ok()
                && case.marks().split(' ').any(|it| answer.text.contains(it))
                && !answer.content().as_object()?.iter().any(is_flagged)
        }
        None => {
            // Its page may not have been open since its last edit, so what any page or form had is no news.
            let earlier = &case.step.pages()[..=case.earlier.index() as usize];
            let plain = |text: String| text.replace(|it: char| !it.is_alphabetic(), "");
            let known: HashSet<_> =
                earlier.iter().flat_map(Page::lines).map(|it| plain(it.text)).chain([String::new()]).collect();
            let is_new = |it: TextLine| {
                !case.marks().split(' ').any(|mark| it.text.contains(mark)) && !known.contains(&plain(it.text))
            };
            // An editor for a new record may take its name from the address.
            let unasked = Vec::from_iter(case.marks().split(' ').filter(|it| !case.page.url().contains(it))).join(" ");
            case.page.shows_record(&unasked)
                && earlier.iter().any(|it| it.url() == case.page.url())
                && !case.page.lines().into_iter().any(is_new)
        }
    };
    let address = case.page.answer().map_or_else(|| case.page.url(), |it| it.request.url);
    let verdict = case.verdict(
        RULE,
        "A deleted record is still at its address".into(),
        "it is not found",
        format!("{address} shows it as it was"),
    );
    is_as_it_was.then(|| verdict.strength(Strength::STRONG))
}
