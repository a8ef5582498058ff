//! A list declares a total, and its pages hold more or fewer entries than that.
//!
//! A total that equals the length of the first page is taken to be the size of a page.

use super::entries;
use crate::api::verdict_on;
use explore_sdk::{Answer, Rule, Strength, Verdict};

pub const RULE: Rule = Rule::new("total", "the pages hold what the total says");

pub fn check(pages: &[Answer]) -> Option<Verdict> {
    let first = pages.last().filter(|last| entries(last).is_empty()).and(pages.first())?;
    let declared = ["/total", "/meta/total", "/total_count", "/totalCount", "/count"]
        .iter()
        .find_map(|at| first.json.pointer(at)?.as_u64());
    let declared = declared.or_else(|| first.header("x-total-count").parse().ok())?;
    let counted = pages.iter().map(|page| entries(page).len() as u64).sum::<u64>();
    let title = format!("The pages of {} do not add up to its total", first.name());
    let verdict = verdict_on(first, RULE, title, &format!("{declared} entries"), format!("{counted} entries"));
    (counted != declared && declared != entries(first).len() as u64)
        .then(|| verdict.strength(Strength::MODERATE.raised()))
}
