//! A search for a record's name misses it or lists everything, or a filter does the same with its value.

use super::Case;
use explore_sdk::{Element, Page, Rule, States, Strength, Verdict, View, gist, mark_in};

pub const RULE: Rule = Rule::new(
    "found",
    "a search for a record finds it, a filter on its value holds it, and one on another value does not",
);

pub fn check_a_search(case: &Case) -> Option<Vec<Verdict>> {
    let (word, field) = (case.marks().rsplit(' ').next()?, case.earlier.search_box()?);
    let row = case.earlier.view_of(case.marks(), View::List)?;
    let mark = mark_in(word)?.to_lowercase();
    if !is_sound(case.page) || case.page.view_of(case.marks(), View::Page).is_some() {
        return None;
    }
    let verdict = |title: &str, expected: String, actual: String| {
        case.verdict(RULE, format!("The search \"{}\" {title}", field.label), expected, actual)
            .fingerprint(format!("{} {title}", case.page.route()))
    };
    let others = |page: &Page, rows: Vec<Element>| {
        Vec::from_iter(rows.iter().map(|it| page.text_of(it)).filter(|it| !it.to_lowercase().contains(&mark)))
    };
    let before = others(case.earlier, case.earlier.siblings_of(&row));
    let mentions = |page: &Page| page.lines().iter().filter(|it| it.text.to_lowercase().contains(&mark)).count();
    Some(Vec::from_iter(match case.page.view_of(case.marks(), View::List) {
        None if case.page.route() != case.earlier.route()
            && case.page.select("a, [role=option]").iter().any(|it| {
                it.text.to_lowercase().contains(&mark) && it.href.as_ref().is_none_or(|it| !it.contains('?'))
            }) =>
        {
            None
        }
        // A search of the whole app need not cover every kind of record.
        None if case.page.route() != case.earlier.route() && !covers_its_kind(case) => None,
        None if searches_for_its_parts(case.earlier, &field, &row) => None,
        None => {
            // A box may say that it searches for something else than the name.
            let says_what = field.label.contains(" by ")
                && !["name", "title"].iter().any(|it| field.label.to_lowercase().contains(it));
            let strength = if says_what { Strength::MODERATE } else { Strength::STRONG };
            Some(
                verdict(
                    "does not find a record by its name",
                    format!("the row \"{}\"", row.text),
                    format!("no row for \"{word}\""),
                )
                .strength(strength),
            )
        }
        Some(_) if case.page_named("in-capitals").is_some_and(|it| is_sound(it) && !it.shows_record(case.marks())) => {
            Some(
                verdict(
                    "finds a record only in the case that it was typed in",
                    format!("a row for \"{}\"", word.to_uppercase()),
                    "none".into(),
                )
                .on(case.page_named("in-capitals")?)
                .strength(Strength::STRONG),
            )
        }
        Some(found) => {
            let after = others(case.page, super::other_records(case.page, &found));
            // One box beside a card may be any part of the page.
            let is_a_list = after.len() > usize::from(found.role != "row");
            let is_ignored =
                is_a_list && after.len() >= before.len() && mentions(case.page) <= mentions(case.earlier) + 1;
            let suggests = case
                .page
                .visible("[role=listbox], [role=option]")
                .iter()
                .any(|it| it.text.to_lowercase().contains(&mark));
            let actual = || format!("{} other rows, such as \"{:.80}\"", after.len(), after[0]);
            (is_ignored && !suggests).then(|| {
                verdict("lists records that do not match", format!("only what has \"{word}\""), actual())
                    .at(&found)
                    .strength(Strength::STRONG)
            })
        }
    }))
}

pub fn check_a_filter(case: &Case) -> Option<Vec<Verdict>> {
    let [field, own, option] = ["field", "own", "option"].map(|key| case.claim.get(key).unwrap_or_default());
    let (should_hold, row) = (case.claim.get("holds")? == "true", case.page.view_of(case.marks(), View::List));
    if !is_sound(case.page)
        || case.page.route() != case.earlier.route()
        || (should_hold && row.is_none() && case.page.next_page().is_some())
    {
        return None;
    }
    let (title, expected, actual) = match &row {
        Some(_) => ("keeps a record with another value", "no row", "its row"),
        None => ("leaves out a record with that value", "its row", "no row"),
    };
    let verdict = case.verdict(RULE, format!("The filter on \"{field}\" {title}"), expected, actual);
    let verdict =
        verdict.evidence(format!("the record has \"{own}\", and \"{option}\" was chosen at {}", case.page.url()));
    let verdict = row.iter().fold(verdict.fingerprint(format!("{} filter {field}", case.earlier.route())), Verdict::at);
    Some(Vec::from_iter((row.is_some() != should_hold).then(|| verdict.strength(Strength::STRONG))))
}

/// An error is another oracle's to report.
pub fn is_sound(page: &Page) -> bool {
    page.answers().iter().all(|it| it.status < 400) && page.requests().iter().all(|it| !it.blocked || !it.first_party)
}

/// Whether a search has a ticked box that is named like the list, or like the link to it.
fn covers_its_kind(case: &Case) -> bool {
    let path = |url: &str| url.split('?').next().map(String::from);
    let leads_to_the_list = |it: &Element| it.href.as_deref().map(path) == Some(path(&case.earlier.url()));
    let names: Vec<_> =
        case.earlier.controls().into_iter().filter(leads_to_the_list).map(|it| gist(&it.name)).collect();
    let is_its_box = |it: &Element| it.is_toggle() && it.is(States::CHECKED) && names.contains(&gist(&it.label));
    case.page.controls().iter().any(is_its_box)
}

/// A search for cards need not find the column that cards are added to.
fn searches_for_its_parts(list: &Page, field: &Element, row: &Element) -> bool {
    let noun = field.label.split(" by ").next().and_then(|it| it.split(' ').map(gist).rfind(|it| it.len() > 3));
    let adds_one = |it: &Element| {
        let added = it.label.split(' ').next_back().map(gist).unwrap_or_default();
        it.is_about("add") && added.len() > 2 && noun.as_ref().is_some_and(|noun| noun.starts_with(&added))
    };
    list.controls_in(row).iter().any(adds_one)
}
