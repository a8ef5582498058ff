//! A lens expects an element to be as it was, as after a step up and a step down, and it is not.

use super::{Comparison, readings};
use explore_sdk::{Expectation, Page, Rule};

pub const RULE: Rule = Rule::new("restored", "an element has its earlier value, state or text again");

pub fn compare(claim: &Expectation, earlier: &Page, later: &Page) -> Option<Comparison> {
    let (before, after, element) = readings(claim, earlier, later)?;
    Some(Comparison { rule: RULE, holds: before == after, expected: before, actual: after, element: Some(element) })
}
