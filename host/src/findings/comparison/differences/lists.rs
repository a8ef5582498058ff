//! Differences in the stored entries that a page lists. The run's own records come and go, and are left out.

use super::{Difference, Kind, Pair, steady};
use crate::model::action::Verb;
use crate::model::page::{Group, NodeId, Observation};
use std::collections::HashSet;

const MOST_SHOWN: usize = 6;

pub fn of(pair: &Pair) -> Option<Difference> {
    let [base, head] = pair.after();
    if pair.base.turns[pair.turn].action.verb == Verb::Fill {
        return None;
    }
    // A list that is empty on one side is told by its like on the other.
    let (page, list) = [base, head].into_iter().find_map(|page| Some((page, largest_list(page, |_| true)?)))?;
    let shape = shape_of(page, list);
    let [was, is] = [base, head].map(|page| {
        let list = largest_list(page, |it| shape_of(page, it) == shape);
        list.map(|it| titles_in(page, it)).unwrap_or_default()
    });
    let [old, new] = [&was, &is].map(|titles| Vec::from_iter(titles.iter().map(|it| steady(it))));
    // One that the base does not have is new ground, unless a search or a filter has emptied it.
    let is_new = !std::ptr::eq(page, base)
        && largest_list(pair.before()[0], |it| shape_of(pair.before()[0], it) == shape).is_none();
    if old == new || is_new || is_shifted(pair, &old, &new) {
        return None;
    }
    let (lost, gained) = (only_in(&was, &new), only_in(&is, &old));
    let (route, named) = (&base.route, |titles: &[&String]| match titles.len() {
        1 => format!("\"{}\"", titles[0]),
        count => format!("\"{}\" and {} more", titles[0], count - 1),
    });
    let title = match () {
        () if !lost.is_empty() => format!("{route} no longer lists {}", named(&lost)),
        () if !gained.is_empty() => format!("{route} now lists {}", named(&gained)),
        () if old.len() != new.len() => format!("{route} lists {} entries instead of {}", is.len(), was.len()),
        () => format!("{route} lists its entries in another order"),
    };
    // To accept the loss of one entry is not to accept that of the next.
    let detail =
        format!("{:?} {}", [&lost, &gained].map(|all| Vec::from_iter(all.iter().map(|it| steady(it)))), is.len());
    let first = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let [was, is] = [was, is].map(|titles| excerpt(&titles, first.saturating_sub(1)));
    Some(Difference { detail, ..pair.difference(Kind::List, route, title, [&was, &is]) })
}

fn only_in<'t>(titles: &'t [String], others: &[String]) -> Vec<&'t String> {
    titles.iter().filter(|it| !others.contains(&steady(it))).collect()
}

fn largest_list(page: &Observation, is_wanted: impl Fn(&Group) -> bool) -> Option<&Group> {
    let is_a_list = |it: &&Group| {
        let is_in_a_form = page.form_of(it.container).is_some_and(|form| {
            form.fields.iter().any(|id| page.subtree(it.container).contains(id) && page.node(*id).takes_text())
        });
        page.is_content(it.container) && !is_in_a_form && it.members.iter().any(|id| !page.is_a_header(*id))
    };
    page.groups()
        .iter()
        .filter(is_a_list)
        .filter(|it| is_wanted(it))
        .rev()
        .max_by_key(|it| page.subtree(it.container).len())
}

fn shape_of<'p>(page: &'p Observation, list: &Group) -> [&'p str; 2] {
    [&page.node(list.container).tag, &page.node(list.members[0]).tag]
}

fn titles_in(page: &Observation, list: &Group) -> Vec<String> {
    let is_stored = |id: &&NodeId| {
        !page.is_a_header(**id) && !page.marks_shown().iter().any(|it| page.subtree(**id).contains(&it.0))
    };
    // The line of a link may go on with its age, in words.
    let title = |row: &NodeId| {
        let line = page.title_of(*row);
        let mut links = page.subtree(*row).filter(|id| page.node(*id).href.is_some()).map(|id| page.text(id, 40));
        links.find(|it| !steady(it).is_empty() && line.contains(it)).unwrap_or(line)
    };
    list.members.iter().filter(is_stored).map(title).filter(|it| !steady(it).is_empty()).collect()
}

/// Where a list has pages, one more record of ours moves the others along.
fn is_shifted(pair: &Pair, old: &[String], new: &[String]) -> bool {
    let has_pages = pair.after().into_iter().chain(pair.before()).any(|page| page.next_page().is_some());
    let [base, head] = pair.after().map(|page| HashSet::<_>::from_iter(page.marks_shown().iter().map(|it| &it.1)));
    let is_a_later_page = pair.before()[0].next_page().is_some_and(|it| Some(it) == pair.base.turns[pair.turn].target);
    let overlaps = |one: &[String], other: &[String]| {
        (0..one.len()).any(|at| other.starts_with(&one[at..]) || one[at..].starts_with(other))
    };
    has_pages && (base != head || is_a_later_page) && (overlaps(old, new) || overlaps(new, old))
}

fn excerpt(titles: &[String], from: usize) -> String {
    let shown = titles.iter().skip(from).take(MOST_SHOWN).map(|it| format!("{it:.30}"));
    let (start, end) = ((from > 0).then(|| "…".into()), (titles.len() > from + MOST_SHOWN).then(|| "…".into()));
    format!("{}: {}", titles.len(), Vec::from_iter(start.into_iter().chain(shown).chain(end)).join(", "))
}
