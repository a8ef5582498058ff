//! Real Chromium behind the driver interface.

mod cdp;
mod frames;
mod input;
mod interceptor;
mod keys;
mod launch;
mod live;
mod page;
mod remote;
mod tab;
mod traffic;

use crate::config::charter::SessionState;
use crate::config::secrets::Secrets;
use crate::guard::Guard;
use crate::transport::driver::{Driver, Tab, Viewport};
use anyhow::Result;
use async_trait::async_trait;
use cdp::Cdp;
use interceptor::Interceptor;
use launch::Process;
pub use launch::find;
use std::path::PathBuf;
use std::sync::Arc;
use tab::BrowserTab;
use tokio::sync::Mutex;
use url::Url;

#[derive(Clone, Default)]
pub struct BrowserOptions {
    /// Found on `PATH` or in the usual places if none.
    pub executable: Option<PathBuf>,
    /// The DevTools address of a Chromium that runs already, to use in place of starting one.
    pub remote: Option<Url>,
    pub headed: bool,
    pub viewport: Viewport,
    /// An upstream proxy, with any credentials that it needs.
    pub proxy: Option<Url>,
    pub accepts_invalid_certificates: bool,
}

/// A Chromium whose every request passes the guard. If it dies, the next tab starts another.
pub struct Browser {
    options: BrowserOptions,
    guard: Arc<Guard>,
    secrets: Secrets,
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
        let interceptor = Interceptor::install(&cdp, guard.clone(), secrets.clone(), options.proxy.clone()).await?;
        Ok(Self { cdp, interceptor, _process: process })
    }
}

impl Browser {
    pub fn new(options: BrowserOptions, guard: Arc<Guard>, secrets: Secrets) -> Self {
        Self { options, guard, secrets, running: Mutex::default() }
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
        state.secrets().for_each(|secret| self.secrets.add_issued(secret));
        Ok(Box::new(BrowserTab::open(&cdp, interceptor, self.secrets.clone(), &self.options, state, guard).await?))
    }
}
