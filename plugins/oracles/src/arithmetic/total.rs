//! The total is not the subtotal, or the sum of the lines, with the listed charges and discounts.
//!
//! Tax may be included or added. A summary with a discount that shows no amount is left alone.

use super::figures::{Figure, Meaning};
use super::summary::{Summary, WIDEST_GAP};
use explore_sdk::{Decimal, Judgement, Rule, Strength, TextLine, mentions};

pub const RULE: Rule = Rule::new("total", "subtotal + shipping + tax − discount = total");

pub fn check(summary: &Summary, lines: &[TextLine], judgement: &mut Judgement) {
    if has_unquantified_discount(lines, &summary.block) {
        return;
    }
    let subtotal = summary.last(Meaning::Subtotal);
    // Beside the total there may be a "total paid" or a "total due today".
    let totals: Vec<_> = summary.block.iter().copied().filter(|it| it.meaning == Meaning::Total).collect();
    let Some(total) = totals.first().copied() else { return };
    let bases = subtotal.map_or_else(|| summary.sums.to_vec(), |subtotal| vec![subtotal.amount.value]);
    let Some(base) = bases.first().copied() else { return };
    judgement.checked();
    let is_part = |it: &&&Figure| !matches!(it.meaning, Meaning::Subtotal | Meaning::Total);
    let parts: Vec<_> =
        summary.block.iter().filter(is_part).map(|part| (part, effects(summary, part, total))).collect();
    let effects_on = |total| summary.block.iter().filter(is_part).map(move |part| effects(summary, part, total));
    if totals.iter().any(|total| summary.reachable(total, bases.clone(), effects_on(total))) {
        return;
    }
    let due = base + parts.iter().map(|(_, effects)| effects[0]).sum::<Decimal>();
    let terms = parts.iter().filter(|(_, effects)| !effects[0].is_zero()).map(|(part, effects)| {
        format!(
            " {} {} ({})",
            if effects[0].is_sign_negative() { '−' } else { '+' },
            part.amount.with_value(effects[0].abs()),
            part.label
        )
    });
    let expected = match String::from_iter(terms) {
        terms if terms.is_empty() => format!("{}, since no charge is listed", total.amount.with_value(due)),
        terms => format!("{}{terms} = {}", total.amount.with_value(base), total.amount.with_value(due)),
    };
    // A total above its lines may hold a charge that this page does not list.
    let strength = match parts.is_empty() {
        // Two figures and no lines may be the tiles of a dashboard.
        true if summary.sums.is_empty() => Strength::WEAK,
        true if total.amount.value > due => Strength::MODERATE.raised(),
        _ => Strength::CERTAIN.lowered(),
    };
    judgement.report(summary.verdict(RULE, total, "total", expected).strength(strength));
}

/// A line such as "Discount 10%" or "Points −200", which changes the total without showing an amount of money.
fn has_unquantified_discount(lines: &[TextLine], block: &[&Figure]) -> bool {
    let start = block[0].line.saturating_sub(WIDEST_GAP);
    let is_read = |index: usize| {
        block.iter().any(|it| it.line == index || (it.line == index + 1 && lines[index].text.starts_with(&it.label)))
    };
    let unread: Vec<_> = (start..block[block.len() - 1].line).filter(|index| !is_read(*index)).collect();
    let reduces = |index: &usize| {
        mentions(&lines[*index].text, "discount") || (*index > block[0].line && mentions(&lines[*index].text, "offer"))
    };
    let has_a_number = |index: &usize| {
        lines[*index].text.contains('%')
            || (*index > block[0].line && lines[*index].text.contains(|c: char| c.is_ascii_digit()))
    };
    unread.iter().any(reduces) && unread.iter().any(has_a_number)
}

/// What a figure may add to the total, the likeliest first.
fn effects(summary: &Summary, part: &Figure, total: &Figure) -> Vec<Decimal> {
    let size = part.amount.value.abs();
    let is_alone = summary.block.iter().filter(|other| other.meaning == part.meaning).count() == 1;
    let is_between = part.line < total.line && summary.last(Meaning::Subtotal).is_none_or(|it| it.line < part.line);
    match part.meaning {
        Meaning::Shipping if is_alone && is_between && !is_a_choice(summary, part) => vec![size],
        Meaning::Discount if is_alone && is_between => vec![-size],
        Meaning::Shipping | Meaning::Tax => vec![size, Decimal::ZERO],
        Meaning::Discount => vec![-size, Decimal::ZERO],
        Meaning::Other if is_between => vec![part.amount.value, -part.amount.value, Decimal::ZERO],
        _ => vec![Decimal::ZERO, size, -size],
    }
}

/// Whether a figure is the price of an option that may not be chosen.
fn is_a_choice(summary: &Summary, figure: &Figure) -> bool {
    let holder = summary.page.element(figure.element);
    let mut around = holder.iter().flat_map(|it| [Some(it.clone()), summary.page.parent(it)]).flatten();
    around.any(|it| summary.page.controls_in(&it).iter().any(|control| control.role == "radio" || control.is_toggle()))
}
