//! A request for a record that does not exist gets a 2xx, and its body reports no error.

use super::wrongly_accepted;
use explore_sdk::{Answer, Expectation, Rule, Verdict};

pub const RULE: Rule = Rule::new("not-found", "what does not exist is not found");

pub fn verdict(claim: &Expectation, answer: &Answer) -> Verdict {
    let title = format!("{} answers {} for a record that does not exist", answer.name(), answer.status);
    wrongly_accepted(RULE, claim, answer, title, "404")
}
