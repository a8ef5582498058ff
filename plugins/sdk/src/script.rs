//! Adaptive probes as straight-line code.

use crate::bindings::explore::plugin::forms::{self, Progress};
use crate::bindings::exports::explore::plugin::lens::Next;

use crate::{Action, Element, Expectation, Form, Page, Step};

/// The most actions that the host carries out for one probe.
const MOST_ACTIONS: usize = 48;

/// Why a script stopped before its end. Pass it up with `?`.
pub struct Pause(Box<Next>);

impl From<&str> for Pause {
    /// Gives up, so that `.ok_or("no Remove button")?` works in a script.
    fn from(reason: &str) -> Self {
        Self(Box::new(Next::GiveUp(reason.into())))
    }
}

impl From<Action> for Pause {
    fn from(action: Action) -> Self {
        Self(Box::new(Next::Act(vec![action])))
    }
}

pub type ScriptResult<T = ()> = Result<T, Pause>;

/// How much of a form is filled in.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    All,
    /// What it may need. Where no field is marked as required, any may be.
    Required,
    /// Only what the app then asks for.
    None,
}

impl Extent {
    fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Required => "required",
            Self::None => "none",
        }
    }
}

/// A probe that looks at the page between its actions.
///
/// Plugins keep no state, so the script runs from its start for every action: those already done return their
/// recorded page at once, and the first new one pauses the script. A script must therefore do the same on each run.
pub struct Script<'a> {
    step: Step<'a>,
    plan: &'a str,
    cites: Vec<u32>,
    position: usize,
    expectations: Vec<Expectation>,
}

impl<'a> Script<'a> {
    pub(crate) fn run(step: Step<'a>, follow_up: &'a str, script: impl FnOnce(&mut Self) -> ScriptResult) -> Next {
        let (cites, plan) = follow_up.split_once(' ').unwrap_or_default();
        let cites = cites.split(',').filter_map(|id| id.parse().ok()).collect();
        let mut state = Self { step, plan, cites, position: 0, expectations: Vec::new() };
        match script(&mut state) {
            Ok(()) => Next::Done(state.expectations),
            Err(_) if state.step.raw.has_stopped() => Next::Done(state.expectations),
            Err(Pause(next)) => *next,
        }
    }

    pub(crate) fn follow_up(plan: &str, cites: &[u32]) -> String {
        let ids: Vec<_> = cites.iter().map(ToString::to_string).collect();
        format!("{} {plan}", ids.join(","))
    }

    /// The name that was given to `Probe::scripted`.
    pub fn plan(&self) -> &'a str {
        self.plan
    }

    /// The page after the actions so far.
    pub fn page(&self) -> Page<'a> {
        self.step.pages()[self.position].clone()
    }

    /// The probe's target as it is now.
    pub fn target(&self) -> ScriptResult<Element> {
        self.cited(0)
    }

    /// One of the elements that the probe cited, as it is now.
    pub fn cited(&self, index: usize) -> ScriptResult<Element> {
        let first = self.step.before();
        let original = self.cites.get(index).and_then(|id| first.element(*id)).ok_or("no such element was cited")?;
        Ok(self.page().counterpart(first, &original).ok_or("a cited element left the page")?)
    }

    /// The page before the first action.
    pub fn start(&self) -> Page<'a> {
        self.step.before().clone()
    }

    /// All that the probe has done, also past the page that the script has come to.
    pub fn step(&self) -> &Step<'a> {
        &self.step
    }

    pub(crate) fn move_to(&mut self, position: u32) -> Page<'a> {
        self.position = position as usize;
        self.page()
    }

    pub fn actions_left(&self) -> usize {
        MOST_ACTIONS.saturating_sub(self.position)
    }

    /// Acts on the current page and returns the page at its end state.
    pub fn act(&mut self, action: Action) -> ScriptResult<Page<'a>> {
        if self.position + 1 == self.step.pages().len() {
            return Err(action.into());
        }
        self.position += 1;
        Ok(self.page())
    }

    /// Takes several actions that need no look at the page between them, and returns the page after each.
    pub fn act_all(&mut self, actions: Vec<Action>) -> ScriptResult<Vec<Page<'a>>> {
        let (done, count) = (&self.step.pages()[self.position + 1..], actions.len());
        if done.len() < count {
            return Err(Pause(Box::new(Next::Act(actions.into_iter().skip(done.len()).take(MOST_ACTIONS).collect()))));
        }
        self.position += count;
        Ok(done[..count].to_vec())
    }

    pub fn click(&mut self, target: &Element) -> ScriptResult<Page<'a>> {
        self.act(Action::click(target))
    }

    pub fn fill(&mut self, target: &Element, text: &str) -> ScriptResult<Page<'a>> {
        self.act(Action::fill(target, text))
    }

    /// The text of the latest action as it was typed, with the marks that the host made for it.
    pub fn typed(&self) -> String {
        self.step.turn_to(&self.page()).map(|turn| turn.action.value.clone()).unwrap_or_default()
    }

    /// Fills the empty fields of the target's form with plausible values, also those that appear on the way.
    /// Returns the form once it is ready to submit, or `None` if the probe has too few actions left.
    pub fn complete_form(&mut self) -> ScriptResult<Option<Form>> {
        let form = self.fill_form(Extent::All)?;
        Ok((self.actions_left() > 0).then_some(form))
    }

    /// As [`Script::complete_form`], but gives up unless `spare` actions are left afterwards. Returns the form's
    /// submit button.
    pub fn prepare_to_submit(&mut self, spare: usize) -> ScriptResult<Element> {
        let form = Some(self.fill_form(Extent::All)?).filter(|_| self.actions_left() >= spare);
        let submit = form.ok_or("the form is too long for one probe")?.submit;
        Ok(submit.filter(Element::is_usable).ok_or("the form cannot be submitted with plausible values")?)
    }

    /// Fills only the empty fields that the target's form may need.
    pub fn fill_what_is_required(&mut self) -> ScriptResult {
        self.fill_form(Extent::Required).map(drop)
    }

    /// Fills in the target's form and sends it. When the app refuses, it changes the fields that are meant and sends
    /// it again. Returns the page that follows, or gives up with the field and the app's message.
    pub fn send_form(&mut self, extent: Extent) -> ScriptResult<Page<'a>> {
        self.send_form_of(&self.target()?, extent)
    }

    /// The same for any form of the current page. `member` is one of its fields or its button.
    pub fn send_form_of(&mut self, member: &Element, extent: Extent) -> ScriptResult<Page<'a>> {
        self.follow(forms::send(self.step.raw, self.position as u32, member.id, extent.name()))?;
        Ok(self.page())
    }

    pub(crate) fn fill_form(&mut self, extent: Extent) -> ScriptResult<Form> {
        self.follow(forms::fill(self.step.raw, self.position as u32, self.target()?.id, extent.name()))?;
        Ok(Form::holding(&self.page(), &self.target()?).ok_or("the form left the page")?)
    }

    fn follow(&mut self, progress: Progress) -> ScriptResult {
        match progress {
            Progress::Act(action) => return Err(action.into()),
            Progress::Stuck(reason) => return Err(reason.as_str().into()),
            Progress::Done(position) => self.position = position as usize,
        }
        Ok(())
    }

    /// States what should hold on the current page, or on the page that `Expectation::at` named.
    pub fn expect(&mut self, expectation: Expectation) {
        let at = expectation.at.or(Some(self.position as u32));
        self.expectations.push(Expectation { at, ..expectation });
    }
}
