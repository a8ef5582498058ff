//! A link of the app leads to a 404 or a 410.

use super::Failure;
use explore_sdk::{Element, Rule, Verdict};

pub const RULE: Rule = Rule::new("broken-link", "a link does not lead to a 404");

pub fn check(failure: &Failure, link: Option<&Element>) -> Option<Verdict> {
    let link = link.filter(|_| matches!(failure.status, 404 | 410) && failure.request.kind == "document")?;
    Some(failure.verdict(RULE, format!("Broken link \"{}\" to {}", link.label, failure.request.route)))
}
