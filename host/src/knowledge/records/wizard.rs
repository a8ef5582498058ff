//! A form of several steps makes one record.

use super::tracker::storage_after;
use super::{Act, Records};
use crate::model::action::Verb;
use crate::model::page::{Observation, States};
use crate::model::record::Storage;
use std::sync::Arc;

/// A record whose form has further steps.
pub(super) struct Wizard {
    pub record: usize,
    /// The page of its first step.
    pub home: Arc<Observation>,
    pub is_in_a_dialog: bool,
}

impl Wizard {
    /// Whether an action has led to another step. The last button may say "Finish", which is a word for going on too.
    pub fn goes_on(&self, records: &Records, act: &Act) -> bool {
        let after = act.after;
        let leads_back = |id| after.is_content(id) && after.is_about_any(id, &["back"]);
        act.turn.target.is_some_and(|id| act.before.is_about_any(id, &["proceed"]))
            && (after.views_of(&records.all[self.record].marks).is_empty()
                || after.controls(after.ids()).any(leads_back))
    }

    /// Adds an action to the record. Returns the wizard if more is to come.
    pub fn note(self, records: &mut Records, act: &Act) -> Option<Self> {
        let (action, control) = (&act.turn.action, act.turn.target?);
        let is_an_entry = action.verb != Verb::Click || act.before.node(control).is(States::FIELD);
        let fields = act.before.form_of(control).map(|form| records.values_of(act.before, form)).unwrap_or_default();
        let marks: Vec<_> = action.marks.iter().filter(|it| records.ownership.has_mark(it)).cloned().collect();
        let storage = storage_after(act.after);
        let lists = records.lists_near(&self.home, act.after, self.is_in_a_dialog, storage);
        records.change(self.record, |record| {
            record.recipe.push(action.clone());
            record.marks.extend(marks);
            if !is_an_entry {
                record.fields.retain(|known| fields.iter().all(|it| it.key != known.key));
                record.fields.extend(fields);
                record.storage = if storage == Storage::Memory { record.storage } else { storage };
                // What an earlier step showed of it was only a summary.
                record.views.clear();
                record.lists_to_try = lists;
            }
        });
        if is_an_entry || self.goes_on(records, act) {
            return Some(self);
        }
        let was_stopped = act.after.snapshot.requests.iter().any(|it| it.is_write() && it.is_missed_by_its_page());
        records.change(self.record, |it| it.is_in_doubt = was_stopped);
        records.note_making(self.record, act.after);
        None
    }
}
