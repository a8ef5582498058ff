//! Amounts on one page that do not add up.
//!
//! Each check accepts every reading under which the page is right (tax included or added, a price per unit or per
//! line), and objects only when there is none.

mod counters;
mod figures;
mod rows;
mod summary;

use explore_sdk::{Amount, Decimal, Judgement, Level, Oracle, OracleInfo, Step};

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
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        let page = step.after();
        let lines = page.lines();
        if !page.is_settled() {
            return;
        }
        counters::check(page, &lines, judgement);
        let figures = figures::read(&lines);
        if figures.len() < 2 {
            return;
        }
        let rows = rows::read(page, &lines, &figures);
        if rows::awaits_an_update(page, &rows) {
            return;
        }
        for row in &rows {
            row.check(page, judgement);
        }
        summary::check(page, &lines, &figures, &rows, judgement);
    }
}

/// Whether a shown amount is a computed one, allowing for a rounding of each of `terms` terms.
fn agrees(shown: &Amount, computed: Decimal, terms: Decimal) -> bool {
    let last_digit = Decimal::new(1, shown.value.scale());
    (shown.value - computed).abs() <= last_digit * (terms / Decimal::TWO).max(Decimal::ONE)
}
