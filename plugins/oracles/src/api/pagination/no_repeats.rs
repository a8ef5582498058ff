//! Two consecutive pages of a list hold the same entry.
//!
//! A server that starts again at the first page when it is past the end is left alone.

use super::entries;
use crate::api::verdict_on;
use explore_sdk::{Answer, Rule, Verdict};

pub const RULE: Rule = Rule::new("no-repeats", "no entry is on two pages");

pub fn check(pages: &[Answer]) -> Option<Verdict> {
    pages.windows(2).find_map(|pair| {
        let id = entries(&pair[1]).iter().find(|it| entries(&pair[0]).contains(it))?.get("id")?;
        let is_back_at_the_start = entries(&pair[1]) == entries(&pages[0]);
        let title = format!("{} gives one entry on two pages", pair[1].name());
        let actual = format!("entry {id} is on {} and on {}", pair[0].request.url, pair[1].request.url);
        (!is_back_at_the_start).then(|| verdict_on(&pair[1], RULE, title, "each entry once", actual))
    })
}
