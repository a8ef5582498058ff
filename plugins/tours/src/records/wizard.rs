//! Goes through the further steps of a form that has several.

use explore_sdk::{Change, Element, Page, Script, ScriptResult, States};

const MOST_STEPS: usize = 5;
const ONWARDS: &[&str] = &["proceed", "confirm", "save", "send", "add"];

/// `marks` are those of the first step, which has just been sent.
pub fn finish(script: &mut Script, marks: &str) -> ScriptResult {
    for _ in 0..MOST_STEPS {
        let page = script.page();
        let pressed = script.step().target_at(page.index() - 1);
        let mut controls = page.usable_controls();
        controls.retain(is_content);
        // The last button may say "Finish", which is a word for going on too.
        let is_over = page.shows_record(marks) && !controls.iter().any(|it| it.is_about("back"));
        if is_over || !pressed.is_some_and(|it| it.is_about("proceed")) {
            break;
        }
        let goes_on = |it: &&Element| it.href.is_none() && !it.is(States::FIELD) && it.is_about_any(ONWARDS);
        match (button_of_a_step(&page), controls.iter().rfind(goes_on)) {
            (Some(button), _) => drop(script.write_record(&button, Change::Distinct, &[])?.or_give_up()?),
            (None, Some(button)) => drop(script.click(button)?),
            (None, None) => break,
        }
        if script.page().requests().iter().any(|it| it.blocked && it.first_party && it.method != "GET") {
            return Err("the bounds stopped a step of the form".into());
        }
    }
    save_what_is_staged(script)
}

/// A dialog may collect entries with "Add", and send them all with "Save".
fn save_what_is_staged(script: &mut Script) -> ScriptResult {
    let page = script.page();
    let pressed = script.step().target_at(page.index() - 1).filter(|it| it.region == "dialog" && it.is_about("add"));
    let is_unsent = page.answers().iter().all(|it| !it.is_write()) && page.requests().iter().all(|it| !it.blocked);
    let saves =
        |it: &Element| it.region == "dialog" && it.is_about("save") && !it.is_about("add") && !it.is(States::FIELD);
    let button = page.usable_controls().into_iter().find(saves).filter(|_| pressed.is_some() && is_unsent);
    button.map_or(Ok(()), |it| script.click(&it).map(drop))
}

fn button_of_a_step(page: &Page) -> Option<Element> {
    let forms = page.forms().into_iter().filter(|it| !it.is_search());
    forms.filter_map(|it| it.submit).find(|it| is_content(it) && !it.is(States::COVERED) && it.is_about_any(ONWARDS))
}

fn is_content(control: &Element) -> bool {
    matches!(control.region.as_str(), "main" | "" | "dialog")
}
