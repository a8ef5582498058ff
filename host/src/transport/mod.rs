//! All that reaches the app: Chromium, the HTTP client, sessions and signing in. Each action and request takes a
//! permit from the guard.

pub mod browser;
pub mod client;
pub mod contract;
pub mod driver;
mod failure;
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
use driver::{Driver, NoBrowser};
use proxy::Proxy;
use session::Session;
use std::sync::Arc;

/// Chromium starts with the first tab, and ends when the last clone is dropped.
#[derive(Clone)]
pub struct Transport {
    driver: Arc<dyn Driver>,
    client: Client,
    pub guard: Arc<Guard>,
    pub secrets: Secrets,
}

impl Transport {
    pub fn new(charter: &Charter, guard: Guard, options: BrowserOptions) -> Result<Self> {
        ensure!(
            !charter.target_tokens.reveal(charter.target.as_str()).contains(MASK),
            "the token in {} was not stored; pass the whole address with --url",
            charter.target
        );
        options.check(charter, guard.bounds())?;
        let network = Network {
            proxy: charter.proxy.as_ref().map(Proxy::read).transpose()?,
            authorities: charter.authorities.clone(),
            accepts_invalid_certificates: charter.insecure,
        };
        let client = Client::new(&charter.target, &network)?;
        let (guard, secrets) = (Arc::new(guard), Secrets::of(charter));
        network.proxy.iter().filter_map(|proxy| proxy.credentials()?.1).for_each(|password| secrets.add(&password));
        let options = BrowserOptions { network, ..options };
        let driver: Arc<dyn Driver> = if charter.is_api_only() {
            Arc::new(NoBrowser::default())
        } else {
            Arc::new(Browser::new(options, guard.clone(), secrets.clone()))
        };
        Ok(Self { driver, client, guard, secrets })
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
        Ok(Session::new(self.driver.open(state, &self.guard).await?, self.guard.clone(), role))
    }

    /// The one way out for a request that no page makes. It follows no redirect, since each hop needs a permit.
    pub async fn send(&self, message: &Message, purpose: Purpose, limits: Limits) -> Result<Exchange, Refusal> {
        let permit = self.guard.permit_message(message, purpose).await?;
        // The target's token may be what admits the main account, so a test of another role goes without it.
        let address = match purpose {
            Purpose::Test(role) if role != Role::Main => permit.url.clone(),
            _ => self.secrets.target_tokens.reveal(&permit.url),
        };
        let exchange = self.client.send(permit, &address, limits).await;
        if let Purpose::Test(_) = purpose {
            self.guard.note_response(exchange.unmasked());
        }
        Ok(exchange)
    }
}
