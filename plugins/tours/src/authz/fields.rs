//! Has a record's owner send the fields that only another role's form for it has.

use super::record::Made;
use super::trial::Trial;
use super::writes::hold_an_edit;
use explore_sdk::{Expectation, HtmlField, ScriptResult, mentions_any};

const MOST_FIELDS: usize = 4;

pub fn send_those_of_other_roles<'a>(trial: &mut Trial<'_, 'a>, made: &Made<'a>) -> ScriptResult {
    let Some(form) = trial.view("form").or(trial.view("page")) else { return Ok(()) };
    let is_a_candidate = |page: &&explore_sdk::Page| {
        let count = |text: &str| text.matches(" name=").count();
        page.answer().is_some_and(|it| {
            it.is_ok() && it.shows_any(&trial.signs) && count(&it.text) > count(&form.to_its_owner.text)
        })
    };
    let further = form.to_strangers.iter().filter(is_a_candidate).find_map(|page| {
        let (own, theirs) = (form.to_its_owner.html().fields, page.answer()?.html().fields);
        let further = theirs.into_iter().filter(|field| own.iter().all(|it| it.name != field.name));
        // A page has other forms too, whose fields are named for other records.
        let record_of = |field: &HtmlField| field.name.split_once('[').map(|it| it.0.to_string());
        let further = further.filter(|field| own.iter().any(|it| record_of(it) == record_of(field)));
        let values: Vec<_> = further.filter_map(|it| Some((another_value(&it)?, it.name))).take(MOST_FIELDS).collect();
        (!values.is_empty()).then(|| (page.clone(), values))
    });
    let (Some((theirs, values)), address) = (further, form.address.call.clone()) else { return Ok(()) };
    let Some((held, _)) = hold_an_edit(trial, made)? else { return Ok(()) };
    let call = values.iter().fold(held.call, |call, (value, name)| call.field(name, value));
    let pages = trial.script.send_all([call.by(&trial.owner), address.by(&theirs.identity())])?;
    for (value, name) in values {
        let claim =
            Expectation::new("role-sets", "a field that a role's form lacks is ignored when that role sends it");
        trial.script.expect(claim.since(&pages[0]).at(&pages[1]).with_value(value).with("field", name));
    }
    Ok(())
}

fn another_value(field: &HtmlField) -> Option<String> {
    let acts = mentions_any(&field.name, &["delete", "password", "notify", "send", "search", "transfer"]);
    match field.kind.as_str() {
        _ if acts || field.name == "id" => None,
        "checkbox" if field.value.is_none() => field.choices.first().cloned(),
        "select" => field.choices.iter().rfind(|it| !it.is_empty() && Some(*it) != field.value.as_ref()).cloned(),
        "text" | "textarea" | "number" => Some("41".into()).filter(|it| Some(it) != field.value.as_ref()),
        _ => None,
    }
}
