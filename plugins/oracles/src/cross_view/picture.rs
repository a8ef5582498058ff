//! A product's own page shows the picture of another entry of the list, and not its own.

use super::Card;
use explore_sdk::{Element, Rule, Strength, Verdict};

pub const RULE: Rule = Rule::new("picture", "a thing has one picture in every view");

/// A thumbnail is another file than the full picture, so only the picture of another entry counts.
pub fn check(card: &Card) -> Option<Verdict> {
    let source = |image: &Element| image.attribute("src")?.rsplit('/').next().map(String::from);
    let own: Vec<_> = card.list.select_in(&card.item, "img").iter().filter_map(source).collect();
    let pictures = card.detail.visible("img");
    let largest = pictures
        .iter()
        .filter(|it| card.detail.item_of(it).is_none() && it.region != "banner")
        .max_by_key(|it| it.rect.width * it.rect.height)?;
    let is_anothers =
        card.list.visible("img").iter().any(|it| source(it) == source(largest) && card.list.item_of(it).is_some());
    let is_wrong = is_anothers && !pictures.iter().filter_map(source).any(|it| own.contains(&it));
    let verdict = card.verdict(RULE, "picture", own.first()?.clone(), source(largest)?);
    is_wrong.then(|| verdict.strength(Strength::STRONG).at(largest))
}
