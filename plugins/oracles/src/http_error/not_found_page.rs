//! A link opens a "not found" page that has status 200. A link that says it is about such pages is left alone.

use explore_sdk::{Element, Page, Request, Rule, Strength, Verdict, mentions};

pub const RULE: Rule = Rule::new("not-found-page", "a link leads to a page");

pub fn check(page: &Page, link: &Element, requests: &[Request]) -> Option<Verdict> {
    let heading = page.heading().filter(|text| text.len() < 40 && mentions(text, "not-found"))?;
    let is_reported = requests.iter().any(|it| it.kind == "document" && (it.blocked || it.status >= Some(400)));
    // A script may send a link's address as a write, and a record that is gone then rightly answers 404.
    let is_a_write = requests.iter().any(|it| it.method != "GET" && Some(&it.url) == link.href.as_ref());
    let is_the_subject =
        link.is_about_any(&["not-found", "error"]) || link.label.contains("404") || link.label.contains(&heading);
    let verdict = RULE.verdict(
        format!("Broken link \"{}\" to {}", link.label, page.route()),
        "the page that the link names",
        &heading,
    );
    let verdict = verdict.fingerprint(format!("not found {}", page.route()));
    (!is_reported && !is_a_write && !is_the_subject)
        .then(|| verdict.evidence(format!("{} is headed \"{heading}\"", page.url())).strength(Strength::STRONG))
}
