//! An entry of a list opens a product's page that has another name.

use super::Card;
use explore_sdk::{Rule, Strength, Verdict, gist};

pub const RULE: Rule = Rule::new("name", "a thing has one name in every view");

/// A card's first line may be a badge or a brand, so any of its lines will do.
pub fn check(card: &Card) -> Option<Verdict> {
    let heading = card.detail.heading()?;
    let is_named = gist(&card.item.text).contains(&gist(&heading))
        || card.detail.lines().iter().any(|it| gist(&it.text).contains(&gist(&card.title)));
    (!is_named).then(|| card.verdict(RULE, "name", card.title.clone(), heading).strength(Strength::STRONG))
}
