//! A message about a failure stands where a value belongs: in a field, among options, or as a menu's name.

use super::{options, verdict};
use explore_sdk::{Element, Page, Rule, Strength, Verdict, find_all, mentions};

pub const RULE: Rule = Rule::new("error-as-value", "a page does not show an error message in place of a value");

pub fn check(page: &Page) -> Vec<Verdict> {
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
    found
        .map(|(text, element)| {
            verdict(RULE, page, &element, "an error message", &text).strength(Strength::MODERATE.raised())
        })
        .collect()
}
