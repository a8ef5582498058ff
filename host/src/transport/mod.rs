//! All that reaches the app: Chromium, the HTTP client, sessions and signing in. Each action and request takes a
//! permit from the guard.

pub mod browser;
pub mod client;
pub mod contract;
mod contract_reader;
pub mod driver;
mod failure;
pub mod local_data;
pub mod login;
pub mod pool;
mod proxy;
pub mod session;

pub use failure::{Attempt, Failure};

use crate::config::charter::{Charter, SessionState};
use crate::config::secrets::Secrets;
use crate::guard::{Guard, Purpose, Refusal};
use crate::model::http::{MASK, Message};
use crate::model::role::Role;
use anyhow::{Result, ensure};
use browser::{Browser, BrowserOptions};
use client::{Client, Exchange, Limits, Network};
use contract_reader::ContractReader;
use driver::{Driver, NoBrowser};
use login::HttpLogin;
use session::Session;
use std::collections::HashMap;
use std::sync::Arc;
use url::Url;

/// Chromium starts with the first tab, and ends when the last clone is dropped.
#[derive(Clone)]
pub struct Transport {
    driver: Arc<dyn Driver>,
    client: Client,
    pub guard: Arc<Guard>,
    pub secrets: Secrets,
    pub contract_reader: ContractReader,
    /// Of each account that has a user name and a password.
    http_logins: Arc<HashMap<Role, Arc<HttpLogin>>>,
}

impl Transport {
    pub fn new(charter: &Charter, guard: Guard, options: BrowserOptions) -> Result<Self> {
        ensure!(
            !charter.target_tokens.reveal(charter.target.as_str()).contains(MASK),
            "the token in {} was not stored; pass the whole address with --url",
            charter.target
        );
        options.check(charter, guard.bounds())?;
        let network = Network::of(charter)?;
        let client = Client::new(&charter.target, &network)?;
        let (guard, secrets) = (Arc::new(guard), Secrets::of(charter));
        network.proxy.iter().filter_map(|proxy| proxy.credentials()?.1).for_each(|password| secrets.add(&password));
        let options = BrowserOptions { network, ..options };
        let contract_reader = ContractReader::default();
        let driver: Arc<dyn Driver> = if charter.is_api_only() {
            Arc::new(NoBrowser::default())
        } else {
            Arc::new(Browser::new(options, guard.clone(), secrets.clone(), contract_reader.clone()))
        };
        let http_logins = charter.accounts.iter().filter_map(|(role, account)| {
            let (username, password) =
                (account.username.as_ref()?.read().ok()?, account.password.as_ref()?.read().ok()?);
            Some((*role, Arc::new(HttpLogin::new(username, password))))
        });
        Ok(Self { driver, client, guard, secrets, contract_reader, http_logins: Arc::new(http_logins.collect()) })
    }

    #[cfg(test)]
    pub fn with_driver(self, driver: Arc<dyn Driver>) -> Self {
        Self { driver, ..self }
    }

    /// Starts Chromium at once, so that a missing one is reported before anything is written.
    pub async fn started(self) -> Result<Self> {
        self.driver.warm_up().await.map(|()| self)
    }

    pub fn for_another_worker(&self) -> Self {
        Self { guard: self.guard.for_another_worker().into(), ..self.clone() }
    }

    /// A blank tab with cookies and storage of its own.
    pub async fn open(&self, state: &SessionState, role: Role) -> Result<Session> {
        state.storage.secrets().iter().for_each(|secret| self.secrets.add_issued(secret));
        Ok(Session::new(self.driver.open(state, &self.guard).await?, self.guard.clone(), role))
    }

    /// The one way out for a request that no page makes. It follows no redirect, since each hop needs a permit.
    pub async fn send(&self, message: &Message, purpose: Purpose, limits: Limits) -> Result<Exchange, Refusal> {
        let permit = self.guard.permit_message(message, purpose).await?;
        // The target's token may be what admits the main account, so a test of another role goes without it.
        let address = match purpose {
            Purpose::Test(role) | Purpose::Held(role) if role != Role::Main => permit.url.clone(),
            _ => self.secrets.target_tokens.reveal(&permit.url),
        };
        let longest_body =
            limits.longest_body.max(if self.contract_reader.is_on() { ContractReader::LONGEST_BODY } else { 0 });
        let mut exchange = self.client.send(permit, &address, Limits { longest_body, ..limits }).await;
        self.contract_reader.read(&mut exchange.record);
        if exchange.body.take_if(|it| it.len() > limits.longest_body).is_some() {
            exchange.record.response_body = None;
        }
        if let Purpose::Test(_) = purpose {
            self.guard.note_response(exchange.unmasked());
        }
        Ok(exchange)
    }

    fn http_login(&self, role: Role) -> Option<Arc<HttpLogin>> {
        self.http_logins.get(&role).cloned()
    }

    /// Sends a request, and answers with an account's password if the app asks for one by HTTP.
    async fn send_as(
        &self,
        role: Role,
        message: &Message,
        purpose: Purpose,
        limits: Limits,
    ) -> Result<Exchange, Refusal> {
        let is_signed = message.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("authorization"));
        let url = Url::parse(&message.url).ok().filter(|url| self.guard.is_own(url) && !is_signed);
        let Some((login, url)) = self.http_login(role).zip(url) else {
            return self.send(message, purpose, limits).await;
        };
        let signed = login.opens(&url).then(|| login.signed(message)).flatten();
        let first = self.send(signed.as_ref().unwrap_or(message), purpose, limits).await?;
        let Some(realm) = login.note_challenge(first.unmasked()) else { return Ok(first) };
        let Some(again) = login.signed(message) else { return Ok(first) };
        // Only a Digest answer differs the second time.
        if signed.is_some_and(|it| it.headers == again.headers) || !login.may_answer(&realm).await {
            return Ok(first);
        }
        let second = self.send(&again, purpose, limits).await?;
        if let Some(status) = second.unmasked().status {
            login.note_outcome(&realm, &message.url, status != 401);
        }
        Ok(second)
    }
}
