//! The form that edits a listed record has nothing of it: it is blank, or holds another record. Or the form for
//! a new record holds the text of one that was edited.

use explore_sdk::{Element, Form, Page, Strength, Verdict, View, gist, mark_in};

use super::{Case, nothing_else_moves, views_agree};

pub fn check(case: &Case) -> Option<Vec<Verdict>> {
    let row = case.earlier.element(case.claim.target?)?;
    let had = Vec::from_iter(texts(case.earlier).into_iter().map(|it| it.label));
    let is_new = |form: &Form| {
        form.writing_button().is_some()
            && form.fields.iter().filter(|it| is_a_text(it) && !had.contains(&it.label)).count() > 1
    };
    let form = case.page.forms().into_iter().find(is_new)?;
    let fields = Vec::from_iter(form.fields.iter().filter(|it| is_a_text(it)));
    let shown = gist(&case.earlier.text_of(&row));
    let is_of_the_row = |text: &str| gist(text).len() > 2 && shown.contains(&gist(&format!("{text:.20}")));
    // Some forms show the old value as a hint, and keep it if the field is left empty.
    let has_its_value =
        |field: &&Element| is_of_the_row(field.content()) || field.attribute("placeholder").is_some_and(is_of_the_row);
    let is_blank = fields.iter().all(|it| it.content().is_empty());
    // The parts of a record's own page may look like the rows of a list.
    let is_anothers =
        mark_in(fields[0].content()).is_some_and(|mark| case.earlier.view_of(&mark, View::Page).is_none());
    let is_sound = case.page.answers().iter().all(|it| it.status < 400)
        && case.page.requests().iter().all(|it| !it.blocked || !it.first_party);
    // A form that only adds something to the record does not ask for its name.
    let asks_for_its_name = fields[0].is_about_any(&["title", "person-name", "first-name"]);
    let (title, actual) = match is_blank {
        true => ("is blank", "every text is empty".into()),
        false => ("holds another record", format!("\"{}\" is {}", fields[0].label, super::quoted(fields[0].content()))),
    };
    let verdict = case.verdict(
        views_agree::RULE,
        format!("The form that edits a record {title}"),
        format!("the values of \"{:.60}\"", row.text),
        actual,
    );
    let verdict =
        verdict.fingerprint(format!("{} form is not filled in", case.place())).at(fields[0]).strength(Strength::STRONG);
    let is_wrong = (is_anothers || (is_blank && asks_for_its_name)) && !fields.iter().any(has_its_value);
    is_sound.then(|| Vec::from_iter(is_wrong.then_some(verdict)))
}

/// The form for a new record was opened after the form that edits one, and again after a load if it had that one's text.
pub fn check_a_blank_form(case: &Case) -> Option<Vec<Verdict>> {
    let held = |page: &Page| {
        let fields = page.fields_of(&page.view_of(case.marks(), View::Form)?);
        fields.into_iter().find(|it| it.mark().is_some_and(|mark| case.marks().contains(&mark)))
    };
    let opened = case.page_named("opened")?;
    let Some(field) = held(opened).filter(|_| held(case.page).is_none()) else { return Some(Vec::new()) };
    let verdict = case.verdict(
        nothing_else_moves::RULE,
        format!("The form for a new record starts with the \"{}\" of the one that was last edited", field.label),
        "it is empty, as after a load",
        super::quoted(&field.value),
    );
    Some(vec![verdict.compared_with(opened).strength(Strength::STRONG)])
}

fn is_a_text(field: &Element) -> bool {
    field.takes_text() && field.is_usable() && field.role == "textbox"
}

fn texts(page: &Page) -> Vec<Element> {
    page.controls().into_iter().filter(is_a_text).collect()
}
