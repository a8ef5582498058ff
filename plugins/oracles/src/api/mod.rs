//! The oracles of the API. They judge the page's own calls as well as the requests that a probe sends.

mod content_type;
mod contract;
mod envelope;
mod idempotency;
mod pagination;
mod sensitive;
mod status;

pub use content_type::ContentType;
pub use contract::Contract;
pub use envelope::ErrorEnvelope;
pub use idempotency::Idempotency;
pub use pagination::Pagination;
pub use sensitive::SensitiveData;
pub use status::StatusSemantics;

use explore_sdk::{Answer, Step, Verdict};

/// The answers to calls for data. A 429 is the environment's, and a 5xx is judged by `http-error`.
fn calls(step: &Step) -> Vec<Answer> {
    let mut answers = step.answers();
    answers.retain(|it| it.request.kind != "document" && (200..500).contains(&it.status) && it.status != 429);
    answers
}

/// A verdict on one answer, with one fingerprint for each operation and rule.
pub fn verdict_on(answer: &Answer, rule: &str, title: String, expected: &str, actual: String) -> Verdict {
    let verdict = Verdict::new(title, expected, actual).rule(rule).fingerprint(format!("{} {rule}", answer.name()));
    Verdict { page: Some(answer.page), ..verdict.evidence(answer.summary()) }
}
