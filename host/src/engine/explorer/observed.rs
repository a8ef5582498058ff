//! What a step came to, in the one line that the log has for it.

use crate::model::http::Request;
use crate::model::page::{Observation, States, address_of};
use crate::model::probe::Trail;
use crate::model::rpc;
use std::collections::HashSet;

const MOST_REQUESTS_SHOWN: usize = 4;
const MOST_DIRECT_REQUESTS_SHOWN: usize = 12;

pub fn describe(trail: &Trail, cut_short: Option<String>) -> String {
    let (first, last) = (trail.first(), trail.last());
    let is_api = first.snapshot.operation.is_some();
    let change = || match news(first, last) {
        _ if first.url() != last.url() => format!("now at {} (\"{}\")", address_of(last.url()), last.heading()),
        Some(text) => format!("the page now shows \"{text}\""),
        None if let Some(text) = news(last, first) => format!("the page no longer shows \"{text}\""),
        None if trail.results().iter().any(|page| !page.snapshot.changes.is_empty()) => {
            "the same text as before".into()
        }
        None => "nothing changed".into(),
    };
    let mut parts = Vec::from_iter((!is_api).then(change));
    let snapshots = || trail.results().iter().map(|page| &page.snapshot);
    let notable = snapshots()
        .flat_map(|it| &it.requests)
        .filter(|it| is_api || it.is_write() || it.blocked || it.status >= Some(400));
    parts.extend(notable.take(if is_api { MOST_DIRECT_REQUESTS_SHOWN } else { MOST_REQUESTS_SHOWN }).map(exchange));
    let events =
        snapshots().flat_map(|it| &it.events).filter(|it| it.kind != "console-warning" && !it.is_a_cut()).take(2);
    parts.extend(events.map(|event| format!("{}: {}", event.kind, event.text.lines().next().unwrap_or_default())));
    parts.extend((!last.snapshot.settled).then(|| "still busy when the wait ran out".into()));
    parts.extend(cut_short.map(|reason| format!("stopped early: {reason}")));
    parts.join("; ")
}

/// A call that has failed under another status says so.
fn exchange(request: &Request) -> String {
    let call = |it: &Request| {
        let name = rpc::name_in(&it.url).unwrap_or_default();
        if it.status == request.status { name } else { format!("{name} as if {}", it.outcome()) }
    };
    let calls = Vec::from_iter(request.calls().iter().map(call)).join(", ");
    let calls = if calls.is_empty() { calls } else { format!(" ({calls})") };
    format!("{} {} → {}{calls}", request.method, address_of(&request.url), request.outcome())
}

fn news(before: &Observation, after: &Observation) -> Option<String> {
    let known: HashSet<_> = before.lines(None).into_iter().map(|line| line.text).collect();
    let new: Vec<_> = after
        .lines(None)
        .into_iter()
        .filter(|line| !after.node(line.node).is(States::VOLATILE))
        .map(|line| line.text)
        .filter(|text| !known.contains(text))
        .take(3)
        .collect();
    (!new.is_empty()).then(|| new.join(" | ").chars().take(120).collect())
}
