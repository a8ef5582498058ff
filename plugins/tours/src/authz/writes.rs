//! Has the owner's page make each write to a record, holds it back, and has every role send it.

use super::record::open;
use super::trial::{Address, Trial, Write};
use crate::records::first_text_of_a_new_record;
use explore_sdk::{Action, Call, Change, Element, Field, Page, Script, ScriptResult, View};

/// The write of a form that was filled in.
pub struct Held {
    pub call: Call,
    /// The first that was typed, with the name of its field.
    mark: String,
    field: String,
}

impl Held {
    fn try_as(
        &self,
        trial: &mut Trial,
        operation: &'static str,
        read_backs: Vec<Call>,
        senders: &[String],
    ) -> ScriptResult {
        let call = |sign: &str| self.call.clone().signed(sign);
        let write = Write { operation, call: &call, mark: &self.mark, read_backs, control: self.field.clone() };
        trial.write(&write, senders).map(drop)
    }
}

fn hold_form(script: &mut Script, member: &Element, change: Change, keys: &[String]) -> ScriptResult<Option<Held>> {
    let start = script.page().index() as usize;
    let call = script.hold_write(|script| script.write_record(member, change, keys).map(drop))?;
    let typed = script.step().turns().take(script.page().index() as usize).skip(start).find_map(|turn| {
        let mark =
            turn.action.value.rmatch_indices("zq").find_map(|(at, _)| explore_sdk::mark_in(&turn.action.value[at..]));
        let field = turn.target.filter(|_| turn.action.kind == "fill")?;
        Some((mark?, field.attribute("name").unwrap_or_default().into()))
    });
    Ok(call.zip(typed).map(|(call, (mark, field))| Held { call, mark, field }))
}

/// Holds back an edit of one text, and returns it with the mark that the text has had.
pub fn hold_an_edit(trial: &mut Trial, marks: &[String]) -> ScriptResult<Option<(Held, String)>> {
    let Some(page) = open(trial.script, marks, View::Form)? else { return Ok(None) };
    let Some(form) = page.view_of(&marks.join(" "), View::Form) else { return Ok(None) };
    // Another name would be another address, and another label in its lists.
    let can_be_changed = |field: &Field| {
        let is_in_an_address =
            |mark: &str| trial.shown.iter().any(|it| it.address.view != "search" && it.address.url.contains(mark));
        let is_usable = field.element.and_then(|id| page.element(id)).is_some_and(|it| it.is_usable());
        is_usable && field.mark().is_some_and(|mark| !is_in_an_address(&mark) && !trial.read_back(&mark).is_empty())
    };
    let Some(field) = page.fields_of(&form).into_iter().rfind(can_be_changed) else { return Ok(None) };
    Ok(hold_form(trial.script, &form, Change::Plain, std::slice::from_ref(&field.key))?.zip(field.mark()))
}

pub fn edit(trial: &mut Trial, marks: &[String]) -> ScriptResult {
    let Some((held, old_mark)) = hold_an_edit(trial, marks)? else { return Ok(()) };
    let senders = [trial.senders(held.call.url()), vec![trial.owner.clone()]].concat();
    held.try_as(trial, "edit", trial.read_back(&old_mark), &senders)?;
    trial.signs += &format!("\n{}", held.mark);
    Ok(())
}

/// Something under the record, such as a comment.
pub fn add_a_child(trial: &mut Trial, marks: &[String]) -> ScriptResult {
    let first_text = |page: &Page| {
        page.view_of(&marks.join(" "), View::Page)?;
        let first = page.forms().iter().find_map(|form| first_text_of_a_new_record(page, form));
        // A list may show one record beside the form for the next.
        first.filter(|it| trial.script.start().route() != page.route() || it.label != label_of_the_first(trial.script))
    };
    let seen = &trial.script.step().pages()[..=trial.script.page().index() as usize];
    let Some(label) = seen.iter().rev().filter(|it| it.answer().is_none()).find_map(first_text).map(|it| it.label)
    else {
        return Ok(());
    };
    let Some(page) = open(trial.script, marks, View::Page)? else { return Ok(()) };
    let first =
        page.forms().iter().filter_map(|form| first_text_of_a_new_record(&page, form)).find(|it| it.label == label);
    let Some(first) = first else { return Ok(()) };
    let Some(held) = hold_form(trial.script, &first, Change::Distinct, &[])? else { return Ok(()) };
    let is_its_list = |it: &explore_sdk::Answer| {
        !it.is_write() && it.request.url.split('?').next() == held.call.url().split('?').next()
    };
    let in_the_api = page.answers().into_iter().find(|it| is_its_list(it) && !it.json.is_null());
    let read_backs = in_the_api.map_or_else(|| trial.read_back(&trial.signs), |it| vec![Call::get(it.request.url)]);
    let senders = [trial.senders(held.call.url()), vec![trial.owner.clone()]].concat();
    held.try_as(trial, "child", read_backs, &senders)
}

fn label_of_the_first(script: &Script) -> String {
    let start = script.start();
    start
        .forms()
        .iter()
        .find_map(|form| first_text_of_a_new_record(&start, form))
        .map(|it| it.label)
        .unwrap_or_default()
}

/// With a button such as "Close", on its page or in its row.
pub fn change_its_state(trial: &mut Trial, marks: &[String]) -> ScriptResult {
    let all = marks.join(" ");
    let button_on = |page: &Page, view| {
        let changes_it = |it: &Element| {
            let is_a_button = it.role == "button" || it.attribute("data-method").is_some();
            let says_so = it.is_about_any(&["complete", "toggle", "change-status", "publish"])
                && !it.is_about_any(&["delete", "all"]);
            let is_a_tick =
                view == View::List && it.is_toggle() && page.select("thead input[type=checkbox]").is_empty();
            it.is_usable()
                && it.attribute("aria-expanded").is_none()
                && matches!(it.region.as_str(), "main" | "" | "dialog")
                && ((is_a_button && says_so) || is_a_tick)
        };
        page.controls_in(&page.view_of(&all, view)?).into_iter().find(changes_it)
    };
    let seen = &trial.script.step().pages()[..=trial.script.page().index() as usize];
    let has_one = |view: &View| {
        seen.iter().any(|it| it.requests().iter().all(|it| it.kind != "direct") && button_on(it, *view).is_some())
    };
    let Some(view) = [View::Page, View::List].into_iter().find(has_one) else { return Ok(()) };
    let Some(button) = open(trial.script, marks, view)?.and_then(|page| button_on(&page, view)) else { return Ok(()) };
    let Some(held) = trial.script.hold_write(|script| script.click(&button).map(drop))? else { return Ok(()) };
    let read_backs = match trial.view(view.name()) {
        Some(shown) if shown.to_its_owner.json.is_null() => vec![shown.address.call.clone()],
        _ => trial.read_back(&trial.signs),
    };
    let write = Write { operation: "state", call: &|_| held.clone(), mark: "", read_backs, control: button.name };
    trial.write_as_everyone(&write, held.url()).map(drop)
}

pub fn delete(trial: &mut Trial, mark: &str) -> ScriptResult {
    let view = if trial.view("page").is_some() { View::Page } else { View::List };
    trial.script.open_record_afresh(mark, view)?;
    let Some(held) = trial.script.hold_write(|script| script.remove_record(mark).map(drop))? else { return Ok(()) };
    let read_backs = trial.read_back(&trial.signs);
    let write = Write { operation: "delete", call: &|_| held.clone(), mark: "", read_backs, control: String::new() };
    trial.write_as_everyone(&write, held.url()).map(drop)
}

/// A role that has the form makes records of its own with it, so only the others send it.
pub fn create(trial: &mut Trial, start: &Page) -> ScriptResult {
    let lists: Vec<_> = trial.shown.iter().filter(|it| it.address.view == "list").take(2).collect();
    let read_backs: Vec<_> = lists.iter().map(|it| it.address.call.clone()).collect();
    let is_barred = |page: &Page| page.answer().is_some_and(|it| matches!(it.status, 401 | 403));
    let barred: Vec<_> =
        lists.iter().take(1).flat_map(|it| &it.to_strangers).filter(|it| is_barred(it)).map(Page::identity).collect();
    let form = Address::of_a_page(&start.url(), "form").call;
    let roles = [vec![trial.owner.clone()], trial.strangers.clone()].concat();
    let pages = trial.script.send_all(roles.iter().map(|role| form.clone().by(role)))?;
    let name = start.forms().iter().find_map(|form| first_text_of_a_new_record(start, form));
    let name = name.as_ref().and_then(|it| it.attribute("name")).unwrap_or_default();
    let has_the_form =
        |page: &Page| page.answer().is_some_and(|it| it.is_ok() && it.html().fields.iter().any(|it| it.name == name));
    let is_in_the_html = has_the_form(&pages[0]);
    let lacking =
        pages[1..].iter().filter(|it| if is_in_the_html { !has_the_form(it) } else { barred.contains(&it.identity()) });
    let senders: Vec<_> = lacking.map(Page::identity).collect();
    if senders.is_empty() || read_backs.is_empty() {
        return Ok(());
    }
    let page = trial.script.act(Action::navigate(&start.url()))?;
    let Some(first) = page.forms().iter().find_map(|form| first_text_of_a_new_record(&page, form)) else {
        return Ok(());
    };
    let Some(held) = hold_form(trial.script, &first, Change::Distinct, &[])? else { return Ok(()) };
    held.try_as(trial, "create", read_backs, &senders)
}
