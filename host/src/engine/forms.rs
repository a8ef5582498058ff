//! What becomes of the forms that steps send: what the run keeps of it, and what it tells the user.

use super::Explorer;
use super::run_state::RunState;
use crate::findings::store::log::{Covered, Row};
use crate::guard::Refusal;
use crate::knowledge::forms::{FormStatus, Forms, Obstacle};
use crate::knowledge::memory::Keys;
use crate::model::page::NodeId;
use crate::model::probe::Trail;
use crate::transport::Failure;
use crate::transport::driver::Miss;

impl Explorer<'_> {
    /// Lets a script go on without a field that took no value, unless it has been told so before.
    pub(super) fn skips_field(&mut self, trail: &mut Trail, field: Option<NodeId>, failure: &Failure) -> bool {
        let miss = match failure {
            // A form that nothing was entered into is not worth sending.
            Failure::Missed { miss: Miss::Covered(_), .. } | Failure::Refused { .. } if trail.turns.is_empty() => {
                return false;
            }
            Failure::Missed { miss, .. } => miss.to_string(),
            Failure::Refused { refusal: refusal @ Refusal::Irreversible, .. } => refusal.to_string(),
            _ => return false,
        };
        let Some(field) = field.filter(|id| trail.last().has(*id)) else { return false };
        if !self.plugin_set.knowledge.write().forms.note_unfillable(trail, field, miss.clone()) {
            return false;
        }
        let label = trail.last().label(field);
        *trail = trail.seen_again_as(&self.sessions.active.page);
        self.sessions.active.support.push(format!("left \"{label}\" as it was: {miss}"));
        true
    }

    pub(super) fn learn_from_form(&self, keys: &Keys, trail: &Trail, cut_short: Option<&str>) {
        let status = self.plugin_set.knowledge.write().forms.learn(trail, cut_short);
        let RunState { frontier, memory, .. } = &mut *self.state();
        frontier.note_step(&keys.key, trail, status == Some(FormStatus::Accepted));
        match status {
            Some(FormStatus::Accepted) => frontier.take_up_postponed(memory),
            Some(FormStatus::Stuck(Obstacle { field: Some(label), lacks_a_parent: true, .. })) => {
                frontier.postpone(keys, &label);
            }
            _ => {}
        }
    }
}

pub fn rows(forms: &Forms) -> Vec<Row> {
    let known = forms.all().map(|form| {
        let (status, detail) = match &form.status {
            FormStatus::Accepted => (Covered::Done, "the app took it".into()),
            FormStatus::Unsent => (Covered::NotReached, "it was seen, and not sent".into()),
            FormStatus::Stuck(obstacle) => (Covered::Blocked, format!("{obstacle}{}", advice(obstacle))),
        };
        Row::new(Row::FORM, &form.name, status, detail)
    });
    let unmatched = forms.unmatched().map(|name| {
        Row::new("value", name, Covered::NotReached, "no form that was seen has a field with this label or name")
    });
    known.chain(unmatched).collect()
}

fn advice(obstacle: &Obstacle) -> String {
    match &obstacle.field {
        Some(_) if obstacle.lacks_a_parent => "; make such a record first".into(),
        Some(_) if obstacle.was_given => "; that is the charter's value, so change it under `values`".into(),
        Some(label) => {
            format!("; give it a value with `values: {{{}: VALUE}}`", serde_json::Value::from(label.as_str()))
        }
        None => String::new(),
    }
}
