//! Reads the summary under the lines: subtotal, shipping, discount, tax and total.

use super::agrees;
use super::figures::{Figure, Meaning};
use super::rows::Row;
use explore_sdk::{Decimal, Element, Page, Rule, Verdict};

/// Figures more lines apart than this belong to different blocks.
pub const WIDEST_GAP: usize = 6;
/// Every combination of the parts is tried, so their number is capped.
const MOST_PARTS: usize = 8;

pub struct Summary<'a> {
    pub page: &'a Page<'a>,
    pub block: Vec<&'a Figure>,
    /// What the lines may add up to.
    pub sums: Vec<Decimal>,
    /// How many amounts may each have been rounded.
    terms: Decimal,
}

pub fn read<'a>(page: &'a Page<'a>, figures: &'a [Figure], rows: &[Row]) -> Vec<Summary<'a>> {
    let is_in_a_row = |figure: &Figure| rows.iter().any(|row| row.element.contains(figure.element));
    let free: Vec<_> = figures.iter().filter(|it| !is_in_a_row(it)).collect();
    let mut summaries = Vec::new();
    for block in free.chunk_by(|first, second| second.line - first.line <= WIDEST_GAP) {
        let is_one_currency = block.iter().all(|figure| figure.amount.currency == block[0].amount.currency);
        let count = |meaning| block.iter().filter(|figure| figure.meaning == meaning).count();
        // Several subtotals, or many totals, make a list of orders and not one sum.
        if !is_one_currency || block.len() > MOST_PARTS || count(Meaning::Subtotal) > 1 || count(Meaning::Total) > 2 {
            continue;
        }
        let unread: Vec<_> = free
            .iter()
            .copied()
            .filter(|it| it.line < block[0].line || it.line > block[block.len() - 1].line)
            .collect();
        let sums = line_sums(page, rows, &unread);
        summaries.push(Summary { page, block: block.to_vec(), sums, terms: Decimal::from(rows.len() + block.len()) });
    }
    summaries
}

/// What the lines may add up to: all of them, or those of one list, since a page may show its cart twice.
fn line_sums(page: &Page, rows: &[Row], unread: &[&Figure]) -> Vec<Decimal> {
    let lists: Vec<_> = rows.chunk_by(|first, second| first.element.parent == second.element.parent).collect();
    // A line that we could not read, or one that can be unticked, makes any sum a guess.
    let is_unsure = |list: &&[Row]| {
        let has_unread =
            |it: &Element| unread.iter().any(|figure| figure.meaning == Meaning::Other && it.contains(figure.element));
        page.parent(&list[0].element).is_none_or(|container| has_unread(&container))
            || list.iter().any(|row| page.controls_in(&row.element).iter().any(Element::is_toggle))
    };
    if rows.is_empty() || lists.iter().any(is_unsure) {
        return Vec::new();
    }
    let sum =
        |list: &[Row], reading: usize| list.iter().map(|row| row.contributions()[reading]).sum::<Option<Decimal>>();
    [rows].into_iter().chain(lists).flat_map(|list| (0..4).filter_map(move |reading| sum(list, reading))).collect()
}

impl Summary<'_> {
    pub fn last(&self, meaning: Meaning) -> Option<&Figure> {
        self.block.iter().copied().rfind(|figure| figure.meaning == meaning)
    }

    pub fn reachable(&self, shown: &Figure, bases: Vec<Decimal>, parts: impl Iterator<Item = Vec<Decimal>>) -> bool {
        let results = parts.fold(bases, |sums, effects| {
            sums.iter().flat_map(|sum| effects.iter().map(move |effect| sum + effect)).collect()
        });
        results.into_iter().any(|result| agrees(&shown.amount, result.max(Decimal::ZERO), self.terms))
    }

    pub fn verdict(&self, rule: Rule, shown: &Figure, name: &str, expected: String) -> Verdict {
        let reading: Vec<_> = self.block.iter().map(|figure| format!("{} {}", figure.label, figure.text)).collect();
        let verdict = rule
            .verdict(format!("The {name} of {} does not add up", shown.text), expected, &shown.text)
            .fingerprint(format!("{name} {}", self.page.route()))
            .evidence(format!("the summary reads: {}", reading.join("; ")));
        self.page.element(shown.element).iter().fold(verdict, Verdict::at)
    }
}
