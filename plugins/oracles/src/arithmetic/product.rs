//! Whether the page shows that a row's figures are a price, a count and their product.
//!
//! Two amounts and a number may as well be a budget, or a cost, a price and a stock.

use super::figures;
use super::line_total::adds_up;
use super::rows::{self, Row};
use explore_sdk::{Page, Step};

pub fn is_shown(row: &Row, rows: &[Row], page: &Page, step: &Step) -> bool {
    let siblings = || rows.iter().filter(|it| it.element.parent == row.element.parent);
    let is_bought = page.is_about_any(&["cart", "checkout", "order", "confirmation"]);
    // Under headers that name the figures, it takes several rows that fit no product to doubt them.
    let is_headed = row.headed && (siblings().count() == 1 || siblings().all(ignores_its_quantity));
    row.is_a_formula || is_headed || is_bought || siblings().any(proves_it) || added_up_before(row, page, step)
}

/// Anything times nothing is nothing.
fn proves_it(row: &Row) -> bool {
    row.is_counted && !row.quantity.is_zero() && adds_up(row)
}

fn ignores_its_quantity(row: &Row) -> bool {
    let is_the_price = |value| row.prices.iter().any(|it| it.amount.value == value);
    row.totals.iter().all(|it| it.amount.value.is_zero() || is_the_price(it.amount.value))
}

fn added_up_before(row: &Row, page: &Page, step: &Step) -> bool {
    let first = step.before();
    if first.index() == page.index() || first.url() != page.url() {
        return false;
    }
    let lines = first.lines();
    let figures = figures::read(&lines);
    let is_the_same = |it: &&Row| first.title_of(&it.element) == page.title_of(&row.element);
    rows::read(first, &lines, &figures).iter().filter(is_the_same).any(proves_it)
}
