//! Real Chromium behind the driver interface.

mod cdp;
mod errands;
mod frames;
mod gate;
mod input;
mod keys;
mod launch;
mod page;
mod remote;
mod tab;
mod traffic;

use crate::bounds::Guard;
use crate::driver::{Driver, Passport, Tab, Viewport};
use crate::secrets::Secrets;
use anyhow::Result;
use async_trait::async_trait;
use cdp::Cdp;
use gate::Gate;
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
    gate: Arc<Gate>,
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
        let gate = Gate::install(&cdp, guard.clone(), secrets.clone(), options.proxy.clone()).await?;
        Ok(Self { cdp, gate, _process: process })
    }
}

impl Browser {
    pub fn new(options: BrowserOptions, guard: Arc<Guard>, secrets: Secrets) -> Self {
        Self { options, guard, secrets, running: Mutex::default() }
    }

    async fn running(&self) -> Result<(Cdp, Arc<Gate>)> {
        let mut slot = self.running.lock().await;
        let running = match slot.take().filter(|it| !it.cdp.is_closed()) {
            Some(running) => slot.insert(running),
            None => slot.insert(Running::start(&self.options, &self.guard, &self.secrets).await?),
        };
        Ok((running.cdp.clone(), running.gate.clone()))
    }
}

#[async_trait]
impl Driver for Browser {
    async fn warm_up(&self) -> Result<()> {
        self.running().await.map(drop)
    }

    async fn open(&self, passport: &Passport) -> Result<Box<dyn Tab>> {
        let (cdp, gate) = self.running().await?;
        passport.secrets().for_each(|secret| self.secrets.add_issued(secret));
        Ok(Box::new(BrowserTab::open(&cdp, gate, self.secrets.clone(), &self.options, passport).await?))
    }
}
