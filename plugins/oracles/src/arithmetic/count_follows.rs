//! A count agreed with a list, an entry was added or deleted, and it no longer agrees.
//!
//! Any number may equal a list's length by chance. So it convicts only for the list's own caption, such as "Tasks (3)".

use super::change::{Change, Kind, List, Tally};
use explore_sdk::{Decimal, Element, Judgement, Rule, States, Strength, amounts, numbers};

pub const RULE: Rule = Rule::new("count-follows", "a count moves with its list when an entry is added or deleted");

/// A smaller number equals too many things.
const LEAST_WITHOUT_A_CAPTION: usize = 3;
/// Room for the other tabs, a toolbar and the headers of a table.
const MOST_LINES_BETWEEN: usize = 12;

pub fn check(change: &Change, judgement: &mut Judgement) {
    if matches!(change.kind, Kind::Edited | Kind::Narrowed) {
        return;
    }
    let (was, is) = (change.earlier.entries.len(), change.later.entries.len());
    let (before, after) = (change.earlier.tallies(), change.later.tallies());
    let is_a_count = |it: &&Tally| amounts(&it.text).is_empty() && !it.text.contains(['#', '%']);
    let another_followed =
        after.iter().any(|it| it.value == is.into() && it.among(&before).is_some_and(|it| it.value == was.into()));
    for old in before.iter().filter(|it| it.value == was.into()).filter(is_a_count) {
        let Some(new) = old.among(&after) else { continue };
        judgement.checked();
        let strength = match () {
            _ if new.value == is.into() || counts_pieces(change, new.value - old.value) => continue,
            _ if is_the_caption(&change.earlier, old) => Strength::STRONG,
            _ if was >= LEAST_WITHOUT_A_CAPTION && !another_followed => Strength::WEAK,
            _ => continue,
        };
        let verdict = RULE.verdict(
            format!("The count \"{}\" does not follow its list", new.text),
            format!("{is}, as the list has"),
            &new.text,
        );
        return judgement.report(
            verdict
                .fingerprint(format!("{} {}", change.later.page.route(), new.words()))
                .evidence(format!("it read \"{}\" when the list had {was} entries", old.text))
                .evidence(change.describe())
                .strength(strength)
                .if_it_lasts("3s")
                .at(&new.element),
        );
    }
}

/// Whether it moved by a quantity that the new entry shows.
fn counts_pieces(change: &Change, by: Decimal) -> bool {
    let fields = change.later.page.controls_in(&change.entry).into_iter().filter_map(|it| it.number());
    change.kind == Kind::Added && by > Decimal::ONE && fields.chain(numbers(&change.entry.text)).any(|it| it == by)
}

/// The last heading above the list with the count in brackets, or the open tab above it.
fn is_the_caption(list: &List, tally: &Tally) -> bool {
    let page = list.page;
    let is_in_brackets = ["()", "[]", "（）"]
        .iter()
        .any(|pair| tally.text.replace(|c: char| c.is_ascii_digit() || c == ' ', "").ends_with(pair));
    let names_it = |it: &Element| {
        (it.role == "tab" && it.is(States::SELECTED))
            || (is_in_brackets && (it.role == "heading" || matches!(it.tag.as_str(), "caption" | "legend" | "summary")))
    };
    let mut around = std::iter::once(tally.element.clone()).chain(page.ancestors(&tally.element).take(3));
    around.find(names_it).is_some_and(|caption| {
        let between = caption.end..list.entries[0].id;
        caption.end <= between.end
            && page.lines().iter().filter(|it| between.contains(&it.element)).count() <= MOST_LINES_BETWEEN
            && page.visible("h1, h2, h3, h4, h5, h6").iter().all(|it| !between.contains(&it.id))
    })
}
