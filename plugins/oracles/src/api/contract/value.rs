//! A value in a response is of another type than the contract gives, or outside its range.

use super::Differences;
use explore_sdk::{Answer, Rule, Verdict, Violation};

pub const RULE: Rule = Rule::new("value", "a value is of the type and range that the contract gives");

pub fn check(answer: &Answer, violations: &[Violation]) -> Option<Verdict> {
    Some(Differences::of_kind("mismatch", answer, violations)?.verdict_per_field(RULE))
}
