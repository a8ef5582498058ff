//! A message about a failure stands where a value belongs: in a field, among options, or as a menu's name.
//!
//! It convicts if the server gave the page a value for that field.

use super::{options, verdict};
use explore_sdk::{Element, Fact, Page, Rule, Step, Strength, Verdict, find_all, mentions};

pub const RULE: Rule = Rule::new("error-as-value", "a page does not show an error message in place of a value");

pub fn check(step: &Step, page: &Page) -> Vec<Verdict> {
    let is_numbered_error =
        |text: &str| text.starts_with("Err") && find_all(r"^Err+or \d{3}\b", text).is_ok_and(|it| !it.is_empty());
    let stands_for_data = |it: &Element| it.takes_text() || matches!(it.region.as_str(), "banner" | "navigation");
    let controls = page
        .controls()
        .into_iter()
        .filter(|it| stands_for_data(it) && !it.content().is_empty() && it.content().len() < 30);
    let lacking = controls
        .map(|it| (it.content().to_string(), it))
        .filter(|(text, _)| mentions(text, "missing") && !text.contains("404"));
    let found = lacking.chain(options(page).into_iter().filter(|(text, _)| is_numbered_error(text)));
    let judge = |(text, element): (String, Element)| {
        let verdict = verdict(RULE, page, &element, "an error message", &text);
        match stored_value(step, page, &element, &text) {
            Some(evidence) => verdict.evidence(evidence).strength(Strength::STRONG),
            None => verdict.strength(Strength::MODERATE.raised()),
        }
    };
    found.map(judge).collect()
}

/// The value that the server gave for a field, in a record that other fields of the page show rightly.
fn stored_value(step: &Step, page: &Page, field: &Element, text: &str) -> Option<String> {
    let answers: Vec<_> = step.answers().into_iter().filter(|it| it.page <= page.index() && it.is_ok()).collect();
    let is_data = answers.iter().any(|it| !it.json.is_null() && it.text.contains(text))
        || step.turns().any(|it| it.action.value.contains(text));
    let shown = if is_data { Vec::new() } else { page.facts() };
    let own = shown.iter().find(|it| it.element.as_ref().is_some_and(|it| it.id == field.id))?;
    answers.iter().find_map(|answer| {
        let data = answer.facts();
        let is_right =
            |it: &&Fact| data.iter().any(|due| it.is_named_like(due) && it.value == due.value && !it.value.is_empty());
        let due = data.iter().find(|it| own.is_named_like(it) && !it.value.is_empty())?;
        (shown.iter().filter(is_right).count() > 1)
            .then(|| format!("{} gave \"{}\" as {}", answer.name(), due.value, due.label))
    })
}
