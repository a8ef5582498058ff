//! Gets one form sent: fills it in, reads the refusal, changes the fields that are meant, and sends it again.
//!
//! Plugins keep no state, so the next action is worked out from the trail each time.

use super::blanks::{Extent, choice_buttons, is_blank, is_left_out, may_be_needed};
use super::{Forms, KnownForm, Obstacle, key_of};
use crate::model::action::Verb;
use crate::model::form::{Complaint, Complaints, Entry, Field, Kind, Outcome, Submission, Values, gist};
use crate::model::mark::as_asked_for;
use crate::model::page::{Form, NodeId, Observation, States};
use crate::model::probe::{MOST_ACTIONS, Move, Trail};
use std::collections::{HashMap, HashSet};

const MOST_SENDS: usize = 8;
/// Past this many actions, optional fields stay empty, which leaves room to answer refusals.
const MOST_FILLS: usize = 22;
const MOST_VALUES_BEFORE_SENDING: usize = 4;
/// Kept for what a lens does with the form afterwards.
const SPARE_ACTIONS: usize = 4;

pub enum Progress {
    Act(Box<Move>),
    /// With the position of the page on which it was over.
    Done(usize),
    Stuck(Obstacle),
}

/// What to try after a refusal that names no field, in this order.
#[derive(Clone, Copy, PartialEq)]
enum Guess {
    FillWhatWasLeftOut,
    ChangeDatesAndNumbers,
    ClearWhatIsOptional,
}

pub struct Filling<'a> {
    forms: &'a Forms,
    known: Option<&'a KnownForm>,
    trail: &'a Trail,
    start: usize,
    extent: Extent,
    /// The position that the trail has been followed to, and the form on that page.
    at: usize,
    form: Option<&'a Form>,
    /// These are by the key of the field.
    entered: HashMap<String, Vec<Entry>>,
    refused: HashMap<String, Vec<Entry>>,
    /// The fields, and the rows of buttons, that were operated since the form was last sent.
    touched: HashSet<String>,
    complaints: Vec<Complaint>,
    guess: Option<Guess>,
    sends: usize,
}

impl<'a> Filling<'a> {
    /// `form` is on the page at position `start`.
    pub fn new(forms: &'a Forms, trail: &'a Trail, start: usize, form: &'a Form, extent: Extent) -> Self {
        Self {
            forms,
            known: forms.known.get(&key_of(&trail.pages[start], form)),
            trail,
            start,
            extent,
            at: start,
            form: Some(form),
            entered: HashMap::new(),
            refused: HashMap::new(),
            touched: HashSet::new(),
            complaints: Vec::new(),
            guess: None,
            sends: 0,
        }
    }

    /// It is done when no field lacks a value.
    pub fn fill(mut self) -> Progress {
        loop {
            let Some(form) = self.form else { return Progress::Stuck(self.obstacle()) };
            let next = self.blanks(form).next().or_else(|| self.enabling_move(form));
            match next {
                None => return Progress::Done(self.at),
                Some(next) if self.at == self.trail.turns.len() => return self.act(next),
                Some(_) => drop(self.follow_one()),
            }
        }
    }

    /// It is done when the app has taken the form, or has failed on it.
    pub fn send(mut self) -> Progress {
        if let Some((at, _)) = self.follow() {
            return Progress::Done(at);
        }
        let Some(form) = self.form.filter(|_| self.sends < MOST_SENDS) else { return Progress::Stuck(self.obstacle()) };
        let has_changed = self.sends == 0 || self.is_changed();
        let next = self.correction(form).or_else(|| self.blanks(form).next()).or_else(|| self.enabling_move(form));
        match next.or_else(|| self.submission(form).filter(|_| has_changed)) {
            Some(next) => self.act(next),
            None => Progress::Stuck(self.obstacle()),
        }
    }

    /// The moves that give a value to each field that lacks one.
    pub fn blanks(&self, form: &Form) -> impl Iterator<Item = Move> {
        let fields = self.page().fields_of(form);
        let blanks: Vec<_> = (0..fields.len()).filter(|at| self.lacks_a_value(&fields[*at], &fields)).collect();
        let mut groups = HashSet::new();
        blanks.into_iter().filter_map(move |at| {
            let field = &fields[at];
            let entry = self.first_entry(field).filter(|it| !it.clears() && groups.insert(field.key.clone()))?;
            Some(Move::new(entry.verb, Some(field.id), entry.value))
        })
    }

    /// Follows the trail to its end, or to the page on which the form was over with.
    pub(super) fn follow(&mut self) -> Option<(usize, Outcome)> {
        while self.at < self.trail.turns.len() && self.form.is_some() {
            if let Some(outcome) = self.follow_one() {
                return Some((self.at, outcome));
            }
        }
        None
    }

    /// What was last entered into each field, and what was refused.
    pub(super) fn into_lessons(self) -> (HashMap<String, Entry>, HashMap<String, Vec<Entry>>) {
        let last = self.entered.into_iter().filter_map(|(key, mut entries)| Some((key, entries.pop()?)));
        (last.collect(), self.refused)
    }

    pub(super) fn obstacle(&self) -> Obstacle {
        let fields = self.form.map(|form| self.page().fields_of(form)).unwrap_or_default();
        let complaints = if self.sends > 0 { self.complaints.clone() } else { self.shown_complaints() };
        let is_meant = |field: &Field| complaints.iter().any(|it| it.field.as_ref() == Some(&field.key));
        let has_no_options = |field: &&Field| {
            let is_empty = field.options.as_ref().map_or(self.unfillable(field).is_some(), Vec::is_empty);
            let is_needed = is_meant(field) || field.is_required() || complaints.iter().all(|it| it.field.is_none());
            matches!(field.kind, Kind::Choice | Kind::Choices) && field.is_empty() && is_empty && is_needed
        };
        if let Some(field) = fields.iter().find(has_no_options) {
            let message = "it offers nothing to choose".into();
            return Obstacle { field: Some(field.label.clone()), message, lacks_a_parent: true };
        }
        let named = complaints
            .iter()
            .find_map(|it| Some((fields.iter().find(|field| Some(&field.key) == it.field.as_ref())?, it)));
        let (field, message) = match (named, complaints.first(), self.form) {
            (Some((field, it)), ..) => {
                let failure = self.unfillable(field).map(|reason| format!(" ({reason})")).unwrap_or_default();
                (Some(field.label.clone()), format!("the app says \"{}\"{failure}", it.message))
            }
            (_, Some(it), _) => (None, format!("the app says \"{}\"", it.message)),
            (.., None) => (None, "the form left the page".into()),
            _ if self.sends > 0 => (None, "sending it changes nothing".into()),
            _ => (None, "its button stays disabled".into()),
        };
        Obstacle { field, message, lacks_a_parent: false }
    }

    fn page(&self) -> &'a Observation {
        &self.trail.pages[self.at]
    }

    fn values(&self) -> Values<'a> {
        let page = self.page();
        self.forms.values(page.node(0).attribute("lang").unwrap_or_default(), &page.lexicon)
    }

    fn act(&self, next: Move) -> Progress {
        if self.at + SPARE_ACTIONS < MOST_ACTIONS {
            Progress::Act(next.into())
        } else {
            Progress::Stuck(self.obstacle())
        }
    }

    /// Takes in the next action. Returns the outcome if that was the end of the form.
    fn follow_one(&mut self) -> Option<Outcome> {
        let (before, form, turn) = (self.page(), self.form?, &self.trail.turns[self.at]);
        let field = before.fields_of(form).into_iter().find(|it| Some(it.id) == turn.target);
        self.at += 1;
        let after = self.page();
        self.form = after.same_form(before, form);
        let (verb, value) = (turn.action.verb, &turn.action.value);
        let sends = (turn.target.is_some() && turn.target == form.submit)
            || verb == Verb::Blur
            || (verb == Verb::Press && value == "Enter");
        if !sends {
            self.touched
                .extend(turn.target.map(|id| field.as_ref().map_or_else(|| row_key(before, id), |it| it.key.clone())));
            let entry = Entry::new(verb, as_asked_for(value, field.as_ref().map_or("", Field::mark_name)));
            self.entered.entry(field?.key).or_default().push(entry);
            return None;
        }
        let submission = Submission { start: &self.trail.pages[self.start], before, form, after };
        let complaints = match submission.outcome(&self.complaints) {
            // A field with no button may only narrow a list, or save itself in silence.
            Outcome::Refused(complaints) if form.submit.is_none() && complaints.is_empty() => {
                return Some(Outcome::Accepted);
            }
            Outcome::Refused(complaints) => complaints,
            outcome => return Some(outcome),
        };
        for key in complaints.iter().filter_map(|it| it.field.as_ref()) {
            let held = before
                .fields_of(form)
                .into_iter()
                .find(|it| it.key == *key)
                .map(|it| Entry::new(Verb::Fill, it.text()));
            let last = self.entered.get(key).and_then(|all| all.last()).cloned().or(held);
            self.refused.entry(key.clone()).or_default().extend(last);
        }
        (self.complaints, self.sends) = (complaints, self.sends + 1);
        self.touched.clear();
        if let Some(form) = self.form.filter(|_| self.complaints.iter().all(|it| it.field.is_none())) {
            let guesses = [Guess::FillWhatWasLeftOut, Guess::ChangeDatesAndNumbers, Guess::ClearWhatIsOptional];
            let tried = guesses.iter().position(|it| Some(*it) == self.guess).map_or(0, |at| at + 1);
            // With no message, the button may simply be dead.
            let most = if self.complaints.is_empty() { 1 } else { guesses.len() };
            for guess in guesses.into_iter().take(most).skip(tried) {
                self.guess = Some(guess);
                if self.correction(form).is_some() {
                    return None;
                }
            }
            self.sends = MOST_SENDS;
        }
        None
    }

    /// Whether sending the form again would be more than a repeat.
    fn is_changed(&self) -> bool {
        let is_new = |key: &String| match self.entered.get(key).map(Vec::as_slice) {
            Some([.., earlier, latest]) => earlier != latest || latest.verb != Verb::Fill,
            _ => true,
        };
        self.touched.iter().any(is_new)
    }

    fn is_open(&self, field: &Field) -> bool {
        field.is_usable() && !self.touched.contains(&field.key) && self.unfillable(field).is_none()
    }

    fn unfillable(&self, field: &Field) -> Option<&String> {
        self.known?.unfillable.get(&field.key)
    }

    fn lacks_a_value(&self, field: &Field, all: &[Field]) -> bool {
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
                Kind::Toggle => is_ticked != (Values::given(field, value).verb == Verb::Check),
                _ => gist(field.text()) != gist(value) && (field.is_empty() || !self.entered.contains_key(&field.key)),
            };
        }
        // What an earlier try had to set or change is needed, whatever the form says.
        let was_needed =
            self.known.is_some_and(|it| it.refused.contains_key(&field.key) && it.worked.contains_key(&field.key));
        let is_unset = if field.kind == Kind::Toggle { !field.node.is(States::CHECKED) } else { field.is_empty() };
        let has_room =
            self.entered.contains_key(&field.key) || (self.extent == Extent::All && self.at - self.start < MOST_FILLS);
        (was_needed && is_unset && field.kind != Kind::Radio)
            || (is_blank(field, all) && (has_room || may_be_needed(field, all)))
    }

    fn is_refused(&self, field: &Field, entry: &Entry) -> bool {
        let earlier = self.known.and_then(|it| it.refused.get(&field.key));
        [self.refused.get(&field.key), earlier].into_iter().flatten().any(|all| all.contains(entry))
    }

    /// The charter's, what was entered before the app emptied the field, what worked before, or else a made-up one.
    fn first_entry(&self, field: &Field) -> Option<Entry> {
        if let Some((_, value)) = self.forms.given_for(field) {
            return Some(Values::given(field, value));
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
        let mut all = self.values().entries_for(field, message);
        if field.kind.is_typed() && !field.is_required() && (!field.is_empty() || self.entered.contains_key(&field.key))
        {
            all.insert(if field.is_a_reference() { 0 } else { all.len().min(2) }, Entry::new(Verb::Fill, ""));
        }
        let tried = self.entered.get(&field.key).map_or(&[][..], Vec::as_slice);
        let picks = tried.iter().filter(|it| it.verb == Verb::Select).count();
        let is_new = |entry: &Entry| match entry.verb {
            Verb::Select if entry.value.is_empty() => picks < 2,
            Verb::Check if field.kind == Kind::Radio => !field.node.is(States::CHECKED) && tried.len() < 3,
            _ => !tried.contains(entry) && !self.is_refused(field, entry),
        };
        let entry = match self.forms.given_for(field) {
            Some((_, value)) => Some(Values::given(field, value)).filter(|it| !tried.contains(it)),
            None => all.into_iter().find(is_new),
        };
        entry.map(|entry| Move::new(entry.verb, Some(field.id), entry.value))
    }

    /// The next change that the latest refusal calls for.
    fn correction(&self, form: &Form) -> Option<Move> {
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
    fn enabling_move(&self, form: &Form) -> Option<Move> {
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

    fn shown_complaints(&self) -> Vec<Complaint> {
        Complaints::on(self.page(), self.form, &self.trail.pages[self.start]).certain()
    }

    /// With no button, Enter sends a line, and leaving a longer text saves it.
    fn submission(&self, form: &Form) -> Option<Move> {
        let page = self.page();
        if let Some(button) = form.submit {
            return (!page.node(button).is(States::DISABLED)).then(|| Move::new(Verb::Click, Some(button), ""));
        }
        let line = page
            .fields_of(form)
            .into_iter()
            .rfind(|it| it.kind.is_typed() && it.kind != Kind::LongText && it.is_usable());
        Some(line.map_or_else(|| Move::new(Verb::Blur, None, ""), |it| Move::new(Verb::Press, Some(it.id), "Enter")))
    }
}

fn message_about(field: &Field, complaints: &[Complaint]) -> Option<String> {
    let about: Vec<_> =
        complaints.iter().filter(|it| it.field.as_ref() == Some(&field.key)).map(|it| it.message.as_str()).collect();
    (!about.is_empty()).then(|| about.join(" "))
}

/// Equal for the buttons of one row.
fn row_key(page: &Observation, button: NodeId) -> String {
    format!("\n{}", page.node(page.node(button).parent.unwrap_or(button)).handle)
}
