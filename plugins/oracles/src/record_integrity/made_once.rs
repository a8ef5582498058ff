//! One save makes two records, or its record is not in its list: at all, before a reload, after one, or after a visit to
//! another page.

use super::{Case, Save};
use explore_sdk::{Element, Page, Rule, Strength, Verdict, View, Write, mentions_any, numbers};

pub const RULE: Rule = Rule::new("made-once", "one save makes one record, and it shows where its siblings are listed");

const MOST_FIELDS_OF_A_PART: usize = 3;

pub fn check(case: &Case, save: &Save) -> Option<Vec<Verdict>> {
    let pages = &case.pages_from(case.earlier)[1..];
    let (next, rows) = (pages.first()?, case.page.views_of(case.marks(), View::List));
    let reloaded = pages.get(1).filter(|it| it.url() == next.url() && it.changes().iter().any(|it| it == "document"));
    let has_a_row = |page: &Page| page.view_of(case.marks(), View::List).is_some();
    let verdict = match &rows[..] {
        [first, second] if are_twins(case.page, first, second) => Some(
            case.verdict(RULE, "One save makes two records".into(), "one row", format!("two rows: \"{}\"", first.text))
                .at(second)
                .strength(Strength::CERTAIN),
        ),
        [row, ..] => reloaded.filter(|it| has_a_row(it) && !next.shows_record(case.marks())).and_then(|reloaded| {
            let is_drawn = reloaded
                .siblings_of(&reloaded.view_of(case.marks(), View::List)?)
                .iter()
                .any(|it| next.entries().iter().any(|entry| entry.text == it.text));
            let is_at_hand = next.is_settled() && next.search_box().is_none_or(|it| it.content().is_empty());
            let verdict = case.verdict(
                RULE,
                "A new record shows in its list only after a reload".into(),
                "a row at once",
                "none until the page is loaded again",
            );
            (is_at_hand && (is_drawn || reloaded.siblings_of(row).is_empty() && case.page.index() == reloaded.index()))
                .then(|| verdict.compared_with(next).at(row).strength(Strength::STRONG))
        }),
        [] if has_a_row(next) => Some(lost_on_a_reload(case, save, next, reloaded?)?),
        [] => Some(never_listed(case, save, pages).or_else(|| missing_from_its_page(case, save, pages))?),
    };
    Some(verdict.into_iter().map(|it| save.evidence().fold(it, Verdict::evidence)).collect())
}

/// They may differ in an id and in a second. A series of dates or a log differs in more.
fn are_twins(page: &Page, first: &Element, second: &Element) -> bool {
    let [first, second] = [first, second].map(|it| page.text_of(it));
    let words =
        |text: &str| Vec::from_iter(text.split(' ').filter(|it| !it.contains(char::is_numeric)).map(String::from));
    let (ours, theirs) = (numbers(&first), numbers(&second));
    let gaps: Vec<_> =
        ours.iter().zip(&theirs).map(|(one, other)| (one - other).abs()).filter(|it| !it.is_zero()).collect();
    let has_long_ids =
        first.split(' ').any(|it| it.len() > 7 && it.contains(char::is_numeric) && it.contains(char::is_alphabetic));
    words(&first) == words(&second) && (has_long_ids || (gaps.len() <= 2 && gaps.iter().all(|it| *it <= 2.into())))
}

/// An app with no server may keep nothing, and a long list may have it further on.
fn lost_on_a_reload(case: &Case, save: &Save, next: &Page, reloaded: &Page) -> Option<Verdict> {
    let siblings = next.siblings_of(&next.view_of(case.marks(), View::List)?);
    let is_whole = reloaded.next_page().is_none()
        && siblings.len() < 10
        && siblings.iter().all(|it| reloaded.shows(it.text.split(' ').next().unwrap_or_default()));
    let verdict =
        case.verdict(RULE, "A new record is gone after a reload".into(), "its row, as before the reload", "no row");
    (is_whole && !save.answers.is_empty())
        .then(|| verdict.on(reloaded).compared_with(next).strength(strength_of_a_missing_row(save)))
}

/// The list is its own if that has columns for two of its fields.
fn never_listed(case: &Case, save: &Save, pages: &[Page]) -> Option<Verdict> {
    let is_its_list = |page: &&Page| {
        let has_columns =
            |row: &Element| save.write.fields.iter().filter(|it| page.shown_as(row, &it.label).is_some()).count() > 1;
        page.search_box().is_none_or(|it| it.content().is_empty())
            && page.entries().last().is_some_and(|row| row.role == "row" && has_columns(row))
    };
    let list = pages.iter().rfind(is_its_list).filter(|it| it.next_page().is_none() && it.entries().len() < 20)?;
    let verdict = case.verdict(RULE, "A new record is not in its list".into(), "a row among its siblings", "none");
    Some(
        verdict
            .evidence(format!("{} has the columns of its form, and no further page", list.url()))
            .strength(strength_of_a_missing_row(save)),
    )
}

/// A short form within a record's page is for a part of that record, such as its description or a tag.
fn missing_from_its_page(case: &Case, save: &Save, pages: &[Page]) -> Option<Verdict> {
    let (Write { opened, sent, fields, .. }, [next, reloaded, ..]) = (&save.write, pages) else { return None };
    let button =
        case.step.target_at(sent.index()).filter(|it| it.is_about_any(&["save", "add"]) && !it.is_about("send"))?;
    let text = fields
        .iter()
        .rfind(|it| it.mark().is_some())
        .filter(|it| !mentions_any(&it.label, &["credential", "password"]))?;
    let has_a_mark = |text: &str| case.marks().split(' ').any(|mark| text.to_lowercase().contains(mark));
    let shows_it = |page: &Page| {
        let is_a_search = has_a_mark(&page.url()) || page.search_box().is_some_and(|it| has_a_mark(it.content()));
        let in_an_answer = || page.answers().iter().any(|it| !it.is_write() && has_a_mark(&it.text));
        !is_a_search
            && (page.lines().iter().any(|it| has_a_mark(&it.text)) || page.shows_record(case.marks()) || in_an_answer())
    };
    let is_in_place = [next, reloaded].iter().all(|it| it.url() == opened.url())
        && reloaded.changes().iter().any(|it| it == "document")
        && reloaded.next_page().is_none();
    let was_sent =
        pages.iter().flat_map(Page::answers).any(|it| it.is_write() && it.is_accepted() && has_a_mark(&it.sent));
    let is_of_ours =
        opened.records().iter().any(|it| it.ours && opened.view_of(&it.marks.join(" "), View::Page).is_some());
    let title = format!("\"{}\" is not on its record's page after \"{}\"", text.label, button.label);
    let verdict = case.verdict_on(super::kept::RULE, save, text, title, "").on(reloaded).strength(Strength::STRONG);
    (is_in_place && was_sent && is_of_ours && fields.len() <= MOST_FIELDS_OF_A_PART && !pages[1..].iter().any(shows_it))
        .then_some(verdict)
}

/// A list may leave out what is closed or switched off, unless the record is as its form's defaults made it.
fn strength_of_a_missing_row(save: &Save) -> Strength {
    let has_a_state = |it: &&explore_sdk::Field| matches!(it.kind.as_str(), "toggle" | "choice" | "radio" | "date");
    if save.write.changed().any(|it| has_a_state(&it)) { Strength::MODERATE } else { Strength::STRONG }
}

/// A page that holds its data in memory was left and opened again with no load in between.
pub fn check_a_return(case: &Case) -> Option<Vec<Verdict>> {
    let row = case.earlier.view_of(case.marks(), View::List)?;
    let pages = &case.pages_from(case.earlier)[1..];
    let has_left = pages.iter().any(|it| it.url() != case.earlier.url());
    let is_undisturbed =
        pages.iter().all(|it| it.answers().is_empty() && it.requests().iter().all(|it| it.kind != "document"));
    let is_whole = |it: &&Page| {
        it.url() == case.earlier.url()
            && it.next_page().is_none()
            && it.search_box().is_none_or(|it| it.content().is_empty())
    };
    let list = pages.iter().find(is_whole).filter(|_| has_left && is_undisturbed)?;
    let others = case.earlier.siblings_of(&row);
    let has_the_others = others.iter().all(|it| list.entries().iter().any(|entry| entry.text == it.text));
    let verdict =
        case.verdict(RULE, "A new record is gone after a visit to another page".into(), "its row, as before", "no row");
    let is_lost = !others.is_empty() && has_the_others && !list.shows_record(case.marks());
    Some(Vec::from_iter(is_lost.then(|| verdict.strength(Strength::STRONG))))
}
