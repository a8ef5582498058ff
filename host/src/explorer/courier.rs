//! Sends a probe's direct requests, with the credentials of the identity that each names.

use super::cast::{Cast, Stage};
use super::session::Session;
use crate::action::Action;
use crate::api::{self, Call, Headers, Sender};
use crate::bounds::Phase;
use crate::page::{Identity, Request};
use crate::probe::{Trail, Turn};
use anyhow::Result;
use std::sync::Arc;
use url::Url;

impl Cast<'_> {
    /// The inner error says why nothing was sent.
    pub(super) async fn send(
        &mut self,
        stage: &mut Stage,
        call: &Call,
        trail: &mut Trail,
    ) -> Result<Result<(), String>> {
        let earlier =
            trail.pages.iter().flat_map(|page| &page.snapshot.requests).filter(|it| it.kind == Request::DIRECT);
        let created = earlier.rev().find_map(api::created_id);
        let allowed = |copies: Vec<Call>| self.means.guard.check_call(&copies[0]).map(|()| copies);
        let copies = match call.copies(created.as_deref()).and_then(allowed) {
            Ok(copies) => copies,
            Err(refusal) => return Ok(Err(format!("did not send {} {}: {refusal}", call.method, call.url))),
        };
        let mut answers = match self.deliver(stage, &copies).await? {
            Ok(answers) => answers,
            Err(lack) => return Ok(Err(format!("could not send as `{}`: {lack}", call.sender))),
        };
        if self.has_expired(stage, call, &answers[0]) {
            stage.session.support.push("the API session was lost".into());
            self.exchange_password(&mut stage.session, Identity::As).await;
            answers = self.deliver(stage, &copies).await?.unwrap_or(answers);
        }
        stage.session.back_off_if_asked(&answers);
        if call.sender.identity() == stage.session.identity
            && answers[0].status == Some(401)
            && stage.session.identity == Identity::Anonymous
        {
            self.main.note_wall(&call.url);
        }
        let page = Arc::new(trail.last().answered(answers, call.sender.identity()));
        trail.push(Turn { action: Action::request(call.clone()), target: None }, page);
        Ok(Ok(()))
    }

    /// Sends the charter's `reset`, if it has one. The inner error says why it did not work.
    pub(super) async fn reset(&mut self, stage: &mut Stage) -> Result<Result<(), String>> {
        let Some(call) = &self.plan.charter.reset else { return Ok(Ok(())) };
        let call = Call { sender: stage.session.identity.into(), ..call.clone() };
        let outcome = match self.means.guard.check_reset(&call) {
            Ok(()) => self.deliver(stage, &[call]).await?,
            Err(refusal) => Err(refusal),
        };
        let has_worked =
            |answers: Vec<Request>| answers[0].succeeded().then_some(()).ok_or_else(|| answers[0].outcome());
        Ok(outcome.and_then(has_worked).map_err(|problem| format!("`reset` failed: {problem}")))
    }

    async fn deliver(&mut self, stage: &mut Stage, copies: &[Call]) -> Result<Result<Vec<Request>, String>> {
        let credentials = match self.credentials(stage, &copies[0]).await? {
            Ok(credentials) => credentials,
            Err(lack) => return Ok(Err(lack)),
        };
        let means = &self.means;
        let send = async |call| {
            means.guard.pace().await;
            let mut answer = means.client.send(call, &credentials, Request::LONGEST_BODY).await;
            means.guard.note_response(&answer);
            means.secrets.mask_request(&mut answer);
            answer
        };
        Ok(Ok(futures::future::join_all(copies.iter().map(send)).await))
    }

    async fn credentials(&mut self, stage: &mut Stage, call: &Call) -> Result<Result<Headers, String>> {
        let (identity, is_spare) = (call.sender.identity(), call.sender == Sender::Spare);
        let session = match identity {
            Identity::Anonymous => return Ok(Ok(Headers::new())),
            _ if stage.session.identity == identity && !is_spare => &mut stage.session,
            _ => match self.summon(&mut stage.wings, identity, is_spare).await? {
                Ok(index) => &mut stage.wings[index],
                Err(lack) => return Ok(Err(lack)),
            },
        };
        let carried = session.credentials(&Url::parse(&call.url)?).await?;
        // An API that the pages do not call may not take their cookies.
        let is_beyond_the_pages = {
            let endpoints = &self.knowledge.read().endpoints;
            endpoints.find(&call.method, &call.url).is_some_and(|it| endpoints.entry(it).is_some())
                && !endpoints.are_called_by_pages()
        };
        if session.exchanged.is_none() && is_beyond_the_pages && carried.iter().all(|(name, _)| name != "authorization")
        {
            self.exchange_password(session, identity).await;
        }
        Ok(Ok(session.exchanged.clone().filter(|it| !it.is_empty()).unwrap_or(carried)))
    }

    /// Whether a token that worked for this very request no longer does.
    fn has_expired(&self, stage: &Stage, call: &Call, answer: &Request) -> bool {
        let endpoints = &self.knowledge.read().endpoints;
        let had_worked = || {
            endpoints
                .find(&call.method, &call.url)
                .is_some_and(|it| endpoints.operation(it).url == call.url && endpoints.standing(it).0)
        };
        answer.status == Some(401)
            && call.sender == Sender::As
            && call.headers.is_empty()
            && stage.session.exchanged.is_some()
            && had_worked()
    }

    /// Signs in at the login endpoint, or else by HTTP Basic where the contract takes that.
    pub(super) async fn exchange_password(&mut self, session: &mut Session, identity: Identity) {
        let Some((username, password)) = self.doorman(identity).and_then(|doorman| doorman.password()) else { return };
        let (login, takes_basic) = {
            let endpoints = &self.knowledge.read().endpoints;
            let login = api::login_call(endpoints, &self.plan.lexicon, &username, &password);
            (login, endpoints.contract.as_ref().is_some_and(|contract| contract.accepts("basic")))
        };
        let outcome = match login {
            Some(call) => self.ask_for_a_token(&call).await,
            None if takes_basic => Ok(api::basic_credentials(&username, &password)),
            None => Err("no login endpoint is known; list it in `endpoints`, or give a `token`".into()),
        };
        session.exchanged = Some(outcome.clone().unwrap_or_default());
        match outcome {
            Ok(_) => session.identity = identity,
            // Where the pages let the account in, its cookies may still do.
            Err(problem) if session.identity != identity => {
                self.doorman(identity).into_iter().for_each(|it| it.turn_away("the API", &problem))
            }
            Err(_) => {}
        }
    }

    async fn ask_for_a_token(&self, login: &Call) -> Result<Headers, String> {
        let means = &self.means;
        means.guard.enter(Phase::SigningIn);
        let allowed = means.guard.check_call(login);
        means.guard.enter(Phase::Exploring);
        allowed?;
        means.guard.pace().await;
        let mut answer = means.client.send(login, &[], Request::LONGEST_BODY).await;
        let credentials = api::credentials_in(&answer);
        credentials
            .iter()
            .flat_map(|(_, value)| value.split([' ', '=', ';']))
            .for_each(|it| means.secrets.add_issued(it));
        means.secrets.mask_request(&mut answer);
        self.knowledge.write().endpoints.learn(&answer, None);
        let has_worked = answer.succeeded() && !credentials.is_empty();
        has_worked
            .then_some(credentials)
            .ok_or_else(|| format!("POST {} answered {} with no token", login.url, answer.outcome()))
    }
}
