//! The oracles of the API. They judge the page's own calls as well as the requests that a probe sends.

mod content_type;
mod contract;
mod error_envelope;
mod idempotency;
mod pagination;
mod sensitive_data;
mod status_semantics;

pub use content_type::ContentType;
pub use contract::Contract;
pub use error_envelope::ErrorEnvelope;
pub use idempotency::Idempotency;
pub use pagination::Pagination;
pub use sensitive_data::SensitiveData;
pub use status_semantics::StatusSemantics;

use explore_sdk::{Answer, Rule, Step, Verdict};

/// The answers to calls for data. A 429 is the environment's, and a 5xx is judged by `http-error`.
fn calls(step: &Step) -> Vec<Answer> {
    let mut answers = step.answers();
    answers.retain(|it| it.request.kind != "document" && (200..500).contains(&it.status) && it.status != 429);
    answers
}

/// A verdict on one answer, with one fingerprint for each operation and rule. The rule's description is part of it, so
/// rewording one makes its known findings new.
pub fn verdict_on(answer: &Answer, rule: Rule, title: String, expected: &str, actual: String) -> Verdict {
    let verdict = rule.verdict(title, expected, actual).fingerprint(format!("{} {}", answer.name(), rule.description));
    Verdict { page: Some(answer.page), ..verdict.evidence(answer.summary()) }
}
