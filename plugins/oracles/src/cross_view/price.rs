//! A product's own page shows none of the prices that its entry in the list showed.
//!
//! A price in another currency, or one such as "from $10", is left alone.

use super::{Card, page_prices, written};
use explore_sdk::{Rule, Verdict, amounts, mentions};

pub const RULE: Rule = Rule::new("price", "a thing has one price in every view");

pub fn check(card: &Card) -> Option<Verdict> {
    let shown = page_prices(card.detail);
    let is_shown =
        card.prices.iter().any(|price| shown.iter().any(|it| it.value == price.value || it.currency != price.currency));
    let is_a_range = card
        .list
        .lines_in(&card.item)
        .iter()
        .any(|line| !amounts(&line.text).is_empty() && mentions(&line.text, "threshold"));
    (!is_shown && !is_a_range).then(|| card.verdict(RULE, "price", written(&card.prices[0]), written(&shown[0])))
}
