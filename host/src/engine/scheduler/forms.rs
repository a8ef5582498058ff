//! What becomes of the forms that steps send: what the run keeps of it, and what it tells the user.

use super::Scheduler;
use crate::findings::store::log::{Covered, Row};

use crate::knowledge::forms::{FormStatus, Forms, Obstacle};
use crate::knowledge::memory::Keys;

use crate::model::probe::Trail;

impl Scheduler<'_> {
    pub fn learn_from_form(&mut self, keys: &Keys, trail: &Trail, cut_short: Option<&str>) {
        let status = self.plugin_set.knowledge.write().forms.learn(trail, cut_short);
        let Self { frontier, memory, .. } = self;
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
