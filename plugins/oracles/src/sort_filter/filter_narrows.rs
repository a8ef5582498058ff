//! A filter was set to a value, and entries that show another value in its place are still listed.
//!
//! One value may include another, or the filter may wait for a button, so this never convicts by default.

use super::labelled::{Entry, words};
use explore_sdk::{Element, Form, Page, Rule, States, Strength, Verdict, mentions};

pub const RULE: Rule = Rule::new("filter-narrows", "a filter drops the entries that have another value");

pub fn check(entries: &[Entry], whole: &Page, filtered: &Page, control: &Element, choice: &str) -> Option<Verdict> {
    let listed = filtered.entries();
    let changes_nothing = entries.iter().all(|it| it.is_kept);
    let options = options_of(whole, control);
    let offered = Vec::from_iter(options.iter().map(|it| words(if it.text.is_empty() { &it.label } else { &it.text })));
    // A badge may stand in the place of an entry's value. A closed combobox does not tell its values.
    let is_a_value =
        |label: &String| changes_nothing || offered.is_empty() || offered.iter().any(|it| it.contains(&words(label)));
    let is_left_over = |entry: &&Entry| {
        let mentions_it = whole.lines_in(&entry.element).iter().any(|it| words(&it.text).contains(&words(choice)));
        entry.label.as_ref().is_some_and(is_a_value)
            && !mentions_it
            && listed.iter().any(|it| it.text == entry.element.text)
    };
    let entry = entries.iter().find(is_left_over).filter(|_| is_a_filter(whole, control, &options))?;
    let label = entry.label.as_ref()?;
    let title = match changes_nothing {
        true => format!("The filter \"{choice}\" changes nothing"),
        false => format!("The filter \"{choice}\" keeps an entry that is \"{label}\""),
    };
    let verdict = RULE
        .verdict(title, format!("only entries that are \"{choice}\""), format!("\"{}\" is \"{label}\"", entry.title))
        .fingerprint(format!("{} leaks", filtered.route()))
        .evidence(format!("after \"{choice}\", {} lists \"{}\"", filtered.url(), entry.element.text))
        .strength(Strength::MODERATE);
    Some(listed.iter().find(|it| it.text == entry.element.text).into_iter().fold(verdict, Verdict::at))
}

/// The options of a select, or the controls beside a button or a tab.
fn options_of(page: &Page, control: &Element) -> Vec<Element> {
    match control.is_choice() {
        true => page.select_in(control, "option"),
        false => page.controls().into_iter().filter(|it| it.parent == control.parent).collect(),
    }
}

/// The same options may also be those of a form for a new entry, or of a bulk action.
fn is_a_filter(page: &Page, control: &Element, options: &[Element]) -> bool {
    let waits =
        Form::holding(page, control).is_some_and(|form| form.submit.is_some() && form.narrowing_button().is_none());
    let offers_all = match control.is_choice() {
        true => mentions(control.content(), "all") || options.iter().any(|it| it.is_about("all")),
        false => options.iter().any(|it| it.id < control.id && it.is_about("all")),
    };
    !waits && !control.is_toggle() && !control.is(States::SELECTED) && offers_all
}
