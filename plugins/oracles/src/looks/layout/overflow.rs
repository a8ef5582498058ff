//! On a phone, the page is wider than the screen and scrolls sideways.

use super::TOLERANCE;
use crate::looks::violation;
use explore_sdk::{Page, Rule, Verdict};

pub const RULE: Rule = Rule::new("overflow", "a page fits the screen");

const WIDEST_PHONE: u32 = 500;

/// A page that declares no viewport is not meant for phones.
pub fn check(page: &Page) -> Option<Verdict> {
    let (body, screen) = (page.element(0)?, Some(page.viewport().0).filter(|it| *it <= WIDEST_PHONE)? as i32);
    let width: i32 = page.style(&body, "responsive").and(page.style(&body, "page-width"))?.parse().ok()?;
    let title = format!("{} is wider than a phone's screen", page.route());
    (width > screen + TOLERANCE)
        .then(|| violation(RULE, page, &body, title, format!("it is {width} px wide on a screen of {screen} px")))
}
