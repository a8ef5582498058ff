//! Amounts and counts that do not add up, or do not move with their list.
//!
//! Each rule accepts every reading under which the page is right (tax included or added, a price per unit or per line),
//! and objects only when there is none.

mod cart_badge;
mod change;
mod column_total;
mod count_follows;
mod counter;
mod figures;
mod line_total;
mod product;
mod rows;
mod subtotal;
mod sum_follows;
mod summary;
mod total;

use explore_sdk::{
    Amount, Decimal, Element, Judgement, Level, Oracle, OracleInfo, Page, Rule, Step, Strength, Verdict,
};

pub struct Arithmetic;

impl Oracle for Arithmetic {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("arithmetic", "price × quantity, a subtotal, a total or a counter does not add up")
            .level(Level::Fail)
            .category("calculation")
            .keywords(&[
                "#amount",
                "#subtotal",
                "#counter",
                "#calculation",
                "#total & #price",
                "#total & #quantity",
                "#total & #consistent & !#pagination",
            ])
            .rules(&[
                line_total::RULE,
                subtotal::RULE,
                total::RULE,
                column_total::RULE,
                counter::RULE,
                cart_badge::RULE,
                count_follows::RULE,
                sum_follows::RULE,
            ])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        // A page in the middle of a step is not read again at rest, so it counts only as it was opened.
        let is_final =
            |page: &Page| page.index() == step.after().index() || step.turn_to(page).is_some_and(|it| it.moves());
        step.views()
            .into_iter()
            .filter(|page| page.is_settled() && is_final(page) && !holds_an_odd_quantity(page, step))
            .for_each(|page| {
                let known = judgement.verdicts.len();
                check(step, page, judgement);
                judgement.verdicts[known..].iter_mut().for_each(|verdict| verdict.page = Some(page.index()));
            });
        // A figure that is wrong on its own page has been reported.
        if judgement.verdicts.is_empty() && !holds_an_odd_quantity(step.after(), step) {
            for change in change::read(step) {
                count_follows::check(&change, judgement);
                sum_follows::check(&change, judgement);
            }
        }
    }
}

/// An app may rightly leave its amounts as they were for a quantity that it does not take.
fn holds_an_odd_quantity(page: &Page, step: &Step) -> bool {
    let was_typed = |text: &str| step.turns().any(|turn| turn.action.kind == "fill" && turn.action.value == text);
    step.provokes()
        && page.fields().iter().any(|it| it.takes_text() && it.is_about("quantity") && was_typed(it.content()))
}

fn check(step: &Step, page: &Page, judgement: &mut Judgement) {
    let lines = page.lines();
    counter::check(page, &lines, judgement);
    judgement.report_all(cart_badge::check(page));
    let figures = figures::read(&lines);
    if figures.len() < 2 {
        return;
    }
    let known = judgement.verdicts.len();
    let mut rows = rows::read(page, &lines, &figures);
    rows.retain(|row| row.is_counted || row.totals.len() < 2 || line_total::adds_up(row));
    if rows::awaits_an_update(page, &rows) {
        return;
    }
    for row in &rows {
        line_total::check(row, page, || product::is_shown(row, &rows, page, step), judgement);
    }
    for summary in summary::read(page, &figures, &rows) {
        subtotal::check(&summary, judgement);
        total::check(&summary, &lines, judgement);
    }
    if judgement.verdicts.len() == known {
        column_total::check(page, judgement);
    }
}

/// Whether a shown amount is a computed one, allowing for a rounding of each of `terms` terms.
fn agrees(shown: &Amount, computed: Decimal, terms: Decimal) -> bool {
    let last_digit = Decimal::new(1, shown.value.scale());
    (shown.value - computed).abs() <= last_digit * (terms / Decimal::TWO).max(Decimal::ONE)
}

fn counter_verdict(rule: Rule, page: &Page, counter: &Element, text: &str, counted: String) -> Verdict {
    rule.verdict(format!("The counter \"{text}\" disagrees with its list"), &counted, text)
        .fingerprint(format!("{} {}", page.route(), text.replace(|c: char| c.is_ascii_digit() || c == 's', "")))
        .evidence(format!("{} has {counted}", page.url()))
        .strength(Strength::STRONG)
        .at(counter)
}
