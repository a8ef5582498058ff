//! Forms: a blank one is filled in and sent, and one that holds a record is changed and saved.

use super::ADVANCING;
use explore_sdk::{
    Action, Element, ElementId, Expectation, Extent, Form, OncePer, Page, Priority, Probe, Script, ScriptResult,
    States, mark, mark_in,
};

const SEARCH: &str = "search";
const EDIT: &str = "edit";
const FILL: &str = "fill";
const BARE: &str = "bare";
const ENTER: &str = "enter";
const SUFFIX: &str = "-edited";
/// The host reads no more of a field's text than this, so a longer one would be saved cut off.
const LONGEST_VALUE: usize = 2000;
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
            let blanks: Vec<_> = form.blanks(page).into_iter().map(|(field, _)| field).collect();
            probes.extend(probe(page, form, &blanks));
            probes.extend(bare_probe(form, &blanks));
            probes.extend(enter_probe(page, form, &blanks));
        }
    }
    (probes, handled)
}

fn probe(page: &Page, form: &Form, blanks: &[Element]) -> Option<Probe> {
    let first = form.fields.iter().find(|field| field.is_usable())?;
    let target = form.submit.as_ref().unwrap_or(first);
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
    if let Some(field) = editable(form).filter(|field| holds_a_record(form, field, blanks)) {
        let summary = format!("change \"{}\" from \"{:.60}\" and save", field.label, field.content());
        let reason = format!("\"{}\" holds a stored value that can be edited", field.label);
        let probe = Probe::new(target, summary, reason).citing(field).scripted(EDIT);
        return Some(probe.once_per(OncePer::Page).about("edit").about("form").priority(EDIT_PRIORITY));
    }
    let shown = if blanks.is_empty() { &form.fields } else { blanks };
    let names: Vec<_> = shown.iter().take(4).map(|field| field.label.as_str()).collect();
    let how = form.submit.as_ref().map_or("Enter".into(), |submit| format!("\"{}\"", submit.label));
    let summary =
        format!("fill in {}{} and submit with {how}", names.join(", "), if shown.len() > 4 { ", …" } else { "" });
    let reason =
        format!("the form of \"{}\" has {} empty field(s) and was not submitted yet", first.label, blanks.len());
    let priority = match first.region.as_str() {
        _ if target.is_about_any(ADVANCING) => Priority::VERY_HIGH,
        "contentinfo" => Priority::LOWEST.raised(),
        _ if blanks.is_empty() || form.has_password() => Priority::LOW,
        _ => Priority::HIGH.raised(),
    };
    // The steps of a wizard share a route and a button.
    let probe = Probe::new(target, summary, reason).citing(first).scripted(FILL);
    Some(probe.variant(format!("from {}", first.label)).about("form").priority(priority))
}

/// An optional field that is left empty takes a path of its own through the server.
fn bare_probe(form: &Form, blanks: &[Element]) -> Option<Probe> {
    let submit = form.creating_button().filter(|it| !it.is_about_any(ADVANCING))?;
    let (needed, optional): (Vec<_>, Vec<_>) = blanks.iter().partition(|it| form.may_need(it));
    let (first, spared) = (needed.first()?, optional.iter().find(|it| it.takes_text())?);
    let summary = format!("fill in only what is required and submit with \"{}\"", submit.label);
    let probe = Probe::new(submit, summary, format!("\"{}\" is optional", spared.label)).citing(first);
    Some(probe.scripted(BARE).priority(Priority::NORMAL.lowered()))
}

/// A button that only stands near a lone field may have nothing to do with it.
fn enter_probe(page: &Page, form: &Form, blanks: &[Element]) -> Option<Probe> {
    let ([field], [_]) = (form.fields.as_slice(), blanks) else { return None };
    let is_a_guess = form.submit.as_ref()?.topics.is_empty() && page.element(form.container)?.tag != "form";
    let probe = Probe::new(field, format!("fill in {} and press Enter", field.label), "no <form> ties it to a button");
    (is_a_guess && field.tag == "input" && field.takes_text()).then(|| probe.scripted(ENTER).priority(Priority::LOW))
}

/// A mark shows it in any language. Otherwise most of the form is filled in, and its button saves.
fn holds_a_record(form: &Form, field: &Element, blanks: &[Element]) -> bool {
    let is_complete = blanks.iter().all(|it| !it.is(States::REQUIRED));
    match &form.submit {
        Some(submit) if submit.is_about_any(ADVANCING) => false,
        _ if mark_in(field.content()).is_some() => is_complete,
        submit => is_complete && blanks.len() * 2 < form.fields.len() && submit.iter().all(|it| it.is_about("save")),
    }
}

pub fn submit(script: &mut Script) -> ScriptResult {
    match script.plan() {
        SEARCH => search(script),
        EDIT => edit_and_look_again(script),
        ENTER => {
            script.complete_form()?;
            script.act(Action::press(&script.target()?, "Enter")).map(drop)
        }
        BARE => script.send_form(Extent::Required).map(drop),
        _ => script.send_form(Extent::All).map(drop),
    }
}

fn search(script: &mut Script) -> ScriptResult {
    let word = script.page().searchable_word().unwrap_or_else(|| "sample".into());
    let page = script.fill(&script.target()?, &word)?;
    let form = Form::holding(&page, &script.target()?).ok_or("the form left the page")?;
    script.act(form.submission().ok_or("its button stays disabled")?).map(drop)
}

/// Changes a few stored values, saves, and opens the form afresh.
fn edit_and_look_again(script: &mut Script) -> ScriptResult {
    let (start, first) = (script.page(), script.cited(1)?);
    let form = Form::holding(&start, &first).ok_or("the form left the page")?;
    let is_harmless = |it: &&Element| {
        let has_a_text = it.takes_text() && !it.content().is_empty();
        it.id != first.id && has_a_text && it.is_usable() && it.is_about_any(&["phone", "city", "last-name"])
    };
    let fields: Vec<_> = [&first].into_iter().chain(form.fields.iter().filter(is_harmless).take(3)).collect();
    for field in &fields {
        let field = script.page().counterpart(&start, field).ok_or("a field left the page")?;
        script.fill(&field, &changed(&field))?;
    }
    let filled = script.page();
    let saved = script.send_form(Extent::None)?;
    // After a refusal, the values that were saved are no longer those that were typed here.
    if form.submit.is_none() || start.is_about("add") || saved.index() > filled.index() + 1 {
        return Ok(());
    }
    let has_stayed = saved.url() == start.url() && saved.answers().iter().all(|it| it.request.kind != "document");
    let has_moved_it = mark_in(&start.url()).is_some() && saved.url() != start.url();
    let is_in_a_dialog = first.region == "dialog";
    if has_moved_it || is_in_a_dialog {
        return Ok(());
    }
    script.act(if has_stayed { Action::reload() } else { Action::navigate(&start.url()) })?;
    for field in fields.iter().filter_map(|field| filled.counterpart(&start, field)) {
        script.expect(
            Expectation::new("saved", format!("\"{}\" keeps what was saved", field.label)).of(&field).since(&filled),
        );
    }
    Ok(())
}

/// A text with a mark gets a new one, which leaves any syntax around it whole, and which a replay can renew.
fn changed(field: &Element) -> String {
    match field.content() {
        text if field.is_about("phone") => if text.ends_with('3') { "2025550144" } else { "2025550143" }.into(),
        text if let Some(old) = mark_in(text) => text.replacen(&old, &mark("edited"), 1),
        text if text.contains(SUFFIX) => text.replacen(SUFFIX, "", 1),
        text => format!("{text}{SUFFIX}"),
    }
}

/// Free text, which a suffix leaves valid. Long text is least likely to be an identifier.
fn editable(form: &Form) -> Option<&Element> {
    let is_free_text = |field: &&Element| {
        field.is_usable()
            && field.takes_text()
            && matches!(field.input_type(), "text" | "")
            && field.attribute("widget").is_none_or(|it| it == "editor")
            && (field.content().starts_with(char::is_alphabetic) || mark_in(field.content()).is_some())
            && field.content().chars().count() < LONGEST_VALUE
            && !field.is_about_any(&["email", "username", "website", "country", "postcode"])
    };
    form.fields.iter().filter(is_free_text).min_by_key(|it| (mark_in(it.content()).is_none(), it.tag != "textarea"))
}
