//! What a guest can ask about records, and the actions that lead to one.

use super::bindings::records;
use super::forms::action;
use super::imports::{Page, Step, existing};
use super::sandbox::Guest;
use crate::knowledge::forms::{Extent, Filling, Progress};
use crate::knowledge::records::{Records, Walk};
use crate::model::form::{Change, Outcome, Submission};
use crate::model::mark::marks_in;
use crate::model::page::Observation;
use crate::model::probe::Trail;
use crate::model::record::{FieldValue, Record, View};
use std::collections::{HashMap, HashSet};
use wasmtime::Result;

/// What the host keeps for a probe while it runs.
#[derive(Default)]
pub struct ProbeNotes {
    /// The actions that did not land, by `attempt_key`.
    pub missed: HashSet<String>,
    pub has_stopped: bool,
    /// A script asks again from its start for every action, and must get the answers that it got before.
    ended: HashMap<String, records::Progress>,
    /// By the positions of the pages on which a form was opened and sent.
    outcomes: HashMap<(u32, usize), &'static str>,
}

impl Guest {
    fn with_records<T>(&self, read: impl FnOnce(&Records) -> T) -> T {
        let records = self.scope.knowledge.read().records.clone();
        read(&records.read())
    }

    fn follow(
        &self,
        step: &Step,
        start: u32,
        call: String,
        next: impl FnOnce(&Trail, &HashSet<String>) -> Result<Progress>,
    ) -> Result<records::Progress> {
        let handle = self.table.get(step)?;
        let (trail, mut notes, call) = (&handle.0, handle.1.lock(), format!("{start} {call}"));
        wasmtime::ensure!(
            (start as usize) < trail.pages.len(),
            "it asked about page {start}, which the step does not have"
        );
        if let Some(known) = notes.ended.get(&call) {
            return Ok(known.clone());
        }
        let ended = match next(trail, &notes.missed)? {
            Progress::Act(next) => return Ok(records::Progress::Act(action(*next))),
            Progress::Done(at) => records::Progress::Done(at as u32),
            Progress::Stuck(obstacle) => records::Progress::Stuck((trail.turns.len() as u32, obstacle.to_string())),
        };
        Ok(notes.ended.entry(call).or_insert(ended).clone())
    }

    fn walk(
        &self,
        step: &Step,
        start: u32,
        mark: &str,
        call: &str,
        next: impl FnOnce(&Walk) -> Progress,
    ) -> Result<records::Progress> {
        self.follow(step, start, format!("{call} {mark}"), |trail, missed| {
            Ok(self.with_records(|records| match records.named_in(mark).filter(|it| it.ours) {
                Some(record) => next(&Walk { records, record, trail, start: start as usize, missed }),
                None => Progress::stuck("no record was made"),
            }))
        })
    }
}

impl records::Host for Guest {
    fn all(&mut self) -> Result<Vec<records::KnownRecord>> {
        Ok(self.with_records(|all| all.all().iter().filter(|it| !it.did.is_empty()).map(|it| known(all, it)).collect()))
    }

    fn on_page(&mut self, page: Page) -> Result<Vec<records::KnownRecord>> {
        let page = self.page_of(&page)?;
        Ok(self.with_records(|all| all.on(page).map(|it| known(all, it)).collect()))
    }

    fn named_in(&mut self, text: String) -> Result<Option<records::KnownRecord>> {
        Ok(self.with_records(|all| all.named_in(&text).map(|it| known(all, it))))
    }

    fn fields(&mut self, page: Page, member: u32) -> Result<Vec<records::Field>> {
        let page = self.page_of(&page)?;
        let form = page.form_of(existing(page, member)?);
        let values = self.with_records(|all| form.map(|form| all.values_of(page, form))).unwrap_or_default();
        Ok(values.iter().map(|it| records::Field { element: Some(it.node as u32), ..field(it) }).collect())
    }

    fn sightings(&mut self, page: Page, marks: String) -> Result<Vec<records::Sighting>> {
        let page = self.page_of(&page)?;
        let views = page.views_of(&marks_in(&marks).collect()).into_iter();
        Ok(views.map(|(view, id)| sighting(view, page.url(), Some(id as u32))).collect())
    }

    fn siblings(&mut self, page: Page, row: u32) -> Result<Vec<u32>> {
        let page = self.page_of(&page)?;
        Ok(page.siblings_of(existing(page, row)?).into_iter().map(|id| id as u32).collect())
    }

    fn shown_as(&mut self, page: Page, within: u32, label: String) -> Result<Option<(u32, String)>> {
        let page = self.page_of(&page)?;
        Ok(page.shown_as(existing(page, within)?, &label).map(|(id, text)| (id as u32, text)))
    }

    fn next_page(&mut self, page: Page) -> Result<Option<u32>> {
        Ok(self.page_of(&page)?.next_page().map(|id| id as u32))
    }

    fn search_box(&mut self, page: Page) -> Result<Option<u32>> {
        Ok(self.page_of(&page)?.search_box().map(|(id, _)| id as u32))
    }

    fn outcome(&mut self, step: Step, start: u32, sent: u32) -> Result<String> {
        let (handle, sent) = (self.table.get(&step)?, sent as usize);
        let (trail, mut notes) = (&handle.0, handle.1.lock());
        let outcome = || {
            let (start, before, after) =
                (trail.pages.get(start as usize)?, trail.pages.get(sent)?, trail.pages.get(sent + 1)?);
            let form = sent_form(trail, before, sent)?;
            Some(Submission { start, before, form, after }.outcome(&[]))
        };
        let name = || match outcome() {
            Some(Outcome::Accepted) => "accepted",
            Some(Outcome::Refused(_)) => "refused",
            _ => "failed",
        };
        // The last page may yet be read again.
        Ok(if sent + 1 < trail.turns.len() {
            *notes.outcomes.entry((start, sent)).or_insert_with(name)
        } else {
            name()
        }
        .into())
    }

    fn write(
        &mut self,
        step: Step,
        start: u32,
        member: u32,
        change: String,
        keys: Vec<String>,
    ) -> Result<records::Progress> {
        let Ok(how) = change.parse::<Change>() else {
            wasmtime::bail!(
                "it asked for the change \"{change:.40}\"; write distinct, distinct-edges, distinct-alone, plain, edges or empty"
            );
        };
        self.follow(&step, start, format!("write {member} {change} {keys:?}"), |trail, _| {
            let page = &trail.pages[start as usize];
            let Some(form) = page.form_of(existing(page, member)?) else {
                return Ok(Progress::stuck("the form left the page"));
            };
            let extent = if how.is_for_a_blank_form() { Extent::All } else { Extent::None };
            let knowledge = self.scope.knowledge.read();
            Ok(Filling::new(&knowledge.forms, trail, start as usize, form, extent).changing(how, &keys).send())
        })
    }

    fn open(&mut self, step: Step, start: u32, mark: String, view: String, afresh: bool) -> Result<records::Progress> {
        let Some(wanted) = view.parse().ok().filter(|it| *it != View::Api) else {
            wasmtime::bail!("it asked for the view \"{view:.40}\"; write list, page or form");
        };
        let progress =
            self.walk(&step, start, &mark, &format!("open {view} {afresh}"), |walk| walk.open(wanted, afresh))?;
        if wanted == View::List && matches!(progress, records::Progress::Stuck(_)) {
            let records = self.scope.knowledge.read().records.clone();
            records.write().note_unlisted(&mark);
        }
        Ok(progress)
    }

    fn remove(&mut self, step: Step, start: u32, mark: String) -> Result<records::Progress> {
        self.walk(&step, start, &mark, "remove", |walk| walk.remove())
    }

    fn make_another(&mut self, step: Step, start: u32, mark: String) -> Result<records::Progress> {
        self.walk(&step, start, &mark, "make", |walk| walk.make_another())
    }
}

/// Leaving a field has no target, and sends the form of the action before.
fn sent_form<'p>(trail: &Trail, page: &'p Observation, sent: usize) -> Option<&'p crate::model::page::Form> {
    let earlier = || page.counterpart(&trail.pages[sent.checked_sub(1)?], trail.turns[sent - 1].target?);
    page.form_of(trail.turns[sent].target.or_else(earlier)?)
}

fn field(value: &FieldValue) -> records::Field {
    let FieldValue { key, label, kind, value, .. } = value.clone();
    records::Field { key, label, kind: kind.to_string(), value, element: None }
}

fn sighting(view: View, url: &str, element: Option<u32>) -> records::Sighting {
    records::Sighting { view: view.to_string(), url: url.into(), element }
}

fn known(all: &Records, record: &Record) -> records::KnownRecord {
    let controls = all.kinds.get(&record.kind).into_iter().flat_map(|kind| &kind.controls);
    records::KnownRecord {
        kind: record.kind.clone(),
        label: record.label.clone(),
        by: record.by.to_string(),
        ours: record.ours,
        storage: record.storage.to_string(),
        marks: record.marks.iter().cloned().collect(),
        fields: record.fields.iter().map(field).collect(),
        parent: record.parent.and_then(|number| all.all().get(number)?.marks.first().cloned()),
        sightings: record.views.iter().map(|(view, url)| sighting(*view, url, None)).collect(),
        did: record.did.iter().map(ToString::to_string).collect(),
        controls: controls.map(|(control, effect)| (control.clone(), effect.to_string())).collect(),
    }
}
