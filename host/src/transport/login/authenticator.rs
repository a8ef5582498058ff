//! Signs sessions in as one role, and remembers why it could not.

use super::HttpLogin;
use super::code::Codes;
use super::form::{Entrance, LoginForm};
use super::search::Effort;
use super::shared::SharedSession;
use super::typing::{Login, Typist};
use crate::config::charter::{Account, AccountError, Charter, SessionState, SignIn};
use crate::model::http::Request;
use crate::model::role::Role;
use crate::transport::Transport;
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
    http_login: Option<Arc<HttpLogin>>,
    codes: Option<Arc<Codes>>,
    /// A session that cannot be had again at will: one that was given, or that took a one-time code.
    shared: Arc<SharedSession>,
    has_signed_in: Arc<AtomicBool>,
    has_used_a_code: Arc<AtomicBool>,
    /// A full search has found no login form.
    has_searched_in_vain: bool,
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

impl Authenticator {
    pub fn new(role: Role, charter: &Charter, transport: &Transport) -> Self {
        let account = charter.accounts.get(&role);
        let is_given = account.is_some_and(Account::is_given);
        let mut account = match account.map(SignIn::read) {
            None => Err(format!(
                "the charter has no such account; add `auth_context: {{{role}: {{username: env:NAME, password: env:NAME}}}}`"
            )),
            Some(Err(AccountError::Variables(unset))) => Err(format!("set {}", unset.join(" and "))),
            Some(Err(AccountError::Invalid(error))) => Err(format!("{error:#}")),
            Some(Ok(account)) => Ok(account),
        };
        account.iter_mut().for_each(|it| it.session_state.set_cookies_from_the_header(charter.own_addresses()));
        let codes = account.as_ref().ok().and_then(|it| {
            let name = format!("{} {}", charter.target.origin().ascii_serialization(), it.username);
            Some(Arc::new(Codes::new(it.totp.clone()?, &name)))
        });
        let stored = account.as_ref().map(|it| it.session_state.storage.clone()).unwrap_or_default();
        Self {
            role,
            http_login: transport.http_login(role),
            codes,
            shared: SharedSession::new(stored),
            has_used_a_code: Arc::default(),
            has_searched_in_vain: false,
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

    /// A blank session with all that needs no typing.
    pub async fn open(&self, transport: &Transport) -> Result<Session> {
        let Ok(account) = self.account() else {
            return transport.open(&SessionState::default(), Role::Anonymous).await;
        };
        let current = self.shared.current().await;
        let is_in = !account.can_type() || (current.is_some() && self.has_used_a_code());
        let state = SessionState {
            headers: account.session_state.headers.clone(),
            storage: current.clone().unwrap_or_default(),
        };
        let mut session = transport.open(&state, if is_in { self.role } else { Role::Anonymous }).await?;
        session.share = current.map(|known| self.shared.share(session.storage(), known));
        self.http_login.iter().for_each(|login| session.answer_challenges(self.role, login.clone()));
        Ok(session)
    }

    /// Another code may be half a minute away, so its sessions are copies of one.
    pub fn has_used_a_code(&self) -> bool {
        self.has_used_a_code.load(Ordering::Relaxed)
    }

    /// Whether a session may be ended, since another can be had at once.
    pub fn can_spare_a_session(&self) -> bool {
        self.can_type() && !self.has_used_a_code() && !self.is_in_by_http_alone()
    }

    /// The app has taken the password by HTTP, and has shown no login form.
    pub fn is_in_by_http_alone(&self) -> bool {
        self.entrance.is_none() && self.http_login.as_ref().is_some_and(|it| it.is_accepted())
    }

    /// With the fix.
    pub fn http_refusal(&self) -> Option<String> {
        let url = self.http_login.as_ref()?.refusal().filter(|_| !self.has_signed_in.load(Ordering::Relaxed))?;
        Some(format!("signing in at {url} failed: HTTP authentication refused the password; check {}", self.sources()))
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
        self.failures.rejection.get().map(rejected).or_else(|| self.http_refusal()).or(self
            .failures
            .login_required
            .get()
            .cloned())
    }

    /// With the fix. `None` also where no account was given.
    pub fn why_never_signed_in(&self) -> Option<String> {
        if !self.is_given || self.has_signed_in.load(Ordering::Relaxed) {
            return None;
        }
        let no_form = || {
            "no login form was found; give `login_url` or `login_steps` in `auth_context`, or run `explore login`"
                .into()
        };
        self.login_problem().or_else(|| match &*self.account {
            Err(problem) => Some(problem.clone()),
            // What needs no typing is taken to work until a login form says otherwise.
            Ok(account) if !account.can_type() || !account.session_state.storage.is_empty() => None,
            Ok(_) if self.is_in_by_http_alone() => None,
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
        // Behind HTTP authentication it is as likely a form that adds a user.
        if self.is_in_by_http_alone() && LoginForm::is_in_doubt(&session.page) {
            return Ok(());
        }
        let is_likely_in = self.is_in_by_http_alone() || session.share.is_some();
        let is_worth_it = self.entrance.is_some() || !(self.has_searched_in_vain || is_likely_in);
        let effort = if is_worth_it { Effort::Full } else { Effort::Little };
        let mut typist = Typist::new(account, self.codes.as_deref());
        match typist.sign_in(session, self.role, effort).await? {
            (Login::Done, entrance) => {
                session.share = None;
                if typist.has_used_a_code() {
                    self.share(session).await?;
                }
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
            (Login::NoForm, _) => {
                self.has_searched_in_vain = true;
                self.note_dead_end(session);
            }
            (Login::Rejected(_), _) if self.entrance.is_some() => {
                self.forbidden_pages.insert(session.page.url().into());
            }
            (Login::Rejected(answer), _) => self.give_up(session.page.url(), &answer),
        }
        Ok(())
    }

    /// Has later sessions go on with this one.
    async fn share(&self, session: &mut Session) -> Result<()> {
        let mut state = session.storage().read(&session.guard.bounds().origins()).await?;
        state.origins.retain(|it| !it.is_empty());
        self.shared.replace(state.clone()).await;
        session.share = Some(self.shared.share(session.storage(), state));
        self.has_used_a_code.store(true, Ordering::Relaxed);
        session.catch_up().await.map(drop)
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
        let unsatisfied = |it: &SignIn| {
            let how = if it.session_state.storage.is_empty() { "" } else { " with `explore login`" };
            format!("it was not satisfied by {}; renew that{how}", it.sources)
        };
        let fix = self.account().map_or_else(String::clone, unsatisfied);
        self.failures.login_required.get_or_init(|| format!("{url} asks for a login; {fix}"));
    }

    /// Deals with a login form that has come up unasked, and says whether the session had been lost.
    pub async fn sign_in_if_asked(&mut self, session: &mut Session) -> Result<bool> {
        let is_anothers = ![Role::Anonymous, self.role].contains(&session.role);
        if is_anothers || !LoginForm::bars(&session.page) || self.forbidden_pages.contains(session.page.url()) {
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
        let was_lost = session.role != Role::Anonymous && !self.is_in_by_http_alone();
        if was_lost {
            session.support.push("the session was lost".into());
        }
        self.sign_in(session).await?;
        Ok(was_lost)
    }
}
