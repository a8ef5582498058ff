//! A lens expects a text to be gone from the page, and it is still there.

use super::Comparison;
use explore_sdk::{Page, Rule};

pub const RULE: Rule = Rule::new("hides", "the page does not show a text that should be gone");

pub fn compare(text: &str, page: &Page) -> Comparison {
    let (expected, actual) = (format!("\"{text}\" is not shown"), format!("\"{text}\" is shown"));
    Comparison { rule: RULE, holds: !page.shows(text), expected, actual, element: None }
}
