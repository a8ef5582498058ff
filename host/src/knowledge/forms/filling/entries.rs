//! Which field gets which value next.

use super::{Filling, Guess, row_key};
use crate::knowledge::forms::blanks::{Extent, choice_buttons, is_blank, is_left_out, may_be_needed};
use crate::model::action::Verb;
use crate::model::form::without_edges;
use crate::model::form::{Complaint, Complaints, Entry, Field, Kind, Values, gist};
use crate::model::page::{Form, States};
use crate::model::probe::Move;
use crate::model::role::Role;

/// Past this many actions, optional fields stay empty, which leaves room to answer refusals.
const MOST_FILLS: usize = 22;
const MOST_VALUES_BEFORE_SENDING: usize = 4;

impl<'a> Filling<'a> {
    pub(super) fn values(&self) -> Values<'a> {
        let page = self.page();
        self.forms.values(page.node(0).attribute("lang").unwrap_or_default(), &page.lexicon)
    }

    pub(super) fn is_open(&self, field: &Field) -> bool {
        field.is_usable() && !self.touched.contains(&field.key) && self.unfillable(field).is_none()
    }

    pub(super) fn unfillable(&self, field: &Field) -> Option<&String> {
        self.known?.unfillable.get(&field.key)
    }

    pub(super) fn lacks_a_value(&self, field: &Field, all: &[Field]) -> bool {
        if !self.is_open(field) || self.extent == Extent::None {
            return false;
        }
        if let Some((_, value)) = self.forms.given_for(field) {
            let is_ticked = field.node.is(States::CHECKED);
            return match field.kind {
                Kind::Radio => {
                    !is_ticked
                        && [field.label.as_str(), field.attribute("value").unwrap_or_default()]
                            .iter()
                            .any(|it| gist(it) == gist(value))
                }
                Kind::Toggle => is_ticked != (Values::given(field, value, "").verb == Verb::Check),
                _ => gist(field.text()) != gist(value) && (field.is_empty() || !self.entered.contains_key(&field.key)),
            };
        }
        // What an earlier try had to set or change is needed, whatever the form says.
        let was_needed =
            self.known.is_some_and(|it| it.refused.contains_key(&field.key) && it.worked.contains_key(&field.key));
        let is_unset = if field.kind == Kind::Toggle { !field.node.is(States::CHECKED) } else { field.is_empty() };
        // A file does not read back, so it is no part of a test of what does.
        let is_wanted = self.extent == Extent::All
            && self.change.is_none_or(|(change, _)| field.kind != Kind::File && !change.leaves_empty(field));
        let has_room = self.entered.contains_key(&field.key) || (is_wanted && self.at - self.start < MOST_FILLS);
        (was_needed && is_unset && field.kind != Kind::Radio)
            || (is_blank(field, all) && (has_room || may_be_needed(field, all)))
    }

    fn is_refused(&self, field: &Field, entry: &Entry) -> bool {
        let earlier = self.known.and_then(|it| it.refused.get(&field.key));
        [self.refused.get(&field.key), earlier].into_iter().flatten().any(|all| all.contains(entry))
    }

    /// The charter's, what was entered before the app emptied the field, what worked before, or else a made-up one.
    pub(super) fn first_entry(&self, field: &Field) -> Option<Entry> {
        if let Some((_, value)) = self.forms.given_for(field) {
            return Some(
                self.entered
                    .get(&field.key)
                    .and_then(|all| all.last())
                    .cloned()
                    .unwrap_or_else(|| Values::given(field, value, "")),
            );
        }
        let own = self.entered.get(&field.key).and_then(|all| all.last());
        // The options of a list may have changed since.
        let worked = self.known.and_then(|it| it.worked.get(&field.key)).filter(|it| match &field.options {
            Some(options) => options.contains(&it.value),
            None => it.verb != Verb::Select || field.kind.is_typed(),
        });
        own.or(worked).cloned().or_else(|| {
            let all = self.values().entries_for(field, "");
            all.iter().find(|it| !self.is_refused(field, it)).or(all.first()).cloned()
        })
    }

    /// A value that the field has not had yet.
    fn other_entry(&self, field: &Field, message: &str) -> Option<Move> {
        // Another try would be a guess at the account's secret.
        let is_signed_in = self.page().identity != Role::Anonymous;
        let is_a_second_factor = field.is_about(&["one-time-code"]) && gist(&field.label) != "code";
        if is_a_second_factor || (field.kind == Kind::Password && is_signed_in) {
            return None;
        }
        let mut all = self.values().entries_for(field, message);
        if field.kind.is_typed() && !field.is_required() && (!field.is_empty() || self.entered.contains_key(&field.key))
        {
            all.insert(if field.is_a_reference() { 0 } else { all.len().min(2) }, Entry::new(Verb::Fill, ""));
        }
        let tried = self.entered.get(&field.key).map_or(&[][..], Vec::as_slice);
        if let Some(odd) = tried.last().filter(|it| without_edges(&it.value) != it.value) {
            all.insert(0, Entry::new(Verb::Fill, without_edges(&odd.value)));
        }
        let picks = tried.iter().filter(|it| it.verb == Verb::Select).count();
        let is_new = |entry: &Entry| match entry.verb {
            Verb::Select if entry.value.is_empty() => picks < 2,
            Verb::Check if field.kind == Kind::Radio => !field.node.is(States::CHECKED) && tried.len() < 3,
            _ => !tried.contains(entry) && !self.is_refused(field, entry),
        };
        let entry = match self.forms.given_for(field) {
            Some((_, value)) => Some(Values::given(field, value, message)).filter(|it| !tried.contains(it)),
            None => all.into_iter().find(is_new),
        };
        entry.map(|entry| Move::new(entry.verb, Some(field.id), entry.value))
    }

    /// The next change that the latest refusal calls for.
    pub(super) fn correction(&self, form: &Form) -> Option<Move> {
        let fields = self.page().fields_of(form);
        let mut open = fields.iter().filter(|it| self.is_open(it));
        if self.complaints.iter().any(|it| it.field.is_some()) {
            return open.find_map(|field| self.other_entry(field, &message_about(field, &self.complaints)?));
        }
        let message = self.complaints.first().map_or("", |it| &it.message);
        let is_ours = |field: &&Field| self.entered.contains_key(&field.key) && self.forms.given_for(field).is_none();
        match self.guess? {
            Guess::FillWhatWasLeftOut => self.left_out(form),
            Guess::ChangeDatesAndNumbers => open
                .filter(is_ours)
                .filter(|it| matches!(it.kind, Kind::Date | Kind::Number | Kind::Time))
                .find_map(|field| self.other_entry(field, message)),
            Guess::ClearWhatIsOptional => open
                .filter(is_ours)
                .find(|it| it.kind.is_typed() && !it.is_empty() && !it.is_required() && it.id != fields[0].id)
                .map(|field| Move::new(Verb::Fill, Some(field.id), "")),
        }
    }

    fn left_out(&self, form: &Form) -> Option<Move> {
        let (page, fields) = (self.page(), self.page().fields_of(form));
        let is_untried = |field: &&Field| self.is_open(field) && !self.entered.contains_key(&field.key);
        let mut left_out = fields.iter().filter(is_untried).filter(|it| is_left_out(it, &fields));
        left_out.find_map(|field| self.other_entry(field, "")).or_else(|| {
            let button =
                choice_buttons(page, form).into_iter().find(|id| !self.touched.contains(&row_key(page, *id)))?;
            Some(Move::new(Verb::Click, Some(button), ""))
        })
    }

    /// A form that checks its fields as they are typed keeps its button disabled until they are right.
    pub(super) fn enabling_move(&self, form: &Form) -> Option<Move> {
        form.submit.filter(|id| self.page().node(*id).is(States::DISABLED))?;
        let (fields, complaints) = (self.page().fields_of(form), self.shown_complaints());
        let has_tries_left =
            |field: &&Field| self.entered.get(&field.key).is_none_or(|all| all.len() < MOST_VALUES_BEFORE_SENDING);
        let mut usable =
            fields.iter().filter(|it| it.is_usable() && self.unfillable(it).is_none()).filter(has_tries_left);
        usable
            .find_map(|field| self.other_entry(field, &message_about(field, &complaints)?))
            .or_else(|| self.left_out(form))
    }

    pub(super) fn shown_complaints(&self) -> Vec<Complaint> {
        Complaints::on(self.page(), self.form, Some(&self.trail.pages[self.start])).certain()
    }
}

fn message_about(field: &Field, complaints: &[Complaint]) -> Option<String> {
    let about: Vec<_> =
        complaints.iter().filter(|it| it.field.as_ref() == Some(&field.key)).map(|it| it.message.as_str()).collect();
    (!about.is_empty()).then(|| about.join(" "))
}
