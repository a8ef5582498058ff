//! A request of the page itself gets a 405.

use super::Failure;
use explore_sdk::{Rule, Strength, Verdict};

pub const RULE: Rule = Rule::new("wrong-method", "a page uses only methods that the server allows");

pub fn check(failure: &Failure) -> Option<Verdict> {
    let title = format!("The page sends {}, which the server does not allow", failure.call);
    (failure.status == 405 && matches!(failure.request.kind.as_str(), "xhr" | "fetch" | "document"))
        .then(|| failure.verdict(RULE, title).strength(Strength::STRONG.lowered()))
}
