//! A field has another value when the record's form is opened again, after a create or after an edit.
//!
//! Only a field that was given a value counts, and only if the form that is opened has that field too.

use super::{Case, Save, edges, nothing_else_moves};
use explore_sdk::{Field, Page, Rule, States, Strength, Verdict, View, gist, mark_in};

pub const RULE: Rule = Rule::new("kept", "every field reads back, after a create and after an edit");

/// Adds to `lost` the keys of the fields that did not come back.
pub fn check(case: &Case, save: &Save, lost: &mut Vec<String>) -> Vec<Verdict> {
    let Some(now) = fields_read_back(case, save) else { return Vec::new() };
    // A form for a copy or a new version starts from the record, and rightly leaves some of it out.
    let opener = case.page.index().checked_sub(1).and_then(|at| case.step.target_at(at));
    let is_for_another =
        opener.is_some_and(|it| it.is_about("add") && !it.is_about("edit") && mark_in(&it.name).is_none());
    let compared: Vec<_> = save
        .write
        .changed()
        .filter_map(|field| {
            let read = field.counterpart(&now).filter(|it| !is_for_another || !it.value.is_empty())?;
            Some((field, read, agrees(field, &save.write.sent, read, case.page)?))
        })
        .collect();
    let is_old = |field: &Field, read: &Field| {
        save.write.old_value(field).is_some_and(|old| old.agrees_with(&read.value) == Some(true))
    };
    if !save.is_a_create
        && compared.len() > 1
        && compared.iter().all(|(field, read, agrees)| !agrees && is_old(field, read))
    {
        let had_worked = !lost.contains(&compared[0].0.key);
        lost.extend(compared.iter().map(|it| it.0.key.clone()));
        return vec![nothing_was_saved(case, save, &compared, had_worked)];
    }
    let mut verdicts = nothing_else_moves::check_the_fields(case, save, &now);
    for (field, read, _) in compared.into_iter().filter(|it| !it.2) {
        let is_old = is_old(field, read);
        // An app may fill in a default, and a field that takes no edit cannot be cleared either.
        if (field.value.is_empty() && !is_old) || (is_old && lost.contains(&field.key)) {
            continue;
        }
        let verdict = edges::check(case, save, field, &read.value, is_old).unwrap_or_else(|| {
            let title = match (save.is_a_create, is_old || read.value.is_empty()) {
                _ if was_shown(case, field) => {
                    format!("The edit form does not hold the \"{}\" that was saved", field.label)
                }
                (true, true) => format!("\"{}\" is not saved with a new record", field.label),
                (true, false) => format!("\"{}\" of a new record comes back with another value", field.label),
                (false, _) if is_old => format!("An edit of \"{}\" is not saved", field.label),
                (false, _) => format!("\"{}\" comes back with another value after an edit", field.label),
            };
            case.verdict_on(RULE, save, field, title, &read.value)
        });
        lost.push(field.key.clone());
        let element = read.element.and_then(|id| case.page.element(id));
        verdicts.push(element.iter().fold(verdict.strength(Strength::STRONG.raised()), Verdict::at));
    }
    verdicts
}

/// A further tab of the record's form may have none of its marks, and is known by the fields that were written.
fn fields_read_back(case: &Case, save: &Save) -> Option<Vec<Field>> {
    if case.claim.get("tab").is_none() {
        return case.page.view_of(case.marks(), View::Form).map(|form| case.page.fields_of(&form));
    }
    let mut forms = case.page.forms().into_iter().filter_map(|it| Some(case.page.fields_of(it.fields.first()?)));
    forms.find(|fields| save.write.changed().all(|written| fields.iter().any(|it| it.key == written.key)))
}

/// The other laws that one reading of a form checks.
pub fn further_laws(case: &Case) -> impl Iterator<Item = &'static str> {
    let save = (case.claim.kind == "record-kept").then(|| case.save()).flatten();
    let has_edges =
        save.iter().flat_map(|it| it.write.changed()).any(|it| it.has_odd_characters() || it.value.is_empty());
    let has_steady_fields = save.is_some() && case.claim.get("steady").is_some_and(|it| it.contains('\t'));
    [has_edges.then_some("kept at the edges"), has_steady_fields.then_some("nothing else moves")].into_iter().flatten()
}

/// Whether a list or a page has shown a field's value since the save.
fn was_shown(case: &Case, field: &Field) -> bool {
    case.pages_from(case.earlier)[1..].iter().any(|page| {
        let parts = [View::List, View::Page].into_iter().filter_map(|view| page.view_of(case.marks(), view));
        parts
            .filter_map(|part| page.shown_as(&part, &field.label))
            .any(|(_, text)| !text.is_empty() && gist(&text) == gist(&field.value))
    })
}

/// Two options may have one value, and a form may not offer all that another does.
pub fn agrees(field: &Field, sent: &Page, read: &Field, page: &Page) -> Option<bool> {
    let (written_into, read_from) = (sent.element(field.element?)?, page.element(read.element?)?);
    if read_from.is(States::DISABLED) || written_into.is(States::DISABLED) || written_into.is(States::READ_ONLY) {
        return None;
    } else if read_from.tag == "select" && field.kind == "choice" && !field.value.is_empty() {
        let options = page.select_in(&read_from, "option");
        let is_offered = options.len() <= 2 || options.iter().any(|it| gist(&it.name) == gist(&field.value));
        return Some(written_into.value == read_from.value || field.agrees_with(&read.value)?)
            .filter(|agrees| *agrees || is_offered);
    }
    field.agrees_with(&read.value)
}

/// `had_worked` says that a plainer edit was saved, so these values may have been refused in a way that did not show.
fn nothing_was_saved(case: &Case, save: &Save, compared: &[(&Field, &Field, bool)], had_worked: bool) -> Verdict {
    let (field, read, _) = compared.iter().find(|it| it.0.mark().is_some()).unwrap_or(&compared[0]);
    let labels = Vec::from_iter(compared.iter().map(|it| format!("\"{}\"", it.0.label))).join(", ");
    let is_confirmed =
        save.confirmation.is_some() || save.answers.iter().any(|it| it.request.kind != "document" || it.status >= 300);
    let (rule, title, strength) = match had_worked {
        true => (
            edges::RULE,
            format!("An edit of {labels} is taken and not saved"),
            if is_confirmed { Strength::STRONG } else { Strength::MODERATE },
        ),
        false => (RULE, format!("An edit is not saved: {labels} keep their old values"), Strength::CERTAIN),
    };
    case.verdict_on(rule, save, field, title, &read.value).strength(strength)
}

/// A box in the record's row was ticked, which wrote something, and the list was loaded again.
pub fn check_a_tick(case: &Case) -> Option<Vec<Verdict>> {
    let tick =
        |page: &Page| page.controls_in(&page.view_of(case.marks(), View::List)?).into_iter().find(|it| it.is_toggle());
    let (set, read) = (tick(case.earlier)?, tick(case.page)?);
    let state = |it: &explore_sdk::Element| if it.is(States::CHECKED) { "ticked" } else { "not ticked" };
    let was_taken = case.earlier.requests().iter().all(|it| !it.blocked)
        && case.earlier.answers().iter().all(|it| it.is_accepted());
    let verdict = case.verdict(
        RULE,
        "The box in a record's row is as before when the list is loaded again".into(),
        state(&set),
        state(&read),
    );
    was_taken.then(|| Vec::from_iter((state(&set) != state(&read)).then(|| verdict.at(&read))))
}
