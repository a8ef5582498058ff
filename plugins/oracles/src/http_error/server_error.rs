//! The server answers with a 5xx.
//!
//! A 501 is a fair answer to a request that provokes an error. A 502 to 504 is an outage.

use super::Failure;
use explore_sdk::{Rule, Strength, Verdict};

pub const RULE: Rule = Rule::new("server-error", "the server answers no request with a 5xx");

pub fn check(failure: &Failure, provoked: bool) -> Option<Verdict> {
    let is_fair = failure.status == 501 && provoked;
    (failure.status >= 500 && !is_fair).then(|| {
        failure
            .verdict(RULE, format!("Server error {} on {}", failure.status, failure.call))
            .strength(Strength::CERTAIN)
    })
}
