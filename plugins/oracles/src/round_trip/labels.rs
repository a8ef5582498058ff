//! The labels of two fields are swapped, such as "City" on the field named `country` and the other way round.

use explore_sdk::{Element, Page, Rule, Strength, Verdict, topics};

pub const RULE: Rule = Rule::new("labels", "a field holds what its label says");

/// Fields that are easily mixed up.
const KINDS: &[&str] = &["first-name", "last-name", "city", "region", "country", "postcode", "phone", "email"];

/// Two fields, each labelled as what the other is submitted as.
pub fn check(page: &Page) -> Option<Verdict> {
    let kind = |text: &str| topics(text).into_iter().find(|it| KINDS.contains(&it.as_str()));
    let named = |field: Element| {
        let key = ["formcontrolname", "name", "id"].iter().find_map(|name| field.attribute(name))?;
        let (label, key) = (kind(&field.name)?, kind(key)?);
        (label != key).then_some((label, key, field))
    };
    let odd: Vec<_> = page.fields().into_iter().filter_map(named).collect();
    let (label, key, field) =
        odd.iter().find(|one| odd.iter().any(|other| (&one.0, &one.1) == (&other.1, &other.0)))?;
    let title = format!("The labels of the {label} and {key} fields are swapped");
    let verdict = RULE.verdict(
        title,
        format!("\"{}\" is sent as the {label}", field.name),
        format!("it is the field for the {key}"),
    );
    Some(verdict.evidence(format!("at {}", page.url())).strength(Strength::MODERATE.raised()).at(field))
}
