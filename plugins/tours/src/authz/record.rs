//! Makes a record through its form, for the other roles to try.

use super::trial::Trial;
use super::{fields, views, writes};
use crate::records::{first_text_of_a_new_record, kind_of, wizard};
use explore_sdk::{Change, Field, Page, Priority, Probe, Script, ScriptResult, View};

pub const PLAN: &str = "record";

pub fn probes(page: &Page) -> Vec<Probe> {
    let probe = |form| {
        let first = first_text_of_a_new_record(page, &form)?;
        let summary = format!("make a record with \"{}\", and try it as every other role", first.label);
        let reason = format!("\"{}\" is empty, and its form may make a record that is this role's own", first.label);
        let probe = Probe::new(form.submit.as_ref().unwrap_or(&first), summary, reason).citing(&first).scripted(PLAN);
        Some(probe.long().once_as(kind_of(page, &first)).provoking().priority(Priority::HIGHEST.lowered()))
    };
    page.forms().into_iter().filter_map(probe).collect()
}

pub fn run(script: &mut Script) -> ScriptResult {
    let start = script.start();
    let write = script.write_record(&script.target()?, Change::Distinct, &[])?.or_give_up()?;
    let marked: Vec<_> = write.changed().filter(|it| it.mark().is_some()).collect();
    let marks: Vec<_> = marked.iter().copied().filter_map(Field::mark).collect();
    let mark = marks.first().ok_or("the form took no text that could be followed")?;
    wizard::finish(script, mark)?;
    let mut since = script.step().pages()[write.sent.index() as usize..=script.page().index() as usize].iter();
    if !since.any(|page| page.answers().iter().any(|it| it.is_write())) {
        return Ok(());
    }
    // A search for a mark repeats it, and then only the whole name tells that it has found the record.
    let name = marked[0].value.lines().next().filter(|it| it.len() > mark.len() + 2);
    let signs = Vec::from_iter(marks.iter().map(String::as_str).chain(name)).join("\n");
    let addresses = views::addresses(script, &marks, write.sent.index())?;
    let mut trial = Trial::new(script, &start.identity(), signs);
    trial.read(addresses)?;
    if trial.shown.is_empty() {
        return Err("no request that can be sent again shows the record".into());
    }
    writes::add_a_child(&mut trial, &marks)?;
    writes::edit(&mut trial, &marks)?;
    fields::send_those_of_other_roles(&mut trial, &marks)?;
    writes::change_its_state(&mut trial, &marks)?;
    writes::delete(&mut trial, mark)?;
    writes::create(&mut trial, &start)
}

/// Opens a view of the record after a load, since a write that was held back has left the page in doubt.
pub fn open<'a>(script: &mut Script<'a>, marks: &[String], view: View) -> ScriptResult<Option<Page<'a>>> {
    Ok(script.open_record_afresh(&marks[0], view)?.done())
}
