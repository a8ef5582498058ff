//! Orders a list by age in both directions, while it has a record that is newer than all the others.

use explore_sdk::{Action, Element, Expectation, Page, ScriptResult, View, mentions};

use super::life::Made;
use super::narrowing::{choose_and_apply, narrows};

pub fn sort(made: &mut Made) -> ScriptResult {
    let Some(list) = made.look(View::List)? else { return Ok(()) };
    let has_others = list.view_of(&made.marks, View::List).is_some_and(|row| !list.siblings_of(&row).is_empty());
    if !has_others || ["oldest", "newest"].iter().any(|it| choose(&list, it).is_none()) {
        return Ok(());
    }
    let mut pages = Vec::new();
    for order in ["oldest", "newest"] {
        let Some((control, action)) = choose(&made.script.page(), order) else { return Ok(()) };
        choose_and_apply(made.script, &control, action)?;
        pages.push(made.script.page().index());
    }
    let claim = Expectation::new("record-ordered", "the oldest first is another order than the newest first");
    made.script.expect(claim.since(&list).with_value(&made.marks).with("oldest", pages[0]));
    Ok(())
}

/// A link may be in a menu that is closed.
fn choose(list: &Page, order: &str) -> Option<(Element, Action)> {
    let by_link = |link: Element| {
        let href = link.href.clone().filter(|_| narrows(list, &link))?;
        let says_so = |pair: &str| {
            pair.split_once('=').is_some_and(|(key, value)| mentions(key, "sort") && mentions(value, order))
        };
        href.split_once('?')?.1.split('&').any(says_so).then(|| (link, Action::navigate(&href)))
    };
    let by_select = |select: Element| {
        let option = list.select_in(&select, "option").into_iter().find(|it| mentions(&it.name, order))?;
        narrows(list, &select).then(|| (select.clone(), Action::select(&select, &option.name)))
    };
    list.visible("select")
        .into_iter()
        .find_map(by_select)
        .or_else(|| list.select("a[href]").into_iter().find_map(by_link))
}
