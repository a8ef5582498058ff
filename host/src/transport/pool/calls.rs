//! Sends a probe's direct requests, with the credentials of the role that each names.

use super::{RoleSessions, SessionPool};
use crate::config::secrets::is_secret_header;
use crate::guard::{Purpose, Refusal};
use crate::model::action::Action;
use crate::model::call::{Call, created_id};
use crate::model::http::{Headers, Request};
use crate::model::probe::{Trail, Turn};
use crate::model::role::Role;
use crate::transport::client::Limits;
use crate::transport::driver::Miss;
use crate::transport::login::api::{basic_credentials, credentials_in, login_call};
use crate::transport::session::Session;
use crate::transport::{Attempt, Failure};
use anyhow::{Result, anyhow, ensure};
use std::sync::Arc;
use url::Url;

const MOST_ENDPOINTS_READ: usize = 50;
const MOST_TRIES_FOR_A_CHALLENGE: usize = 5;

impl SessionPool<'_> {
    pub(super) async fn send(
        &mut self,
        sessions: &mut RoleSessions,
        call: &Call,
        marks: &[String],
        trail: &mut Trail,
    ) -> Result<Attempt<()>> {
        if let Some(alterations) = &call.held {
            return self.send_held(sessions, call, alterations, trail).await;
        }
        // The run learns from a step when it is over, and this one's pages may be the first to have made the call.
        if self.knowledge.read().endpoints.completed(call).is_none() {
            for request in trail.pages.iter().flat_map(|page| &page.snapshot.requests).filter(|it| it.own) {
                self.knowledge.write().endpoints.learn(request, |_| None);
            }
        }
        let Some(call) = &self.knowledge.read().endpoints.completed(call) else {
            return Ok(Err(Failure::missed(sending(call), Miss::Other("the API has no such call".into()))));
        };
        let earlier =
            trail.pages.iter().flat_map(|page| &page.snapshot.requests).filter(|it| it.kind == Request::DIRECT);
        let Some(copies) = call.copies(earlier.rev().find_map(|it| created_id(&it.as_one_call())).as_deref()) else {
            return Ok(Err(Failure::missed(sending(call), Miss::NoCreatedId)));
        };
        // No role is signed in for a request that will be refused.
        let is_the_only_session = call.sender == Role::Spare && !self.main().can_spare_a_session();
        let sender = if is_the_only_session { Role::Main } else { call.sender };
        if let Err(refusal) = self.transport.guard.check_call(&Call { sender, ..copies[0].clone() }) {
            // A long probe has other things to try.
            if trail.is_long {
                note_answer(trail, call.clone(), unsent(call, refusal.to_string()));
                return Ok(Ok(()));
            }
            return Ok(Err(refused(call, refusal)));
        }
        let purpose = Purpose::Test(call.sender);
        let mut answers = match self.send_all(sessions, &copies, purpose).await? {
            Ok(answers) => answers,
            Err(failure) => return Ok(Err(failure)),
        };
        if self.has_expired(&sessions.active, call, &answers[0].as_one_call()) {
            sessions.active.support.push("the API session was lost".into());
            self.exchange_password(&mut sessions.active, Role::Main).await;
            answers = self.send_all(sessions, &copies, purpose).await?.unwrap_or(answers);
        } else if self.has_lapsed(sessions, &copies[0], &answers[0]).await? {
            answers = match self.send_all(sessions, &copies, purpose).await? {
                Ok(answers) => answers,
                Err(failure) => return Ok(Err(failure)),
            };
        }
        // A page's own call that is sent again is about a record of the pages.
        let understood = |it: &Request| if call.demands.is_some() { it.as_one_call() } else { it.clone() };
        answers.iter().for_each(|it| self.transport.guard.records().write().note_call(call, marks, &understood(it)));
        self.acceptance.lock().note(call, &answers[0].as_one_call());
        sessions.active.back_off_if_asked(&answers);
        if [call.sender, sessions.active.role] == [Role::Anonymous; 2] && answers[0].as_one_call().status == Some(401) {
            self.main().note_login_required(&call.url);
        }
        let page = Arc::new(trail.last().answered(answers, call.sender.account()));
        self.watch(&page.snapshot);
        let action = Action { marks: marks.into(), ..Action::request(call.clone()) };
        trail.push(Turn { action, target: None }, page);
        Ok(Ok(()))
    }

    /// Sends the charter's `reset`, if it has one.
    pub async fn reset(&mut self, sessions: &mut RoleSessions) -> Result<Attempt<()>> {
        let Some(call) = &self.charter.reset else { return Ok(Ok(())) };
        let call = Call { sender: sessions.active.role, ..call.clone() };
        Ok(match self.send_all(sessions, &[call], Purpose::Reset).await? {
            Ok(answers) if answers[0].succeeded() => Ok(()),
            Ok(answers) => Err(Failure::ResetFailed(answers[0].outcome())),
            Err(failure) => Err(Failure::ResetFailed(failure.to_string())),
        })
    }

    /// A role's session, which is signed in if need be. A visitor has none.
    pub(super) async fn session_of<'s>(
        &mut self,
        sessions: &'s mut RoleSessions,
        role: Role,
    ) -> Result<Attempt<Option<&'s mut Session>>> {
        Ok(match role {
            Role::Anonymous => Ok(None),
            role if role == sessions.active.role => Ok(Some(&mut sessions.active)),
            role => self.parked(&mut sessions.parked, role).await?.map(Some),
        })
    }

    /// Sends the copies of one request at once. The answers are masked.
    pub(super) async fn send_all(
        &mut self,
        sessions: &mut RoleSessions,
        copies: &[Call],
        purpose: Purpose,
    ) -> Result<Attempt<Vec<Request>>> {
        let session = match self.session_of(sessions, copies[0].sender).await? {
            Ok(session) => session,
            Err(failure) => return Ok(Err(failure)),
        };
        let (credentials, mut session) = match session {
            Some(session) => (self.credentials(session, &copies[0]).await?, Some(session)),
            None => (Headers::new(), None),
        };
        // A probe that sets the credentials itself, or has signed out, means to be refused.
        let is_plain = !copies[0].headers.keys().any(|name| is_secret_header(name));
        let role = if is_plain { copies[0].sender } else { Role::Anonymous };
        let transport = &self.transport;
        let send = async |call: &Call| {
            let mut message = call.message(&credentials);
            self.knowledge.read().endpoints.add_key(&mut message);
            transport.send_as(role, &message, purpose, Limits::default()).await
        };
        let mut answers = Vec::new();
        for exchange in futures::future::join_all(copies.iter().map(send)).await {
            let exchange = match exchange {
                Ok(exchange) => exchange,
                Err(refusal) => return Ok(Err(refused(&copies[0], refusal))),
            };
            if let Some(session) = session.as_mut().filter(|_| is_plain) {
                session.renew_cookies(exchange.unmasked()).await?;
            }
            answers.push(exchange.masked(&transport.secrets));
        }
        Ok(Ok(answers))
    }

    pub(super) async fn credentials(&mut self, session: &mut Session, call: &Call) -> Result<Headers> {
        let carried = session.credentials(&Url::parse(&call.url)?).await?;
        // An API that the pages do not call may not take their cookies.
        let is_beyond_the_pages = {
            let endpoints = &self.knowledge.read().endpoints;
            endpoints.find(&call.method, &call.url).is_some_and(|it| endpoints.entry(it).is_some())
                && !endpoints.are_called_by_pages()
        };
        if session.exchanged.is_none() && is_beyond_the_pages && carried.iter().all(|(name, _)| name != "authorization")
        {
            self.exchange_password(session, call.sender.account()).await;
        }
        Ok(session.exchanged.clone().filter(|it| !it.is_empty()).unwrap_or(carried))
    }

    /// Whether a 401 may come from a token that has expired. A request that a new token did not help gets no more.
    fn has_expired(&self, session: &Session, call: &Call, answer: &Request) -> bool {
        let endpoints = &self.knowledge.read().endpoints;
        let had_worked = || {
            endpoints
                .find(&call.method, &call.url)
                .is_some_and(|it| endpoints.operation(it).url == call.url && endpoints.readiness(it).has_worked)
        };
        answer.status == Some(401)
            && call.sender == Role::Main
            && call.headers.is_empty()
            && session
                .exchanged
                .as_ref()
                .is_some_and(|token| had_worked() || (!token.is_empty() && !self.acceptance.lock().has_refused(call)))
    }

    /// Signs in at the login endpoint, or else by HTTP authentication where the API asks for that or its contract takes it.
    pub(super) async fn exchange_password(&mut self, session: &mut Session, role: Role) {
        let Some((username, password)) = self.authenticator(role).password() else { return };
        let (login, takes_basic) = {
            let endpoints = &self.knowledge.read().endpoints;
            let login = login_call(endpoints, self.transport.guard.lexicon(), &username, &password);
            (login, endpoints.contract.as_ref().is_some_and(|contract| contract.takes_basic_authentication()))
        };
        let earlier_signs = self.signs.len();
        let outcome = match login {
            Some(call) => self.ask_for_a_token(&call).await,
            None if let Some(outcome) = self.try_a_challenge(role).await => outcome.map(|()| Headers::new()),
            None if takes_basic => Ok(basic_credentials(&username, &password)),
            None => Err(anyhow!("no login endpoint is known; list it in `endpoints`, or give a `token`")),
        };
        session.exchanged = Some(outcome.as_ref().cloned().unwrap_or_default());
        match outcome {
            Ok(_) => {
                session.role = role;
                self.authenticator(role).note_signed_in();
            }
            // The password was not refused, so it may be tried again.
            Err(_) if self.signs.len() > earlier_signs => session.exchanged = None,
            Err(problem) if session.role != role => self.authenticator(role).give_up("the API", &problem.to_string()),
            // Where the pages let the account in, its cookies may still do.
            Err(_) => {}
        }
    }

    /// Reads a few endpoints until one asks for the password by HTTP. `None` if none does.
    async fn try_a_challenge(&self, role: Role) -> Option<Result<()>> {
        let login = self.transport.http_login(role)?;
        let mut reads: Vec<_> = {
            let endpoints = &self.knowledge.read().endpoints;
            let gets = endpoints.all.iter().enumerate().filter(|(_, it)| it.method == "GET" && it.name.is_none());
            let gets = gets.take(MOST_ENDPOINTS_READ);
            gets.map(|(index, _)| endpoints.operation(index)).collect()
        };
        reads.sort_by_key(|it| (!it.secured, it.guessed));
        let has_an_outcome = || login.is_accepted() || login.refusal().is_some();
        for operation in reads.iter().take(MOST_TRIES_FOR_A_CHALLENGE).take_while(|_| !has_an_outcome()) {
            let message = Call::new("GET", &operation.url, role).message(&[]);
            let _ = self.transport.send_as(role, &message, Purpose::Test(role), Limits::default()).await;
        }
        let refusal = login.refusal().map(|url| anyhow!("HTTP authentication at {url} refused the password"));
        has_an_outcome().then(|| refusal.map_or(Ok(()), Err))
    }

    async fn ask_for_a_token(&mut self, login: &Call) -> Result<Headers> {
        let secrets = &self.transport.secrets;
        let exchange = self.transport.send(&login.message(&[]), Purpose::SignIn, Limits::default()).await?;
        let credentials = credentials_in(&exchange.unmasked().as_one_call());
        credentials.iter().flat_map(|(_, value)| value.split([' ', '=', ';'])).for_each(|it| secrets.add_issued(it));
        let answer = exchange.masked(secrets);
        self.watch_requests(std::slice::from_ref(&answer), true);
        self.knowledge.write().endpoints.learn(&answer, |_| None);
        let has_worked = answer.succeeded() && !credentials.is_empty();
        ensure!(has_worked, "POST {} answered {} with no token", answer.url, answer.outcome());
        Ok(credentials)
    }
}

/// Stands for the answer to a request that was not sent.
pub(super) fn unsent(call: &Call, reason: String) -> Request {
    Request { kind: Request::DIRECT.into(), failure: Some(reason), ..Request::stopped(&call.method, call.url.clone()) }
}

pub(super) fn note_answer(trail: &mut Trail, call: Call, answer: Request) {
    let page = Arc::new(trail.last().answered(vec![answer], call.sender.account()));
    trail.push(Turn { action: Action::request(call), target: None }, page);
}

fn sending(call: &Call) -> String {
    format!("send {} {}", call.method, call.url)
}

fn refused(call: &Call, refusal: Refusal) -> Failure {
    Failure::Refused { what: sending(call), refusal }
}
