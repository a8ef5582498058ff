//! A product's line in the cart shows neither the price at which it was added nor a multiple of it.
//!
//! A line that mentions a discount, an offer or tax is left alone.

use super::{page_prices, written};
use explore_sdk::{Amount, Decimal, Element, Page, Rule, Strength, Verdict, mentions_any};

pub const RULE: Rule = Rule::new("cart-price", "the cart charges the price that was offered");

pub fn check(page: &Page, button: &Element, name: &str, cart: &Page, line: &Element) -> Option<Verdict> {
    let offered = page.item_of(button).map_or_else(|| page_prices(page), |item| page.amounts_in(&item));
    let charged = cart.amounts_in(line);
    let is_a_multiple = |price: &Amount| {
        charged
            .iter()
            .any(|it| price.value <= Decimal::ZERO || (!it.value.is_zero() && (it.value % price.value).is_zero()))
    };
    let is_explained = mentions_any(&line.text, &["discount", "offer", "tax"]) || offered.iter().any(is_a_multiple);
    let verdict = RULE
        .verdict(
            format!("\"{name}\" has another price in the cart"),
            written(offered.first()?),
            written(charged.first()?),
        )
        .fingerprint("price in the cart")
        .evidence(format!("it was added at {}, and its line reads \"{}\"", page.url(), line.text));
    // An option may cost extra.
    let has_options = page
        .controls()
        .iter()
        .any(|it| (it.tag == "select" || it.role == "radio") && !it.is_about_any(&["sort", "quantity"]));
    (!is_explained).then(|| verdict.strength(if has_options { Strength::MODERATE } else { Strength::STRONG }).at(line))
}
