//! Three or more checkboxes or radio buttons share a name, and are in no fieldset, group or table (WCAG 1.3.1).

use crate::looks::violation;
use explore_sdk::{Element, Page, Rule, Verdict};

pub const RULE: Rule = Rule::new("grouping", "related choices are in a named group");

pub fn check(page: &Page, controls: &[Element]) -> Option<Verdict> {
    let choices: Vec<_> = controls
        .iter()
        .filter(|it| matches!(it.role.as_str(), "checkbox" | "radio") && it.attribute("name").is_some())
        .collect();
    let is_one_of_several =
        |one: &&&Element| choices.iter().filter(|it| it.attribute("name") == one.attribute("name")).count() > 2;
    let groups =
        |it: Element| it.tag == "fieldset" || it.tag == "table" || matches!(it.role.as_str(), "group" | "radiogroup");
    let choice = choices.iter().find(is_one_of_several).filter(|it| !page.ancestors(it).any(groups))?;
    let title = format!("The choices around \"{}\" are not grouped", choice.label);
    Some(violation(RULE, page, choice, title, "they have no fieldset or group role".into()))
}
