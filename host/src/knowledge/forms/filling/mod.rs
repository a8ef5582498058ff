//! Gets one form sent: fills it in, reads the refusal, changes the fields that are meant, and sends it again.
//!
//! Plugins keep no state, so the next action is worked out from the trail each time.

mod changes;
mod entries;

use super::blanks::Extent;
use super::{Forms, KnownForm, Obstacle, key_of};
use crate::model::action::Verb;
use crate::model::form::{Change, Complaint, Entry, Field, Kind, Outcome, Submission};
use crate::model::mark::as_asked_for;
use crate::model::page::{Form, NodeId, Observation, States};
use crate::model::probe::{MOST_ACTIONS, Move, Trail};
use std::collections::{HashMap, HashSet};

const MOST_SENDS: usize = 8;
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
    /// With the keys of the fields that it is for, or none for all.
    change: Option<(Change, &'a [String])>,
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
            change: None,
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

    /// Also gives other values to the fields that have one.
    pub fn changing(self, change: Change, keys: &'a [String]) -> Self {
        Self { change: Some((change, keys)), ..self }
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
        let first_entry =
            || self.next_change(form).into_iter().chain(self.blanks(form).next()).min_by_key(|it| it.target);
        let next = self
            .correction(form)
            .or_else(|| self.lost_change(form))
            .or_else(first_entry)
            .or_else(|| self.enabling_move(form));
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
            return Obstacle { field: Some(field.label.clone()), message, lacks_a_parent: true, was_given: false };
        }
        let named = complaints
            .iter()
            .find_map(|it| Some((fields.iter().find(|field| Some(&field.key) == it.field.as_ref())?, it)));
        let was_given = named.is_some_and(|(field, _)| self.forms.given_for(field).is_some());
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
        Obstacle { field, message, lacks_a_parent: false, was_given }
    }

    fn page(&self) -> &'a Observation {
        &self.trail.pages[self.at]
    }

    fn act(&self, next: Move) -> Progress {
        let used = if self.trail.is_long { self.at - self.start } else { self.at };
        if used + SPARE_ACTIONS < MOST_ACTIONS { Progress::Act(next.into()) } else { Progress::Stuck(self.obstacle()) }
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

/// Equal for the buttons of one row.
fn row_key(page: &Observation, button: NodeId) -> String {
    format!("\n{}", page.node(page.node(button).parent.unwrap_or(button)).handle)
}
