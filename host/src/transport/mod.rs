//! All that reaches the app: Chromium, the HTTP client, sessions and signing in. Each action and request takes a
//! permit from the guard.

pub mod browser;
pub mod client;
pub mod contract;
pub mod driver;
mod failure;
pub mod login;
pub mod pool;
pub mod session;

pub use failure::{Attempt, Failure};

use crate::config::charter::{Charter, SessionState, Setting};
use crate::config::secrets::Secrets;
use crate::guard::{Guard, Purpose, Refusal};
use crate::model::http::Message;
use crate::model::role::Role;
use anyhow::{Context, Result, anyhow};
use browser::{Browser, BrowserOptions};
use client::{Client, Exchange, Limits};
use driver::{Driver, NoBrowser};
use session::Session;
use std::sync::Arc;
use url::Url;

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
        let proxy = charter.proxy.as_ref().map(proxy_url).transpose()?;
        let client = Client::new(&charter.target, proxy.as_ref(), charter.insecure)?;
        let (guard, secrets) = (Arc::new(guard), Secrets::of(&charter.accounts));
        let options = BrowserOptions { proxy, accepts_invalid_certificates: charter.insecure, ..options };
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
        let exchange = self.client.send(self.guard.permit_message(message, purpose).await?, limits).await;
        if let Purpose::Test(_) = purpose {
            self.guard.note_response(exchange.unmasked());
        }
        Ok(exchange)
    }
}

/// The error does not quote the address, which may hold a password.
fn proxy_url(setting: &Setting) -> Result<Url> {
    let text = setting.read().map_err(|name| anyhow!("`proxy` needs the variable {name}; set it"))?;
    Url::parse(&text).ok().filter(Url::has_host).context("`proxy` is not an address such as http://host:3128")
}
