//! A picture has no `alt`, role, label or title (WCAG 1.1.1). An empty `alt` marks a decoration, and is fine.

use crate::looks::violation;
use explore_sdk::{Element, Page, Rule, Verdict};

pub const RULE: Rule = Rule::new("alt-text", "a picture has alt text");

pub const OFFENDING: &str = "img:not([alt], [role], [aria-label], [title])";

pub fn verdict(page: &Page, picture: &Element) -> Verdict {
    let actual = format!("{} has no alt attribute", picture.attribute("src").unwrap_or("it"));
    violation(RULE, page, picture, format!("A picture on {} has no alt text", page.route()), actual)
}
