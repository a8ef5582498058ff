//! A 2xx whose body reports an error, or a 4xx whose body reports success.

use crate::api::verdict_on;
use explore_sdk::{Answer, Rule, Strength, Verdict};

pub const RULE: Rule = Rule::new("matches-body", "the status agrees with the body");

/// Some APIs answer everything with 200 on purpose, so this convicts only where the oracle is named.
pub fn check(answer: &Answer) -> Option<Verdict> {
    let is_a_question =
        answer.is_a_named_call() || answer.request.url.contains("graphql") || answer.json.get("valid").is_some();
    let (body, expected) = match answer.status {
        200..300 if answer.reports_an_error() && !is_a_question => ("an error", "a 4xx or 5xx"),
        400.. if answer.json["success"] == true => ("success", "a 2xx"),
        _ => return None,
    };
    let title = format!("{} reports {body} with status {}", answer.name(), answer.status);

    Some(
        verdict_on(answer, RULE, title, expected, answer.status.to_string())
            .fingerprint(RULE.description)
            .strength(Strength::MODERATE),
    )
}
