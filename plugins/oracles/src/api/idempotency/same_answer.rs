//! The same request, sent twice, gets two different answers.
//!
//! Fields that are meant to change, such as times and tokens, are left out, and so is the order of values.

use crate::api::verdict_on;
use explore_sdk::{Answer, Fact, Page, Rule, Strength, Value, Verdict, gist};

pub const RULE: Rule = Rule::new("same-answer", "a repeated request gives the same result");

/// Parts of the names of fields that rightly differ between two requests.
const VOLATILE: &[&str] = &[
    "time",
    "date",
    "updated",
    "modified",
    "last",
    "now",
    "expire",
    "token",
    "nonce",
    "request",
    "trace",
    "version",
    "revision",
    "etag",
    "view",
    "elapsed",
    "duration",
    "took",
    "signature",
    "success",
    "changed",
    "url",
];

pub fn check(earlier: &Page, later: &Page) -> Option<Verdict> {
    let (first, second) =
        earlier.answer().zip(later.answer()).filter(|(first, second)| first.is_ok() && second.is_ok())?;
    let steady = |answer: &Answer| {
        let is_steady =
            |fact: &Fact| !VOLATILE.iter().any(|part| gist(&fact.label).contains(part)) && !fact.value.contains(':');
        let mut facts: Vec<_> = answer.facts().into_iter().filter(is_steady).map(|it| (it.label, it.value)).collect();
        facts.sort();
        facts
    };
    let was_sent = |key: &str| serde_json::from_str::<Value>(&second.sent).is_ok_and(|sent| sent.get(key).is_some());
    let differing = steady(&first).into_iter().zip(steady(&second)).filter(|(was, is)| was != is);
    let ((key, was), (_, is)) = differing.min_by_key(|((key, _), _)| !was_sent(key))?;
    let strength = match second.request.method.as_str() {
        "PUT" if was_sent(&key) => Strength::STRONG,
        // A PATCH may be meant to add, and what is read may be changed by someone else.
        _ => Strength::MODERATE.lowered(),
    };
    let title = format!("{} gives another \"{key}\" when it is repeated", second.name());
    Some(verdict_on(&second, RULE, title, &was, is).evidence(first.summary()).strength(strength))
}
