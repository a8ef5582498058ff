//! A record is written through the API, and a field has another value when it is read.
//!
//! Another spelling of the same text or number is fine.

use crate::api::verdict_on;
use explore_sdk::{Answer, Page, Rule, Strength, Value, Verdict, gist, parse_number};

pub const RULE: Rule = Rule::new("stored", "what is written is read back");

pub fn check(written: &Page, later: &Page) -> Option<Verdict> {
    let (write, read) = (written.answer()?, later.answer().filter(Answer::is_ok)?);
    let sent: Value = serde_json::from_str(&write.sent).ok()?;
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    let agrees = |one: &Value, other: &Value| match parse_number(&text(one)).zip(parse_number(&text(other))) {
        Some((one, other)) => one == other,
        None => gist(&text(other)).contains(&gist(&text(one))),
    };
    let differs = |(key, value): &(&String, &Value)| {
        (value.is_string() || value.is_number())
            && !key.contains("password")
            && read.content().get(key).is_some_and(|it| !agrees(value, it))
    };
    let (key, value) = sent.as_object()?.iter().find(differs)?;
    // The server may put its own value in place of ours, but then its answer to the write says so.
    let was_confirmed = write.content().get(key).is_some_and(|it| agrees(value, it));
    let title = format!("{} does not keep \"{key}\"", write.name());
    let verdict = verdict_on(&write, RULE, title, &value.to_string(), read.content()[key].to_string());
    Some(verdict.evidence(read.summary()).strength(if was_confirmed {
        Strength::STRONG.raised()
    } else {
        Strength::WEAK
    }))
}
