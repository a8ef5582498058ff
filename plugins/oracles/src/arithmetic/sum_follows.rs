//! A figure was the sum of a list's column, an entry was added, deleted, edited or filtered out, and the figure stayed as it was.
//!
//! A new entry may be of a kind that does not count, and a budget may equal what was spent. So it convicts only for a
//! total at the foot of the list, after a change to an entry that it had counted.

use super::change::{Change, Kind, List, Tally};
use explore_sdk::{Decimal, Element, Judgement, Rule, States, Strength, amounts, mentions_any, numbers};

pub const RULE: Rule =
    Rule::new("sum-follows", "a sum moves with its list when an entry is added, deleted, edited or filtered out");

/// A smaller sum of plain numbers equals too many things.
const LEAST_PLAIN_SUM: Decimal = Decimal::TEN;
/// A number and its unit, such as "1,200 pts".
const LONGEST_VALUE: usize = 12;
const MOST_LINES_BETWEEN: usize = 3;

pub fn check(change: &Change, judgement: &mut Judgement) {
    let (before, after) = (change.earlier.tallies(), change.later.tallies());
    let (was, is) = (columns(&change.earlier), columns(&change.later));
    for (old_values, new_values) in was.iter().zip(&is).filter(|_| was.len() == is.len()) {
        let (old_sum, new_sum) = (old_values.iter().sum::<Decimal>().abs(), new_values.iter().sum::<Decimal>().abs());
        let is_telling = |it: &&Tally| {
            old_values.iter().all(|value| value.abs() != old_sum)
                && old_sum != old_values.len().into()
                && (old_sum >= LEAST_PLAIN_SUM || !amounts(&it.text).is_empty())
        };
        let sums = before.iter().filter(|it| it.value == old_sum && old_sum != new_sum).filter(is_telling);
        let Some(new) = sums.filter_map(|old| old.among(&after)).max_by_key(|it| is_at_the_foot(&change.later, it))
        else {
            continue;
        };
        judgement.checked();
        if new.value != old_sum || after.iter().any(|it| it.value == new_sum) {
            continue;
        }
        // A figure elsewhere may be about all entries, but the foot of a table is about its rows.
        if change.kind == Kind::Narrowed && !is_at_the_foot(&change.later, new) {
            continue;
        }
        let is_settled = change.kind != Kind::Added
            && (change.kind != Kind::Narrowed || is_in_a_footer(&change.later, new))
            && is_at_the_foot(&change.later, new)
            && !is_a_draft(&change.later);
        let verdict = RULE.verdict(
            format!("The sum \"{}\" does not follow its list", new.text),
            format!("{new_sum}, which the entries add up to"),
            &new.text,
        );
        return judgement.report(
            verdict
                .fingerprint(format!("{} {}", change.later.page.route(), new.words()))
                .evidence(format!("the {} entries added up to {old_sum} before", old_values.len()))
                .evidence(change.describe())
                .strength(if is_settled { Strength::STRONG } else { Strength::WEAK })
                .if_it_lasts("3s")
                .at(&new.element),
        );
    }
}

/// The first number of each entry, the second, and so on. There are none unless all entries have equally many.
pub fn columns(list: &List) -> Vec<Vec<Decimal>> {
    let values = |entry: &Element| {
        let money = Vec::from_iter(list.page.amounts_in(entry).iter().map(|it| it.value));
        let short = list.page.lines_in(entry).into_iter().filter(|it| it.text.len() <= LONGEST_VALUE);
        let plain = short.map(|line| numbers(&line.text)).filter(|it| it.len() == 1).flatten();
        if money.is_empty() { plain.collect() } else { money }
    };
    let rows: Vec<_> = list.entries.iter().map(values).collect();
    let width = if rows.iter().all(|it| it.len() == rows[0].len()) { rows[0].len() } else { 0 };
    (0..width).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}

pub fn is_at_the_foot(list: &List, tally: &Tally) -> bool {
    let between = list.entries[list.entries.len() - 1].end..tally.element.id;

    between.start <= between.end
        && list.page.lines().iter().filter(|it| between.contains(&it.element)).count() <= MOST_LINES_BETWEEN
        && (is_in_a_footer(list, tally) || mentions_any(&tally.text, &["total", "subtotal"]))
}

fn is_in_a_footer(list: &List, tally: &Tally) -> bool {
    list.page.ancestors(&tally.element).take(4).any(|it| it.tag == "tfoot")
}

/// A list that is edited within a form may be added up only when that is sent.
fn is_a_draft(list: &List) -> bool {
    let mut fields = list.entries.iter().flat_map(|it| list.page.controls_in(it)).filter(|it| it.is(States::FIELD));
    list.page.ancestors(&list.entries[0]).any(|it| it.tag == "form")
        || fields.any(|it| it.is_toggle() || list.page.update_button_for(&it).is_some())
}
