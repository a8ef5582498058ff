//! Signs in at a form, stage by stage: the user name, the password and a one-time code, in any grouping.

use super::code::{self, Codes, Entry};
use super::form::{Entrance, LoginForm, button_after};
use super::search::{Effort, reach_form};
use super::steps;
use crate::config::charter::{LoginStep, SignIn};
use crate::guard::Phase;
use crate::model::action::{Action, Verb};
use crate::model::locator::Description;
use crate::model::page::{NodeId, Observation};
use crate::model::role::Role;
use crate::transport::driver::Wait;
use crate::transport::session::Session;
use anyhow::Result;

pub enum Login {
    Done,
    NoForm,
    /// With what the app answered.
    Rejected(String),
}

/// One try at signing in.
pub struct Typist<'a> {
    pub account: &'a SignIn,
    codes: Option<&'a Codes>,
    /// It is set once one has been taken.
    code: Option<String>,
    code_field: Option<Description>,
}

impl<'a> Typist<'a> {
    pub fn new(account: &'a SignIn, codes: Option<&'a Codes>) -> Self {
        Self { account, codes, code: None, code_field: None }
    }

    pub fn has_used_a_code(&self) -> bool {
        self.code.is_some()
    }

    fn owes_a_code(&self) -> bool {
        self.codes.is_some() && self.code.is_none()
    }

    /// Also returns where. The way that the session came by is kept, with none of the typing in it.
    pub async fn sign_in(&mut self, session: &mut Session, role: Role, effort: Effort) -> Result<(Login, Entrance)> {
        let way = session.way.clone();
        session.guard.enter(Phase::SigningIn);
        let outcome = self.operate(session, effort).await;
        session.guard.enter(Phase::Exploring);
        session.way = way;
        if session.page.url() != session.way.last.url {
            session.way.arrive(session.page.url());
        }
        if let Ok((Login::Done, _)) = outcome {
            session.become_role(role).await?;
            session.support.push(format!("signed in as `{role}`"));
        }
        outcome
    }

    /// The code of this try, if the account has any.
    pub(super) async fn code(&mut self) -> Option<String> {
        if self.code.is_none() {
            self.code = Some(self.codes?.next().await);
        }
        self.code.clone()
    }

    async fn operate(&mut self, session: &mut Session, effort: Effort) -> Result<(Login, Entrance)> {
        let SignIn { steps, login_url, .. } = self.account;
        let effort = if steps.is_empty() { effort } else { Effort::Little };
        let has_a_form = matches!(steps.first(), Some(LoginStep::Goto(_)))
            || reach_form(session, login_url.as_deref(), effort).await?;
        let entrance = Entrance::at(&session.page);
        let login = match has_a_form {
            _ if !steps.is_empty() => steps::follow(session, self).await?,
            false => Login::NoForm,
            true => self.go_through(session).await?,
        };
        Ok((login, entrance))
    }

    async fn go_through(&mut self, session: &mut Session) -> Result<Login> {
        let (mut has_given_the_password, mut before) = (false, session.page.clone());
        for stage in 0.. {
            let page = session.page.clone();
            let form = match self.asked_for(&page, stage, has_given_the_password) {
                None if has_given_the_password => break,
                // Neither the password nor a code is sent a second time, but for a form that now wants both.
                Some(form) if has_given_the_password && (form.code.is_empty() || self.code.is_some()) => {
                    return Ok(Login::Rejected(answer(&before, &page)));
                }
                Some(form) if has_given_the_password && self.codes.is_none() => {
                    let lack = "the app asks for a one-time code, and the account has no `totp`";
                    return Ok(Login::Rejected(if form.password.is_some() {
                        answer(&before, &page)
                    } else {
                        lack.into()
                    }));
                }
                Some(form) if stage == 0 || has_given_the_password || form.password.is_some() => form,
                _ => return Ok(Login::Rejected("the form never asked for a password".into())),
            };
            if !self.send(session, &form).await? {
                return Ok(Login::Rejected("the login form could not be operated".into()));
            }
            has_given_the_password |= form.password.is_some();
            let next = self.asked_for(&session.page, stage + 1, has_given_the_password);
            let is_the_next_stage = |it: &LoginForm| {
                (self.owes_a_code() && !it.code.is_empty()) || (!has_given_the_password && it.password.is_some())
            };
            // A page may show its outcome only after a pause.
            if next.map_or(self.owes_a_code() || !has_given_the_password, |it| !is_the_next_stage(&it)) {
                let first = session.page.clone();
                session.page = first.reread_as(&*session.rest(Wait::AtRest).await?).into();
            }
            // An error page has no login form either.
            let mut posts = session.page.snapshot.requests.iter().filter(|it| it.kind == "document" && it.is_write());
            let wants_a_code = self.code.is_none() && !code::fields_on(&session.page, false).is_empty();
            if posts.any(|it| it.blocked || it.is_unavailable() || (it.status >= Some(400) && !wants_a_code)) {
                return Ok(Login::Rejected(answer(&page, &session.page)));
            }
            before = page;
        }
        Ok(Login::Done)
    }

    /// What the page wants at this stage.
    fn asked_for(&self, page: &Observation, stage: usize, has_given_the_password: bool) -> Option<LoginForm> {
        let mut form =
            if stage > 0 && !has_given_the_password { LoginForm::find(page, true) } else { LoginForm::on(page) };
        if let Some(form) = form.as_mut().filter(|it| it.code.is_empty() && self.owes_a_code()) {
            form.code.extend(form.further);
        }
        if !has_given_the_password || form.as_ref().is_some_and(|it| it.username.is_some() && it.password.is_some()) {
            return form;
        }
        let mut code = code::fields_on(page, self.codes.is_some());
        // The app's own pages may ask for a code of some other kind.
        code.retain(|id| self.code.is_none() || self.code_field == Some(page.describe(*id)));
        // A lone password field is the stage before, which has come back.
        let is_the_password = |id: &NodeId| {
            let node = page.node(*id);
            let is_for_digits =
                node.attribute("maxlength").is_some_and(|it| it.len() == 1) || node.attribute("inputmode").is_some();
            node.input_type() == "password" && !is_for_digits && !code::says_that_it_takes_one(page, *id)
        };
        let Some(last) = code.last().copied().filter(|id| !is_the_password(id)) else { return form };
        let submit = page.form_of(last).and_then(|it| it.submit).or_else(|| button_after(page, last));
        Some(LoginForm { code, submit, ..LoginForm::default() })
    }

    /// Fills a form in and submits it. Says whether that could be done.
    async fn send(&mut self, session: &mut Session, form: &LoginForm) -> Result<bool> {
        let page = session.page.clone();
        let code = if form.code.is_empty() { None } else { self.code().await };
        for (field, value) in [(form.username, &self.account.username), (form.password, &self.account.password)] {
            let Some(field) = field.map(|id| page.locator(id)) else { continue };
            // The reason would quote the action, and with it the password.
            if session.repeat(&Action::new(Verb::Fill, Some(field), value), Wait::Usual).await?.is_err() {
                return Ok(false);
            }
        }
        if let Some(code) = code {
            self.code_field = form.code.last().map(|id| page.describe(*id));
            match code::enter(session, &page, &form.code, &code, form.password.is_none()).await? {
                Entry::Typed => {}
                Entry::Sent => return Ok(true),
                Entry::Missed => return Ok(false),
            }
        }
        let submission = match (form.submit, form.password.or(form.username)) {
            (Some(button), _) => Action::click(page.locator(button)),
            (None, Some(field)) => Action::new(Verb::Press, Some(page.locator(field)), "Enter"),
            (None, None) => return Ok(true),
        };
        Ok(session.repeat(&submission, Wait::Usual).await?.is_ok())
    }
}

/// What the page says now that it did not say before.
fn answer(before: &Observation, after: &Observation) -> String {
    let known: Vec<_> = before.lines(None).into_iter().map(|line| line.text).collect();
    let new = after.lines(None).into_iter().map(|line| line.text).find(|text| !known.contains(text));
    new.map_or("the login form stayed".into(), |text| {
        format!("the app answered \"{}\"", text.chars().take(160).collect::<String>())
    })
}
