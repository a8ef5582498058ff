//! The guard's decisions on actions in a page.

use super::control::{Control, Record};
use super::{Guard, Input, Permit, Phase, Refusal, State};
use crate::model::action::{Action, Verb};
use crate::model::page::{NodeId, Observation, States};
use url::Url;

impl Guard {
    /// Allows an action once it is its turn.
    pub async fn permit_action<'a>(
        &self,
        page: &'a Observation,
        action: &'a Action,
        target: Option<NodeId>,
    ) -> Result<Permit<Input<'a>>, Refusal> {
        self.note_action(page, action, target)?;
        if !matches!(action.verb, Verb::Fill | Verb::Focus | Verb::Blur | Verb::Hover | Verb::Scroll) {
            self.pacer.wait().await;
        }
        Ok(Permit(Input { action, target: target.map(|id| page.node(id)) }))
    }

    /// Checks an action, and notes what it makes ours. A resumed run does this for the actions that it had taken.
    pub fn note_action(&self, page: &Observation, action: &Action, target: Option<NodeId>) -> Result<(), Refusal> {
        if self.bounds.is_open {
            let opened = Url::parse(&action.value).ok().filter(|_| action.verb.opens_a_url());
            opened.iter().for_each(|url| self.state.lock().learn(url));
            return Ok(());
        }
        self.check_action(page, action, target)?;
        let mut state = self.state.lock();
        match target {
            Some(id) if self.phase() == Phase::Exploring => {
                let is_ours = self.is_ours(&state, page, id);
                self.doing.lock().acts_on_our_own = is_ours;
                state.ownership.note_action(page, action, id);
            }
            // Leaving a field finishes the action that filled it.
            _ => self.doing.lock().acts_on_our_own &= action.verb == Verb::Blur,
        }
        Ok(())
    }

    /// Whether an action would be allowed. Nothing is recorded.
    pub fn check_action(&self, page: &Observation, action: &Action, target: Option<NodeId>) -> Result<(), Refusal> {
        if let Some(call) = &action.request {
            return self.check_call(call);
        }
        let state = self.state.lock();
        let follows = target
            .and_then(|id| page.node(id).href.as_deref())
            .filter(|_| !matches!(action.verb, Verb::Hover | Verb::Scroll | Verb::Focus));
        if let Some(address) = if action.verb.opens_a_url() { Some(action.value.as_str()) } else { follows } {
            self.check_place(&self.bounds.url_of_the_app(address)?)?;
        }
        let Some(target) = target.filter(|_| self.phase() != Phase::SigningIn) else { return Ok(()) };
        // Enter in a field submits its form.
        let submit = page.form_of(target).and_then(|form| form.submit).filter(|_| action.verb == Verb::Press);
        // A click on an icon is a click on its button.
        let control = page.lineage(target).find(|id| page.node(*id).is(States::CONTROL)).unwrap_or(target);
        [control].into_iter().chain(submit).try_for_each(|id| {
            let record = match () {
                _ if self.is_ours(&state, page, id) => Record::Ours,
                _ if state.ownership.is_drafting(page, id) => Record::New,
                _ => Record::Existing,
            };
            Control::new(page, action, id, record).check(&self.bounds)
        })
    }

    /// Whether to accept a `confirm` or `prompt` dialog with this message.
    pub fn allows_confirming(&self, _message: &str) -> bool {
        true
    }

    /// Whether a control acts on something of ours, or confirms the action that did.
    fn is_ours(&self, state: &State, page: &Observation, control: NodeId) -> bool {
        (self.acts_on_our_own() && page.region(control) == "dialog") || state.ownership.covers_control(page, control)
    }
}
