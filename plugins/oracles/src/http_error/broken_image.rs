//! A picture cannot be drawn, because a single-page app answers a missing file with its HTML shell and status 200.

use explore_sdk::{Element, Page, Request, Rule, States, Verdict};

pub const RULE: Rule = Rule::new("broken-image", "the app's own pictures load");

pub fn check(page: &Page, requests: &[Request]) -> Vec<Verdict> {
    let answered = requests.iter().filter(|it| it.first_party && it.kind == "image" && it.status == Some(200));
    let is_html = |request: &&Request| request.response_headers.iter().any(|(_, value)| value.starts_with("text/html"));
    let verdict = |request: &Request| {
        let shows_it = |image: &Element| {
            let file = image.attribute("src").and_then(|src| src.rsplit('/').next()).filter(|file| !file.is_empty());
            image.is(States::BROKEN) && file.is_some_and(|file| request.url.ends_with(file))
        };
        let image = page.select("img").into_iter().find(shows_it)?;
        let verdict = RULE.verdict(format!("Missing image {}", request.route), "a picture", "an HTML page");
        Some(verdict.evidence(format!("{} answered with HTML", request.url)).at(&image))
    };
    answered.filter(is_html).filter_map(verdict).collect()
}
