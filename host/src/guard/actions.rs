//! The guard's decisions on actions in a page.

use super::control::Control;
use super::forms::Content;
use super::latest_action::LatestAction;
use super::profile;
use super::subject::Subject;
use super::{Guard, Input, Login, Permit, Phase, Profile, Refusal, State};
use crate::config::charter::Writes;
use crate::model::action::{Action, Verb};
use crate::model::http::Request;
use crate::model::page::{NodeId, Observation, route_of};
use url::Url;

impl Guard {
    /// Allows an action once it is its turn.
    pub async fn permit_action<'a>(
        &self,
        page: &'a Observation,
        action: &'a Action,
        target: Option<NodeId>,
    ) -> Result<Permit<Input<'a>>, Refusal> {
        if !matches!(action.verb, Verb::Fill | Verb::Focus | Verb::Blur | Verb::Hover | Verb::Scroll) {
            self.pacer.wait().await;
        }
        self.note_action(page, action, target)?;
        self.doing.lock().holding.note_action(matches!(action.verb, Verb::Click | Verb::Press | Verb::Check));
        Ok(Permit(Input { action, target: target.map(|id| page.node(id)), page }))
    }

    /// Allows the option that a permitted action is about to pick, which was not known before its list was open.
    pub fn permit_option(&self, input: &Permit<Input<'_>>, option: &str) -> Result<(), Refusal> {
        let target = input.target.and_then(|node| input.page.with_handle(node.handle));
        self.note_action(input.page, &Action::new(Verb::Select, input.action.target.clone(), option), target)
    }

    /// Checks an action, and notes what it makes ours. A resumed run does this for the actions that it had taken.
    pub fn note_action(&self, page: &Observation, action: &Action, target: Option<NodeId>) -> Result<(), Refusal> {
        if self.bounds.is_open {
            let opened = Url::parse(&action.value).ok().filter(|_| action.verb.opens_a_url());
            opened.iter().for_each(|url| self.state.lock().learn(url));
            return Ok(());
        }
        self.check_action(page, action, target)?;
        let state = &mut *self.state.lock();
        let Some(control) = target.map(|id| Control::new(page, action, id)) else {
            // Leaving a field finishes the action that filled it, and a key goes to what has the focus.
            if !matches!(action.verb, Verb::Blur | Verb::Press | Verb::GoOnline) {
                self.doing.lock().latest = LatestAction::default();
            }
            return Ok(());
        };
        if self.phase() == Phase::SigningIn {
            let mut doing = self.doing.lock();
            if doing.login != Login::NotBegun || action.verb.is_entry() || control.is_about(&["sign-in"]) {
                doing.login = Login::Sending;
            }
            doing.latest = LatestAction::of(&control, Subject::Stored);
            return Ok(());
        }
        let subject = self.subject_of(state, &control);
        learn_from(state, &control, &subject);
        self.doing.lock().latest = LatestAction::of(&control, subject);
        Ok(())
    }

    /// Whether an action would be allowed. Nothing is recorded.
    pub fn check_action(&self, page: &Observation, action: &Action, target: Option<NodeId>) -> Result<(), Refusal> {
        if let Some(call) = &action.request {
            return self.check_call(call);
        }
        let only_points = matches!(action.verb, Verb::Hover | Verb::Scroll | Verb::Focus);
        let follows = target.and_then(|id| page.node(id).href.as_deref()).filter(|_| !only_points);
        if let Some(address) = if action.verb.opens_a_url() { Some(action.value.as_str()) } else { follows } {
            self.check_place(&self.bounds.url_of_the_app(address)?)?;
        }
        let Some(target) = target.filter(|_| self.phase() != Phase::SigningIn) else { return Ok(()) };
        // Enter in a field submits its form.
        let submit = page.form_of(target).and_then(|form| form.submit).filter(|_| action.verb == Verb::Press);
        let state = &self.state.lock();
        [target].into_iter().chain(submit).try_for_each(|id| self.check_control(state, &Control::new(page, action, id)))
    }

    /// Stops early what the check of its request would stop, and what only words can show to be a delete.
    fn check_control(&self, state: &State, control: &Control) -> Result<(), Refusal> {
        control.check_rules(&self.bounds)?;
        if self.touches_credentials(state, control) {
            return Err(Refusal::ChangesCredentials);
        } else if state.records.read_recursive().is_a_harmful_delete(control.page, control.id) {
            return Err(Refusal::DeletesOthers);
        }
        let is_allowed =
            |href: &str| Url::parse(href).is_ok_and(|it| self.bounds.allowed_writes.has_request("GET", &it));
        let acts = state.links.may_act(control.page, control.id);
        match self.bounds.writes {
            Writes::None if control.posts_a_form() && self.subject_of(state, control) == Subject::Search => Ok(()),
            Writes::None if control.writes() || acts => Err(Refusal::NoWrites),
            Writes::Own if self.is_irreversible(state, control) => Err(Refusal::Irreversible),
            // Only its request can show whether an entry of `allowed_writes` is about it.
            Writes::Own if self.bounds.allowed_writes.has_requests() && !acts => Ok(()),
            Writes::Own if control.href().is_some_and(is_allowed) => Ok(()),
            Writes::Own if control.is_about(&["delete"]) || control.posts_a_form() || acts => {
                match self.subject_of(state, control) {
                    Subject::Profile if self.bounds.keeps_existing_data() => Err(Refusal::ChangesExistingData),
                    Subject::Stored => {
                        Err(self.not_ours(format!("control: {}", serde_json::Value::from(control.name()))))
                    }
                    _ => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }

    /// Many apps take an empty field to mean "no change", so one that was filled may never be empty again.
    fn is_irreversible(&self, state: &State, control: &Control) -> bool {
        let fills_a_blank = matches!(control.action.verb, Verb::Fill | Verb::Select | Verb::Upload)
            && !control.page.node(control.id).has_value();
        let is_the_profile = |form| profile::is_profile(control.page, form, &self.bounds.usernames);
        (state.profiles.is_closed || (fills_a_blank && !state.profiles.had_a_value(control)))
            && control.form.is_some_and(is_the_profile)
    }

    fn subject_of(&self, state: &State, control: &Control) -> Subject {
        if self.bounds.allowed_writes.has_control(&control.name()) || control.action.verb == Verb::SignOut {
            return Subject::Allowed;
        }
        let own = match Subject::of(control, state, &self.bounds.usernames) {
            // An empty form may also be that of a stored record that holds nothing yet.
            Subject::NewRecord { .. } | Subject::UnwrittenPage(_)
                if self.bounds.keeps_existing_data() && !says_that_it_adds(control) =>
            {
                Subject::Stored
            }
            subject => subject,
        };
        let latest = &self.doing.lock().latest;
        match own {
            Subject::Stored | Subject::NewEntry if latest.is_continued_by(control) => Subject::NextStep,
            Subject::Stored => latest.subject_of_its_popup(control).unwrap_or(own),
            _ => own,
        }
    }

    /// Whether a page's question may be answered with yes. One about a stored record is declined, since a page
    /// that holds its data itself sends no request that could be stopped.
    pub fn allows_confirming(&self) -> bool {
        let mut doing = self.doing.lock();
        let is_allowed = self.bounds.is_open
            || self.bounds.writes == Writes::Any
            || doing.phase == Phase::SigningIn
            || doing.latest.subject != Subject::Stored
            || (self.bounds.writes == Writes::Own && self.bounds.allowed_writes.has_requests());
        if !is_allowed {
            let declined = Request::stopped("CONFIRM", doing.latest.url.clone());
            let name = format!("a confirmation on {}", route_of(&doing.latest.url));
            let rule = format!("control: {}", serde_json::Value::from(doing.latest.control.as_str()));
            doing.stopped.push(declined);
            drop(doing);
            let refusal = if self.bounds.writes == Writes::None { Refusal::NoWrites } else { self.not_ours(rule) };
            self.state.lock().stopped.entry(name).or_insert(refusal);
        }
        is_allowed
    }

    /// Learns which addresses are ours, and what the latest link did.
    pub fn note_page(&self, page: &Observation) {
        let state = &mut *self.state.lock();
        state.records.write().note_page(page);
        state.links.note_page(page);
        state.entries.note_page(page);
    }

    /// Whether a link should wait until its like has been tried on a record of ours.
    pub fn is_untried_link(&self, page: &Observation, link: NodeId) -> bool {
        let state = self.state.lock();
        self.bounds.writes == Writes::Own && state.links.is_untried(page, link, &state.ownership())
    }

    /// The profiles whose old values must be put back.
    pub fn changed_profiles(&self) -> Vec<Profile> {
        self.state.lock().profiles.changed()
    }

    pub fn give_up_on_profiles(&self) {
        self.note_profiles_restored();
        self.state.lock().profiles.is_closed = true;
    }

    pub fn note_profiles_restored(&self) {
        self.state.lock().profiles.note_restored();
    }
}

fn learn_from(state: &mut State, control: &Control, subject: &Subject) {
    let Control { page, id, action, .. } = *control;
    if let Some(form) = control.form.filter(|_| *subject == Subject::Profile) {
        state.profiles.note(page, form);
    }
    if control.is_about(&["add-to-cart"]) {
        state
            .records
            .write()
            .ownership
            .note_picked(page.item_of(id).map_or_else(|| page.heading().into(), |item| page.title_of(item)));
    }
    let records = state.records.clone();
    state.links.note_click(page, id, &records.read().ownership);
    if action.verb.is_entry() {
        state.entries.note(page, action, id, &records.read().ownership);
    }
    let is_ours = || match subject {
        Subject::OurPage | Subject::OurDialog => control.form.is_none_or(|form| {
            state.ownership().has_address(page.url())
                || state.entries.content_of_form(page, form, &state.ownership()) != Content::Stored
        }),
        subject => matches!(
            subject,
            Subject::NewRecord { .. }
                | Subject::UnwrittenPage(_)
                | Subject::OurRow(_)
                | Subject::Cart
                | Subject::CartLine
        ),
    };
    match subject {
        _ if action.marks.is_empty() => {}
        Subject::Stored => state.records.write().ownership.note_misplaced_marks(&action.marks),
        _ if is_ours() => {
            let typed = control
                .form
                .iter()
                .flat_map(|form| &form.fields)
                .map(|id| page.node(*id))
                .filter(|it| !it.is_a_choice());
            let held = Vec::from_iter(typed.filter_map(|it| it.value.as_deref())).join(" ");
            records.write().ownership.note_marks(page, &action.marks, &held);
        }
        _ => {}
    }
}

fn says_that_it_adds(control: &Control) -> bool {
    const ADDING: &[&str] = &["add", "register", "send"];
    let page = control.page;
    let is_said_by = |text: &str| ADDING.iter().any(|it| page.lexicon.concepts(text).contains(*it));
    is_said_by(page.heading())
        || is_said_by(&page.route)
        || control.form.and_then(|form| form.submit).is_some_and(|id| page.is_about_any(id, ADDING))
}
