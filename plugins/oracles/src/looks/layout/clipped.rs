//! A box hides a part of its text, and shows no ellipsis.

use crate::looks::{MOST_EACH, texts, violation};
use explore_sdk::{Page, Rule, Verdict};

pub const RULE: Rule = Rule::new("clipped", "text fits its box");

pub fn check(page: &Page) -> Vec<Verdict> {
    let cut = texts(page, ":clipped").into_iter().take(MOST_EACH);
    cut.map(|it| {
        violation(
            RULE,
            page,
            &it,
            format!("\"{:.60}\" is cut off", it.text),
            "its box hides a part, with no ellipsis".into(),
        )
    })
    .collect()
}
