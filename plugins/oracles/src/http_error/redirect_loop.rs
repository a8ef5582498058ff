//! The browser gives up on a request of the app, because its redirects do not end.

use explore_sdk::{Request, Rule, Strength, Verdict};

pub const RULE: Rule = Rule::new("redirect-loop", "redirects come to an end");

pub fn check(requests: &[Request]) -> Option<Verdict> {
    let gave_up = |it: &&Request| it.failure.as_ref().is_some_and(|code| code.contains("TOO_MANY_REDIRECTS"));
    let last = requests.iter().filter(|it| it.first_party && !it.blocked).find(gave_up)?;
    // Where in a loop the browser gives up depends on where it came in, so the loop is named by what is in it.
    let is_a_hop = |it: &&Request| it.kind == last.kind && matches!(it.status, Some(300..=303 | 307 | 308));
    let hops: Vec<_> = requests.iter().filter(is_a_hop).map(|it| &it.route).collect();
    let recurring = hops.iter().copied().filter(|route| hops.iter().filter(|it| *it == route).count() > 1);
    let route = recurring.min().unwrap_or(&last.route);
    let verdict = RULE.verdict(format!("Redirect loop at {route}"), "an answer", "redirects without end");
    Some(verdict.evidence(format!("the browser gave up at {}", last.url)).strength(Strength::CERTAIN))
}
