//! The subtotal is not the sum of the lines above it.

use super::figures::{Figure, Meaning};
use super::summary::Summary;
use explore_sdk::{Decimal, Judgement, Rule, Strength};

pub const RULE: Rule = Rule::new("subtotal", "the lines add up to the subtotal");

pub fn check(summary: &Summary, judgement: &mut Judgement) {
    let (Some(subtotal), Some(sum)) = (summary.last(Meaning::Subtotal), summary.sums.first()) else { return };
    judgement.checked();
    // A subtotal may be net of the tax in the lines, or come after a discount or shipping listed above it.
    let optional = |figure: &Figure| match figure.meaning {
        Meaning::Tax => true,
        Meaning::Discount | Meaning::Shipping | Meaning::Other | Meaning::Prose => figure.line < subtotal.line,
        _ => false,
    };
    let parts =
        summary.block.iter().filter(|it| optional(it)).map(|it| vec![Decimal::ZERO, it.amount.value, -it.amount.value]);
    if !summary.reachable(subtotal, summary.sums.to_vec(), parts) {
        let expected = format!("the lines add up to {}", subtotal.amount.with_value(*sum));
        judgement.report(summary.verdict(RULE, subtotal, "subtotal", expected).strength(Strength::CERTAIN.lowered()));
    }
}
