//! Opens the target and signs in, or says why that cannot be done.

use super::{Navigator, Setback};
use crate::guard::{Phase, Purpose};
use crate::model::call::Call;
use crate::model::role::Role;
use crate::transport::Failure;
use crate::transport::client::Limits;
use crate::transport::driver::{Miss, NetworkFault};
use crate::transport::login::LoginForm;
use crate::transport::pool::refusal_of;
use anyhow::Result;

const LOOSEN_THE_BOUNDS: &str = "loosen `out_of_bounds`, or start elsewhere with --url";
const START_THE_APP: &str = "start the app, or pass its address with --url";

pub enum Start {
    Ready,
    /// Why the target cannot be explored, with the fix.
    Blocked(String),
}

impl Navigator<'_> {
    pub async fn open_the_target(&mut self) -> Result<Start> {
        let target = self.pool.charter.target.as_str();
        self.sessions.active.guard.enter(Phase::Starting);
        let attempt = self.pool.load(&mut self.sessions.active, target).await?;
        self.sessions.active.guard.enter(Phase::Exploring);
        let refusal = refusal_of(&self.sessions.active.page).filter(|_| self.pool.main().can_type());
        self.pool.turns_visitors_away = refusal.is_some();
        let problem = match refusal {
            Some(_) => self.pool.main().http_refusal(),
            None => self.start_problem(attempt.err()),
        };
        Ok(problem.map_or(Start::Ready, Start::Blocked))
    }

    /// Signs in from the target's page, if the run has an account.
    pub async fn get_in(&mut self) -> Result<Start> {
        let refusal = refusal_of(&self.sessions.active.page).filter(|_| self.pool.turns_visitors_away);
        self.sign_in_at_the_start().await?;
        let is_still_out = self.sessions.active.role != Role::Main && self.has_next_to_no_controls();
        let turned_away = refusal.filter(|_| is_still_out).zip(self.pool.why_never_signed_in());
        let turned_away = turned_away
            .map(|(status, problem)| format!("{} answers {status}, and {problem}", self.pool.charter.target));
        Ok(self.pool.outage().or(turned_away).map_or(Start::Ready, Start::Blocked))
    }

    async fn sign_in_at_the_start(&mut self) -> Result<()> {
        for tries in 1.. {
            let is_barred = LoginForm::bars(&self.sessions.active.page);
            if is_barred {
                self.pool.main().sign_in_if_asked(&mut self.sessions.active).await?;
            } else if self.pool.main().can_type() {
                self.pool.main().sign_in(&mut self.sessions.active).await?;
            } else {
                break;
            }
            self.pool.watch(&self.sessions.active.page.snapshot);
            let is_spoilt = match self.wait_for_the_app(tries).await? {
                Some(Setback::TargetLost(_)) => break,
                setback => setback.is_some(),
            };
            if is_spoilt || !is_barred {
                let _ = self.pool.load(&mut self.sessions.active, self.pool.charter.target.as_str()).await?;
            }
            if !is_spoilt || self.sessions.active.role == Role::Main {
                break;
            }
        }
        Ok(())
    }

    fn has_next_to_no_controls(&self) -> bool {
        self.sessions.active.page.controls(self.sessions.active.page.ids()).count() < 3
    }

    fn start_problem(&self, failure: Option<Failure>) -> Option<String> {
        let target = &self.pool.charter.target;
        let document = self.sessions.active.page.snapshot.requests.iter().rfind(|request| request.kind == "document");
        match (failure, document) {
            (Some(_), Some(request)) if request.blocked => {
                let reason = self
                    .sessions
                    .active
                    .guard
                    .stopped()
                    .pop()
                    .map(|(_, reason)| reason.to_string())
                    .unwrap_or_default();
                Some(format!("{target} redirects to {}, which is {reason}", request.url))
            }
            (Some(Failure::Missed { miss, .. }), _) => {
                let fix = match miss {
                    Miss::Unreachable { cause: NetworkFault::Certificate, .. } => {
                        "pass --insecure if you trust this server"
                    }
                    Miss::Unreachable { cause: NetworkFault::Proxy, .. } => "check `proxy`",
                    _ => START_THE_APP,
                };
                Some(format!("{target} does not answer ({miss}); {fix}"))
            }
            (Some(Failure::TargetLost(_)), Some(request)) => {
                Some(format!("{target} answers {}; check that the app is up", request.outcome()))
            }
            (Some(refused), _) => Some(format!("{refused}; {LOOSEN_THE_BOUNDS}")),
            (None, Some(request))
                if request.own
                    && matches!(request.status, Some(401 | 404 | 502..=504))
                    && self.has_next_to_no_controls() =>
            {
                let fix = if request.status == Some(401) {
                    "give a user name and a password, a token or headers in `auth_context`"
                } else {
                    "check that the app is up, or pass a page of it with --url"
                };
                Some(format!("{target} answers {}; {fix}", request.outcome()))
            }
            _ => None,
        }
    }

    pub async fn start_at_the_api(&mut self) -> Result<Start> {
        let target = self.pool.charter.target.as_str();
        let message = Call::new("HEAD", target, Role::Anonymous).message(&[]);
        let answer = match self.pool.transport.send(&message, Purpose::Discovery, Limits::default()).await {
            Ok(exchange) => exchange.masked(&self.pool.transport.secrets),
            Err(refusal) => return Ok(Start::Blocked(format!("{target} is {refusal}; {LOOSEN_THE_BOUNDS}"))),
        };
        // The base is often no endpoint, so no status of its own says that the API is down.
        if answer.status.is_none() {
            self.pool.watch_requests(std::slice::from_ref(&answer), true);
            if let Some(Setback::TargetLost(_)) = self.wait_for_the_app(1).await? {
                return Ok(Start::Blocked(format!("{target} does not answer ({}); {START_THE_APP}", answer.outcome())));
            }
        }
        for tries in 1.. {
            self.sessions = self.pool.open_signed_in(Role::Main).await?.into();
            match self.wait_for_the_app(tries).await? {
                None => break,
                Some(Setback::TryAgain) => {}
                Some(Setback::TargetLost(reason)) => return Ok(Start::Blocked(reason)),
            }
        }
        Ok(Start::Ready)
    }
}
