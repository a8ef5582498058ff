//! A PUT or a PATCH of the page itself gets a 404.
//!
//! Other methods do not count: pages ask whether a thing exists, and a made-up value may well not.

use super::Failure;
use explore_sdk::{Request, Rule, Strength, Verdict};

pub const RULE: Rule = Rule::new("missing-endpoint", "a page saves only to addresses that exist");

pub fn check(failure: &Failure) -> Option<Verdict> {
    let Request { kind, method, .. } = failure.request;
    let is_a_save = matches!(kind.as_str(), "xhr" | "fetch") && matches!(method.as_str(), "PUT" | "PATCH");
    let title = format!("The page saves to {}, which does not exist", failure.call);
    (failure.status == 404 && is_a_save).then(|| failure.verdict(RULE, title).strength(Strength::MODERATE.raised()))
}
