//! The actions that show a finding, and shorter ones that might.

use crate::knowledge::records::Records;
use crate::model::action::{Action, Verb};
use crate::model::mark::{Substitution, is_placeholder, marks_in};
use crate::model::operation::Operation;
use crate::model::probe::{Expectation, Trail};
use crate::model::record::Recipe;
use crate::model::role::Role;
use anyhow::Result;
use serde::{Deserialize, Serialize};

/// What an oracle needs, beside the actions, to judge a replay as it judged the step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ProbeRecord {
    pub lens: String,
    pub intent: String,
    /// Who is signed in before the first action.
    pub identity: Role,
    /// How many of the last actions of `repro` are the probe's. Those before them lead to its page.
    pub actions: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expectations: Vec<Expectation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub operation: Option<Operation>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub long: bool,
    /// After how many of its actions the bug shows, if before their end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shows_after: Option<usize>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Repro {
    pub repro: Vec<Action>,
    /// What the run had done before, which is needed only where the server no longer has the data from it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub setup: Vec<Action>,
    /// For the records of the run's that these actions name. A replay makes its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub records: Vec<Recipe>,
    pub probe: ProbeRecord,
}

impl Repro {
    /// `whole` is the way to the trail's first page from nothing, of which `lead_in` may be only the end.
    pub fn of(trail: &Trail, lead_in: &[Action], whole: &[Action]) -> Self {
        let probe = ProbeRecord {
            lens: trail.lens.clone(),
            intent: trail.intent.clone(),
            identity: trail.first().identity,
            actions: trail.turns.len(),
            expectations: trail.expectations.clone(),
            operation: trail.first().snapshot.operation.clone(),
            long: trail.is_long,
            shows_after: None,
        };
        let setup = whole.strip_suffix(lead_in).unwrap_or_default().into();
        Self { repro: lead_in.iter().chain(trail.actions()).cloned().collect(), setup, records: Vec::new(), probe }
    }

    pub fn showing_after(mut self, actions: usize) -> Self {
        self.probe.shows_after = (actions < self.probe.actions).then_some(actions);
        self
    }

    pub fn with_recipes(mut self, records: &Records) -> Self {
        self.records = records.recipes_for(&as_text(self.setup.iter().chain(&self.repro)));
        for recipe in self.records.iter_mut().filter(|it| is_made_by(it, &self.repro)) {
            recipe.actions.clear();
        }
        self
    }

    /// For the records that need not be made, which go by their first marks.
    pub fn skip_recipes(&mut self, is_there: impl Fn(&str) -> bool) {
        let unneeded = self.records.iter_mut().filter(|it| it.marks.first().is_some_and(|mark| is_there(mark)));
        unneeded.for_each(|it| it.actions.clear());
    }

    /// The recipes to follow before its actions, a parent's before its child's.
    pub fn recipes_needed(&self) -> Vec<&Recipe> {
        let (mut needed, mut text) = (Vec::new(), as_text(&self.repro));
        for recipe in self.records.iter().rev().filter(|it| !is_made_by(it, &self.repro)) {
            if recipe.is_named_in(&text) {
                text += &as_text(&recipe.actions);
                needed.insert(0, recipe);
            }
        }
        needed
    }

    /// With fresh marks, so that a replay does not collide with the records of the first play.
    pub fn with_fresh_marks(&self, mint: impl FnMut() -> String) -> Result<Self> {
        Ok(serde_json::from_str(&self.fresh_marks(mint)?.apply(&serde_json::to_string(self)?))?)
    }

    pub fn fresh_marks(&self, mint: impl FnMut() -> String) -> Result<Substitution> {
        let (text, mut marks) = (serde_json::to_string(self)?, Substitution::default());
        let asked_for = marks_in(&text).filter(|it| is_placeholder(it));
        let actions = self.recipes_needed().into_iter().flat_map(|it| &it.actions).chain(&self.repro);
        marks.add(actions.flat_map(|action| action.marks.clone()).chain(asked_for), mint);
        Ok(marks)
    }

    pub fn lead_in(&self) -> &[Action] {
        &self.repro[..self.repro.len().saturating_sub(self.probe.actions)]
    }

    /// The probe's own.
    pub fn actions(&self) -> &[Action] {
        &self.repro[self.lead_in().len()..]
    }

    /// With all that an app needs that has none of the run's data.
    pub fn with_setup(&self) -> Self {
        let mut whole = Self { repro: [&self.setup[..], &self.repro].concat(), setup: Vec::new(), ..self.clone() };
        for recipe in whole.records.iter_mut().filter(|it| !it.actions.is_empty()) {
            recipe.actions.splice(..0, std::mem::take(&mut recipe.preparation));
        }
        whole
    }

    pub fn with_and_without_setup(&self) -> Vec<Self> {
        let has_setup = !self.setup.is_empty() || self.recipes_needed().iter().any(|it| !it.preparation.is_empty());
        let all = [(self.clone(), !self.repro.is_empty()), (self.with_setup(), has_setup)];
        all.into_iter().filter_map(|(repro, is_needed)| is_needed.then_some(repro)).collect()
    }

    /// Shorter sequences that may still show what was seen at `place`, the shortest first.
    pub fn shorter(&self, place: &str) -> Vec<Self> {
        let (lead_in, actions) = (self.lead_in(), self.actions());
        let arrivals: Vec<_> = (0..lead_in.len()).filter(|at| lead_in[*at].verb == Verb::Navigate).collect();
        let last = arrivals.last().copied().unwrap_or(0);
        let mut all = vec![self.made_of(&lead_in[last..lead_in.len().min(last + 1)], actions)];
        all.extend(arrivals.iter().skip(1).map(|start| self.made_of(&lead_in[*start..], actions)));
        // An expectation counts pages, so only a probe with none can lose actions.
        if self.probe.expectations.is_empty() && self.probe.operation.is_some() {
            all.extend(actions.iter().map(|only| self.made_of(lead_in, std::slice::from_ref(only))));
            all.reverse();
        } else if self.probe.expectations.is_empty() {
            all.push(self.made_of(lead_in, &actions[..actions.len().saturating_sub(1)]));
        }
        if self.probe.operation.is_none() && !actions.iter().any(|it| it.verb.sets_conditions()) {
            let mut opening = self.made_of(&[Action::navigate(place)], &[]);
            opening.probe.expectations.clear();
            let changed = self.repro.iter().rposition(|it| !it.only_moves()).map_or(0, |at| at + 1);
            opening.setup = [&self.setup[..], &self.repro[..changed]].concat();
            all.push(opening);
        }
        all.retain(|it| (1..self.repro.len()).contains(&it.repro.len()));
        all.sort_by_key(|it| it.repro.len());
        all
    }

    fn made_of(&self, lead_in: &[Action], actions: &[Action]) -> Self {
        let left_out = if lead_in.len() < self.lead_in().len() { self.lead_in() } else { &[] };
        Self {
            repro: [lead_in, actions].concat(),
            setup: [&self.setup[..], left_out.strip_suffix(lead_in).unwrap_or(left_out)].concat(),
            records: self.records.clone(),
            probe: ProbeRecord {
                actions: actions.len(),
                shows_after: self
                    .probe
                    .shows_after
                    .filter(|it| *it < actions.len() && self.actions().starts_with(actions)),
                ..self.probe.clone()
            },
        }
    }
}

fn as_text<'a>(actions: impl IntoIterator<Item = &'a Action>) -> String {
    serde_json::to_string(&Vec::from_iter(actions)).unwrap_or_default()
}

fn is_made_by(recipe: &Recipe, actions: &[Action]) -> bool {
    recipe.marks.first().is_some_and(|mark| actions.iter().any(|it| it.marks.contains(mark)))
}
