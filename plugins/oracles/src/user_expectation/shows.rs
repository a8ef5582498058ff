//! A lens expects a text on the page, and it is not there.

use super::Comparison;
use explore_sdk::{Page, Rule};

pub const RULE: Rule = Rule::new("shows", "the page shows a text that it should");

pub fn compare(text: &str, page: &Page) -> Comparison {
    let (expected, actual) = (format!("\"{text}\" is shown"), format!("\"{text}\" is not shown"));
    Comparison { rule: RULE, holds: page.shows(text), expected, actual, element: None }
}
