//! Keeps a session signed in, and remembers why it could not.

use super::login::{Login, LoginForm, sign_in};
use super::session::Session;
use crate::charter::{Account, Charter, Credentials};
use crate::page::Identity;
use anyhow::Result;
use std::collections::HashSet;

pub struct Doorman {
    /// The account and its credentials, or what the user must do to provide them.
    key: Result<(Account, Credentials), String>,
    has_worked: bool,
    /// The first address at which a login form stood in the way, and why it could not be passed.
    wall: Option<String>,
    /// Login pages that an account gets while it is signed in, where it lacks a permission.
    refusals: HashSet<String>,
}

impl Doorman {
    pub fn new(charter: &Charter) -> Self {
        let key = match &charter.accounts.main {
            None => {
                Err("the charter has no account; add `auth_context: {as: {username: env:NAME, password: env:NAME}}`"
                    .into())
            }
            Some(account) if !account.uses_a_form() => {
                Err("`auth_context.as` needs a `username` and a `password` for that form".into())
            }
            Some(account) => account
                .credentials()
                .map(|it| (account.clone(), it))
                .map_err(|unset| format!("set {}", unset.join(" and "))),
        };
        Self { key, has_worked: false, wall: None, refusals: HashSet::new() }
    }

    pub fn has_credentials(&self) -> bool {
        self.key.is_ok()
    }

    /// What kept the run out, with the fix.
    pub fn wall(&self) -> Option<&str> {
        self.wall.as_deref()
    }

    /// Signs in from wherever the session is, and says whether it did.
    pub async fn sign_in(&mut self, session: &mut Session) -> Result<bool> {
        let Ok((account, credentials)) = &self.key else { return Ok(false) };
        match sign_in(session, account, credentials).await? {
            Login::Done => {
                self.has_worked = true;
                return Ok(true);
            }
            Login::NoForm => {}
            Login::Rejected(_) if self.has_worked => drop(self.refusals.insert(session.page.url().into())),
            Login::Rejected(answer) => {
                let sources = [&account.username, &account.password]
                    .map(|it| it.as_ref().map(|it| format!("{it:?}")).unwrap_or_default());
                let problem =
                    format!("{answer}; check the user name from {} and the password from {}", sources[0], sources[1]);
                self.wall = Some(format!("signing in at {} failed: {problem}", session.page.url()));
                // A second try could lock the account.
                self.key = Err(problem);
            }
        }
        Ok(false)
    }

    /// Deals with a login form that has come up unasked, and says whether the session had been lost.
    pub async fn pass_wall(&mut self, session: &mut Session) -> Result<bool> {
        if !LoginForm::bars(&session.page) || self.refusals.contains(session.page.url()) {
            return Ok(false);
        }
        if let Err(fix) = &self.key {
            self.wall.get_or_insert_with(|| format!("{} asks for a login; {fix}", session.page.url()));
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
