//! Which field gets another value next, so that one save tests them all.

use super::Filling;
use crate::model::action::Verb;
use crate::model::form::{Field, Kind};
use crate::model::page::Form;
use crate::model::page::States;
use crate::model::probe::Move;

/// A list of permissions has dozens, and they all work alike.
const MOST_TICKS: usize = 3;
const MOST_CHANGES: usize = 28;

impl Filling<'_> {
    /// A form that comes back refused may have lost what was entered into its other fields.
    pub(super) fn lost_change(&self, form: &Form) -> Option<Move> {
        self.change.filter(|_| self.sends > 0)?;
        self.page().fields_of(form).iter().filter(|it| self.is_open(it)).find_map(|field| {
            let entry = self.entered.get(&field.key)?.last()?;
            let is_lost = match entry.verb {
                Verb::Fill => field.is_empty() != entry.clears(),
                Verb::Check | Verb::Uncheck => {
                    field.kind == Kind::Toggle && field.node.is(States::CHECKED) != (entry.verb == Verb::Check)
                }
                _ => false,
            };
            is_lost.then(|| Move::new(entry.verb, Some(field.id), &entry.value))
        })
    }

    pub(super) fn next_change(&self, form: &Form) -> Option<Move> {
        let (change, keys) = self.change.filter(|_| self.sends == 0 && self.at - self.start < MOST_CHANGES)?;
        let (page, fields) = (self.page(), self.page().fields_of(form));
        let readable = page.values_of(form);
        let ticks = fields.iter().filter(|it| it.kind == Kind::Toggle && self.touched.contains(&it.key)).count();
        let is_wanted = |field: &&Field| {
            let key = page.value_of(field).key;
            let was_refused =
                change.is_for_a_blank_form() && self.known.is_some_and(|it| it.refused.contains_key(&field.key));
            readable.iter().any(|it| it.key == key)
                && (keys.is_empty() || keys.contains(&key))
                && (field.kind != Kind::Toggle || ticks < MOST_TICKS)
                && self.forms.given_for(field).is_none()
                && !was_refused
        };
        // An app may keep only the first of several choices.
        let takes_another = |field: &Field| {
            let has_one = self.entered.get(&field.key).is_some_and(|all| all.len() == 1) && !field.is_empty();
            field.kind == Kind::Choices && has_one && change.is_for_a_blank_form() && self.unfillable(field).is_none()
        };
        fields.iter().filter(|it| self.is_open(it) || takes_another(it)).filter(is_wanted).find_map(|field| {
            let entry = self.values().changed(field, change)?;
            Some(Move::new(entry.verb, Some(field.id), entry.value))
        })
    }
}
