//! Controls that a new build has renamed, moved or lost.

use super::{Difference, Kind, Pair, steady};
use crate::model::locator::Description;
use crate::model::page::{NodeId, Observation, States, address_of};
use std::collections::HashSet;

/// What each control of a page has in common with its like in other rows.
fn kinds_on(page: &Observation) -> HashSet<String> {
    page.controls(page.ids()).map(|id| page.describe(id).kind()).collect()
}

/// The control of the new build that stands for one which it has under no such description.
pub fn stand_in(base: &Observation, id: NodeId, head: &Observation) -> Option<NodeId> {
    let (old, wanted, known) = (base.node(id), base.describe(id), kinds_on(base));
    let is_in_its_row =
        |it: &Description| it.within == wanted.within || it.within.is_empty() || wanted.within.is_empty();
    let alike = head.controls(head.ids()).filter(|it| head.node(*it).is(States::FIELD) == old.is(States::FIELD));
    let (new, same): (Vec<_>, Vec<_>) = (alike.map(|it| (it, head.describe(it))).filter(|(_, it)| is_in_its_row(it)))
        .partition(|(_, it)| !known.contains(&it.kind()));
    let only = |among: &[(NodeId, Description)], is_it: &dyn Fn(NodeId) -> bool| {
        let mut matches = among.iter().map(|it| it.0).filter(|it| is_it(*it));
        matches.next().filter(|_| matches.next().is_none())
    };
    let submits = |page: &Observation, id: NodeId| page.form_of(id).is_some_and(|form| form.submit == Some(id));
    let has_its =
        |name: &str, it: NodeId| old.attribute(name).is_some() && head.node(it).attribute(name) == old.attribute(name);
    let leads_there = |it: NodeId| {
        old.href.is_some() && head.node(it).href.as_deref().map(address_of) == old.href.as_deref().map(address_of)
    };
    let has_its_name = |it: NodeId| !old.name.is_empty() && head.node(it).name == old.name;
    // A link that leads elsewhere is another link, and so is a field that is sent under another name.
    let is_in_its_place = |it: NodeId| {
        let node = head.node(it);
        node.role == old.role
            && node.href.is_none()
            && !node.is(States::FIELD)
            && place_of(head, it) == place_of(base, id)
    };
    only(&new, &|it| leads_there(it) || has_its("name", it) || has_its("id", it) || has_its_name(it))
        .or_else(|| {
            only(&same, &|it| {
                has_its_name(it) && (wanted.within.is_empty() || head.describe(it).within == wanted.within)
            })
        })
        .or_else(|| only(&new, &|it| submits(base, id) && submits(head, it)))
        .or_else(|| only(&new, &is_in_its_place))
}

/// The tags around a control, and how many controls come before it among its siblings.
fn place_of(page: &Observation, id: NodeId) -> (Vec<&str>, usize) {
    let before = page.controls(page.node(id).parent.unwrap_or(0)..id).count();
    (page.lineage(id).take(4).map(|it| page.node(it).tag.as_str()).collect(), before)
}

/// The button of a closed menu into which a control has moved.
pub fn menu_with(name: &str, page: &Observation) -> Option<NodeId> {
    let is_it = |id: &NodeId| !page.node(*id).is_reachable() && !name.is_empty() && page.node(*id).text.trim() == name;
    let mut hidden = page.ids().filter(is_it);
    let item = hidden.next().filter(|_| hidden.next().is_none())?;
    let around = page.lineage(item).find(|id| page.node(*id).is_reachable())?;
    let opens = |id: &NodeId| {
        let node = page.node(*id);
        node.tag == "summary" || node.attribute("aria-haspopup").or(node.attribute("aria-expanded")).is_some()
    };
    page.controls(around..item).filter(opens).last()
}

fn region_of(page: &Observation, id: NodeId) -> &'static str {
    match page.region(id) {
        "navigation" => "the navigation",
        "banner" => "the header",
        "contentinfo" => "the footer",
        "dialog" => "a dialog",
        _ => "the content",
    }
}

pub fn renamed(pair: &Pair) -> Option<Difference> {
    let [base, head] = pair.before();
    let (old, new) = pair.base.turns[pair.turn].target.zip(pair.head.turns[pair.turn].target)?;
    let (was, is) = (base.describe(old), head.describe(new));
    // A row's title, and a field that goes by its value, are data.
    let is_data = |page: &Observation, id: NodeId| {
        let node = page.node(id);
        !node.is(States::CONTROL) || page.marks_shown().iter().any(|it| page.subtree(id).contains(&it.0))
    };
    let counts = |it: &Description| String::from_iter(it.name.matches(|c: char| c.is_ascii_digit()));
    let (title, sides) = match [&was, &is].map(|it| steady(&it.name.replace(&it.within, ""))) {
        _ if is_data(base, old) || is_data(head, new) => return None,
        // The words beside a count follow it.
        _ if counts(&was) != counts(&is) && !counts(&was).is_empty() && !counts(&is).is_empty() => return None,
        [old, new] if old != new => (format!("is now called \"{}\"", is.name), [was.name.as_str(), &is.name]),
        _ if region_of(base, old) != region_of(head, new) => {
            (format!("has moved to {}", region_of(head, new)), [region_of(base, old), region_of(head, new)])
        }
        _ if was.role != is.role => (format!("is now a {}", is.role), [was.role.as_str(), &is.role]),
        _ => return None,
    };
    let difference = pair.difference(Kind::Control, &was.name, format!("The {} {title}", unplaced(&was)), sides);
    Some(Difference { place: head.url().into(), detail: steady(sides[1]), ..difference })
}

/// For a control that a menu had to be opened for.
pub fn moved_into_a_menu(pair: &Pair, menu: &Description) -> Option<Difference> {
    let was = pair.before()[0].describe(pair.base.turns[pair.turn].target?);
    let title = format!("The {} has moved into the menu \"{}\"", unplaced(&was), menu.name);
    Some(pair.difference(Kind::Control, &was.name, title, ["in view", "in a menu"]))
}

/// For an action that the base took and the new build does not. With no `obstacle`, its control is not on the page.
pub fn missed(pair: &Pair, obstacle: Option<String>) -> Difference {
    let ([base, head], turn) = (pair.before(), &pair.base.turns[pair.turn]);
    let was = turn.target.map(|id| base.describe(id)).unwrap_or_default();
    let content = |page: &Observation| page.controls(page.ids()).filter(|id| page.is_content(*id)).count();
    let (subject, title) = match &obstacle {
        // Each of its controls would be an entry of its own.
        None if content(head) * 4 < content(base) && content(base) > 2 => {
            (base.route.clone(), format!("The page {} has lost its controls", base.route))
        }
        None => (was.name.replace(&was.within, ""), format!("The {} is gone", unplaced(&was))),
        Some(_) => (was.name.replace(&was.within, ""), format!("The {} can no longer be used", unplaced(&was))),
    };
    let sides = obstacle.as_deref().map_or(["on the page", "not on the page"], |it| ["it works", it]);
    let difference = pair.difference(Kind::Step, &subject, title, sides);
    Difference { place: head.url().into(), ends_the_step: !turn.action.verb.is_entry(), ..difference }
}

fn unplaced(control: &Description) -> Description {
    Description { within: String::new(), nth: 0, ..control.clone() }
}
