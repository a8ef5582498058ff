//! A page shows what a script or a template leaves where a value is missing or was not formatted.
//!
//! Such a word in a sentence, in code or in a quotation is content, and is left alone. So is a placeholder on a page
//! that is about templates.

use super::{Marker, Match};
use explore_sdk::{Element, Page, Rule, States, Strength, Verdict, amounts, mentions_any};

pub const RULE: Rule =
    Rule::new("raw-value", "a page shows no undefined, NaN, null, object or template in place of a value");

/// Where "Invalid date" is what a user is told about a field.
const VALIDATION: &str = "form, [role=alert], [class*=error], [class*=invalid], [class*=danger]";
/// With more words than this around it, it is part of a sentence.
const MOST_WORDS_AROUND: usize = 4;

pub const MARKERS: &[Marker] = &[
    Marker { name: "undefined", substrings: &["undefined", "UNDEFINED"], pattern: r"\b(?:undefined|UNDEFINED)\b" },
    Marker { name: "NaN", substrings: &["NaN"], pattern: r"\bNaN\b" },
    Marker { name: "null", substrings: &["null"], pattern: r"\bnull$" },
    Marker { name: "an object", substrings: &["[object "], pattern: r"\[object [A-Z]\w+\]" },
    Marker {
        name: "an invalid date",
        substrings: &["Invalid Date", "Invalid date"],
        pattern: r"Invalid Date|^Invalid date$",
    },
    Marker {
        name: "a template",
        substrings: &["{{", "${", "<%", "%!", "<no value>"],
        pattern: r"\{\{[^{}]{1,60}\}\}|\$\{[\w.]+\}|<%=[^%]+%>|%![a-z]\(|<no value>",
    },
    Marker {
        name: "an unrounded number",
        substrings: &["000000", "999999"],
        pattern: r"\d\.\d*(?:0{8,}[1-9]|9{8,})\d{0,3}\b",
    },
];

pub fn check(page: &Page, found: &Match) -> Option<Verdict> {
    let (text, element, words) = (found.text, found.element, found.words_around());
    let lead = text.split(&found.part).next().unwrap_or_default().trim_end();
    let stands_for_a_value = words == 0
        || lead.ends_with([':', '：', ',', '#', '$', '€', '£', '¥'])
        || !amounts(&text.replace(&found.part, "1")).is_empty();
    let strength = match found.name {
        _ if words > MOST_WORDS_AROUND && !lead.ends_with(['$', '€', '£', '¥']) => return None,
        // A measurement may have been stored like that, and money never is.
        "an unrounded number" if amounts(text).is_empty() && !mentions_any(text, &["total", "price"]) => Strength::WEAK,
        "an invalid date" if is_a_validation_message(page, element) => return None,
        "a template" if page.is_about("template") => return None,
        "null" if !stands_for_a_value => return None,
        "null" | "a template" if element.is(States::FIELD) || words > 1 => Strength::WEAK,
        "null" => Strength::MODERATE,
        "an object" | "an invalid date" => Strength::CERTAIN.lowered(),
        _ if stands_for_a_value => Strength::STRONG.raised(),
        _ => Strength::MODERATE,
    };
    Some(found.verdict(RULE, page)?.strength(strength))
}

fn is_a_validation_message(page: &Page, element: &Element) -> bool {
    !element.is(States::FIELD)
        && (page.controls().iter().any(|it| it.is(States::INVALID) && !it.content().is_empty())
            || page.select(VALIDATION).iter().any(|it| it.contains(element.id) || element.contains(it.id)))
}
