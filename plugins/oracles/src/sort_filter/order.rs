//! An order by price or by name was chosen, and the list is in another.

use super::{List, Order};
use explore_sdk::{Decimal, Rule, Strength, Verdict, amounts, gist, mentions, mentions_any};

pub const RULE: Rule = Rule::new("order", "a list is in the order that was chosen");

/// A list may be sorted by the price before or after a discount, and by any common collation.
pub fn check(list: &List) -> Option<Verdict> {
    let is_descending = mentions(list.choice, "descending");
    let is_by_name = mentions_any(list.choice, &["title", "person-name"])
        || ["az", "za", "atoz", "ztoa"].iter().any(|it| gist(list.choice).ends_with(it));
    let is_by_price =
        mentions(list.choice, "price") || mentions(&list.control.label, "price") || gist(list.choice).contains("cheap");
    let (shown, readings) = if is_by_price {
        let all = |entry| {
            Vec::from_iter(list.page.lines_in(entry).iter().flat_map(|line| amounts(&line.text)).map(|it| it.value))
        };
        let prices: Vec<_> = list.entries.iter().map(all).filter(|it| !it.is_empty()).collect();
        let by = |pick: fn(&Vec<Decimal>) -> Option<&Decimal>| Vec::from_iter(prices.iter().filter_map(pick).copied());
        let readings = [by(|it| it.first()), by(|it| it.iter().min()), by(|it| it.iter().max())];
        (
            Vec::from_iter(readings[0].iter().map(ToString::to_string)),
            Vec::from_iter(readings.iter().map(|it| Order::of(it))),
        )
    } else if is_by_name {
        let names: Vec<_> = list.entries.iter().filter_map(|entry| list.page.title_of(entry)).collect();
        let by = |key: fn(&str) -> String| Order::of(&Vec::from_iter(names.iter().map(|name| key(name))));
        let readings = vec![by(str::to_lowercase), by(gist), by(str::to_string)];
        (names, readings)
    } else {
        return None;
    };
    let (wanted, opposite) =
        if is_descending { (Order::Falling, Order::Rising) } else { (Order::Rising, Order::Falling) };
    let strength = match () {
        _ if shown.len() < 3 || readings.contains(&wanted) || readings.contains(&Order::Flat) => return None,
        _ if readings.contains(&opposite) => Strength::CERTAIN.lowered(),
        // A title may not be the name that is sorted by.
        _ if !is_by_price => Strength::WEAK,
        // A shop may pin entries to the top, or put those that are sold out last.
        _ if readings.contains(&Order::InTwoRuns) => Strength::MODERATE,
        _ => Strength::STRONG.lowered(),
    };
    let expected = format!("{} order", if is_descending { "falling" } else { "rising" });
    let title = format!("\"{}\" does not sort the list that way", list.choice);
    Some(
        list.verdict(RULE, title, expected, shown[..shown.len().min(12)].join(", "))
            .fingerprint(format!("order by {}", list.control.label))
            .strength(strength),
    )
}
