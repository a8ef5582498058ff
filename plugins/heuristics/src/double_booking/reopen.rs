//! Gets back to a form that closed when it was sent. A reload would lose what an app keeps only in memory.

use explore_sdk::{Action, Element, Form, Page, Script, ScriptResult, States, gist};

/// Words that begin alike count as the same, such as "Reserve" and "Reservation".
const STEM: usize = 4;

/// The form of the probe's target, on the current page.
pub fn reopen(script: &mut Script) -> ScriptResult<Form> {
    let start = script.start();
    if script.page().url() != start.url() {
        script.act(Action::back())?;
    }
    if let Some(form) = current(script) {
        return Ok(form);
    }
    if let Some(control) = script.page().usable_controls().iter().find(|it| it.region == "dialog") {
        script.act(Action::press(control, "Escape"))?;
    }
    let page = script.page();
    let opener = opener(&start).and_then(|it| page.counterpart(&start, &it)).filter(Element::is_usable);
    script.click(&opener.ok_or("the form closed, and no control is known to open it again")?)?;
    Ok(current(script).ok_or("the form did not open again")?)
}

pub fn current(script: &Script) -> Option<Form> {
    Form::holding(&script.page(), &script.target().ok().filter(Element::is_usable)?)
}

/// The button behind an open dialog that says it is open, or whose entry or name the dialog repeats.
fn opener(page: &Page) -> Option<Element> {
    let dialog = page.visible("dialog, [role=dialog]").pop()?;
    let lines: Vec<_> = page.lines_in(&dialog).into_iter().map(|it| it.text).collect();
    let words = gist(&lines.concat());
    let is_repeated =
        |word: &&str| word.len() >= STEM && words.contains(&gist(&String::from_iter(word.chars().take(STEM))));
    let likeness = |button: &Element| {
        let is_in_its_entry = page
            .ancestors(button)
            .take(4)
            .filter(|it| page.item_of(it).is_some_and(|item| item.id == it.id))
            .any(|item| page.title_of(&item).is_some_and(|title| lines.contains(&title)));
        (button.is(States::EXPANDED), is_in_its_entry, button.label.split(' ').filter(is_repeated).count())
    };
    let mut buttons = page.controls();
    buttons.retain(|it| it.role == "button" && !dialog.contains(it.id) && !it.is_about("delete"));
    buttons.into_iter().rev().max_by_key(likeness).filter(|it| likeness(it) != (false, false, 0))
}
