//! Opens sessions as one identity, keeps them signed in, and remembers why it could not.

use super::login::{Login, LoginForm, sign_in};
use super::session::Session;
use crate::charter::{Account, Lack, SignIn};
use crate::driver::Passport;
use crate::page::Identity;
use anyhow::Result;
use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

/// Its clones share their setbacks, so that no worker tries again a password that another was refused.
#[derive(Clone)]
pub struct Doorman {
    identity: Identity,
    /// How to sign in, or what the user must do to make that possible.
    key: Arc<Result<SignIn, String>>,
    /// The address at which signing in has worked.
    door: Option<String>,
    setbacks: Arc<Setbacks>,
    /// Login pages that an account gets while it is signed in, where it lacks a permission.
    refusals: HashSet<String>,
}

#[derive(Default)]
struct Setbacks {
    /// Why the account was turned away, and that with the place.
    rejection: OnceLock<(String, String)>,
    /// The first address at which a login form stood in the way, and why it could not be passed.
    wall: OnceLock<String>,
}

impl Doorman {
    pub fn new(identity: Identity, account: Option<&Account>) -> Self {
        let key = match account.map(SignIn::read) {
            None => Err(format!(
                "the charter has no such account; add `auth_context: {{{identity}: {{username: env:NAME, password: env:NAME}}}}`"
            )),
            Some(Err(Lack::Variables(unset))) => Err(format!("set {}", unset.join(" and "))),
            Some(Err(Lack::Invalid(error))) => Err(format!("{error:#}")),
            Some(Ok(account)) => Ok(account),
        };
        Self { identity, key: key.into(), door: None, setbacks: Arc::default(), refusals: HashSet::new() }
    }

    fn key(&self) -> Result<&SignIn, &String> {
        self.setbacks.rejection.get().map_or((*self.key).as_ref(), |(problem, _)| Err(problem))
    }

    /// Why it cannot sign in, if it cannot.
    pub fn lack(&self) -> Option<&String> {
        self.key().err()
    }

    /// What a new tab must carry, and who it then is.
    pub fn passport(&self) -> (Passport, Identity) {
        match self.key() {
            Ok(account) if !account.can_type() => (account.passport.clone(), self.identity),
            Ok(account) => (account.passport.clone(), Identity::Anonymous),
            Err(_) => (Passport::default(), Identity::Anonymous),
        }
    }

    pub fn can_type(&self) -> bool {
        self.key().is_ok_and(SignIn::can_type)
    }

    /// The user name and the password.
    pub fn password(&self) -> Option<(String, String)> {
        let account = self.key().ok().filter(|account| !account.password.is_empty())?;
        Some((account.username.clone(), account.password.clone()))
    }

    pub fn door(&self) -> Option<&str> {
        self.door.as_deref()
    }

    /// What kept the run out, with the fix.
    pub fn wall(&self) -> Option<&str> {
        self.setbacks.rejection.get().map(|(_, wall)| wall).or(self.setbacks.wall.get()).map(String::as_str)
    }

    /// Signs in from wherever the session is, if that takes typing.
    pub async fn sign_in(&mut self, session: &mut Session) -> Result<()> {
        let Some(account) = self.key().ok().filter(|account| account.can_type()) else { return Ok(()) };
        match sign_in(session, account, self.identity).await? {
            (Login::Done, door) => drop(self.door.get_or_insert(door)),
            (Login::NoForm, _) => {}
            (Login::Rejected(_), _) if self.door.is_some() => drop(self.refusals.insert(session.page.url().into())),
            (Login::Rejected(answer), _) => self.turn_away(session.page.url(), &answer),
        }
        Ok(())
    }

    /// Gives up on the account, since a second try could lock it.
    pub fn turn_away(&self, place: &str, answer: &str) {
        let problem = format!("{answer}; check {}", self.key().map_or("`auth_context`", |it| &it.sources));
        self.setbacks.rejection.get_or_init(|| (problem.clone(), format!("signing in at {place} failed: {problem}")));
    }

    /// For an address that asks for a login which cannot be given.
    pub fn note_wall(&self, url: &str) {
        let fix =
            self.key().map_or_else(String::clone, |it| format!("it was not satisfied by {}; renew that", it.sources));
        self.setbacks.wall.get_or_init(|| format!("{url} asks for a login; {fix}"));
    }

    /// Deals with a login form that has come up unasked, and says whether the session had been lost.
    pub async fn pass_wall(&mut self, session: &mut Session) -> Result<bool> {
        if !LoginForm::bars(&session.page) || self.refusals.contains(session.page.url()) {
            return Ok(false);
        }
        if !self.can_type() {
            self.note_wall(session.page.url());
            return Ok(false);
        }
        let was_lost = session.identity != Identity::Anonymous;
        if was_lost {
            session.support.push("the session was lost".into());
        }
        self.sign_in(session).await?;
        Ok(was_lost)
    }
}
