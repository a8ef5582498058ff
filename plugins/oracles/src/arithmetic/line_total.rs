//! The total of a line in a cart, order or invoice is not its price times its quantity.
//!
//! A line with a percentage or an offer is left alone, and any other count on the line may be a second factor.

use super::agrees;
use super::figures::Figure;
use super::rows::Row;
use explore_sdk::{Decimal, Judgement, Page, Rule, Strength, integers, topics};

pub const RULE: Rule = Rule::new("line-total", "unit price × quantity = line total");

/// `is_a_product` says whether the page shows that the row's figures are one.
pub fn check(row: &Row, page: &Page, is_a_product: impl Fn() -> bool, judgement: &mut Judgement) {
    let Some((price, total)) = pairs(row).into_iter().next().filter(|_| !row.element.text.contains('%')) else {
        return;
    };
    judgement.checked();
    let is_on_offer = total.amount.value < price.amount.value * row.quantity
        && topics(&row.element.text).iter().any(|it| it == "offer" || it == "discount");
    if is_on_offer || adds_up(row) || !is_a_product() {
        return;
    }
    let expected = price.amount.with_value(price.amount.value * row.quantity);
    // Two unlabelled amounts at quantity 1 may be an old price and a new one.
    let is_clear = row.headed || row.quantity != Decimal::ONE || total.amount.value.is_zero();
    let verdict = RULE.verdict(
        format!("A line total shows {} instead of {expected}", total.text),
        format!("{} × {} = {expected}", price.text, row.quantity),
        &total.text,
    );
    // Any other amount may still be on the line once it is right.
    let verdict = if total.amount.value.is_zero() { verdict.symptom("text", &total.text) } else { verdict };
    let strength = match () {
        _ if row.headed => Strength::CERTAIN,
        _ if is_clear => Strength::STRONG.raised(),
        _ => Strength::WEAK,
    };
    judgement.report(
        verdict
            .fingerprint(format!("line-total {}", page.route()))
            .evidence(format!("the line reads \"{}\", at quantity {}", row.element.text, row.quantity))
            .strength(strength)
            .at(&page.element(total.element).unwrap_or_else(|| row.element.clone())),
    );
}

pub fn adds_up(row: &Row) -> bool {
    // Nights, hours or a pack size may be a second factor.
    let factors: Vec<_> = [1].into_iter().chain(other_counts(row)).map(Decimal::from).collect();
    pairs(row).iter().any(|(price, total)| {
        factors.iter().any(|by| agrees(&total.amount, price.amount.value * row.quantity * by, row.quantity))
    })
}

/// Each way to read one of its figures as the price and another as the total.
fn pairs<'f>(row: &Row<'f>) -> Vec<(&'f Figure, &'f Figure)> {
    (row.prices.iter())
        .flat_map(|price| row.totals.iter().map(move |total| (*price, *total)))
        .filter(|(price, total)| !std::ptr::eq(*price, *total) && price.amount.currency == total.amount.currency)
        .collect()
}

fn other_counts(row: &Row) -> Vec<u64> {
    let figures = row.prices.iter().chain(&row.totals);
    let words = figures.fold(row.element.text.clone(), |text, figure| text.replace(&figure.text, " "));
    let mut counts = integers(&words);
    counts.retain(|count| (2..1000).contains(count) && Decimal::from(*count) != row.quantity);
    counts
}
