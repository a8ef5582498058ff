//! A lens expects an action to change an element, and it stays as it was.

use super::{Comparison, readings};
use explore_sdk::{Expectation, Page, Rule};

pub const RULE: Rule = Rule::new("changed", "an element has another value, state or text than before");

pub fn compare(claim: &Expectation, earlier: &Page, later: &Page) -> Option<Comparison> {
    let (before, after, element) = readings(claim, earlier, later)?;
    let expected = format!("anything but {before}");
    Some(Comparison { rule: RULE, holds: before != after, expected, actual: after, element: Some(element) })
}
