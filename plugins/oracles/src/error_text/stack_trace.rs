//! A page shows a stack trace or a database error, outside code and quotations.

use super::{Marker, Match};
use explore_sdk::{Page, Rule, Strength, Verdict};

pub const RULE: Rule = Rule::new("stack-trace", "a page shows no stack trace");

pub const MARKERS: &[Marker] = &[Marker {
    name: "a stack trace",
    substrings: &["Traceback", "SQLSTATE", " on line ", "at "],
    pattern: r"^Traceback \(most recent|SQLSTATE\[\w+\]|in /\S+\.php on line \d+|\bat [\w.$<>]+ ?\([^()\s]+\.(?:js|ts|java|cs):\d+",
}];

pub fn check(page: &Page, found: &Match) -> Option<Verdict> {
    Some(found.verdict(RULE, page)?.strength(Strength::STRONG))
}
