//! A field has no label, so a screen reader cannot say what it is for (WCAG 3.3.2).

use crate::looks::violation;
use explore_sdk::{Element, Page, Rule, States, Verdict};

pub const RULE: Rule = Rule::new("label", "a field has a label");

/// A placeholder is no label: it goes as soon as something is typed.
pub fn check(page: &Page, field: &Element) -> Option<Verdict> {
    let is_labelled_by_other_means = || {
        ["aria-label", "aria-labelledby", "title"].iter().any(|name| field.attribute(name).is_some())
            || page.ancestors(field).take(3).any(|it| it.tag == "label")
            || page.select("label[for]").iter().any(|label| label.attribute("for") == field.attribute("id"))
    };
    let actual = match field.attribute("placeholder") {
        _ if !field.is(States::FIELD) => return None,
        _ if field.name.is_empty() => "it has no label",
        Some(placeholder) if placeholder.trim() == field.name && !is_labelled_by_other_means() => {
            "it has only a placeholder"
        }
        _ => return None,
    };
    Some(violation(RULE, page, field, format!("The field \"{}\" has no label", field.label), actual.into()))
}
