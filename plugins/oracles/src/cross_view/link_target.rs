//! A link in a menu opens another page than it names, such as "Home" that opens the contact page.

use explore_sdk::{Element, Page, Rule, Strength, Verdict, path_of, topics};

pub const RULE: Rule = Rule::new("link-target", "a link opens what it names");

/// Places that a link names plainly.
const PLACES: &[&str] = &["home", "help", "about", "contact", "cart", "sign-in", "register"];

/// A link that names one place, and has the address of the link beside it, which names another.
pub fn check(page: &Page) -> Option<Verdict> {
    let place_of =
        |text: &str| Some(topics(text)).filter(|it| it.len() == 1 && PLACES.contains(&it[0].as_str()))?.pop();
    let links = page
        .controls()
        .into_iter()
        .filter(|it| it.name.split(' ').count() <= 2 && !matches!(it.region.as_str(), "main" | ""));
    let links: Vec<_> = links.filter_map(|link| Some((link.href.clone()?, place_of(&link.name)?, link))).collect();
    links.iter().find_map(|(href, place, link)| {
        let destination = place_of(path_of(href).rsplit('/').next()?)
            .filter(|it| it != place && !["register", "sign-in"].contains(&it.as_str()))?;
        let has_the_same_address =
            |it: &&(String, String, Element)| it.0 == *href && it.2.id != link.id && it.2.region == link.region;
        let beside = links.iter().find(has_the_same_address);
        let verdict = RULE.verdict(
            format!("The link \"{}\" opens the {destination} page", link.name),
            format!("the {place} page"),
            path_of(href),
        );
        let verdict = verdict.evidence(format!("\"{}\" leads to {href}", link.name)).needs_no_actions().at(link);
        // Help may well be a contact form, unless the menu has that too.
        (beside.is_some() || place == "home").then(|| {
            verdict.strength(if destination == "contact" && place == "home" {
                Strength::STRONG
            } else {
                Strength::MODERATE.raised()
            })
        })
    })
}
