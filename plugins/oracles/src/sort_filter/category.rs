//! A category was chosen, and the list has an entry of another.

use super::List;
use explore_sdk::{Element, Form, Page, Rule, States, Strength, Verdict, gist};

pub const RULE: Rule = Rule::new("category", "a filter lists only entries of the chosen category");

/// At least a third of the entries carry the chosen option as a label, and one carries another option instead.
pub fn check(list: &List, before: &Page) -> Option<Verdict> {
    let control = list
        .page
        .counterpart(before, list.control)
        .filter(|it| list.entries.iter().all(|entry| !entry.contains(it.id)))?;
    let is_a_peer = |it: &Element| it.role == control.role && it.attribute("name") == control.attribute("name");
    let peers = if control.tag == "select" {
        list.page.select_in(&control, "option")
    } else {
        list.page.controls().into_iter().filter(is_a_peer).collect()
    };
    let is_on = |it: &&Element| it.states.intersects(States::CHECKED | States::SELECTED);
    let carries = |entry: &Element, option: &str| {
        entry.text.to_lowercase().contains(&option.to_lowercase())
            && list.page.select_in(entry, "*").iter().any(|it| gist(&it.text) == gist(option))
    };
    let (right, wrong): (Vec<_>, Vec<_>) = list.entries.iter().partition(|entry| carries(entry, list.choice));
    let is_a_filter = peers.iter().filter(is_on).count() == 1
        && right.len() * 2 >= wrong.len()
        && (control.is_about_any(&["filter", "category"])
            || Form::holding(list.page, &control).is_some_and(|it| it.narrowing_button().is_some())
            || list.entries.len() < before.entries().len());
    let (entry, option) = wrong
        .into_iter()
        .filter(|_| is_a_filter)
        .find_map(|entry| Some((entry, peers.iter().find(|it| carries(entry, &it.name))?)))?;
    let title = format!("The filter \"{}\" lets an entry of \"{}\" through", list.choice, option.name);
    let verdict = list.verdict(RULE, title, format!("only \"{}\"", list.choice), format!("\"{}\"", entry.text));
    Some(verdict.fingerprint(format!("{} leaks", list.page.route())).strength(Strength::STRONG).at(entry))
}
