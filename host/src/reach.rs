//! Starts what reaches the app: the guard, the HTTP client, and Chromium unless the target is the API.

use crate::api::Client;
use crate::bounds::Guard;
use crate::browser::{Browser, BrowserOptions};
use crate::charter::Setting;
use crate::driver::{Driver, NoBrowser};
use crate::explorer::Means;
use crate::plan::Plan;
use crate::secrets::Secrets;
use anyhow::{Context, Result, anyhow};
use std::sync::Arc;
use url::Url;

pub struct Reach {
    driver: Box<dyn Driver>,
    client: Client,
    guard: Arc<Guard>,
    secrets: Secrets,
}

impl Reach {
    /// Chromium starts with the first tab.
    pub fn new(plan: &Plan, options: BrowserOptions) -> Result<Self> {
        let charter = &plan.charter;
        let proxy = charter.proxy.as_ref().map(proxy_url).transpose()?;
        let client = Client::new(&charter.target, proxy.as_ref(), charter.insecure)?;
        let guard = Arc::new(Guard::new(plan.bounds.clone(), plan.lexicon.clone()));
        let secrets = Secrets::of(&charter.accounts);
        let options = BrowserOptions { proxy, accepts_invalid_certificates: charter.insecure, ..options };
        let driver: Box<dyn Driver> = if charter.is_api_only() {
            Box::new(NoBrowser::default())
        } else {
            Box::new(Browser::new(options, guard.clone(), secrets.clone()))
        };
        Ok(Self { driver, client, guard, secrets })
    }

    /// Starts Chromium at once, so that a missing one is reported before anything is written.
    pub async fn start(plan: &Plan, options: BrowserOptions) -> Result<Self> {
        let reach = Self::new(plan, options)?;
        reach.driver.warm_up().await?;
        Ok(reach)
    }

    pub fn means(&self) -> Means<'_> {
        Means {
            driver: &*self.driver,
            client: self.client.clone(),
            guard: self.guard.clone(),
            secrets: self.secrets.clone(),
        }
    }
}

/// The error does not quote the address, which may hold a password.
fn proxy_url(setting: &Setting) -> Result<Url> {
    let text = setting.read().map_err(|name| anyhow!("`proxy` needs the variable {name}; set it"))?;
    Url::parse(&text).ok().filter(Url::has_host).context("`proxy` is not an address such as http://host:3128")
}
