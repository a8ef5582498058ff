//! The total at the foot of a list leaves out its first or its last entry.
//!
//! One entry may rightly not count, as a payment that is still open. So it convicts only once the same end is left out
//! on two pages of a route.

use super::change::{List, lists};
use super::sum_follows::{columns, is_at_the_foot};
use explore_sdk::{Decimal, Judgement, Page, Rule, Strength, run};

pub const RULE: Rule = Rule::new("column-total", "the total under a list is the sum of all its entries");

const FEWEST_ENTRIES: usize = 2;

pub fn check(page: &Page, judgement: &mut Judgement) {
    let all = lists(page).into_iter().filter(|it| it.len() >= FEWEST_ENTRIES && it[0].role == "row");
    for list in all.map(|entries| List { page, entries }).filter(|_| !page.has_a_pager()) {
        let (mut totals, columns) = (list.tallies(), columns(&list));
        totals.retain(|it| is_at_the_foot(&list, it));
        let (key, [total], [values]) = (format!("total at {}", page.route()), &totals[..], &columns[..]) else {
            continue;
        };
        judgement.checked();
        let sum: Decimal = values.iter().sum();
        if total.value == sum {
            judgement.note(key, "right");
            continue;
        }
        let ends = [("last", values[values.len() - 1]), ("first", values[0])];
        let Some((end, value)) = ends.into_iter().find(|(_, it)| total.value == sum - it) else { continue };
        let (sighting, earlier) = (format!("{end} {} {sum}", page.url()), run::notes(&key));
        let is_a_habit = earlier.iter().any(|it| *it != sighting) && earlier.iter().all(|it| it.starts_with(end));
        judgement.note(key, sighting);
        let title = format!("The total \"{}\" leaves out the {end} entry of its list", total.text);
        let verdict = RULE.verdict(title, format!("{sum}, which the entries add up to"), &total.text);
        judgement.report(
            verdict
                .fingerprint(format!("{} {}", page.route(), total.words()))
                .evidence(format!("it is short by {value}, the amount of the {end} entry"))
                .strength(if is_a_habit { Strength::STRONG } else { Strength::WEAK })
                .needs_no_actions()
                .at(&total.element),
        );
    }
}
