//! The summary under the lines: subtotal, shipping, discount, tax and total.

use super::agrees;
use super::figures::{Figure, Meaning};
use super::rows::Row;
use explore_sdk::{Decimal, Element, Judgement, Page, TextLine, Verdict, mentions};

/// Figures more lines apart than this belong to different blocks.
const WIDEST_GAP: usize = 6;
/// Every combination of the parts is tried, so their number is capped.
const MOST_PARTS: usize = 8;

pub fn check(page: &Page, lines: &[TextLine], figures: &[Figure], rows: &[Row], judgement: &mut Judgement) {
    let is_in_a_row = |figure: &Figure| rows.iter().any(|row| row.element.contains(figure.element));
    let free: Vec<_> = figures.iter().filter(|it| it.meaning != Meaning::Prose && !is_in_a_row(it)).collect();
    let sums = line_sums(page, rows, &free);
    for block in free.chunk_by(|first, second| second.line - first.line <= WIDEST_GAP) {
        let is_one_currency = block.iter().all(|figure| figure.amount.currency == block[0].amount.currency);
        let count = |meaning| block.iter().filter(|figure| figure.meaning == meaning).count();
        // Several subtotals, or many totals, make a list of orders and not one sum.
        if !is_one_currency || block.len() > MOST_PARTS || count(Meaning::Subtotal) > 1 || count(Meaning::Total) > 2 {
            continue;
        }
        let summary = Summary { page, block, sums: &sums, terms: Decimal::from(rows.len() + block.len()) };
        summary.check_subtotal(judgement);
        if !has_unquantified_discount(lines, block) {
            summary.check_total(judgement);
        }
    }
}

/// What the lines may add up to: all of them, or those of one list, since a page may show its cart twice.
fn line_sums(page: &Page, rows: &[Row], free: &[&Figure]) -> Vec<Decimal> {
    let lists: Vec<_> = rows.chunk_by(|first, second| first.element.parent == second.element.parent).collect();
    // A line that we could not read, or one that can be unticked, makes any sum a guess.
    let is_unsure = |list: &&[Row]| {
        let has_unread =
            |it: &Element| free.iter().any(|free| free.meaning == Meaning::Other && it.contains(free.element));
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

/// A line such as "Discount 10%", which changes the total without showing an amount.
fn has_unquantified_discount(lines: &[TextLine], block: &[&Figure]) -> bool {
    let span = &lines[block[0].line.saturating_sub(WIDEST_GAP)..=block[block.len() - 1].line];
    !block.iter().any(|figure| figure.meaning == Meaning::Discount)
        && span.iter().any(|line| line.text.contains('%'))
        && span.iter().any(|line| mentions(&line.text, "discount"))
}

struct Summary<'a> {
    page: &'a Page<'a>,
    block: &'a [&'a Figure],
    sums: &'a [Decimal],
    terms: Decimal,
}

impl Summary<'_> {
    fn last(&self, meaning: Meaning) -> Option<&Figure> {
        self.block.iter().copied().rfind(|figure| figure.meaning == meaning)
    }

    fn check_subtotal(&self, judgement: &mut Judgement) {
        let (Some(subtotal), Some(sum)) = (self.last(Meaning::Subtotal), self.sums.first()) else { return };
        judgement.checked();
        // A subtotal may be net of the tax in the lines, or come after a discount listed above it.
        let optional = |figure: &Figure| match figure.meaning {
            Meaning::Tax => true,
            Meaning::Discount | Meaning::Other => figure.line < subtotal.line,
            _ => false,
        };
        let parts = self.block.iter().filter(|it| optional(it)).map(|it| vec![Decimal::ZERO, -it.amount.value.abs()]);
        if !self.reachable(subtotal, self.sums.to_vec(), parts) {
            let expected = format!("the lines add up to {}", subtotal.amount.with_value(*sum));
            judgement.report(self.verdict(subtotal, "subtotal", "the lines add up to the subtotal", expected, 0.85));
        }
    }

    fn check_total(&self, judgement: &mut Judgement) {
        let Some(total) = self.last(Meaning::Total) else { return };
        let subtotal = self.last(Meaning::Subtotal);
        let bases = subtotal.map_or_else(|| self.sums.to_vec(), |subtotal| vec![subtotal.amount.value]);
        let Some(base) = bases.first().copied() else { return };
        judgement.checked();
        let is_part = |it: &&&Figure| !matches!(it.meaning, Meaning::Subtotal | Meaning::Total);
        let parts: Vec<_> = self.block.iter().filter(is_part).map(|part| (part, self.effects(part, total))).collect();
        if self.reachable(total, bases, parts.iter().map(|(_, effects)| effects.clone())) {
            return;
        }
        let due = base + parts.iter().map(|(_, effects)| effects[0]).sum::<Decimal>();
        let terms = parts.iter().map(|(part, effects)| {
            format!(
                " {} {} ({})",
                if effects[0].is_sign_negative() { '−' } else { '+' },
                part.amount.with_value(effects[0].abs()),
                part.label
            )
        });
        let expected =
            format!("{}{} = {}", total.amount.with_value(base), String::from_iter(terms), total.amount.with_value(due));
        // A total above its lines may hold a charge that this page does not list.
        let strength = if parts.is_empty() && total.amount.value > due { 0.6 } else { 0.85 };
        judgement.report(self.verdict(
            total,
            "total",
            "subtotal + shipping + tax − discount = total",
            expected,
            strength,
        ));
    }

    /// What a figure may add to the total, the likeliest first.
    fn effects(&self, part: &Figure, total: &Figure) -> Vec<Decimal> {
        let size = part.amount.value.abs();
        let is_alone = self.block.iter().filter(|other| other.meaning == part.meaning).count() == 1;
        let is_between = part.line < total.line && self.last(Meaning::Subtotal).is_none_or(|it| it.line < part.line);
        match part.meaning {
            Meaning::Shipping if is_alone && is_between => vec![size],
            Meaning::Discount if is_alone && is_between => vec![-size],
            Meaning::Shipping | Meaning::Tax => vec![size, Decimal::ZERO],
            Meaning::Discount => vec![-size, Decimal::ZERO],
            _ => vec![part.amount.value, -part.amount.value, Decimal::ZERO],
        }
    }

    fn reachable(&self, shown: &Figure, bases: Vec<Decimal>, parts: impl Iterator<Item = Vec<Decimal>>) -> bool {
        let results = parts.fold(bases, |sums, effects| {
            sums.iter().flat_map(|sum| effects.iter().map(move |effect| sum + effect)).collect()
        });
        results.into_iter().any(|result| agrees(&shown.amount, result.max(Decimal::ZERO), self.terms))
    }

    fn verdict(&self, shown: &Figure, name: &str, rule: &str, expected: String, strength: f32) -> Verdict {
        let reading: Vec<_> = self.block.iter().map(|figure| format!("{} {}", figure.label, figure.text)).collect();
        let verdict = Verdict::new(format!("The {name} of {} does not add up", shown.text), expected, &shown.text)
            .rule(rule)
            .fingerprint(format!("{name} {}", self.page.route()))
            .evidence(format!("the summary reads: {}", reading.join("; ")))
            .strength(strength);
        self.page.element(shown.element).iter().fold(verdict, Verdict::at)
    }
}
