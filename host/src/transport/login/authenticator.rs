//! Signs sessions in as one role, and remembers why it could not.

use super::form::{Entrance, Login, LoginForm, sign_in};
use crate::config::charter::{Account, AccountError, SessionState, SignIn};
use crate::model::role::Role;
use crate::transport::session::Session;
use anyhow::Result;
use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

/// Its clones share their failures, so that no worker tries again a password that another was refused.
#[derive(Clone)]
pub struct Authenticator {
    role: Role,
    /// How to sign in, or what the user must do to make that possible.
    account: Arc<Result<SignIn, String>>,
    /// Where signing in has worked.
    entrance: Option<Entrance>,
    failures: Arc<Failures>,
    /// Login pages that an account gets while it is signed in, where it lacks a permission.
    forbidden_pages: HashSet<String>,
}

#[derive(Default)]
struct Failures {
    rejection: OnceLock<Rejection>,
    /// The first address at which a login form stood in the way, and why it could not be passed.
    login_required: OnceLock<String>,
}

struct Rejection {
    place: String,
    problem: String,
}

impl Authenticator {
    pub fn new(role: Role, account: Option<&Account>) -> Self {
        let account = match account.map(SignIn::read) {
            None => Err(format!(
                "the charter has no such account; add `auth_context: {{{role}: {{username: env:NAME, password: env:NAME}}}}`"
            )),
            Some(Err(AccountError::Variables(unset))) => Err(format!("set {}", unset.join(" and "))),
            Some(Err(AccountError::Invalid(error))) => Err(format!("{error:#}")),
            Some(Ok(account)) => Ok(account),
        };
        Self {
            role,
            account: account.into(),
            entrance: None,
            failures: Arc::default(),
            forbidden_pages: HashSet::new(),
        }
    }

    fn account(&self) -> Result<&SignIn, &String> {
        self.failures.rejection.get().map_or((*self.account).as_ref(), |it| Err(&it.problem))
    }

    /// Why it cannot sign in, if it cannot.
    pub fn problem(&self) -> Option<&String> {
        self.account().err()
    }

    /// What a new tab must carry, and who it then is.
    pub fn initial_state(&self) -> (SessionState, Role) {
        match self.account() {
            Ok(account) if !account.can_type() => (account.session_state.clone(), self.role),
            Ok(account) => (account.session_state.clone(), Role::Anonymous),
            Err(_) => (SessionState::default(), Role::Anonymous),
        }
    }

    pub fn can_type(&self) -> bool {
        self.account().is_ok_and(SignIn::can_type)
    }

    /// The user name and the password.
    pub fn password(&self) -> Option<(String, String)> {
        let account = self.account().ok().filter(|account| !account.password.is_empty())?;
        Some((account.username.clone(), account.password.clone()))
    }

    pub fn login_url(&self) -> Option<&str> {
        self.entrance.as_ref().map(|it| it.url.as_str())
    }

    /// What kept the run out, with the fix.
    pub fn login_problem(&self) -> Option<String> {
        let rejected = |it: &Rejection| format!("signing in at {} failed: {}", it.place, it.problem);
        self.failures.rejection.get().map(rejected).or(self.failures.login_required.get().cloned())
    }

    /// Signs in from wherever the session is, if that takes typing.
    pub async fn sign_in(&mut self, session: &mut Session) -> Result<()> {
        let Some(account) = self.account().ok().filter(|account| account.can_type()) else { return Ok(()) };
        match sign_in(session, account, self.role).await? {
            (Login::Done, entrance) => drop(self.entrance.get_or_insert(entrance)),
            (Login::NoForm, _) => {}
            (Login::Rejected(_), _) if self.entrance.is_some() => {
                self.forbidden_pages.insert(session.page.url().into());
            }
            (Login::Rejected(answer), _) => self.give_up(session.page.url(), &answer),
        }
        Ok(())
    }

    /// Gives up on the account, since a second try could lock it.
    pub fn give_up(&self, place: &str, answer: &str) {
        let problem = format!("{answer}; check {}", self.account().map_or("`auth_context`", |it| &it.sources));
        self.failures.rejection.get_or_init(|| Rejection { place: place.into(), problem });
    }

    /// For an address that asks for a login which cannot be given.
    pub fn note_login_required(&self, url: &str) {
        let unsatisfied = |it: &SignIn| format!("it was not satisfied by {}; renew that", it.sources);
        let fix = self.account().map_or_else(String::clone, unsatisfied);
        self.failures.login_required.get_or_init(|| format!("{url} asks for a login; {fix}"));
    }

    /// Deals with a login form that has come up unasked, and says whether the session had been lost.
    pub async fn sign_in_if_asked(&mut self, session: &mut Session) -> Result<bool> {
        if !LoginForm::bars(&session.page) || self.forbidden_pages.contains(session.page.url()) {
            return Ok(false);
        }
        let is_another_form = self.entrance.as_ref().is_some_and(|it| !it.is_on(&session.page));
        if is_another_form && session.role != Role::Anonymous {
            return Ok(false);
        }
        if !self.can_type() {
            self.note_login_required(session.page.url());
            return Ok(false);
        }
        let was_lost = session.role != Role::Anonymous;
        if was_lost {
            session.support.push("the session was lost".into());
        }
        self.sign_in(session).await?;
        Ok(was_lost)
    }
}
