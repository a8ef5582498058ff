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
    let free: Vec<_> = figures.iter().filter(|it| !is_in_a_row(it)).collect();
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
        let summary = Summary { page, block, sums: &sums, terms: Decimal::from(rows.len() + block.len()) };
        summary.check_subtotal(judgement);
        if !has_unquantified_discount(lines, block) {
            summary.check_total(judgement);
        }
    }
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
        // A subtotal may be net of the tax in the lines, or come after a discount or shipping listed above it.
        let optional = |figure: &Figure| match figure.meaning {
            Meaning::Tax => true,
            Meaning::Discount | Meaning::Shipping | Meaning::Other | Meaning::Prose => figure.line < subtotal.line,
            _ => false,
        };
        let parts = self
            .block
            .iter()
            .filter(|it| optional(it))
            .map(|it| vec![Decimal::ZERO, it.amount.value, -it.amount.value]);
        if !self.reachable(subtotal, self.sums.to_vec(), parts) {
            let expected = format!("the lines add up to {}", subtotal.amount.with_value(*sum));
            judgement.report(self.verdict(subtotal, "subtotal", "the lines add up to the subtotal", expected, 0.85));
        }
    }

    fn check_total(&self, judgement: &mut Judgement) {
        let subtotal = self.last(Meaning::Subtotal);
        // Beside the total there may be a "total paid" or a "total due today".
        let totals: Vec<_> = self.block.iter().copied().filter(|it| it.meaning == Meaning::Total).collect();
        let Some(total) = totals.first().copied() else { return };
        let bases = subtotal.map_or_else(|| self.sums.to_vec(), |subtotal| vec![subtotal.amount.value]);
        let Some(base) = bases.first().copied() else { return };
        judgement.checked();
        let is_part = |it: &&&Figure| !matches!(it.meaning, Meaning::Subtotal | Meaning::Total);
        let parts: Vec<_> = self.block.iter().filter(is_part).map(|part| (part, self.effects(part, total))).collect();
        let effects_on = |total| self.block.iter().filter(is_part).map(move |part| self.effects(part, total));
        if totals.iter().any(|total| self.reachable(total, bases.clone(), effects_on(total))) {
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
            true if self.sums.is_empty() => 0.45,
            true if total.amount.value > due => 0.6,
            _ => 0.85,
        };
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
            Meaning::Shipping if is_alone && is_between && !self.is_a_choice(part) => vec![size],
            Meaning::Discount if is_alone && is_between => vec![-size],
            Meaning::Shipping | Meaning::Tax => vec![size, Decimal::ZERO],
            Meaning::Discount => vec![-size, Decimal::ZERO],
            Meaning::Other if is_between => vec![part.amount.value, -part.amount.value, Decimal::ZERO],
            _ => vec![Decimal::ZERO, size, -size],
        }
    }

    /// Whether a figure is the price of an option that may not be chosen.
    fn is_a_choice(&self, figure: &Figure) -> bool {
        let holder = self.page.element(figure.element);
        let mut around = holder.iter().flat_map(|it| [Some(it.clone()), self.page.parent(it)]).flatten();
        around.any(|it| self.page.controls_in(&it).iter().any(|control| control.role == "radio" || control.is_toggle()))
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
