//! Values that hardly any app wants, one at a time: first in a new record, and then in an edit.

use super::life::Made;
use explore_sdk::{
    Action, Change, Element, Expectation, Extent, Field, Form, Page, Priority, Probe, Script, ScriptResult, States,
    View, Write, mark, mark_in,
};

pub const SPACES: &str = "spaces only";
const REVERSED: &str = "a reversed range";
const MALFORMED: &str = "a malformed value";
const NEGATIVE: &str = "a negative amount";
const DUPLICATE: &str = "a duplicate";

/// It ends a plan.
const NOT_REMOVABLE: &str = ", not removable";

pub fn probes(page: &Page, form: &Form, target: &Element, first: &Element) -> Vec<Probe> {
    let fields = page.fields_of(target);
    let known = super::latest_record_of(page, target);
    let is_local = known.as_ref().is_some_and(|it| it.storage != "server");
    let stays = known.is_some_and(|it| {
        !is_local
            && it.sightings.iter().any(|it| it.view == "list")
            && it.controls.iter().all(|(_, effect)| effect != "deletes")
    });
    let probe = |class: &str| {
        let subject = if class == DUPLICATE {
            first.clone()
        } else {
            page.element(subjects(page, &fields, class).first()?.element?)?
        };
        // A record with no name might never be found again, so its life tries that in an edit first.
        if class == SPACES && subject.id == first.id && !is_local {
            return None;
        }
        let ending = if stays { NOT_REMOVABLE } else { "" };
        let (summary, reason) = (
            format!("save {class} in \"{}\"", subject.label),
            format!("\"{}\" has only had sensible values", subject.label),
        );
        let probe = Probe::new(target, summary, reason).citing(first).scripted(&format!("{class}{ending}"));
        let name = format!("{class} in {}", super::kind_of(page, first));
        let priority = if class == DUPLICATE { Priority::NORMAL } else { Priority::HIGH };
        Some(probe.variant("").once_as(name).long().provoking().priority(priority))
    };
    let classes = [SPACES, REVERSED, MALFORMED, NEGATIVE]
        .into_iter()
        .chain(form.submit.iter().filter(|it| it.region != "dialog").map(|_| DUPLICATE));
    classes.filter_map(probe).collect()
}

/// The field that a class is about, or the two ends of a range.
fn subjects<'f>(page: &Page, fields: &'f [Field], class: &str) -> Vec<&'f Field> {
    let element =
        |it: &Field| it.element.and_then(|id| page.element(id)).filter(|it| it.is_usable() && it.takes_text());
    let of_kind = |kinds: &[&str]| {
        Vec::from_iter(fields.iter().filter(|it| kinds.contains(&it.kind.as_str()) && element(it).is_some()))
    };
    let that =
        |all: Vec<&'f Field>, is: &dyn Fn(Element) -> bool| all.into_iter().find(|it| element(it).is_some_and(is));
    // Each end may have a time beside its date.
    let position =
        |field: &Field| fields.iter().filter(|it| it.kind != "time" || field.kind == "time").position(|it| it == field);
    let are_neighbours =
        |ends: &[&Field]| matches!(ends, [start, end] if position(start).map(|it| it + 1) == position(end));
    match class {
        SPACES => Vec::from_iter(
            that(of_kind(&["text", "long-text"]), &|it| it.is(States::REQUIRED))
                .or(of_kind(&["text"]).first().copied()),
        ),
        REVERSED => {
            [of_kind(&["date"]), of_kind(&["time"])].into_iter().find(|it| are_neighbours(it)).unwrap_or_default()
        }
        // The browser itself refuses what its own types and limits do not take.
        MALFORMED => Vec::from_iter(that(of_kind(&["phone", "email", "url"]), &|it| {
            !matches!(it.input_type(), "email" | "url") && it.attribute("pattern").is_none()
        })),
        _ => Vec::from_iter(that(of_kind(&["number"]), &|it| {
            it.attribute("min").is_none() && it.is_about_any(&["price", "amount", "quantity"])
        })),
    }
}

pub fn run(script: &mut Script) -> ScriptResult {
    let (class, plan) = (script.plan().split(',').next().unwrap_or_default(), script.plan());
    if plan.ends_with(NOT_REMOVABLE) {
        return Err("its records cannot be removed, so no more are made".into());
    } else if class == DUPLICATE {
        return save_twice(script);
    }
    let opened = script.page();
    script.complete_form()?;
    let (filled, target) = (script.page(), script.target()?);
    let Some((write, keys)) = send(script, &opened, &target, class)? else { return Ok(()) };
    if script.step().outcome_of(&write) != "refused" {
        script.expect(claim(&write, class, &keys));
        return Ok(());
    }
    for field in filled.fields_of(&target).iter().filter(|it| keys.contains(&it.key)) {
        enter(script, &script.target()?, &field.key, &field.value)?;
    }
    let opened = script.start().index();
    let after = script.send_form(Extent::Required)?;
    let write = script.step().write(opened, after.index() - 1).ok_or("the form left the page")?;
    Made::by(script, write)?.map_or(Ok(()), |mut made| {
        in_an_edit(&mut made, class, true, &[])?;
        made.delete()
    })
}

/// For a kind of record whose edits refuse spaces only, as its new ones then should.
pub fn without_a_name(script: &mut Script) -> ScriptResult {
    let opened = script.act(Action::navigate(&script.start().url()))?;
    if !script.target().is_ok_and(|it| it.is_usable() && it.input_type() != "file") {
        return Ok(());
    }
    script.fill_what_is_required()?;
    if let Some((write, keys)) = send(script, &opened, &script.target()?, SPACES)? {
        script.expect(claim(&write, SPACES, &keys).with("refused-elsewhere", true));
    }
    Ok(())
}

/// Changes another field too, which a refusal must leave as it was. One that is empty by now gets an `earlier` text.
/// Says whether it was refused.
pub fn in_an_edit(made: &mut Made, class: &str, was_refused: bool, earlier: &[Field]) -> ScriptResult<bool> {
    let Some(form) = made.form()? else { return Ok(false) };
    let (opened, fields) = (made.script.page(), made.script.page().fields_of(&form));
    let odd = subjects(&opened, &fields, class);
    let loses_its_name = odd.first().is_some_and(|it| fields.iter().find(|it| it.mark().is_some()) == Some(it));
    let has_an_address = form.region != "dialog"
        && opened.view_of(&made.marks, View::List).is_none()
        && mark_in(&opened.url()).is_none()
        && opened.route().contains("{id}");
    if odd.is_empty() || (loses_its_name && made.is_stored && !has_an_address) {
        return Ok(false);
    }
    let can_be_typed = |it: &&Field| it.element.and_then(|id| opened.element(id)).is_some_and(|it| it.is_usable());
    let mut typed = String::new();
    let marked =
        |it: &'_ Field| [it].into_iter().chain(it.counterpart(earlier)).find(|it| it.mark().is_some()).cloned();
    if let Some((other, text)) =
        fields.iter().filter(can_be_typed).filter(|it| !odd.contains(it)).find_map(|it| Some((it, marked(it)?)))
    {
        enter(
            made.script,
            &form,
            &other.key,
            &text.value.replacen(&text.mark().unwrap_or_default(), &mark("refused"), 1),
        )?;
        typed = made.script.typed();
    }
    let form = made.script.page().counterpart(&opened, &form).ok_or("the form left the page")?;
    let Some((write, keys)) = send(made.script, &opened, &form, class)? else { return Ok(false) };
    if made.script.step().outcome_of(&write) == "refused" {
        return made.claim_no_change(&opened, &write.sent, &typed, Some(class)).map(|()| true);
    }
    if loses_its_name && made.is_stored {
        made.script.act(Action::navigate(&opened.url()))?;
    } else {
        made.script.open_record_afresh(&made.mark, View::Form)?;
    }
    let reopened = made.script.page();
    let Some(field) = odd[0].element.and_then(|id| reopened.counterpart(&opened, &opened.element(id)?)) else {
        return Ok(false);
    };
    made.script
        .expect(claim(&write, class, &keys).with("refused-elsewhere", was_refused).with("read-back", field.content()));
    if loses_its_name && mark_in(field.content()).is_none() {
        let named = made.script.fill(&field, &odd[0].value)?;
        let form = named.view_of(&made.marks, View::Form).ok_or("the form left the page")?;
        made.script.write_record(&form, Change::Plain, &[String::new()])?;
    }
    Ok(false)
}

fn claim(write: &Write, class: &str, keys: &[String]) -> Expectation {
    let claim =
        Expectation::new("record-sensible", format!("a form takes no value that is {class}")).since(&write.sent);
    claim.with("opened", write.opened.index()).with("class", class).with("keys", keys.join("\t"))
}

/// Puts the doubtful value into a form and sends it, unless the form itself will not have it.
fn send<'a>(
    script: &mut Script<'a>,
    opened: &Page,
    member: &Element,
    class: &str,
) -> ScriptResult<Option<(Write<'a>, Vec<String>)>> {
    let (page, fields) = (script.page(), script.page().fields_of(member));
    let odd = subjects(&page, &fields, class);
    let values = match (class, &odd[..]) {
        (REVERSED, [start, end]) if !start.value.is_empty() && start.value != end.value => {
            vec![end.value.as_str(), &start.value]
        }
        (SPACES, [_]) => vec!["   "],
        (MALFORMED, [_]) => vec!["not valid"],
        (NEGATIVE, [_]) => vec!["-3"],
        _ => return Ok(None),
    };
    for (field, value) in odd.iter().zip(&values) {
        let member = script.page().counterpart(&page, member).ok_or("the form left the page")?;
        enter(script, &member, &field.key, value)?;
    }
    let filled = script.page();
    let field = odd[0]
        .element
        .and_then(|id| filled.counterpart(&page, &page.element(id)?))
        .filter(|it| it.content().trim() == values[0].trim());
    let Some(submission) = field.and_then(|it| Form::holding(&filled, &it)?.submission()) else { return Ok(None) };
    script.act(submission)?;
    Ok(script
        .step()
        .write(opened.index(), filled.index())
        .map(|write| (write, odd.iter().map(|it| it.key.clone()).collect())))
}

fn enter(script: &mut Script, member: &Element, key: &str, value: &str) -> ScriptResult {
    let page = script.page();
    let field = page.fields_of(member).into_iter().find(|it| it.key == key).and_then(|it| page.element(it.element?));
    script.fill(&field.ok_or("a field left the page")?, value).map(drop)
}

/// A probe gets the same marks each time that it asks for them. Taking both is fine, and a crash is not.
fn save_twice(script: &mut Script) -> ScriptResult {
    let start = script.start();
    script.send_form(Extent::Required)?;
    if script.target().is_err() || script.page().url() != start.url() {
        script.act(Action::navigate(&start.url()))?;
    }
    script.fill_what_is_required()?;
    let submission = Form::holding(&script.page(), &script.target()?).and_then(|form| form.submission());
    submission.map_or(Ok(()), |it| script.act(it).map(drop))
}
