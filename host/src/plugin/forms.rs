//! Fills and sends forms for a guest, so that no SDK needs to know what a form takes.

use super::bindings::{forms, types};
use super::imports::{Page, Step, existing};
use super::sandbox::Guest;
use crate::knowledge::forms::{Extent, Filling, Progress};
use crate::model::action::Verb;
use crate::model::form::Field;
use crate::model::page::{Node, States};
use crate::model::probe::{Move, Trail};
use wasmtime::Result;

impl Guest {
    fn progress(&self, step: &Step, start: u32, member: u32, extent: &str, sends: bool) -> Result<forms::Progress> {
        let trail = self.trail_of(step)?;
        let Some(page) = trail.pages.get(start as usize) else {
            wasmtime::bail!("it asked about page {start}, which the step does not have");
        };
        let Ok(extent) = extent.parse() else {
            wasmtime::bail!("it asked to fill \"{extent:.40}\" of a form; write all, required or none");
        };
        let Some(form) = page.form_of(existing(page, member)?) else {
            return Ok(forms::Progress::Stuck("the form left the page".into()));
        };
        let knowledge = self.scope.knowledge.read();
        let filling = Filling::new(&knowledge.forms, trail, start as usize, form, extent);
        Ok(match if sends { filling.send() } else { filling.fill() } {
            Progress::Act(next) => forms::Progress::Act(action(*next)),
            Progress::Done(at) => forms::Progress::Done(at as u32),
            Progress::Stuck(obstacle) => forms::Progress::Stuck(obstacle.to_string()),
        })
    }
}

impl forms::Host for Guest {
    fn fill(&mut self, step: Step, start: u32, member: u32, extent: String) -> Result<forms::Progress> {
        self.progress(&step, start, member, &extent, false)
    }

    fn send(&mut self, step: Step, start: u32, member: u32, extent: String) -> Result<forms::Progress> {
        self.progress(&step, start, member, &extent, true)
    }

    fn blanks(&mut self, page: Page, member: u32) -> Result<Vec<types::Action>> {
        let trail = Trail::starting_on(self.table.get(&page)?.0.clone(), "", "use");
        let Some(form) = trail.first().form_of(existing(trail.first(), member)?) else { return Ok(Vec::new()) };
        let knowledge = self.scope.knowledge.read();
        Ok(Filling::new(&knowledge.forms, &trail, 0, form, Extent::All).blanks(form).map(action).collect())
    }

    fn plausible_value(&mut self, field: types::Element) -> Result<String> {
        let types::Element { tag, role, name, label, value, attributes, topics, .. } = field;
        let node = Node { tag, role, name, value, attributes, states: States::FIELD, ..Node::default() };
        let (lexicon, forms) = (&self.scope.lexicon, &self.scope.knowledge.read().forms);
        let field = Field::new(&node, label, topics.into_iter().collect(), lexicon);
        let made_up = || forms.values("", lexicon).entries_for(&field, "").into_iter().find(|it| it.verb == Verb::Fill);
        let given = forms.given_for(&field).map(|(_, value)| value.clone());
        Ok(given.or_else(|| Some(made_up()?.value)).unwrap_or_default())
    }
}

pub(super) fn action(Move { verb, target, value, .. }: Move) -> types::Action {
    types::Action { kind: verb.to_string(), target: target.map(|id| id as u32), value, extra: Vec::new() }
}
