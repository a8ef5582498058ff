//! Real Chromium behind the driver interface.

mod cdp;
mod gate;
mod input;
mod keys;
mod launch;
mod tab;
mod traffic;

use crate::bounds::Guard;
use crate::driver::{Driver, Tab, Viewport};
use crate::secrets::Secrets;
use anyhow::Result;
use async_trait::async_trait;
use cdp::Cdp;
use gate::Gate;
use launch::Process;
use std::path::PathBuf;
use std::sync::Arc;
use tab::BrowserTab;

#[derive(Clone, Debug, Default)]
pub struct BrowserOptions {
    /// Found on `PATH` or in the usual places if none.
    pub executable: Option<PathBuf>,
    pub headed: bool,
    pub viewport: Viewport,
}

/// One Chromium process, whose every request passes the guard.
pub struct Browser {
    cdp: Cdp,
    gate: Arc<Gate>,
    secrets: Secrets,
    viewport: Viewport,
    _process: Process,
}

impl Browser {
    pub async fn launch(options: &BrowserOptions, guard: Arc<Guard>, secrets: Secrets) -> Result<Self> {
        let (process, address) = Process::start(options, &guard.bounds().denied_hosts()).await?;
        let cdp = Cdp::connect(&address).await?;
        let gate = Gate::install(&cdp, guard).await?;
        Ok(Self { cdp, gate, secrets, viewport: options.viewport, _process: process })
    }
}

#[async_trait]
impl Driver for Browser {
    async fn open(&self) -> Result<Box<dyn Tab>> {
        Ok(Box::new(BrowserTab::open(&self.cdp, self.gate.clone(), self.secrets.clone(), self.viewport).await?))
    }
}
