//! A client sets a field that only the server should set, such as a role, and the answer shows the new value.

use super::records;
use crate::api::verdict_on;
use explore_sdk::{Answer, Expectation, Page, Rule, Strength, Value, Verdict};

pub const RULE: Rule = Rule::new("server-fields", "the server keeps its own fields");

pub fn check(claim: &Expectation, page: &Page) -> Option<Verdict> {
    let (answer, key) = (page.answer().filter(Answer::is_ok)?, claim.value.as_str());
    let sent = serde_json::from_str::<Value>(&answer.sent)
        .ok()?
        .get(key)
        .filter(|sent| answer.content()[key] == **sent)?
        .clone();
    let title = format!("A client can set \"{key}\" through {}", answer.name());
    let verdict =
        verdict_on(&answer, RULE, title, &format!("\"{key}\" is ignored"), format!("\"{key}\" became {sent}"));
    // On another's record it may be a manager's right.
    Some(verdict.strength(if records::is_our_profile(&answer) {
        Strength::CERTAIN.lowered()
    } else {
        Strength::MODERATE
    }))
}
