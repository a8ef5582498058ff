//! Makes a record through its form, for the other roles to try.

use super::trial::Trial;
use super::{fields, views, writes};
use crate::records::{first_text_of_a_new_record, kind_of, ways, wizard};
use explore_sdk::{Change, Field, Page, Priority, Probe, Script, ScriptResult, View};

pub const PLAN: &str = "record";

pub fn probes(page: &Page) -> Vec<Probe> {
    // What is added on a stored record's page can seldom be removed. It is tried under a record of the run's.
    if page.route().trim_end_matches('/').ends_with('}') && !ways::adds(&page.url()) {
        return Vec::new();
    }
    let probe = |form| {
        let first = first_text_of_a_new_record(page, &form)?;
        let summary = format!("make a record with \"{}\", and try it as every other role", first.label);
        let reason = format!("\"{}\" is empty, and its form may make a record that is this role's own", first.label);
        let probe = Probe::new(form.submit.as_ref().unwrap_or(&first), summary, reason).citing(&first).scripted(PLAN);
        Some(probe.long().once_as(kind_of(page, &first)).provoking().priority(Priority::HIGHEST))
    };
    page.forms().into_iter().filter_map(probe).collect()
}

pub fn run(script: &mut Script) -> ScriptResult {
    let start = script.start();
    let write = script.write_record(&script.target()?, Change::DistinctAlone, &[])?.or_give_up()?;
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
    let (addresses, views) = views::find(script, &marks, write.sent.index())?;
    let (made, mut trial) = (Made { marks: marks.join(" "), views }, Trial::new(script, &start.identity(), signs));
    trial.read(addresses)?;
    if trial.shown.is_empty() {
        return Err("no request that can be sent again shows the record".into());
    }
    writes::add_a_child(&mut trial, &made)?;
    writes::edit(&mut trial, &made)?;
    fields::send_those_of_other_roles(&mut trial, &made)?;
    writes::press_a_button(&mut trial, &made)?;
    writes::delete(&mut trial, &made)?;
    writes::create(&mut trial, &start)
}

/// The record, as its owner's pages show it.
pub struct Made<'a> {
    pub marks: String,
    /// Each view that was found, with its page.
    views: Vec<(View, Page<'a>)>,
}

impl<'a> Made<'a> {
    pub fn as_first_seen(&self, view: View) -> Option<&Page<'a>> {
        self.views.iter().find(|it| it.0 == view).map(|it| &it.1)
    }

    /// After a load, since a write that was held back has left the page in doubt.
    pub fn open(&self, script: &mut Script<'a>, view: View) -> ScriptResult<Option<Page<'a>>> {
        if self.as_first_seen(view).is_none() {
            return Ok(None);
        }
        Ok(script.open_record_afresh(&self.marks, view)?.done())
    }
}
