//! Gets back to a form that closed when it was sent. A reload would lose what an app keeps only in memory.

use explore_sdk::{Action, Element, Form, Page, Script, ScriptResult, States, gist};

/// Words that begin alike count as the same, such as "Reserve" and "Reservation".
const STEM: usize = 4;

/// `form` is on the probe's first page.
pub fn reopen(script: &mut Script, form: &Form) -> ScriptResult {
    let start = script.start();
    let answer: Vec<_> = script.page().lines().into_iter().map(|it| it.text).filter(|it| !start.shows(it)).collect();
    if script.page().url() != start.url() {
        script.act(Action::back())?;
    }
    if current(script).is_some() {
        return Ok(());
    }
    // A confirmation that closes itself would close the next dialog too.
    if script.page().usable_controls().iter().any(|it| it.region == "dialog") {
        script.act(Action::condition("age-clock", "5s"))?;
    }
    let mut in_a_dialog = script.page().usable_controls();
    in_a_dialog.retain(|it| it.region == "dialog");
    if let Some(close) = in_a_dialog.iter().find(|it| it.is_about("cancel")) {
        script.click(close)?;
    } else if let Some(control) = in_a_dialog.first() {
        script.act(Action::press(control, "Escape"))?;
    }
    let page = script.page();
    let opener =
        opener(&start, form, &answer.concat()).and_then(|it| page.counterpart(&start, &it)).filter(Element::is_usable);
    script.click(&opener.ok_or("the form closed, and no control is known to open it again")?)?;
    Ok(current(script).map(drop).ok_or("the form did not open again")?)
}

/// The form of the probe's target, on the current page.
pub fn current(script: &Script) -> Option<Form> {
    Form::holding(&script.page(), &script.target().ok().filter(|it| it.is(States::VISIBLE))?)
}

/// The button that says it is open, or whose entry or name the form or its answer repeats.
fn opener(page: &Page, form: &Form, answer: &str) -> Option<Element> {
    let dialog = page.visible("dialog, [role=dialog]").into_iter().find(|it| it.contains(form.container));
    let panel = dialog.or_else(|| page.element(form.container))?;
    let lines: Vec<_> = page.lines_in(&panel).into_iter().map(|it| it.text).collect();
    let words = gist(&(lines.concat() + answer));
    let is_repeated = |word: &&str| {
        let stem = gist(&String::from_iter(word.chars().take(STEM)));
        stem.len() >= STEM && words.contains(&stem)
    };
    let likeness = |button: &Element| {
        let entries = std::iter::successors(page.item_of(button), |it| page.item_of(&page.parent(it)?));
        let is_its_entry = entries.take(2).any(|it| page.title_of(&it).is_some_and(|title| lines.contains(&title)));
        (is_its_entry, button.is(States::EXPANDED), button.label.split(' ').filter(is_repeated).count())
    };
    let mut buttons = page.controls();
    buttons.retain(|it| it.href.is_none() && !it.is(States::FIELD) && !panel.contains(it.id) && !it.is_about("delete"));
    buttons.into_iter().rev().max_by_key(likeness).filter(|it| likeness(it) != (false, false, 0))
}
