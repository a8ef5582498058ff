//! A button or a link has no accessible name, as when it holds only an icon (WCAG 4.1.2).

use crate::looks::violation;
use explore_sdk::{Element, Page, Rule, Verdict};

pub const RULE: Rule = Rule::new("name", "a button or link has a name");

pub fn check(page: &Page, control: &Element) -> Option<Verdict> {
    let title = format!("The {} \"{}\" has no name", control.role, control.label);
    let is_nameless = matches!(control.role.as_str(), "button" | "link") && control.name.trim().is_empty();
    is_nameless.then(|| violation(RULE, page, control, title, "a screen reader has nothing to say for it".into()))
}
