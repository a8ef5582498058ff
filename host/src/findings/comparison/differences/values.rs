//! Differences in what becomes of the values that a step has entered.

use super::{Difference, Kind, Pair, steady};
use crate::model::action::Verb;
use crate::model::form::{self, gist};
use crate::model::page::{NodeId, Observation};
use crate::model::record::{FieldValue, View};
use indexmap::{IndexMap, IndexSet};

/// A shorter value may stand on a page by chance.
const SHORTEST: usize = 3;

type Marks = IndexSet<String>;

pub fn of(pair: &Pair) -> Vec<Difference> {
    let ([base, head], turns) = (pair.after(), &pair.base.turns[..=pair.turn]);
    let marks: Marks = turns.iter().flat_map(|it| it.action.marks.clone()).collect();
    if marks.is_empty() || turns[pair.turn].action.verb.is_entry() {
        return Vec::new();
    }
    let [was, is] = [base, head].map(|page| shown_part(page, &marks));
    let mut all = in_the_form(pair, &marks);
    let rows = [base, head].map(|page| page.rows_of(&marks).len());
    match (was, is) {
        // What follows may be done to the other of the two.
        _ if rows == [1, 2] && pair.head.pages[..=pair.turn].iter().all(|it| it.rows_of(&marks).len() < 2) => {
            let difference = pair.difference(
                Kind::List,
                &base.route,
                format!("{} lists a record twice", base.route),
                ["once", "twice"],
            );
            all.push(Difference { detail: "twice".into(), ends_the_step: true, ..difference });
        }
        (Some(was), Some(is)) => {
            all.extend(in_the_text(pair, [base.text(was, usize::MAX / 4), head.text(is, usize::MAX / 4)]))
        }
        // The record may only have been pushed to another page of its list.
        (Some(_), None) if head.next_page().is_some() => {}
        (None, Some(_)) if base.next_page().is_some() => {}
        (None, None) => {}
        (was, _) => {
            let (what, sides) = match was {
                Some(_) => ("no longer shows a record that it showed", ["shown", "not shown"]),
                None => ("shows a record that it did not show", ["not shown", "shown"]),
            };
            let difference = pair.difference(Kind::List, &base.route, format!("{} {what}", base.route), sides);
            all.push(Difference { detail: sides[1].into(), ..difference });
        }
    }
    all
}

fn shown_part(page: &Observation, marks: &Marks) -> Option<NodeId> {
    page.views_of(marks).into_iter().find(|(view, _)| *view != View::Form).map(|(_, part)| part)
}

/// By label, what the step has last typed or chosen, other than in a search.
fn entered(pair: &Pair) -> IndexMap<String, String> {
    let entries = pair.base.turns[..=pair.turn].iter().zip(&pair.base.pages).filter_map(|(turn, page)| {
        let field = turn.target.filter(|_| matches!(turn.action.verb, Verb::Fill | Verb::Select))?;
        page.form_of(field).filter(|form| !page.is_a_search(form))?;
        Some((page.label(field).trim_end_matches([' ', '*', ':']).into(), turn.action.value.clone()))
    });
    entries.collect()
}

fn in_the_form(pair: &Pair, marks: &Marks) -> Vec<Difference> {
    let [Some(base), Some(head)] = pair.after().map(|page| Some(page.values_of(page.form_holding(marks)?))) else {
        return Vec::new();
    };
    let entered = entered(pair);
    let difference = |was: &FieldValue| {
        let is = head.iter().find(|it| it.key == was.key)?;
        // A default may be a date or a running number.
        let is_ours = entered.contains_key(&was.label) || was.kind == form::Kind::Toggle;
        let is_a_time = !is_ours && was.value.contains(|c: char| c.is_ascii_digit());
        let differs =
            if is_ours { was.value != is.value } else { !is_a_time && steady(&was.value) != steady(&is.value) };
        let title = format!("\"{}\" reads back with another value", was.label);
        differs.then(|| pair.difference(Kind::Value, &was.label, title, [shown(&was.value), shown(&is.value)]))
    };
    base.iter().filter_map(difference).collect()
}

fn in_the_text(pair: &Pair, [base, head]: [String; 2]) -> Vec<Difference> {
    let has = |text: &str, value: &str| match value.contains(char::is_alphabetic) {
        true => gist(text).contains(&gist(value)),
        false => text.split_whitespace().any(|word| word.trim_matches(|c: char| !c.is_numeric()) == value),
    };
    let route = &pair.after()[0].route;
    let lost = entered(pair)
        .into_iter()
        .filter(|(_, value)| gist(value).len() >= SHORTEST && has(&base, value) && !has(&head, value));
    let difference = |(label, value): (String, String)| {
        let title = format!("{route} no longer shows what was entered in \"{label}\"");
        pair.difference(Kind::Value, &label, title, [&value, "not shown, or not whole"])
    };
    lost.map(difference).collect()
}

fn shown(value: &str) -> &str {
    if value.is_empty() { "(empty)" } else { value }
}
