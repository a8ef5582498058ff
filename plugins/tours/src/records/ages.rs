//! Orders a list by age in both directions, while it has a record that is newer than all the others.

use explore_sdk::{Action, Element, Expectation, Form, Page, ScriptResult, View, mentions};

use super::life::Made;

pub fn sort(made: &mut Made) -> ScriptResult {
    let Some(list) = made.look(View::List)? else { return Ok(()) };
    let has_others = list.view_of(&made.marks, View::List).is_some_and(|row| !list.siblings_of(&row).is_empty());
    if !has_others || ["oldest", "newest"].iter().any(|it| choose(&list, it).is_none()) {
        return Ok(());
    }
    for order in ["oldest", "newest"] {
        let Some(action) = choose(&made.script.page(), order) else { return Ok(()) };
        made.script.act(action)?;
    }
    let claim = Expectation::new("record-ordered", "the oldest first is another order than the newest first");
    made.script.expect(claim.since(&list).with_value(&made.marks));
    Ok(())
}

/// A link may be in a menu that is closed. A select must need no button.
fn choose(list: &Page, order: &str) -> Option<Action> {
    let path = |url: &str| url.split('?').next().map(String::from);
    let by_link = list.select("a[href]").into_iter().filter_map(|it| it.href).find(|href| {
        let query = href.split_once('?').map_or("", |it| it.1);
        let says_so = |pair: &str| {
            pair.split_once('=').is_some_and(|(key, value)| mentions(key, "sort") && mentions(value, order))
        };
        path(href) == path(&list.url()) && query.split('&').any(says_so)
    });
    let by_select = |select: Element| {
        let option = list.select_in(&select, "option").into_iter().find(|it| mentions(&it.name, order))?;
        Form::holding(list, &select).is_none_or(|it| it.submit.is_none()).then(|| Action::select(&select, &option.name))
    };
    list.visible("select").into_iter().find_map(by_select).or(by_link.map(|it| Action::navigate(&it)))
}
