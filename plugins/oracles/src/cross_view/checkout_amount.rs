//! The subtotal or the total changes from one step of a purchase to the next.

use super::written;
use explore_sdk::{Page, Rule, Strength, Turn, Verdict, amounts, mentions_any};

pub const RULE: Rule =
    Rule::new("checkout-amount", "an amount is the same in the cart, the checkout and the confirmation");

/// A later step may add shipping or tax to the total, but then it says so.
pub fn check(turn: &Turn) -> Option<Verdict> {
    let shown = |page: &Page, concept| {
        let element = page.amount_labelled(concept)?;
        Some((amounts(&element.text).pop()?, element))
    };
    let concept = if shown(turn.before, "subtotal").is_some() && shown(turn.after, "subtotal").is_some() {
        "subtotal"
    } else {
        "total"
    };
    let ((was, _), (is, element)) = (shown(turn.before, concept)?, shown(turn.after, concept)?);
    let lines = turn.after.lines();
    let is_still_shown = lines.iter().flat_map(|line| amounts(&line.text)).any(|it| it.value == was.value);
    let is_adjusted = concept == "total"
        && lines.iter().any(|line| line.text.len() < 60 && mentions_any(&line.text, &["shipping", "tax", "discount"]));
    let verdict = RULE
        .verdict(format!("The {concept} changes on the way through the checkout"), written(&was), written(&is))
        .evidence(format!(
            "{} shows {}, and {} shows {}",
            turn.before.url(),
            written(&was),
            turn.after.url(),
            written(&is)
        ));
    (!is_still_shown && !is_adjusted && !is.value.is_zero()).then(|| verdict.strength(Strength::STRONG).at(&element))
}
