//! Looks for a record of ours with its list's search box and filters.

use super::life::Made;
use explore_sdk::{
    Action, Element, Expectation, Field, Form, Page, Script, ScriptResult, View, Write, gist, mark_in, mentions,
};

const MOST_FILTERS: usize = 2;

/// First in capitals, and then as it was typed, which also gives an index a moment. If only that finds it, capitals get another try.
pub fn search(made: &mut Made) -> ScriptResult {
    let Some(list) = made.look(View::List)?.or_else(|| list_with_a_search_box(made)) else { return Ok(()) };
    let word = title_word(made, &list);
    let Some(word) = word.filter(|_| list.search_box().is_some()) else { return Ok(()) };
    for text in [word.to_uppercase(), word.clone()] {
        if made.script.page().search_box().is_none() {
            return Ok(());
        }
        let results = search_for(made.script, &text)?;
        let is_found = results.shows_record(&made.marks);
        if is_found || text == word {
            let claim = Expectation::new("record-found", "a search finds a record by its name").since(&list);
            let mut claim = claim.with_value(format!("{} {word}", made.marks)).at(&results);
            if is_found && text == word && results.search_box().is_some() {
                claim = claim.with("in-capitals", search_for(made.script, &word.to_uppercase())?.index());
            }
            made.script.expect(claim);
            break;
        }
    }
    Ok(())
}

pub fn search_for<'a>(script: &mut Script<'a>, text: &str) -> ScriptResult<Page<'a>> {
    let typed = script.fill(&script.page().search_box().ok_or("the search box left the page")?, text)?;
    let field = typed.search_box().ok_or("the search box left the page")?;
    let button = Form::holding(&typed, &field)
        .and_then(|form| form.submit)
        .filter(|it| it.is_usable() && it.is_about_any(&["search", "apply"]));
    script.act(button.map_or_else(|| Action::press(&field, "Enter"), |it| Action::click(&it)))
}

/// Presses its form's button too, if the choice waits for that.
pub fn choose_and_apply(script: &mut Script, control: &Element, action: Action) -> ScriptResult {
    let before = script.page();
    let chosen = script.act(action)?;
    let form = chosen.counterpart(&before, control).and_then(|it| Form::holding(&chosen, &it));
    if let Some(button) = form.as_ref().and_then(Form::narrowing_button).filter(|_| chosen.url() == before.url()) {
        script.click(button)?;
    }
    Ok(())
}

/// A select that belongs to no form that writes, or a link that only changes the query of the list's address.
pub fn narrows(list: &Page, control: &Element) -> bool {
    match control.href.as_deref() {
        Some(href) => href.contains('?') && href.split('?').next() == list.url().split('?').next(),
        None => {
            control.tag == "select"
                && !control.is_about("language")
                && Form::holding(list, control).is_none_or(|it| it.submit.is_none() || it.narrowing_button().is_some())
        }
    }
}

fn list_with_a_search_box<'a>(made: &Made<'_, 'a>) -> Option<Page<'a>> {
    Some(made.script.page()).filter(|it| it.search_box().is_some())
}

/// The word with the mark that its row starts with.
fn title_word(made: &Made, list: &Page) -> Option<String> {
    let lines = list.lines_in(&list.view_of(&made.marks, View::List)?);
    let is_ours = |word: &&str| mark_in(word).is_some_and(|mark| made.marks.contains(&mark.to_lowercase()));
    let word = lines.iter().flat_map(|line| line.text.split(' ')).find(is_ours)?;
    let word = word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let marked = || made.write.fields.iter().filter(|it| it.mark().is_some());
    let mut names = marked().take(1).chain(marked().filter(|it| mentions(&it.label, "last-name")));
    names.any(|it| it.mark().is_some_and(|mark| word.contains(&mark))).then_some(word)
}

/// Another value first, so that the record shows again in the end.
pub fn filter(made: &mut Made, first_write: &Write, values: &[Field]) -> ScriptResult {
    let mut tried = 0;
    if made.script.page().view_of(&made.marks, View::List).is_none() {
        clear_the_search(made)?;
        made.look(View::List)?;
    }
    for field in values.iter().filter(|it| !it.value.is_empty() && it.value.lines().count() == 1) {
        let list = made.script.page();
        if tried == MOST_FILTERS || list.view_of(&made.marks, View::List).is_none() {
            break;
        }
        let (own, others) = match field.kind.as_str() {
            "toggle" if field.value == "on" => ("Yes", vec!["No".into()]),
            "toggle" => ("No", vec!["Yes".into()]),
            "choice" | "choices" | "radio" => (field.value.as_str(), other_options(first_write, field)),
            _ => continue,
        };
        let Some(other) =
            others.iter().find(|it| choose(&list, field, it).is_some()).filter(|_| choose(&list, field, own).is_some())
        else {
            continue;
        };
        tried += 1;
        for (option, holds_it) in [(other.as_str(), false), (own, true)] {
            let Some((control, action)) = choose(&made.script.page(), field, option) else { break };
            choose_and_apply(made.script, &control, action)?;
            let claim = Expectation::new("record-filtered", "a filter lists the records with its value").since(&list);
            let claim =
                claim.with_value(&made.marks).with("field", &field.label).with("own", own).with("option", option);
            made.script.expect(claim.with("holds", holds_it));
        }
    }
    clear_the_search(made)
}

/// A page that is never loaded again would stay narrowed.
fn clear_the_search(made: &mut Made) -> ScriptResult {
    if let Some(field) = made.script.page().search_box().filter(|it| !it.content().is_empty() && !made.is_stored) {
        let cleared = made.script.fill(&field, "")?;
        made.script.act(Action::press(&cleared.search_box().ok_or("the search box left the page")?, "Enter"))?;
    }
    Ok(())
}

fn other_options(first_write: &Write, field: &Field) -> Vec<String> {
    let written = field.counterpart(&first_write.fields);
    let select = written.and_then(|it| first_write.sent.element(it.element?));
    let options =
        select.iter().flat_map(|it| first_write.sent.select_in(it, "option")).filter(|it| !it.content().is_empty());
    let earlier = written.into_iter().chain(field.counterpart(&first_write.old)).map(|it| it.value.clone());
    options
        .map(|it| it.name)
        .chain(earlier)
        .filter(|it| !it.is_empty() && !gist(&field.value).contains(&gist(it)))
        .take(20)
        .collect()
}

/// The control that narrows a list to one value of a field, with the action that does so.
fn choose(list: &Page, field: &Field, option: &str) -> Option<(Element, Action)> {
    let (label, wanted) = (gist(&field.label), gist(option));
    let names_the_field = |it: &Element| {
        gist(&it.label).contains(&label)
            || list.ancestors(it).take(3).any(|around| around.text.len() < 200 && gist(&around.text).contains(&label))
    };
    let is_in_a_row =
        |it: &Element| list.item_of(it).is_some_and(|item| item.role == "row" || list.lines_in(&item).len() > 2);

    list.usable_controls().into_iter().find_map(|control| {
        let is_named_so =
            |name: &str| gist(name).trim_end_matches(|c: char| c.is_ascii_digit()) == wanted || gist(name) == wanted;
        let action = match control.href.as_deref() {
            None if narrows(list, &control) => Action::select(
                &control,
                &list.select_in(&control, "option").iter().find(|it| is_named_so(&it.name))?.name,
            ),
            Some(_) if is_named_so(&control.name) && narrows(list, &control) => Action::click(&control),
            None if is_named_so(&control.name)
                && (control.role == "tab" || control.attribute("aria-pressed").is_some()) =>
            {
                Action::click(&control)
            }
            _ => return None,
        };
        (!is_in_a_row(&control) && (field.kind != "toggle" || names_the_field(&control))).then_some((control, action))
    })
}
