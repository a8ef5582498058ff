//! A script holds the page, so that it no longer answers.

use explore_sdk::{Page, Rule, Verdict};

pub const RULE: Rule = Rule::new("frozen", "a page stays usable");

pub fn check(page: &Page) -> Option<Verdict> {
    let event = page.events().into_iter().find(|event| event.kind == "frozen")?;
    Some(RULE.verdict(format!("{} freezes", page.route()), "the page answers", &event.text).evidence(event.text))
}
