//! A click leaves nothing of a page's content but the news that something went wrong, as when a component has failed.
//!
//! A request that failed on the server, or that the bounds stopped, explains that, and `http-error` reports the first.

use explore_sdk::{Rule, Strength, Turn, Verdict, mentions};

pub const RULE: Rule = Rule::new("error-page", "a click does not leave only an error message of the page");

const MOST_LINES: usize = 4;

pub fn check(turn: &Turn) -> Option<Verdict> {
    let (page, target) = (turn.after, turn.target.as_ref().filter(|it| !it.is_about("error"))?);
    let is_explained = page.requests().iter().any(|it| {
        let is_refused = it.status.is_none_or(|status| matches!(status, 401 | 403 | 429 | 500..));
        it.first_party && (is_refused || (it.status >= Some(400) && (it.kind == "document" || it.method != "GET")))
    });
    if is_explained || !page.is_settled() || !page.changes().iter().any(|it| it == "dom" || it == "document") {
        return None;
    }
    let lines = page.lines().into_iter().filter_map(|it| Some((page.element(it.element)?, it.text)));
    let content = Vec::from_iter(lines.filter(|it| matches!(it.0.region.as_str(), "main" | "")).take(MOST_LINES + 1));
    let (element, text) = content.iter().find(|it| content.len() <= MOST_LINES && mentions(&it.1, "breakdown"))?;
    let verdict = RULE.verdict(format!("{} shows only \"{text:.80}\"", page.route()), "the page's content", text);
    let verdict = verdict.fingerprint(format!("error page {}", page.route())).strength(Strength::STRONG).at(element);
    (!turn.before.shows(text))
        .then(|| verdict.evidence(format!("it came up after a click on \"{:.60}\"", target.label)))
}
