//! The records that the run has made or changed: their kinds, where they show, and what their controls do.

mod addresses;
mod bystanders;
mod calls;
mod controls;
mod finding;
mod kinds;
mod owned;
mod ownership;
mod recipes;
mod removal;
mod sightings;
mod stored;
mod tracker;
mod walk;
mod wizard;

pub use bystanders::DELETES_OTHERS;
pub use ownership::Ownership;
pub use tracker::{Act, Tracker};
pub use walk::{Walk, attempt_key};

use crate::model::form;
use crate::model::mark::marks_in;
use crate::model::page::{Form, Observation};
use crate::model::record::{FieldValue, Record, View};
use indexmap::{IndexMap, IndexSet};
use parking_lot::RwLock;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// The guard, the sessions, path memory and the plugins all read the same one.
pub type SharedRecords = Arc<RwLock<Records>>;

/// What a control did when it was pressed on a record of ours.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Effect {
    Opens,
    Edits,
    Deletes,
    ChangesState,
    Nothing,
}

/// The records that one form or operation makes.
#[derive(Default)]
pub struct Kind {
    /// By what the same control has in common on every record.
    pub controls: IndexMap<String, Effect>,
    /// One save has been seen to make several.
    has_copies: bool,
    /// Why its records could not be removed, for each that could not since the last that could.
    pub obstacles: Vec<String>,
}

/// Hears of each change to a record at once, so that a run that is killed has written it down.
pub type Journal = Box<dyn Fn(&Record) + Send + Sync>;

#[derive(Default)]
pub struct Records {
    pub ownership: Ownership,
    /// By name.
    pub kinds: IndexMap<String, Kind>,
    pub journal: Option<Journal>,
    all: Vec<Record>,
    by_mark: HashMap<String, usize>,
    /// The name of each form's kind, by the form's key.
    names: HashMap<String, String>,
    /// For a page with a form, the page that linked to it.
    origins: HashMap<String, String>,
    /// Each record with the states of pages that have been searched for it.
    searched: HashSet<(usize, String)>,
    /// The control that each record left its list by.
    deleted_by: HashMap<usize, String>,
    /// For the route of each call that a form has made a record with, the latest such record.
    made_by_call: HashMap<String, usize>,
    addresses: addresses::Addresses,
}

impl Records {
    pub fn all(&self) -> &[Record] {
        &self.all
    }

    /// The record that a text has a mark of.
    pub fn named_in(&self, text: &str) -> Option<&Record> {
        marks_in(text).find_map(|mark| Some(&self.all[*self.by_mark.get(&mark)?]))
    }

    /// The records of which a page has a mark, in its text or in a field.
    pub fn on(&self, page: &Observation) -> impl Iterator<Item = &Record> {
        let held = page.forms().iter().flat_map(|form| &form.fields).filter_map(|id| page.node(*id).value.as_deref());
        let texts = page.marks_shown().iter().map(|(_, mark)| mark.as_str()).chain([page.snapshot.title.as_str()]);
        let numbers: IndexSet<_> = texts.chain(held).filter_map(|text| Some(self.named_in(text)?.number)).collect();
        numbers.into_iter().map(|number| &self.all[number])
    }

    /// What a form holds. A field that suggests values may also take any text, and then has a mark of its own.
    pub fn values_of(&self, page: &Observation, form: &Form) -> Vec<FieldValue> {
        let mut values = page.values_of(form);
        for field in values.iter_mut().filter(|it| it.kind == form::Kind::Choice && page.node(it.node).takes_text()) {
            let has_it_as_text =
                |record: &Record| record.fields.iter().any(|it| it.key == field.key && it.kind.is_typed());
            if self.ownership.has_mark(&field.value) && self.named_in(&field.value).is_none_or(has_it_as_text) {
                field.kind = form::Kind::Text;
            }
        }
        values
    }

    pub fn may_have_copies(&self, record: &Record) -> bool {
        record.may_have_copies || self.kinds.get(&record.kind).is_some_and(|kind| kind.has_copies)
    }

    /// Takes over a record that was written down earlier, in place of what is known by its number.
    pub fn restore(&mut self, record: Record) {
        let number = record.number;
        if self.all.len() <= number {
            self.all.extend((self.all.len()..=number).map(|number| Record { number, ..Record::default() }));
        }
        record.marks.iter().filter(|_| record.ours).for_each(|mark| self.ownership.adopt(mark));
        self.by_mark.extend(record.marks.iter().map(|mark| (mark.clone(), number)));
        self.kinds.entry(record.kind.clone()).or_default();
        self.all[number] = record;
    }

    pub fn change(&mut self, number: usize, change: impl FnOnce(&mut Record)) {
        let (before, record) = (self.all[number].clone(), &mut self.all[number]);
        change(record);
        if *record != before {
            self.by_mark.extend(record.marks.iter().map(|mark| (mark.clone(), number)));
            self.journal.iter().for_each(|journal| journal(record));
        }
    }

    /// After a search for its row in all the lists that might have it. Only the likeliest is looked at again.
    pub fn note_unlisted(&mut self, mark: &str) {
        if let Some(number) = self.named_in(mark).filter(|it| it.view(View::List).is_none()).map(|it| it.number) {
            self.change(number, |it| it.lists_to_try.truncate(1));
        }
    }

    fn add(&mut self, record: Record) -> usize {
        let number = self.all.len();
        self.kinds.entry(record.kind.clone()).or_default();
        self.all.push(Record::default());
        self.change(number, |it| *it = Record { number, ..record });
        number
    }

    fn note_effect(&mut self, number: usize, control: &str, effect: Effect) {
        self.kinds.entry(self.all[number].kind.clone()).or_default().controls.insert(control.into(), effect);
    }
}
