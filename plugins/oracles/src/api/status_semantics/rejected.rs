//! A request that a lens made invalid on purpose gets a 2xx, and its body reports no error.

use super::wrongly_accepted;
use explore_sdk::{Answer, Expectation, Rule, Verdict};

pub const RULE: Rule = Rule::new("rejected", "a request that is wrong is refused");

pub fn verdict(claim: &Expectation, answer: &Answer) -> Verdict {
    let title = format!("{} answers {}, although {}", answer.name(), answer.status, claim.description);
    wrongly_accepted(RULE, claim, answer, title, "a 4xx")
}
