//! Signs sessions in as one role, and remembers why it could not.

use super::form::{Entrance, Login, LoginForm, sign_in};
use crate::config::charter::{Account, AccountError, SessionState, Setting, SignIn};
use crate::model::http::Request;
use crate::model::role::Role;
use crate::transport::session::Session;
use anyhow::Result;
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

/// Its clones share their failures, so that no worker tries again a password that another was refused.
#[derive(Clone)]
pub struct Authenticator {
    role: Role,
    /// How to sign in, or what the user must do to make that possible.
    account: Arc<Result<SignIn, String>>,
    /// The user gave the account or a part of it, and so expects the run to use it.
    is_given: bool,
    has_signed_in: Arc<AtomicBool>,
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
    /// Why the way to the login form ended short of it.
    dead_end: OnceLock<String>,
}

struct Rejection {
    place: String,
    problem: String,
}

/// Every charter has the account that the `EXPLORE_` variables would give, whether or not they are set.
fn is_given(account: &Account) -> bool {
    let is_blank = |setting: &Setting| {
        let is_usual = |name: &String| matches!(name.as_str(), "EXPLORE_USERNAME" | "EXPLORE_PASSWORD");
        setting.read().is_err_and(|name| is_usual(&name))
    };
    let has_a_way = account.storage_state.is_some() || !account.login_steps.is_empty();
    has_a_way || account.settings().any(|(_, setting)| !is_blank(setting))
}

impl Authenticator {
    pub fn new(role: Role, account: Option<&Account>) -> Self {
        let is_given = account.is_some_and(is_given);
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
            is_given,
            has_signed_in: Arc::default(),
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

    /// With the fix. `None` also where no account was given.
    pub fn why_never_signed_in(&self) -> Option<String> {
        if !self.is_given || self.has_signed_in.load(Ordering::Relaxed) {
            return None;
        }
        let no_form =
            || "no login form was found; give `login_url`, `login_steps` or `storage_state` in `auth_context`".into();
        let is_stored = |state: &SessionState| !state.cookies.is_empty() || !state.local_storage.is_empty();
        self.login_problem().or_else(|| match &*self.account {
            Err(problem) => Some(problem.clone()),
            // What needs no typing is taken to work until a login form says otherwise.
            Ok(account) if !account.can_type() || is_stored(&account.session_state) => None,
            Ok(_) => Some(self.failures.dead_end.get().cloned().unwrap_or_else(no_form)),
        })
    }

    pub fn note_signed_in(&self) {
        self.has_signed_in.store(true, Ordering::Relaxed);
    }

    /// Where the account's values come from.
    pub fn sources(&self) -> &str {
        self.account().map_or("`auth_context`", |it| &it.sources)
    }

    /// Signs in from wherever the session is, if that takes typing.
    pub async fn sign_in(&mut self, session: &mut Session) -> Result<()> {
        let Some(account) = self.account().ok().filter(|account| account.can_type()) else { return Ok(()) };
        match sign_in(session, account, self.role).await? {
            (Login::Done, entrance) => {
                self.entrance.get_or_insert(entrance);
                self.note_signed_in();
            }
            // The password was not refused, so it may be tried again.
            (Login::Rejected(answer), _)
                if session.page.snapshot.requests.iter().any(|it| it.is_write() && it.is_unavailable()) =>
            {
                self.failures
                    .dead_end
                    .get_or_init(|| format!("the login is unavailable: {answer}; check that it is up"));
            }
            (Login::NoForm, _) => self.note_dead_end(session),
            (Login::Rejected(_), _) if self.entrance.is_some() => {
                self.forbidden_pages.insert(session.page.url().into());
            }
            (Login::Rejected(answer), _) => self.give_up(session.page.url(), &answer),
        }
        Ok(())
    }

    fn note_dead_end(&self, session: &Session) {
        let is_a_stopped_page = |it: &Request| it.blocked && it.kind == "document";
        if session.page.snapshot.requests.iter().any(is_a_stopped_page)
            && let Some((_, refusal)) = session.guard.stopped().pop()
        {
            self.failures.dead_end.get_or_init(|| format!("the way to the login form was stopped: {refusal}"));
        }
    }

    /// Gives up on the account, since a second try could lock it.
    pub fn give_up(&self, place: &str, answer: &str) {
        let problem = format!("{answer}; check {}", self.sources());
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
