//! In a list of four or more entries, one differs from most: its picture is hidden, or its title has another font or
//! alignment.

use crate::looks::violation;
use explore_sdk::{Element, Page, Rule, States, Verdict};

pub const RULE: Rule = Rule::new("siblings", "siblings look alike");

/// Something about an entry, and how to read it.
type Aspect<'a> = (&'a str, &'a dyn Fn(&Element) -> Option<String>);

pub fn check(page: &Page) -> Vec<Verdict> {
    let entries = page.entries();
    let picture = |entry: &Element| {
        Some(if page.select_in(entry, "img").first()?.is(States::VISIBLE) { "shown" } else { "hidden" }.into())
    };
    let title_style =
        |property| move |entry: &Element| page.style(page.select_in(entry, "h2, h3, h4, h5, h6").first()?, property);
    let aspects: [Aspect; 3] = [
        ("picture", &picture),
        ("title's alignment", &title_style("text-align")),
        ("title's font", &title_style("font-family")),
    ];
    let odd_one = |(aspect, read): Aspect| {
        let values: Vec<_> =
            entries.iter().take(40).map(read).collect::<Option<_>>().filter(|it: &Vec<_>| it.len() >= 4)?;
        let count = |value: &String| values.iter().filter(|it| *it == value).count();
        let usual = values.iter().max_by_key(|it| count(it)).filter(|it| *it != "hidden")?;
        let at = values.iter().position(|it| it != usual)?;
        let title = format!("One entry's {aspect} is unlike its siblings' on {}", page.route());
        let actual = format!("\"{:.60}\" has it {}, and most have it {usual}", entries[at].text, values[at]);
        Some(violation(RULE, page, &entries[at], title, actual))
    };
    aspects.into_iter().filter_map(odd_one).collect()
}
