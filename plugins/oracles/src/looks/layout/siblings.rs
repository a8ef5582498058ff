//! In a list of four or more entries, one differs from most: its picture is hidden, or its title has another font or
//! alignment.

use crate::looks::violation;
use explore_sdk::{Page, Rule, States, Verdict};

pub const RULE: Rule = Rule::new("siblings", "siblings look alike");

const MOST_ENTRIES: usize = 40;

pub fn check(page: &Page) -> Vec<Verdict> {
    let entries = page.entries();
    let first_in_each = |css| -> Vec<_> {
        let parts = entries.iter().take(MOST_ENTRIES).map(|entry| page.select_in(entry, css).into_iter().next());
        parts.collect::<Option<_>>().unwrap_or_default()
    };
    let pictures = first_in_each("img").into_iter().map(|it| if it.is(States::VISIBLE) { "shown" } else { "hidden" });
    let styles = Vec::from_iter(first_in_each("h2, h3, h4, h5, h6").iter().map(|title| page.styles(title.id)));
    let of_titles = |property| {
        let values = styles.iter().map(|style| Some(style.iter().find(|it| it.0 == property)?.1.as_str()));
        values.collect::<Option<Vec<_>>>().unwrap_or_default()
    };
    let aspects = [
        ("picture", Vec::from_iter(pictures)),
        ("title's alignment", of_titles("text-align")),
        ("title's font", of_titles("font-family")),
    ];
    let odd_one = |(aspect, values): (&str, Vec<&str>)| {
        let count = |value: &str| values.iter().filter(|it| **it == value).count();
        let usual = values.iter().max_by_key(|it| count(it)).filter(|it| **it != "hidden" && values.len() >= 4)?;
        let at = values.iter().position(|it| it != usual)?;
        let title = format!("One entry's {aspect} is unlike its siblings' on {}", page.route());
        let actual = format!("\"{:.60}\" has it {}, and most have it {usual}", entries[at].text, values[at]);
        Some(violation(RULE, page, &entries[at], title, actual))
    };
    aspects.into_iter().filter_map(odd_one).collect()
}
