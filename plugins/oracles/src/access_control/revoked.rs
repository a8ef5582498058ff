//! A forged token, or the token of a session that has ended, still gets the data that a live one got.

use super::records;
use crate::api::verdict_on;
use explore_sdk::{Expectation, Page, Rule, Strength, Verdict};

pub const RULE: Rule = Rule::new("revoked", "a token that has ended or was never issued opens nothing");

pub fn check(claim: &Expectation, alive: &Page, later: &Page) -> Option<Verdict> {
    let (first, answer) = (alive.answer()?, later.answer()?);
    let is_forged = answer.identity == "anonymous";
    let title = format!(
        "A token {} opens {}",
        if is_forged { "that was never issued" } else { "of a session that has ended" },
        answer.name()
    );
    let verdict = verdict_on(&answer, RULE, title, "401", format!("{}, with the same data", answer.status));
    let verdict = verdict.rule(&claim.description).fingerprint(&claim.description).strength(if is_forged {
        Strength::CERTAIN
    } else {
        Strength::STRONG.lowered()
    });
    (answer.is_ok() && records::holds_all_of(answer.content(), first.content())).then_some(verdict)
}
