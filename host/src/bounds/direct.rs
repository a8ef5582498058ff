//! Whether a request may be sent directly, judged by its method and its path.

use super::Refusal;
use super::operation::{CREDENTIALS, NOT_OURS};
use super::ownership::Ownership;
use crate::api::{Call, Sender};
use crate::charter::Writes;
use crate::lexicon::Lexicon;
use crate::page::{operations, route_of};
use url::Url;

/// Ends of a path that change something, even behind a GET.
const ACTS: &[&str] = &["delete", "clear", "change-status", "publish", "refund", "transfer", "send", "subscribe"];
/// Ends of a path that make a record or only ask, other than a plural.
const HARMLESS: &[&str] = &["add", "register", "search", "sign-in"];

pub fn check(call: &Call, url: &Url, writes: Writes, ownership: &Ownership, lexicon: &Lexicon) -> Result<(), Refusal> {
    let route = route_of(url.as_str());
    let last = route.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let named = operations(url.query().unwrap_or_default());
    let is_about = |concepts: &[&str]| {
        let mut words = named.iter().map(String::as_str).chain([last]);
        words.any(|word| concepts.iter().any(|concept| lexicon.concepts(word).contains(*concept)))
    };
    let is_plural = last.ends_with('s');
    let is_read = matches!(call.method.as_str(), "GET" | "HEAD" | "OPTIONS");
    let ends_a_session = is_about(&["sign-out", "refresh"]) || (call.method == "DELETE" && last.contains("session"));
    let refusal = match writes {
        Writes::None if ends_a_session || (is_read && !is_plural && is_about(ACTS)) => "writes: none",
        _ if ends_a_session && call.sender != Sender::Spare => "it would end the run's own session",
        Writes::None | Writes::Any => return Ok(()),
        Writes::Own if ends_a_session || (is_read && (is_plural || !is_about(ACTS))) => return Ok(()),
        Writes::Own
            if is_about(&["credential"]) || call.body.as_deref().is_some_and(|it| renews_a_password(call, it)) =>
        {
            CREDENTIALS
        }
        Writes::Own if ownership.covers_url(url) => return Ok(()),
        Writes::Own if call.method == "DELETE" || is_about(&["delete", "clear"]) => NOT_OURS,
        Writes::Own if ownership.was_written_by_a_page(&call.method, url) => return Ok(()),
        Writes::Own if call.method == "POST" && (is_plural || is_about(HARMLESS)) && !is_about(ACTS) => return Ok(()),
        Writes::Own => "writes: own sends a direct write only to make a record, or to change one of this run's",
    };
    Err(refusal.into())
}

fn renews_a_password(call: &Call, body: &str) -> bool {
    call.method != "POST" && body.to_lowercase().contains("password")
}
