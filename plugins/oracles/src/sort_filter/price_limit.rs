//! A price slider was lowered, and the list still has an entry that costs more.

use super::List;
use explore_sdk::{Element, Page, Rule, Strength, Verdict, mentions, parse_number};

pub const RULE: Rule = Rule::new("price-limit", "no entry costs more than the price filter allows");

pub fn check(list: &List, before: &Page) -> Option<Verdict> {
    let slider = list.page.counterpart(before, list.control)?;
    let value = |it: &Element| it.attribute("aria-valuenow").or(it.value.as_deref()).and_then(parse_number);
    let limit = value(&slider).filter(|now| Some(*now) < value(list.control))?;
    let is_of_prices = slider.is_about("price")
        || list
            .page
            .lines()
            .iter()
            .rfind(|it| it.element < slider.id && it.text.contains(char::is_alphabetic))
            .is_some_and(|it| mentions(&it.text, "price"));
    let is_over = |entry: &&Element| {
        list.page.amounts_in(entry).iter().map(|it| it.value).min().is_some_and(|price| price > limit)
    };
    let entry = list.entries.iter().find(is_over).filter(|_| is_of_prices)?;
    // With no request and no change to the list, it may wait for a button that we did not recognise.
    let strength = if list.page.answers().is_empty() { Strength::MODERATE } else { Strength::STRONG };
    Some(
        list.verdict(
            RULE,
            "Lowering the highest price leaves dearer entries".into(),
            format!("nothing over {limit}"),
            format!("\"{}\"", entry.text),
        )
        .strength(strength)
        .at(entry),
    )
}
