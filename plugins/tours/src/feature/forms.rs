//! Forms: filled with plausible values and submitted.

use super::ADVANCING;
use explore_sdk::{Element, ElementId, Form, OncePer, Page, Probe, Script, ScriptResult, States};

const SEARCH: &str = "search";
const EDIT: &str = "edit";
const FILL: &str = "fill";
/// One action of a probe is kept for the submit.
const MOST_FILLS: usize = 11;

/// A probe for each form, and the controls that those probes take care of.
pub fn probes(page: &Page) -> (Vec<Probe>, Vec<ElementId>) {
    let (mut probes, mut handled) = (Vec::new(), Vec::new());
    for form in page.forms() {
        let buys = form.submit.as_ref().is_some_and(|submit| submit.is_about("add-to-cart"));
        let acts_on_change = form.submit.is_none() && !form.fields.iter().any(Element::takes_text);
        if buys || acts_on_change || form.fields.iter().all(Element::is_quantity) {
            continue;
        }
        let submitted_together = |field: &&Element| field.takes_text() || !is_search(&form);
        handled.extend(form.fields.iter().filter(submitted_together).chain(&form.submit).map(|member| member.id));
        // Signing up would replace the session of an account that was given.
        if !form.is_sign_in() && (!form.has_password() || page.identity() == "anonymous") {
            probes.extend(probe(page, &form));
        }
    }
    (probes, handled)
}

fn probe(page: &Page, form: &Form) -> Option<Probe> {
    let first = form.fields.iter().find(|field| field.is_usable())?;
    let target = form.submit.as_ref().unwrap_or(first);
    let blanks = form.blanks(page);
    if is_search(form) {
        let field = form.fields.iter().find(|field| field.takes_text() && field.is_usable())?;
        let word = page.searchable_word().unwrap_or_else(|| "sample".into());
        let reason = format!("\"{}\" searches what this page lists", field.label);
        return Some(
            Probe::new(field, format!("search for \"{word}\" in \"{}\"", field.label), reason)
                .scripted(SEARCH)
                .priority(0.4),
        );
    }
    if let Some(field) =
        editable(form).filter(|_| blanks.is_empty() && (target.is_about("save") || form.submit.is_none()))
    {
        let summary = format!("change \"{}\" from \"{}\" and save", field.label, field.content());
        let reason = format!("\"{}\" holds a stored value that can be edited", field.label);
        let probe = Probe::new(target, summary, reason).citing(field).scripted(EDIT);
        return Some(probe.once_per(OncePer::Page).about("edit").priority(0.75));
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
        _ if target.is_about_any(ADVANCING) => 0.85,
        "contentinfo" => 0.15,
        _ if blanks.is_empty() || form.has_password() => 0.35,
        _ => 0.7,
    };
    // The steps of a wizard share a route and a button; a form too long for one probe is finished by the next.
    let needed = blanks.iter().filter(|(field, _)| form.may_need(field)).count();
    let part = if needed > MOST_FILLS { format!(" ({needed} left)") } else { String::new() };
    let probe = Probe::new(target, summary, reason).citing(first).scripted(FILL);
    Some(probe.variant(format!("from {}{part}", first.label)).about("form").priority(priority))
}

pub fn submit(script: &mut Script) -> ScriptResult {
    match script.plan() {
        SEARCH => {
            let word = script.page().searchable_word().unwrap_or_else(|| "sample".into());
            script.fill(&script.target()?, &word)?;
        }
        EDIT => {
            let field = script.cited(1)?;
            script.fill(&field, &format!("{}-edited", field.content()))?;
        }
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

fn is_search(form: &Form) -> bool {
    let mut typed = form.fields.iter().filter(|field| field.takes_text());
    let submit_searches = form.submit.as_ref().is_some_and(|submit| submit.is_about("search"));
    matches!((typed.next(), typed.next()), (Some(only), None) if submit_searches || only.is_about_any(&["search", "filter"]))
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
