//! A response has a field that the contract does not list.
//!
//! Contracts often leave fields out, so this is checked only when a lens asks, and all such fields make one weak
//! finding.

use super::Differences;
use explore_sdk::{Answer, Rule, Verdict, Violation};

pub const RULE: Rule = Rule::new("undeclared", "a response has no field that the contract lacks");

pub fn check(answer: &Answer, violations: &[Violation]) -> Option<Verdict> {
    Some(Differences::of_kind("undeclared", answer, violations)?.weak_verdict(RULE))
}
