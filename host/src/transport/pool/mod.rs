//! The roles of a run, each in a browser context of its own.

mod acceptance;
mod calls;
mod outage;
mod profile;

pub use outage::Disruption;
pub use profile::Restoration;

use super::driver::{Miss, Wait};
use super::login::Authenticator;
use super::session::Session;
use super::{Attempt, Failure, Transport};
use crate::config::charter::Charter;
use crate::knowledge::Knowledge;
use crate::model::action::{Action, Verb};
use crate::model::probe::{Trail, Turn};
use crate::model::role::Role;
use acceptance::Acceptance;
use anyhow::Result;
use indexmap::IndexMap;
use outage::{Availability, Exchange};
use parking_lot::RwLock;
use std::sync::Arc;
use tokio::sync::Mutex;

/// The session in use, and those of the other roles that a probe has needed.
pub struct RoleSessions {
    pub active: Session,
    pub parked: Vec<Session>,
}

impl From<Session> for RoleSessions {
    fn from(active: Session) -> Self {
        Self { active, parked: Vec::new() }
    }
}

/// Opens sessions as the charter's roles, and carries out recorded actions in them.
pub struct SessionPool<'a> {
    pub charter: &'a Charter,
    pub transport: Transport,
    knowledge: Arc<RwLock<Knowledge>>,
    authenticators: IndexMap<Role, Authenticator>,
    /// Workers sign in one at a time, so that a wrong password is tried once.
    sign_in_lock: Arc<Mutex<()>>,
    acceptance: Arc<parking_lot::Mutex<Acceptance>>,
    availability: Arc<parking_lot::Mutex<Availability>>,
    /// This worker's requests that may have met an outage, since it last waited one out.
    signs: Vec<Exchange>,
}

impl<'a> SessionPool<'a> {
    pub fn new(charter: &'a Charter, transport: Transport, knowledge: Arc<RwLock<Knowledge>>) -> Self {
        let authenticators =
            charter.accounts.iter().map(|(role, account)| (*role, Authenticator::new(*role, Some(account))));
        Self {
            charter,
            transport,
            knowledge,
            authenticators: authenticators.collect(),
            sign_in_lock: Arc::default(),
            acceptance: Arc::default(),
            availability: Arc::default(),
            signs: Vec::new(),
        }
    }

    pub fn for_another_worker(&self) -> Self {
        Self {
            charter: self.charter,
            transport: self.transport.for_another_worker(),
            knowledge: self.knowledge.clone(),
            authenticators: self.authenticators.clone(),
            sign_in_lock: self.sign_in_lock.clone(),
            acceptance: self.acceptance.clone(),
            availability: self.availability.clone(),
            signs: Vec::new(),
        }
    }

    /// That of a role with no account only says so.
    fn authenticator(&mut self, role: Role) -> &mut Authenticator {
        self.authenticators.entry(role).or_insert_with(|| Authenticator::new(role, None))
    }

    /// Of the role that the run explores as.
    pub fn main(&mut self) -> &mut Authenticator {
        self.authenticator(Role::Main)
    }

    /// What kept the role that explores out of the app, with the fix.
    pub fn login_problem(&self) -> Option<String> {
        self.authenticators.get(&Role::Main)?.login_problem()
    }

    /// Why the run never got in with the account that it was given, with the fix.
    pub fn why_never_signed_in(&self) -> Option<String> {
        let main = self.authenticators.get(&Role::Main)?;
        let refusal = self.acceptance.lock().refusal().filter(|_| self.charter.is_api_only()).cloned();
        main.why_never_signed_in().or_else(|| Some(format!("{} answers 401; check {}", refusal?, main.sources())))
    }

    /// Why a role cannot sign in, if it cannot.
    pub fn problem_of(&self, role: Role) -> Option<String> {
        self.authenticators.get(&role).unwrap_or(&Authenticator::new(role, None)).problem().cloned()
    }

    /// A blank session that carries a role's token, headers or stored state, if it has any.
    pub async fn open(&mut self, role: Role) -> Result<Session> {
        let (state, role) = self.authenticator(role).initial_state();
        self.transport.open(&state, role).await
    }

    /// A session that is also signed in, if its login form or endpoint can be found.
    pub async fn open_signed_in(&mut self, role: Role) -> Result<Session> {
        let (mut session, charter) = (self.open(role).await?, self.charter);
        let _turn = self.sign_in_lock.clone().lock_owned().await;
        let known_login_url = self.main().login_url().map(String::from);
        if charter.is_api_only() {
            self.exchange_password(&mut session, role).await;
        } else if self.authenticator(role).can_type() {
            // A login within a flow, such as a checkout, may not be there for a fresh visitor.
            for start in known_login_url.as_deref().into_iter().chain([charter.target.as_str()]) {
                if session.role != role {
                    let _ = session.load(start).await?;
                    self.authenticator(role).sign_in(&mut session).await?;
                    self.watch(&session.page.snapshot);
                }
            }
        }
        Ok(session)
    }

    /// Why a role's session is not signed in.
    pub fn not_signed_in(&self, role: Role) -> Failure {
        let problem = self.problem_of(role).unwrap_or("no login form was found".into());
        Failure::NotSignedIn { role, problem }
    }

    /// A role's session among the parked ones. It is opened and signed in if there is none.
    async fn parked<'s>(&mut self, parked: &'s mut Vec<Session>, role: Role) -> Result<Attempt<&'s mut Session>> {
        let (account, is_spare) = (role.account(), role == Role::Spare);
        if let Some(index) = parked.iter().position(|it| it.role == account && it.is_spare == is_spare) {
            return Ok(Ok(&mut parked[index]));
        }
        if account != Role::Anonymous && self.problem_of(account).is_some() {
            return Ok(Err(self.not_signed_in(account)));
        }
        let mut session = self.open_signed_in(account).await?;
        if session.role != account {
            return Ok(Err(self.not_signed_in(account)));
        }
        session.is_spare = is_spare;
        Ok(Ok(parked.push_mut(session)))
    }

    /// Parks the active session, and takes up a role's in its place.
    pub async fn activate(&mut self, sessions: &mut RoleSessions, role: Role) -> Result<Attempt<()>> {
        let RoleSessions { active, parked } = sessions;
        Ok(self.parked(parked, role).await?.map(|session| std::mem::swap(active, session)))
    }

    /// Carries out a recorded action, and adds it to a trail.
    pub async fn play(
        &mut self,
        sessions: &mut RoleSessions,
        action: &Action,
        wait: Wait,
        trail: &mut Trail,
    ) -> Result<Attempt<()>> {
        let attempt = match (&action.request, action.verb) {
            (Some(call), _) => return self.send(sessions, call, &action.marks, trail).await,
            (None, Verb::Become) => self.switch_role(sessions, action).await?,
            (None, _) => sessions.active.repeat(action, wait).await?,
        };
        self.watch(&sessions.active.page.snapshot);
        Ok(attempt.map(|turn| trail.push(turn, sessions.active.page.clone())))
    }

    /// Carries out a `become` action: opens the current address in that role's session.
    async fn switch_role(&mut self, sessions: &mut RoleSessions, action: &Action) -> Result<Attempt> {
        let role = match action.value.parse::<Role>() {
            Ok(role) => role,
            Err(problem) => return Ok(Err(Failure::missed(action, Miss::Other(problem)))),
        };
        let url = sessions.active.address().to_string();
        if sessions.active.role != role
            && let Err(failure) = self.activate(sessions, role).await?
        {
            return Ok(Err(failure));
        }
        Ok(sessions.active.load(&url).await?.map(|_| Turn { action: action.clone(), target: None }))
    }
}
