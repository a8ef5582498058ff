//! A response lacks a field that the contract requires.

use super::Differences;
use explore_sdk::{Answer, Rule, Verdict, Violation};

pub const RULE: Rule = Rule::new("required", "a response has every required field");

pub fn check(answer: &Answer, violations: &[Violation]) -> Option<Verdict> {
    Some(Differences::of_kind("missing", answer, violations)?.verdict_per_field(RULE))
}
