//! What a run changes in records that were there before it, with what it takes to put that back.

use super::kinds::noun_of;
use super::tracker::Opened;
use super::{Act, Records};
use crate::model::action::Action;
use crate::model::http::MASK;
use crate::model::page::{Form, Observation};
use crate::model::record::{Event, FieldValue, Record};

/// A snapshot keeps no more of a value, so a longer one could not be put back.
const LONGEST_VALUE: usize = 2000;

/// For a write by a control of a stored record. Only a tick can be put back.
pub fn note_row(records: &mut Records, act: &Act, lead_in: Vec<Action>) {
    let (page, Some(control)) = (act.before, act.turn.target) else { return };
    let is_a_delete =
        page.is_about_any(control, &["delete"]) || act.after.snapshot.requests.iter().any(|it| it.method == "DELETE");
    let label = page.item_of(control).map_or_else(|| page.heading().into(), |row| page.title_of(row));
    let is_a_tick = matches!(page.node(control).role.as_str(), "checkbox" | "switch");
    let stands_alone = is_a_tick || page.node(control).is_a_choice();
    let number = records.stored(page, label, lead_in);
    records.change(number, |record| {
        record.did.insert(if is_a_delete { Event::Deleted } else { Event::Edited });
        add_setters(record, page.setter(control).filter(|_| stands_alone));
    });
}

pub fn note_edit(records: &mut Records, act: &Act, opened: &Opened, form: &Form) {
    let (page, Some(original)) = (&opened.page, opened.page.same_form(act.before, form)) else { return };
    let (old, new) = (page.values_of(original), act.before.values_of(form));
    let is_changed = |field: &&FieldValue| new.iter().any(|it| it.key == field.key && it.value != field.value);
    let can_be_typed = |field: &&FieldValue| field.value.len() < LONGEST_VALUE && !field.value.contains(MASK);
    let label = old.iter().find(|it| it.kind.is_typed() && !it.value.is_empty()).map_or(page.heading(), |it| &it.value);
    let number = records.stored(page, label.chars().take(60).collect(), opened.lead_in.clone());
    records.change(number, |record| {
        let sending = record.original.pop_if(|it| !it.verb.is_entry());
        add_setters(record, old.iter().filter(is_changed).filter(can_be_typed).filter_map(|it| page.setter(it.node)));
        record.original.extend(sending.or(Some(act.turn.action.clone())).filter(|it| !it.verb.is_entry()));
        record.did.insert(Event::Edited);
        record.fields = new.clone();
    });
}

/// The value that a field had first is the one to put back.
fn add_setters(record: &mut Record, setters: impl IntoIterator<Item = Action>) {
    for setter in setters {
        if record.original.iter().all(|it| it.target != setter.target) {
            record.original.insert(0, setter);
        }
    }
}

impl Records {
    /// The stored record that goes by a label on a page, under its first label or its latest.
    fn stored(&mut self, page: &Observation, label: String, recipe: Vec<Action>) -> usize {
        let is_it = |it: &&Record| {
            !it.ours
                && it.made_at == page.url()
                && (it.label == label || it.fields.iter().any(|field| field.value.starts_with(&label)))
        };
        let record =
            Record { kind: noun_of(page), made_at: page.url().into(), by: page.identity, recipe, ..Record::default() };
        self.all.iter().find(is_it).map(|it| it.number).unwrap_or_else(|| self.add(Record { label, ..record }))
    }
}
