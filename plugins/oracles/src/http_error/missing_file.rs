//! A file that a page loads from the app gets a 404 or a 410. A favicon does not count.

use super::Failure;
use explore_sdk::{Request, Rule, Strength, Verdict};

pub const RULE: Rule = Rule::new("missing-file", "the app's own images, scripts, styles, fonts and media exist");

pub fn check(failure: &Failure) -> Option<Verdict> {
    let Request { kind, route, url, .. } = failure.request;
    let is_a_file = matches!(kind.as_str(), "image" | "script" | "stylesheet" | "font" | "media");
    (matches!(failure.status, 404 | 410) && is_a_file && !url.contains("favicon"))
        .then(|| failure.verdict(RULE, format!("Missing {kind} {route}")).strength(Strength::STRONG))
}
