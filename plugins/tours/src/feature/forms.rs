//! Forms: filled with plausible values and submitted.

use super::ADVANCING;
use explore_sdk::{
    Action, Element, ElementId, Expectation, Form, OncePer, Page, Priority, Probe, Script, ScriptResult, States,
};

const SEARCH: &str = "search";
const EDIT: &str = "edit";
const FILL: &str = "fill";
const BARE: &str = "bare";
/// One action of a probe is kept for the submit.
const MOST_FILLS: usize = 11;
/// Editing a stored record comes after advancing a flow, and before filling in any other form.
const EDIT_PRIORITY: Priority = Priority::new(0.75);

/// A probe for each form, and the controls that those probes take care of.
pub fn probes(page: &Page, forms: &[Form]) -> (Vec<Probe>, Vec<ElementId>) {
    let (mut probes, mut handled) = (Vec::new(), Vec::new());
    for form in forms {
        let buys = form.submit.as_ref().is_some_and(|submit| submit.is_about("add-to-cart"));
        let acts_on_change = form.submit.is_none() && !form.fields.iter().any(Element::takes_text);
        if buys || acts_on_change || form.fields.iter().all(Element::is_quantity) {
            continue;
        }
        let narrows = form.is_search() || form.narrowing_button().is_some();
        let submitted_together = |field: &&Element| field.takes_text() || !narrows;
        handled.extend(form.fields.iter().filter(submitted_together).chain(&form.submit).map(|member| member.id));
        // Signing up would replace the session of an account that was given.
        if !form.is_sign_in() && (!form.has_password() || page.identity() == "anonymous") {
            probes.extend(probe(page, form));
            probes.extend(bare_probe(page, form));
        }
    }
    (probes, handled)
}

fn probe(page: &Page, form: &Form) -> Option<Probe> {
    let first = form.fields.iter().find(|field| field.is_usable())?;
    let target = form.submit.as_ref().unwrap_or(first);
    let blanks = form.blanks(page);
    if form.is_search() {
        let field = form.fields.iter().find(|field| field.takes_text() && field.is_usable())?;
        let word = page.searchable_word().unwrap_or_else(|| "sample".into());
        let reason = format!("\"{}\" searches what this page lists", field.label);
        return Some(
            Probe::new(field, format!("search for \"{word}\" in \"{}\"", field.label), reason)
                .scripted(SEARCH)
                .priority(Priority::LOW.raised()),
        );
    }
    if let Some(field) =
        editable(form).filter(|_| is_filled_in(form, &blanks) && (target.is_about("save") || form.submit.is_none()))
    {
        let summary = format!("change \"{}\" from \"{}\" and save", field.label, field.content());
        let reason = format!("\"{}\" holds a stored value that can be edited", field.label);
        let probe = Probe::new(target, summary, reason).citing(field).scripted(EDIT);
        return Some(probe.once_per(OncePer::Page).about("edit").priority(EDIT_PRIORITY));
    }
    let shown =
        if blanks.is_empty() { form.fields.iter().collect() } else { Vec::from_iter(blanks.iter().map(|it| &it.0)) };
    let names: Vec<_> = shown.iter().take(4).map(|field| field.label.as_str()).collect();
    let how = form.submit.as_ref().map_or("Enter".into(), |submit| format!("\"{}\"", submit.label));
    let summary =
        format!("fill in {}{} and submit with {how}", names.join(", "), if shown.len() > 4 { ", …" } else { "" });
    let reason =
        format!("the form of \"{}\" has {} empty field(s) and was not submitted yet", first.label, blanks.len());
    let priority = match target.region.as_str() {
        _ if target.is_about_any(ADVANCING) => Priority::VERY_HIGH,
        "contentinfo" => Priority::LOWEST.raised(),
        _ if blanks.is_empty() || form.has_password() => Priority::LOW,
        _ => Priority::HIGH.raised(),
    };
    // The steps of a wizard share a route and a button; a form too long for one probe is finished by the next.
    let needed = blanks.iter().filter(|(field, _)| form.may_need(field)).count();
    let part = if needed > MOST_FILLS { format!(" ({needed} left)") } else { String::new() };
    let probe = Probe::new(target, summary, reason).citing(first).scripted(FILL);
    Some(probe.variant(format!("from {}{part}", first.label)).about("form").priority(priority))
}

/// An optional field that is left empty takes a path of its own through the server.
fn bare_probe(page: &Page, form: &Form) -> Option<Probe> {
    let submit = form.creating_button().filter(|it| !it.is_about_any(ADVANCING))?;
    let blanks = form.blanks(page);
    let (needed, optional): (Vec<_>, Vec<_>) = blanks.iter().map(|it| &it.0).partition(|it| form.may_need(it));
    let (first, spared) = (needed.first()?, optional.iter().find(|it| it.takes_text())?);
    let summary = format!("fill in only what is required and submit with \"{}\"", submit.label);
    let probe = Probe::new(submit, summary, format!("\"{}\" is optional", spared.label)).citing(first);
    (needed.len() <= MOST_FILLS).then(|| probe.scripted(BARE).about("form").priority(Priority::NORMAL.lowered()))
}

/// Whether it shows a stored record: nothing that it needs is empty, and most of it is not.
fn is_filled_in(form: &Form, blanks: &[(Element, Action)]) -> bool {
    blanks.len() * 2 < form.fields.len() && blanks.iter().all(|(field, _)| !field.is(States::REQUIRED))
}

pub fn submit(script: &mut Script) -> ScriptResult {
    match script.plan() {
        SEARCH => {
            let word = script.page().searchable_word().unwrap_or_else(|| "sample".into());
            script.fill(&script.target()?, &word)?;
        }
        EDIT => return edit_and_look_again(script),
        BARE => script.fill_what_is_required()?,
        _ if script.complete_form()?.is_none() => return Ok(()),
        _ => {}
    }
    let form = Form::holding(&script.page(), &script.target()?).ok_or("the form left the page")?;
    let page = script.act(form.submission().ok_or("the form cannot be submitted with plausible values")?)?;
    let still_there = script.target().ok().and_then(|target| Form::holding(&page, &target));
    match still_there.iter().flat_map(|form| &form.fields).find(|field| field.is(States::INVALID)) {
        Some(field) => {
            Err(format!("the form did not accept \"{}\" for \"{}\"", field.content(), field.label).as_str().into())
        }
        None => Ok(()),
    }
}

/// Changes a few stored values, saves, and opens the form afresh.
fn edit_and_look_again(script: &mut Script) -> ScriptResult {
    let (start, first) = (script.page(), script.cited(1)?);
    let form = Form::holding(&start, &first).ok_or("the form left the page")?;
    let is_harmless = |it: &&Element| {
        it.id != first.id && it.takes_text() && it.is_usable() && it.is_about_any(&["phone", "city", "last-name"])
    };
    let fields: Vec<_> = [&first].into_iter().chain(form.fields.iter().filter(is_harmless).take(3)).collect();
    for field in &fields {
        let field = script.page().counterpart(&start, field).ok_or("a field left the page")?;
        script.fill(&field, &changed(&field))?;
    }
    let filled = script.page();
    let form = Form::holding(&filled, &script.target()?).ok_or("the form left the page")?;
    let saved = script.act(form.submission().ok_or("the form cannot be submitted with plausible values")?)?;
    if form.submit.is_none() || start.is_about("add") {
        return Ok(());
    }
    let has_stayed = saved.url() == start.url() && saved.answers().iter().all(|it| it.request.kind != "document");
    script.act(if has_stayed { Action::reload() } else { Action::navigate(&start.url()) })?;
    for field in fields.iter().filter_map(|field| filled.counterpart(&start, field)) {
        script.expect(
            Expectation::new("saved", format!("\"{}\" keeps what was saved", field.label)).of(&field).since(&filled),
        );
    }
    Ok(())
}

fn changed(field: &Element) -> String {
    match field.content() {
        text if field.is_about("phone") => if text.ends_with('3') { "2025550144" } else { "2025550143" }.into(),
        text => text.strip_suffix("-edited").map_or_else(|| format!("{text}-edited"), Into::into),
    }
}

/// Free text, which a suffix leaves valid. Long text is least likely to be an identifier.
fn editable(form: &Form) -> Option<&Element> {
    let is_free_text = |field: &&Element| {
        field.is_usable()
            && field.is(States::FIELD)
            && (field.tag == "textarea" || matches!(field.input_type(), "text" | "") && field.tag == "input")
            && field.content().starts_with(char::is_alphabetic)
            && !field.is_about_any(&["email", "username", "website", "country", "postcode"])
    };
    form.fields.iter().filter(is_free_text).min_by_key(|field| field.tag != "textarea")
}
