//! Real Chromium behind the driver interface.

mod answers;
mod bodies;
mod by_hand;
mod cdp;
mod challenges;
mod console;
mod frames;
mod habits;
mod input;
mod interceptor;
mod keys;
mod launch;
mod live;
mod page;
mod remote;
mod screenshot;
mod sockets;
mod storage;
mod streams;
mod tab;
mod traffic;
mod watcher;
mod widgets;

use super::contract_reader::ContractReader;
use crate::config::charter::{Charter, SessionState};
use crate::config::secrets::Secrets;
use crate::guard::{Bounds, Guard};
use crate::transport::client::Network;
use crate::transport::driver::{Driver, Tab, Viewport};
use anyhow::{Result, bail, ensure};
use async_trait::async_trait;
pub use by_hand::Window;
use cdp::Cdp;
use chromiumoxide::cdp::browser_protocol::browser::GetVersionParams;
use interceptor::Interceptor;
use launch::Process;
pub use launch::find;
use std::path::PathBuf;
use std::sync::Arc;
use tab::BrowserTab;
use tokio::sync::Mutex;
use url::Url;

/// The first that can tell a page that it is offline.
const OLDEST_VERSION: u32 = 142;

#[derive(Clone, Default)]
pub struct BrowserOptions {
    /// Found on `PATH` or in the usual places if none.
    pub executable: Option<PathBuf>,
    /// The DevTools address of a Chromium that runs already, to use in place of starting one.
    pub remote: Option<Url>,
    pub headed: bool,
    pub viewport: Viewport,
    pub network: Network,
}

impl BrowserOptions {
    /// Only a Chromium that we start can be kept from resolving a name, which is what stops the traffic that request
    /// interception does not see.
    pub fn check(&self, charter: &Charter, bounds: &Bounds) -> Result<()> {
        match bounds.denied_hosts().first() {
            Some(host) if self.remote.is_some() && !charter.is_api_only() => bail!(
                "with --browser-url, WebSockets, prefetches and WebRTC to the denied host {host} cannot be stopped; \
                 run without it, or block the host in the browser's network and take it out of `out_of_bounds`"
            ),
            _ => Ok(()),
        }
    }
}

/// `product` is like `HeadlessChrome/156.0.8078.159`.
fn check_version(product: &str) -> Result<()> {
    let version = product.split(['/', '.']).nth(1).and_then(|number| number.parse::<u32>().ok());
    ensure!(
        version.is_none_or(|version| version >= OLDEST_VERSION),
        "the browser is {product}; explore needs Chromium {OLDEST_VERSION} or later, so upgrade it or pass --browser PATH"
    );
    Ok(())
}

/// A Chromium whose every request passes the guard. If it dies, the next tab starts another.
pub struct Browser {
    options: BrowserOptions,
    guard: Arc<Guard>,
    secrets: Secrets,
    contract_reader: ContractReader,
    running: Mutex<Option<Running>>,
}

struct Running {
    cdp: Cdp,
    interceptor: Arc<Interceptor>,
    _process: Option<Process>,
}

impl Running {
    async fn start(options: &BrowserOptions, guard: &Arc<Guard>, secrets: &Secrets) -> Result<Self> {
        let (cdp, process) = match &options.remote {
            Some(address) => (remote::connect(address).await?, None),
            None => {
                let (process, address) = Process::start(options, &guard.bounds().denied_hosts()).await?;
                (Cdp::connect(&address).await?, Some(process))
            }
        };
        check_version(&cdp.call(GetVersionParams::default()).await?.product)?;
        let interceptor =
            Interceptor::install(&cdp, guard.clone(), secrets.clone(), options.network.proxy.clone()).await?;
        Ok(Self { cdp, interceptor, _process: process })
    }
}

impl Browser {
    pub fn new(options: BrowserOptions, guard: Arc<Guard>, secrets: Secrets, contract_reader: ContractReader) -> Self {
        Self { options, guard, secrets, contract_reader, running: Mutex::default() }
    }

    async fn running(&self) -> Result<(Cdp, Arc<Interceptor>)> {
        let mut slot = self.running.lock().await;
        let running = match slot.take().filter(|it| !it.cdp.is_closed()) {
            Some(running) => slot.insert(running),
            None => slot.insert(Running::start(&self.options, &self.guard, &self.secrets).await?),
        };
        Ok((running.cdp.clone(), running.interceptor.clone()))
    }
}

#[async_trait]
impl Driver for Browser {
    async fn warm_up(&self) -> Result<()> {
        self.running().await.map(drop)
    }

    async fn open(&self, state: &SessionState, guard: &Arc<Guard>) -> Result<Box<dyn Tab>> {
        let (cdp, interceptor) = self.running().await?;
        Ok(Box::new(BrowserTab::open(&cdp, interceptor, self, state, guard).await?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_browser_is_refused() {
        assert!(check_version("HeadlessChrome/141.0.7390.54").unwrap_err().to_string().contains("142 or later"));
        assert!(check_version("Chrome/142.0.7444.59").is_ok());
    }
}
