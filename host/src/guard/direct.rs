//! Whether a request may be sent directly, judged by its method and its path.

use super::ownership::Ownership;
use super::{Outgoing, Refusal};
use crate::config::charter::Writes;
use crate::model::http::is_read;
use crate::model::lexicon::Lexicon;
use crate::model::page::{operations, route_of};
use crate::model::role::Role;

/// Ends of a path that change something, even behind a GET.
const ACTS: &[&str] = &["delete", "clear", "change-status", "publish", "refund", "transfer", "send", "subscribe"];
/// Ends of a path that make a record or only ask, other than a plural.
const HARMLESS: &[&str] = &["add", "register", "search", "sign-in"];

pub fn check(
    request: &Outgoing,
    role: Role,
    writes: Writes,
    ownership: &Ownership,
    lexicon: &Lexicon,
) -> Result<(), Refusal> {
    let Outgoing { method, url, body, .. } = *request;
    let route = route_of(url.as_str());
    let last = route.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let named = operations(url.query().unwrap_or_default());
    let is_about = |concepts: &[&str]| {
        let mut words = named.iter().map(String::as_str).chain([last]);
        words.any(|word| concepts.iter().any(|concept| lexicon.concepts(word).contains(*concept)))
    };
    let is_plural = last.ends_with('s');
    let is_read = is_read(method);
    let ends_a_session = is_about(&["sign-out", "refresh"]) || (method == "DELETE" && last.contains("session"));
    let refusal = match writes {
        Writes::None if ends_a_session || (is_read && !is_plural && is_about(ACTS)) => Refusal::NoWrites,
        _ if ends_a_session && role != Role::Spare => Refusal::EndsTheSession,
        Writes::None | Writes::Any => return Ok(()),
        Writes::Own if ends_a_session || (is_read && (is_plural || !is_about(ACTS))) => return Ok(()),
        Writes::Own if is_about(&["credential"]) || renews_a_password(method, body) => Refusal::ChangesCredentials,
        Writes::Own if ownership.covers_url(url) => return Ok(()),
        Writes::Own if method == "DELETE" || is_about(&["delete", "clear"]) => Refusal::NotOurs,
        Writes::Own if ownership.was_written_by_a_page(method, url) => return Ok(()),
        Writes::Own if method == "POST" && (is_plural || is_about(HARMLESS)) && !is_about(ACTS) => return Ok(()),
        Writes::Own => Refusal::UnknownWrite,
    };
    Err(refusal)
}

fn renews_a_password(method: &str, body: &str) -> bool {
    method != "POST" && body.to_lowercase().contains("password")
}
