//! The identities of a run, each in a browser context of its own.

use super::doorman::Doorman;
use super::session::{Attempt, Session};
use crate::action::{Action, Verb};
use crate::api::Client;
use crate::bounds::Guard;
use crate::driver::{Driver, Passport, Patience};
use crate::page::Identity;
use crate::plan::Plan;
use crate::plugin::Knowledge;
use crate::probe::{Trail, Turn};
use crate::secrets::Secrets;
use anyhow::Result;
use parking_lot::RwLock;
use std::sync::Arc;
use tokio::sync::Mutex;

/// What reaches the app.
#[derive(Clone)]
pub struct Means<'a> {
    pub driver: &'a dyn Driver,
    pub client: Client,
    /// The guard that the driver's requests pass too.
    pub guard: Arc<Guard>,
    pub secrets: Secrets,
}

/// The session in use, and those of the other identities that a probe has needed.
pub struct Stage {
    pub session: Session,
    pub wings: Vec<Session>,
}

pub struct Cast<'a> {
    pub(super) plan: &'a Plan,
    pub(super) means: Means<'a>,
    pub(super) knowledge: Arc<RwLock<Knowledge>>,
    /// The charter's `as`, whom the run explores as.
    pub main: Doorman,
    pub other: Doorman,
    /// The sessions of the latest replay of direct requests, which need no new page and leave none behind.
    pub(super) couriers: Option<Stage>,
    /// Workers sign in one at a time, so that a wrong password is tried once.
    turnstile: Arc<Mutex<()>>,
}

impl From<Session> for Stage {
    fn from(session: Session) -> Self {
        Self { session, wings: Vec::new() }
    }
}

impl<'a> Cast<'a> {
    pub fn new(plan: &'a Plan, means: Means<'a>, knowledge: Arc<RwLock<Knowledge>>) -> Self {
        let accounts = &plan.charter.accounts;
        let main = Doorman::new(Identity::As, accounts.main.as_ref());
        Self {
            plan,
            means,
            knowledge,
            main,
            couriers: None,
            turnstile: Arc::default(),
            other: Doorman::new(Identity::Other, accounts.other.as_ref()),
        }
    }

    pub fn for_another_worker(&self) -> Self {
        Self {
            plan: self.plan,
            means: Means { guard: self.means.guard.for_another_worker().into(), ..self.means.clone() },
            knowledge: self.knowledge.clone(),
            main: self.main.clone(),
            other: self.other.clone(),
            couriers: None,
            turnstile: self.turnstile.clone(),
        }
    }

    pub(super) fn doorman(&mut self, identity: Identity) -> Option<&mut Doorman> {
        match identity {
            Identity::Anonymous => None,
            Identity::As => Some(&mut self.main),
            Identity::Other => Some(&mut self.other),
        }
    }

    /// A blank session that carries an identity's token, headers or stored state, if it has any.
    pub async fn open(&mut self, identity: Identity) -> Result<Session> {
        let (passport, identity) = self.doorman(identity).map(|doorman| doorman.passport()).unwrap_or_default();
        let tab = self.means.driver.open(&Passport { guard: Some(self.means.guard.clone()), ..passport }).await?;
        Ok(Session::new(tab, self.means.guard.clone(), self.plan.lexicon.clone(), identity))
    }

    /// A session that is also signed in, if its login form or endpoint can be found.
    pub async fn open_signed_in(&mut self, identity: Identity) -> Result<Session> {
        let (mut session, charter) = (self.open(identity).await?, &self.plan.charter);
        let _turn = self.turnstile.clone().lock_owned().await;
        let known_door = self.main.door().map(String::from);
        if charter.is_api_only() {
            self.exchange_password(&mut session, identity).await;
        } else if let Some(doorman) = self.doorman(identity).filter(|doorman| doorman.can_type()) {
            // A door within a flow, such as a checkout, may not be there for a fresh visitor.
            for start in known_door.as_deref().into_iter().chain([charter.target.as_str()]) {
                if session.identity != identity {
                    let _ = session.load(start).await?;
                    doorman.sign_in(&mut session).await?;
                }
            }
        }
        Ok(session)
    }

    /// The position in the wings of an identity's session, which is signed in if need be. The inner error says why
    /// there is none.
    pub(super) async fn summon(
        &mut self,
        wings: &mut Vec<Session>,
        identity: Identity,
        is_spare: bool,
    ) -> Result<Result<usize, String>> {
        if let Some(index) = wings.iter().position(|it| it.identity == identity && it.is_spare == is_spare) {
            return Ok(Ok(index));
        }
        let lack = |cast: &mut Self| cast.doorman(identity).and_then(|doorman| doorman.lack().cloned());
        if let Some(lack) = lack(self) {
            return Ok(Err(lack));
        }
        let mut session = self.open_signed_in(identity).await?;
        if session.identity != identity {
            return Ok(Err(lack(self).unwrap_or_else(|| "no login form was found".into())));
        }
        session.is_spare = is_spare;
        wings.push(session);
        Ok(Ok(wings.len() - 1))
    }

    /// Carries out a recorded action onto a trail. The inner error says why it was refused or missed.
    pub async fn play(
        &mut self,
        stage: &mut Stage,
        action: &Action,
        patience: Patience,
        trail: &mut Trail,
    ) -> Result<Result<(), String>> {
        let attempt = match (&action.request, action.verb) {
            (Some(call), _) => return self.send(stage, call, trail).await,
            (None, Verb::Become) => self.switch(stage, action).await?,
            (None, _) => stage.session.repeat(action, patience).await?,
        };
        Ok(attempt.map(|turn| trail.push(turn, stage.session.page.clone())))
    }

    /// Carries out a `become` action: the session in use turns into that identity's, at the same address.
    async fn switch(&mut self, stage: &mut Stage, action: &Action) -> Result<Attempt> {
        let Ok(identity) = action.value.parse::<Identity>() else {
            return Ok(Err(format!("could not {action}: the identities are as, other and anonymous")));
        };
        let url = stage.session.address().to_string();
        if stage.session.identity != identity {
            match self.summon(&mut stage.wings, identity, false).await? {
                Ok(index) => std::mem::swap(&mut stage.session, &mut stage.wings[index]),
                Err(lack) => return Ok(Err(format!("could not {action}: {lack}"))),
            }
        }
        Ok(stage.session.load(&url).await?.map(|_| Turn { action: action.clone(), target: None }))
    }
}
