//! Has the owner's page make each write to a record, holds it back, and has every role send it.

use super::functions::everyone;
use super::record::Made;
use super::trial::{Address, Shown, Trial, Write};
use crate::records::first_text_of_a_new_record;
use explore_sdk::{
    Action, Answer, Call, Change, Element, Field, Hold, Page, Script, ScriptResult, View, mentions, path_of, role_name,
};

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
    let call = script.hold_write(Hold::Forms, |script| script.write_record(member, change, keys).map(drop))?;
    let typed = script.step().turns().take(script.page().index() as usize).skip(start).find_map(|turn| {
        let mark =
            turn.action.value.rmatch_indices("zq").find_map(|(at, _)| explore_sdk::mark_in(&turn.action.value[at..]));
        let field = turn.target.filter(|_| turn.action.kind == "fill")?;
        Some((mark?, field.attribute("name").unwrap_or_default().into()))
    });
    Ok(call.zip(typed).map(|(call, (mark, field))| Held { call, mark, field }))
}

/// Holds back an edit of one text, and returns it with the requests that would show it.
pub fn hold_an_edit<'a>(trial: &mut Trial<'_, 'a>, made: &Made<'a>) -> ScriptResult<Option<(Held, Vec<Call>)>> {
    let Some(page) = made.open(trial.script, View::Form)? else { return Ok(None) };
    let Some(form) = page.view_of(&made.marks, View::Form) else { return Ok(None) };
    let mut fields = page.fields_of(&form);
    fields.retain(|it| it.element.and_then(|id| page.element(id)).is_some_and(|it| it.is_usable()));
    // Another name would be another address.
    let is_in_a_path =
        |mark: &String| trial.shown.iter().any(|it| it.address.url.split('?').take(1).any(|it| it.contains(mark)));
    let of_a_marked = |field: &Field| {
        let read_backs = trial.read_back(&field.mark().filter(|it| !is_in_a_path(it))?);
        (!read_backs.is_empty()).then(|| (field.key.clone(), read_backs))
    };
    let of_a_blank = || {
        let blank = fields.iter().filter(|it| it.value.is_empty()).min_by_key(|it| it.kind != "long-text");
        Some((
            blank.filter(|it| it.kind.ends_with("text"))?.key.clone(),
            vec![trial.view("form")?.address.call.clone()],
        ))
    };
    let Some((key, read_backs)) = fields.iter().rev().find_map(of_a_marked).or_else(of_a_blank) else {
        return Ok(None);
    };
    Ok(hold_form(trial.script, &form, Change::Plain, &[key])?.map(|held| (held, read_backs)))
}

pub fn edit<'a>(trial: &mut Trial<'_, 'a>, made: &Made<'a>) -> ScriptResult {
    let Some((held, read_backs)) = hold_an_edit(trial, made)? else { return Ok(()) };
    held.try_as(trial, "edit", read_backs, &trial.everyone(held.call.url()))?;
    trial.signs += &format!("\n{}", held.mark);
    Ok(())
}

fn first_text_on(page: &Page) -> Option<Element> {
    page.forms().iter().find_map(|form| first_text_of_a_new_record(page, form))
}

/// Something under the record, such as a comment.
pub fn add_a_child<'a>(trial: &mut Trial<'_, 'a>, made: &Made<'a>) -> ScriptResult {
    // A list may show one record beside the form for the next.
    let its_own = first_text_on(&trial.script.start()).map(|it| it.label);
    let first_text = |page: &Page| first_text_on(page).filter(|it| Some(&it.label) != its_own.as_ref());
    if made.as_first_seen(View::Page).and_then(first_text).is_none() {
        return Ok(());
    }
    let Some(page) = made.open(trial.script, View::Page)? else { return Ok(()) };
    let Some(first) = first_text(&page) else { return Ok(()) };
    let Some(held) = hold_form(trial.script, &first, Change::Distinct, &[])? else { return Ok(()) };
    let is_its_list =
        |it: &Answer| !it.is_write() && it.request.url.split('?').next() == held.call.url().split('?').next();
    let in_the_api = page.answers().into_iter().find(|it| is_its_list(it) && !it.json.is_null());
    let read_backs = in_the_api.map_or_else(|| trial.read_back(&trial.signs), |it| vec![Call::get(it.request.url)]);
    held.try_as(trial, "child", read_backs, &trial.everyone(held.call.url()))
}

/// One that writes by itself, such as "Archive" on its page, or a box in its row.
pub fn press_a_button<'a>(trial: &mut Trial<'_, 'a>, made: &Made<'a>) -> ScriptResult {
    let button_on = |page: &Page, view| {
        let may_write = |it: &Element| match view {
            _ if it.is_about_any(&["delete", "all", "more", "view"]) || it.attribute("aria-expanded").is_some() => {
                false
            }
            View::List if it.is_toggle() => page.select("thead input[type=checkbox]").is_empty(),
            _ if it.role != "button" && it.attribute("data-method").is_none() => false,
            View::List => !it.is_about("edit") || made.as_first_seen(View::Form).is_none(),
            _ => it.is_about_any(&["complete", "change-status", "publish"]) || is_all_of_a_form(page, it),
        };
        let controls = page.controls_in(&page.view_of(&made.marks, view)?).into_iter();
        controls.filter(|it| it.is_usable() && matches!(it.region.as_str(), "main" | "" | "dialog")).find(may_write)
    };
    let has_one = |view: &View| made.as_first_seen(*view).is_some_and(|page| button_on(page, *view).is_some());
    let Some(view) = [View::Page, View::List].into_iter().find(has_one) else { return Ok(()) };
    let Some(button) = made.open(trial.script, view)?.and_then(|page| button_on(&page, view)) else { return Ok(()) };
    let Some(held) = trial.script.hold_write(Hold::All, |script| script.click(&button).map(drop))? else {
        return Ok(());
    };
    let read_backs = match trial.view(view.name()) {
        Some(shown) if shown.to_its_owner.json.is_null() => vec![shown.address.call.clone()],
        _ => trial.read_back(&trial.signs),
    };
    let operation = if button.is_about("edit") { "edit" } else { "state" };
    let write = Write { operation, call: &|_| held.clone(), mark: "", read_backs, control: button.name };
    trial.write(&write, &trial.everyone(held.url())).map(drop)
}

/// A form that is posted with nothing to fill in changes the state of what it is about.
fn is_all_of_a_form(page: &Page, button: &Element) -> bool {
    let is_posted = |it: &Element| it.attribute("method").is_some_and(|it| it.eq_ignore_ascii_case("post"));
    let form = page.ancestors(button).find(is_posted);
    form.is_some_and(|it| page.controls_in(&it).len() == 1)
        && !button.is_about_any(&["sign-out", "favourites", "subscribe", "add"])
}

pub fn delete<'a>(trial: &mut Trial<'_, 'a>, made: &Made<'a>) -> ScriptResult {
    let views = [View::Page, View::Form, View::List].into_iter();
    for view in views.filter(|it| made.as_first_seen(*it).is_some()).take(1) {
        made.open(trial.script, view)?;
    }
    for hold in [Hold::All, Hold::Forms] {
        let start = trial.script.page().index();
        let held = trial.script.hold_write(hold, |script| script.remove_record(&made.marks).map(drop))?;
        // With no control that says so, the way there tries others.
        let mut pressed = (start..trial.script.page().index()).filter_map(|at| trial.script.step().target_at(at));
        let deletes = |it: &Call| {
            it.method() == "DELETE" || mentions(path_of(it.url()), "delete") || pressed.any(|it| it.is_about("delete"))
        };
        let Some(held) = held.filter(deletes) else { break };
        let read_backs = trial.read_back(&trial.signs);
        let write =
            Write { operation: "delete", call: &|_| held.clone(), mark: "", read_backs, control: String::new() };
        // A link that has left the record there leads to a question.
        if trial.write(&write, &trial.everyone(held.url()))? || held.method() != "GET" {
            break;
        }
    }
    Ok(())
}

/// A role that is offered the form makes records of its own with it, so only the others send it.
pub fn create(trial: &mut Trial, start: &Page) -> ScriptResult {
    let lists: Vec<_> = trial.shown.iter().filter(|it| it.address.view == "list").take(2).collect();
    let read_backs: Vec<_> = lists.iter().map(|it| it.address.call.clone()).collect();
    let is_barred = |page: &Page| page.answer().is_some_and(|it| matches!(it.status, 401 | 403));
    let barred: Vec<_> =
        lists.iter().take(1).flat_map(|it| &it.to_strangers).filter(|it| is_barred(it)).map(Page::identity).collect();
    let unlinked = lists.iter().find_map(|list| roles_with_no_link(list, &start.url())).unwrap_or_default();
    let form = Address::of_a_page(&start.url(), "form").call;
    let roles = everyone(start);
    let pages = trial.script.send_all(roles.iter().map(|role| form.clone().by(role)))?;
    let name = first_text_on(start);
    let name = name.as_ref().and_then(|it| it.attribute("name")).unwrap_or_default();
    let has_the_form =
        |page: &Page| page.answer().is_some_and(|it| it.is_ok() && it.html().fields.iter().any(|it| it.name == name));
    let is_in_the_html = has_the_form(&pages[0]);
    let lacks_the_form = |it: &Page| if is_in_the_html { !has_the_form(it) } else { barred.contains(&it.identity()) };
    let lacking = pages[1..].iter().filter(|it| lacks_the_form(it) || unlinked.contains(&it.identity()));
    let senders: Vec<_> = lacking.map(Page::identity).collect();
    if senders.is_empty() || read_backs.is_empty() {
        return Ok(());
    }
    let page = trial.script.act(Action::navigate(&start.url()))?;
    let Some(first) = first_text_on(&page) else {
        return Ok(());
    };
    let Some(held) = hold_form(trial.script, &first, Change::Distinct, &[])? else { return Ok(()) };
    held.try_as(trial, "create", read_backs, &senders)
}

/// Those who get a list without its link to a form. `None` if its owner gets no such link either.
fn roles_with_no_link(list: &Shown, form: &str) -> Option<Vec<String>> {
    let links_to_it =
        |answer: &Answer| answer.html().addresses.iter().any(|it| it.split('?').next() == form.split('?').next());
    let lacks_it = |page: &&Page| page.answer().is_some_and(|it| it.is_ok() && !links_to_it(&it));
    let roles = list.to_strangers.iter().filter(lacks_it).map(Page::identity);
    let is_elsewhere = list.address.url.split('?').next() != form.split('?').next();
    (is_elsewhere && links_to_it(&list.to_its_owner))
        .then(|| roles.filter(|it| !mentions(&role_name(it), "admin")).collect())
}
