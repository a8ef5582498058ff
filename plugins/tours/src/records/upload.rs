//! A record that is made by a file alone, as in a library of pictures. It goes by the file's name.

use super::life::Made;
use super::ways::{adds, noun_of};
use explore_sdk::{Action, Change, Form, Page, Priority, Probe, Record, Script, ScriptResult, View, mark_in, mentions};

pub const PLAN: &str = "life of a file";
const EXTENSIONS: [&str; 5] = ["pdf", "txt", "csv", "png", "jpg"];

pub fn probe(page: &Page) -> Option<Probe> {
    let route = page.route();
    let is_for_files = |form: &Form| !form.fields.iter().any(|it| it.takes_text() && it.input_type() != "file");
    let is_for_uploads = adds(&route) || mentions(noun_of(&route), "upload");
    let has_one = !page.select("input[type=file]").is_empty();
    let fields = has_one.then(|| page.forms())?.into_iter().filter(is_for_files).flat_map(|it| it.fields);
    let field = fields.filter(|it| it.input_type() == "file").find(|it| is_for_uploads || it.is_about("upload"))?;
    let probe =
        Probe::new(&field, "upload a file, then find, edit and delete it", "its form may make a record of a file");
    Some(probe.scripted(PLAN).long().once_as(format!("{PLAN} at {route}")).priority(Priority::HIGHEST))
}

pub fn run(script: &mut Script) -> ScriptResult {
    let (mut start, field) = (script.start(), script.target()?);
    let form = Form::holding(&start, &field).ok_or("the form left the page")?;
    let (_, first) = form.blanks(&start).into_iter().find(|it| it.0.id == field.id).ok_or("it takes no file")?;
    let mut mark = send(script, &first.value)?;
    if Record::named_in(&mark).is_none() {
        // A refusal often lists the kinds of file that the app takes.
        let refused = script.page();
        let others = || EXTENSIONS.iter().filter(|it| !first.value.ends_with(*it));
        let extension = others().find(|it| refused.shows(it)).or(others().next()).unwrap_or(&EXTENSIONS[0]);
        start = script.act(Action::navigate(&start.url()))?;
        mark = send(script, &format!("sample-{}.{extension}", explore_sdk::mark("another kind of file")))?;
    }
    let write = script.step().write(start.index(), script.page().index() - 1).ok_or("the form left the page")?;
    let mut made = Made::with_mark(script, write, mark).ok_or("the app did not take the file")?;
    // The page of an upload may list its files only until it is left.
    made.claimed = made.script.page().index();
    let is_listed = made.look(View::List)?.is_some();
    // Its form has the fields that an upload has no room for.
    if made.form()?.is_some() {
        made.save(Change::Distinct, &[])?;
    }
    made.live(is_listed)
}

/// Returns the mark that the file's name was given.
fn send(script: &mut Script, name: &str) -> ScriptResult<String> {
    let chosen = script.act(Action::upload(&script.target()?, name))?;
    let mark = mark_in(&script.typed()).ok_or("the file's name has no mark")?;
    let is_sent = chosen.answers().iter().any(|it| it.is_write());
    let button = Form::holding(&chosen, &script.target()?).and_then(|form| form.submit);
    if let Some(button) =
        button.filter(|it| !is_sent && it.is_usable() && it.is_about_any(&["upload", "add", "save", "send"]))
    {
        script.click(&button)?;
    }
    Ok(mark)
}
