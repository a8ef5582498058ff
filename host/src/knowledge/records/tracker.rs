//! Follows the actions of one session, and notes the records that they make, change and delete.

use super::bystanders::Bystanders;
use super::sightings::path_of;
use super::wizard::Wizard;
use super::{Effect, Records, stored};
use crate::knowledge::forms::key_of;
use crate::knowledge::way::{Leg, Way};
use crate::model::action::{Action, Verb};
use crate::model::form::{Kind, Outcome, Submission};
use crate::model::http::Request;
use crate::model::mark::marks_in;
use crate::model::page::{Form, NodeId, Observation, States, route_of};
use crate::model::probe::Turn;
use crate::model::record::{Event, FieldValue, Record, Storage, View};
use indexmap::IndexSet;
use std::sync::Arc;

/// A delete may ask for a name, a tick and two confirmations.
const MOST_ACTIONS_TO_CONFIRM: usize = 5;

/// One action that landed.
pub struct Act<'a> {
    pub before: &'a Arc<Observation>,
    pub turn: &'a Turn,
    pub after: &'a Observation,
    /// What was done before it.
    pub way: &'a Way,
    pub is_on_stored_data: bool,
}

/// A form as it was before the first entry.
pub(super) struct Opened {
    key: String,
    pub page: Arc<Observation>,
    pub lead_in: Vec<Action>,
}

/// A control of a record, whose effect may wait for a confirmation.
struct Pressed {
    record: usize,
    control: String,
    says_delete: bool,
    actions_since: usize,
}

#[derive(Default)]
pub struct Tracker {
    opened: Option<Opened>,
    pressed: Option<Pressed>,
    latest_write: Option<Action>,
    bystanders: Bystanders,
    wizard: Option<Wizard>,
}

impl Tracker {
    pub fn note(&mut self, records: &mut Records, act: &Act) {
        let (before, after, action) = (act.before, act.after, &act.turn.action);
        if let Some(wizard) = self.wizard.take().filter(|_| act.turn.target.is_some()) {
            (self.wizard, self.latest_write) = (wizard.note(records, act), Some(action.clone()));
            return;
        }
        let form = act.turn.target.and_then(|id| before.form_of(id)).filter(|form| !before.is_a_search(form));
        if let Some(form) = form.filter(|_| action.verb.is_entry()) {
            self.note_entry(records, act, form);
        }
        let is_a_click =
            action.verb == Verb::Click && act.turn.target.is_some_and(|id| !before.node(id).is(States::FIELD));
        if let Some(control) = act.turn.target.filter(|_| is_a_click) {
            self.note_click(records, act, control);
        }
        let deleted = self.note_deletion(records, act);
        self.bystanders.note(records, before, after, deleted);
        let has_deleted = deleted.is_some();
        let sends = |form: &&Form| {
            let is_its_button = form.submit.is_some() && form.submit == act.turn.target;
            let is_its_link = act.turn.target.is_some_and(|id| before.node(id).href.is_some());
            is_its_button
                || (action.verb == Verb::Press && action.value == "Enter")
                || (wrote_to_the_server(after) && !is_its_link)
        };
        let was_sent = form.filter(sends).is_some_and(|form| !has_deleted && self.note_sending(records, act, form));
        if !was_sent && !has_deleted && act.is_on_stored_data && wrote_to_the_server(after) {
            stored::note_row(records, act, self.lead_in(&act.way.last));
        }
        if was_sent || has_deleted || after.follows_a_write() {
            self.latest_write =
                Some(action.clone()).filter(|_| was_sent || !action.verb.is_entry()).or(self.latest_write.take());
        }
        if was_sent || (before.url() != after.url() && !after.follows_a_write()) || action.target.is_none() {
            self.opened = None;
        }
    }

    /// The way to the current page and what was done there, from the latest write on.
    fn lead_in(&self, leg: &Leg) -> Vec<Action> {
        let start = leg.actions.iter().rposition(|it| Some(it) == self.latest_write.as_ref()).map_or(0, |at| at + 1);
        [Action::navigate(&leg.url)].into_iter().chain(leg.actions[start..].iter().cloned()).collect()
    }

    fn note_entry(&mut self, records: &mut Records, act: &Act, form: &Form) {
        let key = key_of(act.before, form);
        if self.opened.as_ref().is_none_or(|it| it.key != key) {
            self.opened = Some(Opened { key, page: act.before.clone(), lead_in: self.lead_in(&act.way.last) });
        }
        let own: Vec<_> = act.turn.action.marks.iter().filter(|it| records.ownership.has_mark(it)).cloned().collect();
        if let Some(number) = held_by(records, act.before, form).filter(|_| !own.is_empty()) {
            records.change(number, |it| it.marks.extend(own));
        }
    }

    fn note_click(&mut self, records: &mut Records, act: &Act, control: NodeId) {
        let (before, after) = (act.before, act.after);
        if before.url() != after.url() && before.is_beside_the_content(control) && !after.follows_a_write() {
            records.origins.entry(after.url().into()).or_insert_with(|| before.url().into());
        }
        let says_delete = before.is_about_any(control, &["delete"]);
        let is_a_confirmation =
            self.pressed.as_ref().is_some_and(|it| it.says_delete || before.region(control) == "dialog");
        let Some(record) = records.owner_of(before, control).filter(|_| !is_a_confirmation) else { return };
        let (number, marks, name) = (record.number, &record.marks, before.describe(control).kind());
        let is_a_save = before.form_holding(marks).is_some_and(|form| form.submit == Some(control));
        let effect = match () {
            () if is_a_save => return self.pressed = None,
            () if after.form_holding(marks).is_some() && before.form_holding(marks).is_none() => Some(Effect::Edits),
            () if says_delete => None,
            () if wrote_to_the_server(after) && !after.views_of(marks).is_empty() => Some(Effect::ChangesState),
            () if after.part_about(marks).is_some()
                && before.part_about(marks).is_none()
                && after.url() != before.url() =>
            {
                Some(Effect::Opens)
            }
            () if after.snapshot.changes.iter().all(|it| it == "focus") => Some(Effect::Nothing),
            () => None,
        };
        effect.into_iter().for_each(|effect| records.note_effect(number, &name, effect));
        let may_ask = effect.is_none() || effect == Some(Effect::Opens);
        self.pressed = may_ask.then_some(Pressed { record: number, control: name, says_delete, actions_since: 0 });
    }

    /// Returns the record of ours that the action has deleted, as far as its page shows.
    fn note_deletion(&mut self, records: &mut Records, act: &Act) -> Option<usize> {
        // An answer to its question types no new mark.
        let has_moved_on = act.turn.action.target.is_none() || !act.turn.action.marks.is_empty();
        let is_over = |it: &mut Pressed| it.actions_since > MOST_ACTIONS_TO_CONFIRM || has_moved_on;
        self.pressed.take_if(is_over);
        let pressed = self.pressed.as_mut()?;
        pressed.actions_since += 1;
        let (record, after) = (&records.all[pressed.record], act.after);
        let rows = |page: &Observation| page.rows_of(&record.marks).len();
        let is_in_place = path_of(after.url()) == path_of(act.before.url());
        // A search, a filter or a pager takes a row away too.
        let answers = |id| act.before.region(id) == "dialog" || act.before.is_about_any(id, &["delete", "confirm"]);
        let has_left_its_list = is_in_place
            && (pressed.actions_since == 1 || act.turn.target.is_some_and(answers))
            && rows(after) < rows(act.before)
            && after.views_of(&record.marks).iter().all(|it| it.0 == View::List);
        let is_a_delete =
            |it: &Request| it.method == "DELETE" || after.lexicon.concepts(path_of(&it.url)).contains("delete");
        let says_so = pressed.says_delete || after.snapshot.requests.iter().any(|it| it.is_write() && is_a_delete(it));
        let has_written = wrote_to_the_server(after)
            || was_held(after)
            || (record.storage != Storage::Server && after.changed("storage"));
        if !(has_left_its_list || (has_written && (says_so || after.views_of(&record.marks).is_empty()))) {
            return None;
        }
        let Pressed { record: number, control, .. } = self.pressed.take()?;
        records.note_effect(number, &control, Effect::Deletes);
        records.deleted_by.insert(number, control);
        records.change(number, |it| it.did.extend([Event::Deleted]));
        records.note_page(after);
        Some(number)
    }

    /// Says whether the app took the form.
    fn note_sending(&mut self, records: &mut Records, act: &Act, form: &Form) -> bool {
        let (before, after) = (act.before, act.after);
        let mut fields = records.values_of(before, form);
        let file = file_in(act, form).filter(|_| fields.iter().all(|it| !it.kind.is_typed()));
        // The page of an upload lists its files only until it is left.
        let is_in_passing = file.is_some() && !after.changed("document") && !before.lists_files();
        fields.extend(file);
        let marks: IndexSet<_> =
            fields.iter().flat_map(FieldValue::marks).filter(|it| records.ownership.has_mark(it)).collect();
        let opened = self.opened.as_ref().filter(|it| it.key == key_of(before, form));
        if marks.is_empty() && !(act.is_on_stored_data && opened.is_some()) {
            return false;
        }
        let start = opened.map_or(&**before, |it| &it.page);
        let outcome = Submission { start, before, form, after }.outcome(&[]);
        // A probe that fills a blank form in again types the marks of the record that it has deleted.
        let is_filled_anew = |number: &usize| {
            records.all[*number].did.contains(&Event::Deleted)
                && start.same_form(before, form).is_some_and(|it| held_by(records, start, it).is_none())
        };
        let (known, is_held) = (held_by(records, before, form).filter(|it| !is_filled_anew(it)), was_held(after));
        match outcome {
            // Other roles may send it, and each make a record.
            _ if is_held && known.is_none() => {}
            _ if is_held => return false,
            Outcome::Accepted => {}
            // A server that fails may have stored the record first, and a second click cuts the first request off.
            Outcome::Failed(_) if writes_before(after).any(|it| it.status >= Some(500) || it.succeeded()) => {}
            _ => return false,
        }
        let storage = if is_held { Storage::Server } else { storage_after(after) };
        match (known, opened) {
            (Some(number), _) => {
                note_edit(records, number, fields, start.url() == records.all[number].made_at);
                records.note_sightings(number, after, false);
            }
            (None, Some(opened)) if marks.is_empty() && storage == Storage::Server => {
                stored::note_edit(records, act, opened, form)
            }
            _ if marks.is_empty()
                || (storage == Storage::Memory
                    && marks_in(after.url()).any(|it| marks.contains(&it))
                    && after.url().contains('?')) => {}
            _ => {
                // A form that was refused comes back at the address that it was posted to.
                let (home, form) = start.same_form(before, form).map_or((&**before, form), |it| (start, it));
                let (kind, parent) =
                    (records.kind_of(home, form), records.on(home).find(|it| home.part_about(&it.marks).is_some()));
                let named = fields.iter().find(|it| it.marks().next().is_some());
                let is_in_a_dialog = home.region(form.container) == "dialog";
                let mut lists_to_try = records.lists_near(home, after, is_in_a_dialog, storage);
                lists_to_try.retain(|it| !is_in_passing || it != home.url());
                let number = records.add(Record {
                    label: named.map(|it| it.value.chars().take(60).collect()).unwrap_or_default(),
                    parent: parent.map(|it| it.number),
                    lists_to_try,
                    recipe: self.lead_in(&act.way.last).into_iter().chain([act.turn.action.clone()]).collect(),
                    preparation: act.way.filling_of(before.flow_shown()),
                    may_have_copies: act.turn.action.verb == Verb::DoubleClick || is_held,
                    made_at: home.url().into(),
                    by: before.identity,
                    ours: true,
                    did: [Event::Created].into(),
                    kind,
                    storage,
                    marks,
                    fields,
                    ..Record::default()
                });
                let wizard = Wizard { record: number, home: before.clone(), is_in_a_dialog };
                self.wizard = (!is_held && wizard.goes_on(records, act)).then_some(wizard);
                records.change(number, |it| {
                    it.is_in_doubt = self.wizard.is_some() || is_held || outcome != Outcome::Accepted
                });
                records.note_making(number, after);
                records.change(number, |it| it.views.retain(|_, url| !is_in_passing || url != home.url()));
            }
        }
        true
    }
}

/// The name of the file that a form sends, which is all that a record of a form with no text goes by.
fn file_in(act: &Act, form: &Form) -> Option<FieldValue> {
    let field = act.before.fields_of(form).into_iter().find(|it| it.kind == Kind::File)?;
    let path = if act.turn.action.verb == Verb::Upload { &act.turn.action.value } else { field.text() };
    let name = path.rsplit('\\').next()?;
    Some(FieldValue { kind: Kind::Text, value: name.into(), ..act.before.value_of(&field) })
}

fn writes_before(page: &Observation) -> impl Iterator<Item = &Request> {
    page.snapshot.requests.iter().filter(|it| it.own && it.changes_data() && !it.blocked)
}

/// Where the write that led to a page went.
pub(super) fn storage_after(page: &Observation) -> Storage {
    match () {
        () if writes_before(page).next().is_some() => Storage::Server,
        () if page.changed("storage") => Storage::Browser,
        () => Storage::Memory,
    }
}

fn was_held(page: &Observation) -> bool {
    page.snapshot.requests.iter().any(Request::is_held)
}

fn wrote_to_the_server(page: &Observation) -> bool {
    page.snapshot.requests.iter().any(|it| it.own && it.changes_data() && it.succeeded())
}

/// The record of ours whose text a form holds, also in a tab that is not open.
fn held_by(records: &Records, page: &Observation, form: &Form) -> Option<usize> {
    let is_in_a_tab = |id: &NodeId| page.lineage(*id).any(|it| page.node(it).role == "tabpanel" && it > form.container);
    let in_its_tabs = page.subtree(form.container).filter(|id| page.node(*id).has_value()).filter(is_in_a_tab);
    let fields = form.fields.iter().copied().chain(in_its_tabs).map(|id| page.node(id));
    let typed = fields.filter(|it| it.takes_text() && !it.is_a_choice());
    typed.filter_map(|it| records.named_in(it.value.as_deref()?)).find(|it| it.ours).map(|it| it.number)
}

/// `is_where_it_was_made` may also be the form that made it, sent a second time.
fn note_edit(records: &mut Records, number: usize, fields: Vec<FieldValue>, is_where_it_was_made: bool) {
    records.change(number, |record| {
        let marks_of = |fields: &[FieldValue]| Vec::from_iter(fields.iter().flat_map(FieldValue::marks));
        let (earlier, now) = (marks_of(&record.fields), marks_of(&fields));
        record.may_have_copies |= is_where_it_was_made && earlier == now;
        if let Some(named) = fields.iter().find(|it| it.marks().next().is_some()) {
            record.label = named.value.chars().take(60).collect();
        }
        record.fields.retain(|known| fields.iter().all(|it| it.key != known.key));
        record.fields.extend(fields);
        // An address that is made from a name changes with it.
        let kept = marks_of(&record.fields);
        record.views.retain(|_, url| marks_in(url).all(|mark| kept.contains(&mark) || !earlier.contains(&mark)));
        record.did.insert(Event::Edited);
    });
    records.searched.retain(|(searched, _)| *searched != number);
}

impl Records {
    /// Learns of a new record from the page that followed its form.
    pub(super) fn note_making(&mut self, number: usize, page: &Observation) {
        for request in writes_before(page) {
            self.made_by_call.insert(route_of(&request.url), number);
            self.note_answer(number, request);
            self.note_copy(number, request);
        }
        self.note_sightings(number, page, true);
    }

    /// The record of ours that a control belongs to.
    pub(super) fn owner_of(&self, page: &Observation, control: NodeId) -> Option<&Record> {
        let mark_within = |part: NodeId| page.marks_shown().iter().find(|(id, _)| page.subtree(part).contains(id));
        let nearest = page.lineage(control).find_map(mark_within).and_then(|(_, mark)| self.named_in(mark));
        let is_its_own = |record: &&Record| {
            let has_it = |(view, part): &(View, NodeId)| *view == View::Form || page.subtree(*part).contains(&control);
            record.ours && page.is_content(control) && page.views_of(&record.marks).iter().any(has_it)
        };
        nearest.into_iter().chain(self.named_in(&page.snapshot.title)).chain(self.on(page).take(2)).find(is_its_own)
    }
}
