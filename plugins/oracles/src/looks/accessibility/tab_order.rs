//! A positive `tabindex` puts a control before one that precedes it on the page (WCAG 2.4.3).

use crate::looks::violation;
use explore_sdk::{Element, Page, Rule, Verdict};

pub const RULE: Rule = Rule::new("tab-order", "the tab order follows the page");

pub fn check(page: &Page, control: &Element) -> Option<Verdict> {
    let index = |it: &Element| it.attribute("tabindex")?.parse::<u32>().ok().filter(|index| *index > 0);
    let own = index(control)?;
    let earlier = page.controls().into_iter().find(|it| it.id < control.id && index(it) > Some(own))?;
    let title = format!("The tab order on {} differs from the visual order", page.route());
    Some(violation(RULE, page, control, title, format!("\"{}\" comes before \"{}\"", control.label, earlier.label)))
}
