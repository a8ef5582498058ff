//! On the cart's own page, the number on the cart's link is neither the number of lines nor the sum of the quantities.

use super::counter_verdict;
use explore_sdk::{Decimal, Element, Page, Rule, States, Strength, Verdict, amounts, integers};

pub const RULE: Rule = Rule::new("cart-badge", "the cart's badge counts its lines or its pieces");

pub fn check(page: &Page) -> Option<Verdict> {
    let link = page
        .cart_link()
        .filter(|link| page.is_about("cart") && link.region != "main" && amounts(&link.text).is_empty())?;
    let [badge] = integers(&link.text)[..] else { return None };
    let fields: Vec<_> = page.fields().into_iter().filter(Element::is_quantity).collect();
    let is_plain = |it: &Element| {
        page.item_of(it).is_some()
            && page.update_button_for(it).is_none()
            && !it.is(States::FOCUSED)
            && it.number() > Some(Decimal::ZERO)
    };
    let pieces: Decimal = fields.iter().filter_map(Element::number).sum();
    let is_wrong = !fields.is_empty()
        && fields.iter().all(is_plain)
        && pieces != badge.into()
        && fields.len() as u64 != badge
        && !link.text.contains('+');
    is_wrong.then(|| {
        counter_verdict(RULE, page, &link, &link.text, format!("{pieces} pieces or {} lines", fields.len()))
            .strength(Strength::MODERATE)
    })
}
