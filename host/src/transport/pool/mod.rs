//! The roles of a run, each in a browser context of its own.

mod acceptance;
mod calls;
mod csrf;
mod held;
mod lapse;
mod outage;
mod profile;

pub use outage::Disruption;
pub use profile::Restoration;

use super::driver::{Miss, Timers, Wait};
use super::login::{Authenticator, LoginForm};
use super::session::Session;
use super::{Attempt, Failure, Transport};
use crate::config::charter::Charter;
use crate::knowledge::Knowledge;
use crate::model::action::{Action, Verb};
use crate::model::page::Observation;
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

impl RoleSessions {
    pub fn set_timers(&mut self, timers: Timers) {
        self.parked.iter_mut().chain([&mut self.active]).for_each(|it| it.set_timers(timers));
    }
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
    /// The target answers a visitor with 401 or 403, so that is also what a lost session gets.
    pub turns_visitors_away: bool,
    /// Of the sessions that it opens.
    pub timers: Timers,
    knowledge: Arc<RwLock<Knowledge>>,
    authenticators: IndexMap<Role, Authenticator>,
    /// Workers sign in one at a time, so that a wrong password is tried once.
    sign_in_lock: Arc<Mutex<()>>,
    acceptance: Arc<parking_lot::Mutex<Acceptance>>,
    availability: Arc<parking_lot::Mutex<Availability>>,
    /// This worker's requests that may have met an outage, since it last waited one out.
    signs: Vec<Exchange>,
    /// The same for the address of a page that a development server has reloaded.
    reloaded: Option<String>,
    witnesses: lapse::Witnesses,
}

impl<'a> SessionPool<'a> {
    pub fn new(charter: &'a Charter, transport: Transport, knowledge: Arc<RwLock<Knowledge>>) -> Self {
        knowledge.write().records = transport.guard.records();
        let authenticators =
            charter.accounts.keys().map(|role| (*role, Authenticator::new(*role, charter, &transport))).collect();
        Self {
            charter,
            transport,
            turns_visitors_away: false,
            timers: Timers::OnTime,
            knowledge,
            authenticators,
            sign_in_lock: Arc::default(),
            acceptance: Arc::default(),
            availability: Arc::default(),
            reloaded: None,
            witnesses: lapse::Witnesses::default(),
            signs: Vec::new(),
        }
    }

    pub fn for_another_worker(&self) -> Self {
        Self {
            charter: self.charter,
            transport: self.transport.for_another_worker(),
            turns_visitors_away: self.turns_visitors_away,
            timers: self.timers,
            knowledge: self.knowledge.clone(),
            authenticators: self.authenticators.clone(),
            sign_in_lock: self.sign_in_lock.clone(),
            acceptance: self.acceptance.clone(),
            availability: self.availability.clone(),
            reloaded: None,
            witnesses: lapse::Witnesses::default(),
            signs: Vec::new(),
        }
    }

    /// That of a role with no account only says so.
    fn authenticator(&mut self, role: Role) -> &mut Authenticator {
        self.authenticators.entry(role).or_insert_with(|| Authenticator::new(role, self.charter, &self.transport))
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
        let refusal = self.acceptance.lock().refusal(Role::Main).filter(|_| self.charter.is_api_only()).cloned();
        main.why_never_signed_in().or_else(|| Some(format!("{} answers 401; check {}", refusal?, main.sources())))
    }

    /// Why a role cannot sign in, if it cannot.
    pub fn problem_of(&self, role: Role) -> Option<String> {
        let problem =
            |it: &Authenticator| it.problem().cloned().or_else(|| it.http_refusal().filter(|_| role != Role::Main));
        self.authenticators
            .get(&role)
            .map_or_else(|| problem(&Authenticator::new(role, self.charter, &self.transport)), problem)
    }

    /// Has the lenses go on without a role whose credentials open nothing.
    pub fn give_up_on(&mut self, role: Role, answer: &str) {
        let target = self.charter.target.as_str();
        self.authenticator(role).give_up(target, answer);
        self.knowledge.write().usernames.shift_remove(&role);
    }

    /// The roles that do not explore and were not let in, each with the fix.
    pub fn roles_kept_out(&self) -> Vec<(Role, String)> {
        let refusal = |role| {
            let (request, account) = (self.acceptance.lock().refusal(role)?.clone(), self.authenticators.get(&role)?);
            Some(format!("{request} answers 401; check {}", account.sources()))
        };
        let others = self.charter.role_names.keys().copied().filter(|it| it.is_named());
        others.filter_map(|role| Some((role, self.problem_of(role).or_else(|| refusal(role))?))).collect()
    }

    /// A blank session that carries a role's token, headers or stored state, if it has any.
    pub async fn open(&mut self, role: Role) -> Result<Session> {
        let transport = self.transport.clone();
        let mut session = self.authenticator(role).open(&transport).await?;
        session.set_timers(self.timers);
        Ok(session)
    }

    /// A session that is also signed in, if its login form or endpoint can be found.
    pub async fn open_signed_in(&mut self, role: Role) -> Result<Session> {
        let _turn = self.sign_in_lock.clone().lock_owned().await;
        let (mut session, charter) = (self.open(role).await?, self.charter);
        let known_login_url = self.main().login_url().map(String::from);
        if charter.is_api_only() {
            self.exchange_password(&mut session, role).await;
        } else if self.authenticator(role).can_type() {
            // A copy of a session ends with the original.
            if session.role == role {
                let _ = session.load(charter.target.as_str()).await?;
                if is_turned_away(&session.page) {
                    session.role = Role::Anonymous;
                }
            }
            // A login within a flow, such as a checkout, may not be there for a fresh visitor.
            for start in known_login_url.as_deref().into_iter().chain([charter.target.as_str()]) {
                if session.role != role {
                    let _ = session.load(start).await?;
                    let has_no_form = self.main().is_in_by_http_alone() && session.role == role;
                    if !has_no_form {
                        self.authenticator(role).sign_in(&mut session).await?;
                    }
                    self.watch(&session.page.snapshot);
                }
            }
            // Only some of its addresses ask for the password, which is then given.
            if session.role != role && self.authenticator(role).is_in_by_http_alone() {
                session.become_role(role).await?;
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

    /// Adds to a trail's last page what it does after a pause in the typing, such as saving a field.
    pub async fn wait_for_a_debounce(&mut self, session: &mut Session, trail: &mut Trail) -> Result<()> {
        let ends_on_a_page = trail.actions().last().is_some_and(|it| it.request.is_none());
        if ends_on_a_page && session.wait_for_a_debounce().await? {
            self.watch(&session.page.snapshot);
            *trail = trail.reread_as(&session.page);
        }
        Ok(())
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

/// Whether the app has shown a page as it would to a visitor who must sign in.
pub fn is_turned_away(page: &Observation) -> bool {
    let calls = || page.snapshot.requests.iter().filter(|it| it.own && it.is_call());
    let has_no_data = calls().any(|it| it.status == Some(401)) && !calls().any(|it| it.succeeded());
    LoginForm::bars(page) || refusal_of(page).is_some() || has_no_data
}

/// The 401 or the 403 with which a page itself was answered.
pub fn refusal_of(page: &Observation) -> Option<u16> {
    let mut documents = page.snapshot.requests.iter().filter(|it| it.own && it.kind == "document");
    documents.find(|it| !matches!(it.status, Some(300..=399)))?.status.filter(|it| matches!(it, 401 | 403))
}
