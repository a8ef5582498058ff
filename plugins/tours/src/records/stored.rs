//! Opens the edit form of a record that was there before, and leaves it unsent.

use explore_sdk::{Element, Expectation, Page, Priority, Probe, Script, ScriptResult, States, mark_in};

pub const PLAN: &str = "open a stored record's form";

pub fn probe(page: &Page) -> Option<Probe> {
    let (row, control) = way_to_edit(page)?;
    let reason = format!("\"{:.40}\" is listed, and its form should hold the same values", row.text);
    let probe = Probe::new(&control, "open the form that edits an entry", reason).scripted(PLAN).long();
    Some(probe.once_as(format!("form of {}", super::ways::noun_of(&page.route()))).priority(Priority::VERY_HIGH))
}

pub fn run(script: &mut Script) -> ScriptResult {
    let control = script.target()?;
    let row = script.page().entries().into_iter().find(|it| it.contains(control.id)).ok_or("its row left the page")?;
    let opened = script.click(&control)?;
    if !edits(&control) {
        let Some(item) = opened.usable_controls().into_iter().find(|it| it.role == "menuitem" && edits(it)) else {
            return Ok(());
        };
        script.click(&item)?;
    }
    script.expect(
        Expectation::new("record-opened", "the form that edits a record holds its values")
            .of(&row)
            .since(&script.start()),
    );
    Ok(())
}

fn edits(control: &Element) -> bool {
    control.is_about("edit")
        && !control.is_about_any(&["password", "change-status"])
        && mark_in(&control.name).is_none()
}

/// The last row, since a form that is not filled in may still hold the first.
fn way_to_edit(page: &Page) -> Option<(Element, Element)> {
    let row = page.entries().into_iter().rfind(|it| mark_in(&page.text_of(it)).is_none())?;
    let mut controls = page.controls_in(&row);
    controls.retain(|it| it.is_usable() && !it.is(States::FIELD));
    let by_name = controls.iter().find(|it| edits(it) && it.name.split(' ').count() <= 2);
    let control = by_name.or(controls.iter().find(|it| it.attribute("aria-haspopup") == Some("menu")))?;
    Some((row.clone(), control.clone()))
}
