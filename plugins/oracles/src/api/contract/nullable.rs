//! A field is null although the contract does not say that it may be.
//!
//! Contracts are often loose about null, so all such fields make one weak finding.

use super::Differences;
use explore_sdk::{Answer, Rule, Verdict, Violation};

pub const RULE: Rule = Rule::new("nullable", "a field is null only where the contract allows it");

pub fn check(answer: &Answer, violations: &[Violation]) -> Option<Verdict> {
    Some(Differences::of_kind("null", answer, violations)?.weak_verdict(RULE))
}
