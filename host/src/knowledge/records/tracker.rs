//! Follows the actions of one session, and notes the records that they make, change and delete.

use super::sightings::path_of;
use super::{Effect, Records};
use crate::knowledge::forms::key_of;
use crate::knowledge::way::Leg;
use crate::model::action::{Action, Verb};
use crate::model::form::{Outcome, Submission};
use crate::model::http::{MASK, Request};
use crate::model::mark::marks_in;
use crate::model::page::{Form, NodeId, Observation, States, decoded};
use crate::model::probe::Turn;
use crate::model::record::{Event, FieldValue, Record, Storage, View};
use indexmap::IndexSet;
use std::sync::Arc;

/// A delete may ask for a name, a tick and two confirmations.
const MOST_ACTIONS_TO_CONFIRM: usize = 5;
const LONGEST_MENU: usize = 8;
/// A snapshot keeps no more of a value, so a longer one could not be put back.
const LONGEST_VALUE: usize = 2000;

/// One action that landed.
pub struct Act<'a> {
    pub before: &'a Arc<Observation>,
    pub turn: &'a Turn,
    pub after: &'a Observation,
    /// What was done on its page before it.
    pub leg: &'a Leg,
    pub is_on_stored_data: bool,
}

/// A form as it was before the first entry.
struct Opened {
    key: String,
    page: Arc<Observation>,
    lead_in: Vec<Action>,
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
}

impl Tracker {
    pub fn note(&mut self, records: &mut Records, act: &Act) {
        let (before, after, action) = (act.before, act.after, &act.turn.action);
        let form = act.turn.target.and_then(|id| before.form_of(id)).filter(|form| !before.is_a_search(form));
        if let Some(form) = form.filter(|_| action.verb.is_entry()) {
            self.note_entry(records, act, form);
        }
        let is_a_click =
            action.verb == Verb::Click && act.turn.target.is_some_and(|id| !before.node(id).is(States::FIELD));
        if let Some(control) = act.turn.target.filter(|_| is_a_click) {
            self.note_click(records, act, control);
        }
        let has_deleted = self.note_deletion(records, act);
        let sends = |form: &&Form| {
            let is_its_button = form.submit.is_some() && form.submit == act.turn.target;
            let is_its_link = act.turn.target.is_some_and(|id| before.node(id).href.is_some());
            is_its_button
                || (action.verb == Verb::Press && action.value == "Enter")
                || (wrote_to_the_server(after) && !is_its_link)
        };
        let was_sent = form.filter(sends).is_some_and(|form| !has_deleted && self.note_sending(records, act, form));
        if !was_sent && !has_deleted && act.is_on_stored_data && wrote_to_the_server(after) {
            self.note_stored_row(records, act);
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
            self.opened = Some(Opened { key, page: act.before.clone(), lead_in: self.lead_in(act.leg) });
        }
        let own: Vec<_> = act.turn.action.marks.iter().filter(|it| records.ownership.has_mark(it)).cloned().collect();
        if let Some(number) = held_by(records, act.before, form).filter(|_| !own.is_empty()) {
            records.change(number, |it| it.marks.extend(own));
        }
    }

    fn note_click(&mut self, records: &mut Records, act: &Act, control: NodeId) {
        let (before, after) = (act.before, act.after);
        if before.url() != after.url() && before.is_content(control) && !after.follows_a_write() {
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

    /// Says whether the action has deleted a record of ours, as far as its page shows.
    fn note_deletion(&mut self, records: &mut Records, act: &Act) -> bool {
        let is_over = |it: &mut Pressed| it.actions_since > MOST_ACTIONS_TO_CONFIRM || act.turn.action.target.is_none();
        self.pressed.take_if(is_over);
        let Some(pressed) = &mut self.pressed else { return false };
        pressed.actions_since += 1;
        let (record, after) = (&records.all[pressed.record], act.after);
        let rows = |page: &Observation| page.rows_of(&record.marks).len();
        let is_in_place = path_of(after.url()) == path_of(act.before.url());
        let has_left_its_list = is_in_place
            && rows(after) < rows(act.before)
            && after.views_of(&record.marks).iter().all(|it| it.0 == View::List);
        let is_a_delete =
            |it: &Request| it.method == "DELETE" || after.lexicon.concepts(path_of(&it.url)).contains("delete");
        let says_so = pressed.says_delete || after.snapshot.requests.iter().any(|it| it.is_write() && is_a_delete(it));
        let has_written = wrote_to_the_server(after) || (record.storage != Storage::Server && after.changed("storage"));
        if !(has_left_its_list || (has_written && (says_so || after.views_of(&record.marks).is_empty()))) {
            return false;
        }
        let Some(Pressed { record: number, control, .. }) = self.pressed.take() else { return false };
        records.note_effect(number, &control, Effect::Deletes);
        records.deleted_by.insert(number, control);
        records.change(number, |it| it.did.extend([Event::Deleted]));
        records.note_page(after);
        true
    }

    /// Says whether the app took the form.
    fn note_sending(&mut self, records: &mut Records, act: &Act, form: &Form) -> bool {
        let (before, after) = (act.before, act.after);
        let fields = before.values_of(form);
        let marks: IndexSet<_> =
            fields.iter().flat_map(FieldValue::marks).filter(|it| records.ownership.has_mark(it)).collect();
        let opened = self.opened.as_ref().filter(|it| it.key == key_of(before, form));
        if marks.is_empty() && !(act.is_on_stored_data && opened.is_some()) {
            return false;
        }
        let start = opened.map_or(&**before, |it| &it.page);
        let writes = || after.snapshot.requests.iter().filter(|it| it.own && it.is_write() && !it.blocked);
        match (Submission { start, before, form, after }).outcome(&[]) {
            Outcome::Accepted => {}
            // A server that fails may have stored the record first.
            Outcome::Failed(_) if writes().any(|it| it.status >= Some(500)) => {}
            _ => return false,
        }
        let storage = match () {
            () if writes().next().is_some() => Storage::Server,
            () if after.changed("storage") => Storage::Browser,
            () => Storage::Memory,
        };
        let known = held_by(records, before, form);
        match (known, opened) {
            (Some(number), _) => note_edit(records, number, fields, start.url() == records.all[number].made_at),
            (None, Some(opened)) if marks.is_empty() && storage == Storage::Server => {
                note_stored_edit(records, act, opened, form)
            }
            _ if marks.is_empty()
                || (storage == Storage::Memory
                    && marks_in(after.url()).any(|it| marks.contains(&it))
                    && after.url().contains('?')) => {}
            _ => {
                let (kind, parent) = (
                    records.kind_of(before, form),
                    records.on(before).find(|it| before.part_about(&it.marks).is_some()),
                );
                let named = fields.iter().find(|it| it.marks().next().is_some());
                let number = records.add(Record {
                    label: named.map(|it| it.value.chars().take(60).collect()).unwrap_or_default(),
                    parent: parent.map(|it| it.number),
                    lists_to_try: records.lists_near(before, after, form),
                    recipe: self.lead_in(act.leg).into_iter().chain([act.turn.action.clone()]).collect(),
                    may_have_copies: act.turn.action.verb == Verb::DoubleClick,
                    made_at: before.url().into(),
                    by: before.identity,
                    ours: true,
                    did: [Event::Created].into(),
                    kind,
                    storage,
                    marks,
                    fields,
                    ..Record::default()
                });
                writes().for_each(|request| records.note_answer(number, request));
                records.note_sightings(number, after, true);
            }
        }
        true
    }

    /// For a write by a control of a stored record. Only a tick can be put back.
    fn note_stored_row(&self, records: &mut Records, act: &Act) {
        let (page, Some(control)) = (act.before, act.turn.target) else { return };
        let is_a_delete = page.is_about_any(control, &["delete"])
            || act.after.snapshot.requests.iter().any(|it| it.method == "DELETE");
        let label = page.item_of(control).map_or_else(|| page.heading().into(), |row| page.title_of(row));
        let is_a_tick = matches!(page.node(control).role.as_str(), "checkbox" | "switch");
        let stands_alone = is_a_tick || page.node(control).is_a_choice();
        let number = records.stored(page, label, self.lead_in(act.leg));
        records.change(number, |record| {
            record.did.insert(if is_a_delete { Event::Deleted } else { Event::Edited });
            add_setters(record, page.setter(control).filter(|_| stands_alone));
        });
    }
}

fn wrote_to_the_server(page: &Observation) -> bool {
    page.snapshot.requests.iter().any(|it| it.own && it.is_write() && it.succeeded())
}

/// The record of ours whose text a form holds.
fn held_by(records: &Records, page: &Observation, form: &Form) -> Option<usize> {
    let typed = form.fields.iter().map(|id| page.node(*id)).filter(|it| it.takes_text() && !it.is_a_choice());
    typed.filter_map(|it| records.named_in(it.value.as_deref()?)).find(|it| it.ours).map(|it| it.number)
}

/// `is_where_it_was_made` may also be the form that made it, sent a second time.
fn note_edit(records: &mut Records, number: usize, fields: Vec<FieldValue>, is_where_it_was_made: bool) {
    records.change(number, |record| {
        let marks_of = |fields: &[FieldValue]| Vec::from_iter(fields.iter().flat_map(FieldValue::marks));
        let (earlier, now) = (marks_of(&record.fields), marks_of(&fields));
        // An address that is made from a name changes with it.
        record.views.retain(|_, url| marks_in(url).all(|mark| now.contains(&mark) || !earlier.contains(&mark)));
        record.may_have_copies |= is_where_it_was_made && earlier == now;
        if let Some(named) = fields.iter().find(|it| it.marks().next().is_some()) {
            record.label = named.value.chars().take(60).collect();
        }
        record.fields.retain(|known| fields.iter().all(|it| it.key != known.key));
        record.fields.extend(fields);
        record.did.insert(Event::Edited);
    });
    records.searched.retain(|(searched, _)| *searched != number);
}

fn note_stored_edit(records: &mut Records, act: &Act, opened: &Opened, form: &Form) {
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
    /// The record of ours that a control belongs to.
    fn owner_of(&self, page: &Observation, control: NodeId) -> Option<&Record> {
        let mark_within = |part: NodeId| page.marks_shown().iter().find(|(id, _)| page.subtree(part).contains(id));
        let nearest = page.lineage(control).find_map(mark_within).and_then(|(_, mark)| self.named_in(mark));
        let is_its_own = |record: &&Record| {
            let has_it = |(view, part): &(View, NodeId)| *view == View::Form || page.subtree(*part).contains(&control);
            record.ours && page.is_content(control) && page.views_of(&record.marks).iter().any(has_it)
        };
        nearest.into_iter().chain(self.named_in(&page.snapshot.title)).chain(self.on(page).take(2)).find(is_its_own)
    }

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

    /// The last word of its address, and its first field where another form has that name already.
    fn kind_of(&mut self, page: &Observation, form: &Form) -> String {
        let (key, noun) = (key_of(page, form), noun_of(page));
        let first =
            form.fields.iter().find(|id| page.node(**id).takes_text()).map(|id| page.label(*id)).unwrap_or_default();
        let is_taken = self.names.values().any(|it| *it == noun);
        let name = if is_taken || noun.is_empty() { format!("{noun} ({first})").trim_start().into() } else { noun };
        self.names.entry(key).or_insert(name).clone()
    }

    /// The pages above a form's and its record's, the one that linked to it, and then those of a short menu.
    fn lists_near(&self, form_page: &Observation, next: &Observation, form: &Form) -> Vec<String> {
        let links = |page: &'_ Observation, is_wanted: &dyn Fn(NodeId) -> bool| -> Vec<String> {
            let ids = page
                .controls(page.ids())
                .filter(|id| is_wanted(*id) && !page.is_about_any(*id, &["sign-out", "delete", "add"]));
            let is_own = |href: &&str| href.split('/').nth(2) == page.url().split('/').nth(2);
            ids.filter_map(|id| page.node(id).href.as_deref()).filter(is_own).map(Into::into).collect()
        };
        let is_above = |href: &String| {
            let folder = format!("{}/", href.trim_end_matches('/'));
            folder.matches('/').count() > 3
                && [form_page, next].iter().any(|it| it.url().starts_with(&folder) && it.url() != href)
        };
        let mut above: Vec<_> = [form_page, next].iter().flat_map(|it| links(it, &|_| true)).filter(is_above).collect();
        above.sort_by_key(|it| std::cmp::Reverse(it.len()));
        above.dedup();
        let has_a_list = form_page.region(form.container) == "dialog" || form_page.url() == next.url();
        let menu = links(next, &|id| matches!(next.region(id), "navigation" | "banner"));
        let likeliest = has_a_list.then(|| form_page.url().to_string()).into_iter().chain(above.into_iter().take(2));
        let others = self
            .origins
            .get(form_page.url())
            .cloned()
            .into_iter()
            .chain(Some(menu).filter(|it| it.len() <= LONGEST_MENU).into_iter().flatten());
        IndexSet::<String>::from_iter(likeliest.chain(others)).into_iter().collect()
    }
}

fn noun_of(page: &Observation) -> String {
    let is_a_noun = |word: &&str| {
        let concepts = page.lexicon.concepts(word);
        word.starts_with(char::is_alphabetic) && !concepts.contains("add") && !concepts.contains("edit")
    };
    decoded(&page.route).rsplit(['/', '#']).find(is_a_noun).unwrap_or_default().into()
}
