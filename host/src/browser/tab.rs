//! One page in a browser context of its own: waits for its end state and reads it.

use super::cdp::{BrowserGone, Cdp};
use super::gate::Gate;
use super::traffic::{self, Traffic};
use crate::action::Action;
use crate::driver::{Landing, Patience, Tab, Viewport};
use crate::page::{Node, Snapshot};
use crate::secrets::Secrets;
use anyhow::{Context, Result, bail};
use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide::cdp::browser_protocol::browser::{
    BrowserContextId, SetDownloadBehaviorBehavior, SetDownloadBehaviorParams,
};
use chromiumoxide::cdp::browser_protocol::{emulation, network, page, target};
use chromiumoxide::cdp::js_protocol::runtime;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout};

const SCRIPT: &str = concat!(
    "(() => {\n",
    include_str!("script/activity.js"),
    include_str!("script/naming.js"),
    include_str!("script/states.js"),
    include_str!("script/snapshot.js"),
    include_str!("script/input.js"),
    include_str!("script/api.js"),
    "})();",
);
/// A page that is still loading after this long is read as it is, and marked as not settled.
const SETTLE_LIMIT: Duration = Duration::from_secs(10);
/// A script that runs this long without yielding is ended.
const SCRIPT_LIMIT: Duration = Duration::from_secs(8);
const POLL: Duration = Duration::from_millis(4);

pub struct BrowserTab {
    browser: Cdp,
    pub(super) page: Cdp,
    context: BrowserContextId,
    traffic: Arc<Mutex<Traffic>>,
    secrets: Secrets,
}

impl BrowserTab {
    pub async fn open(browser: &Cdp, gate: Arc<Gate>, secrets: Secrets, viewport: Viewport) -> Result<Self> {
        let context = browser.call(target::CreateBrowserContextParams::default()).await?.browser_context_id;
        let in_context = Some(context.clone());
        browser.send(SetDownloadBehaviorParams {
            browser_context_id: in_context.clone(),
            ..SetDownloadBehaviorParams::new(SetDownloadBehaviorBehavior::Deny)
        });
        let create = target::CreateTargetParams {
            browser_context_id: in_context,
            ..target::CreateTargetParams::new("about:blank")
        };
        let target_id = browser.call(create).await?.target_id;
        let attach = target::AttachToTargetParams { target_id: target_id.clone(), flatten: Some(true) };
        let page = browser.session(browser.call(attach).await?.session_id.as_ref());
        let traffic = Arc::default();
        traffic::watch(&page, target_id.into(), gate, Arc::clone(&traffic));

        let (width, height) = viewport.size();
        tokio::try_join!(
            page.call(page::EnableParams::default()),
            page.call(runtime::EnableParams::default()),
            page.call(network::EnableParams::default()),
            page.call(page::SetInterceptFileChooserDialogParams::new(true)),
            page.call(emulation::SetFocusEmulationEnabledParams::new(true)),
            page.call(emulation::SetDeviceMetricsOverrideParams::new(width, height, 1.0, false)),
            page.call(page::AddScriptToEvaluateOnNewDocumentParams {
                run_immediately: Some(true),
                ..page::AddScriptToEvaluateOnNewDocumentParams::new(SCRIPT)
            }),
        )?;
        Ok(Self { browser: browser.clone(), page, context, traffic, secrets })
    }

    /// Calls a function of the in-page script.
    pub(super) async fn script<T: DeserializeOwned>(&self, function: &str, arguments: Value) -> Result<T> {
        let call = runtime::EvaluateParams {
            await_promise: Some(true),
            return_by_value: Some(true),
            ..runtime::EvaluateParams::new(format!("__explore.{function}(...{arguments})"))
        };
        let reply = self.unless_frozen(self.page.call(call)).await?;
        if let Some(details) = reply.exception_details {
            bail!(
                "{function} failed in the page: {}",
                details.exception.and_then(|it| it.description).unwrap_or(details.text)
            );
        }
        Ok(serde_json::from_value(reply.result.value.unwrap_or_default())?)
    }

    /// Waits for a command that needs the page's main thread, and frees that thread if a script holds it.
    pub(super) async fn unless_frozen<T>(&self, command: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::pin!(command);
        if let Ok(result) = timeout(SCRIPT_LIMIT, &mut command).await {
            return result;
        }
        self.page.send(page::StopLoadingParams::default());
        self.page.send(runtime::TerminateExecutionParams::default());
        command.await
    }

    /// Whether the network and the DOM came to rest in time.
    async fn settle(&self, patience: Patience) -> Result<bool> {
        let deadline = Instant::now() + SETTLE_LIMIT;
        let (still_ms, timer_horizon_ms, limit_ms) = match patience {
            Patience::Usual => (30, 600, 2000),
            Patience::AtRest => (250, 2500, 4000),
        };
        while Instant::now() < deadline {
            let (is_busy, started) = self.activity()?;
            if is_busy {
                sleep(POLL).await;
                continue;
            }
            match self.script::<Value>("quiet", json!([still_ms, timer_horizon_ms, limit_ms])).await {
                Ok(_) if self.activity()? == (false, started) => return Ok(true),
                Err(error) if error.is::<BrowserGone>() => return Err(error),
                // A navigation took the script's context away, or a request began meanwhile.
                _ => sleep(POLL).await,
            }
        }
        self.traffic.lock().stop_waiting();
        Ok(false)
    }

    fn activity(&self) -> Result<(bool, u64)> {
        let traffic = self.traffic.lock();
        if traffic.has_crashed {
            bail!("the page crashed");
        }
        Ok((traffic.is_busy(), traffic.started))
    }
}

#[async_trait]
impl Tab for BrowserTab {
    async fn perform(&mut self, action: &Action, target: Option<&Node>) -> Result<Landing> {
        match self.dispatch(action, target).await {
            Err(error) if !error.is::<BrowserGone>() => Ok(Landing::Missed(error.to_string())),
            result => result.map(|()| Landing::Landed),
        }
    }

    async fn observe(&mut self, patience: Patience) -> Result<Snapshot> {
        let mut attempts = 1..3;
        let (settled, json) = loop {
            let settled = self.settle(patience).await?;
            match self.script::<String>("snapshot", json!([])).await {
                // The page may have navigated between the two calls.
                Err(_) if attempts.next().is_some() => {}
                result => break (settled, result?),
            }
        };
        let mut snapshot: Snapshot = serde_json::from_str(&json).context("the page broke the script that reads it")?;
        let (requests, events) = self.traffic.lock().take(&snapshot.polled);
        snapshot.settled = settled;
        snapshot.requests = requests;
        snapshot.events.extend(events);
        self.secrets.mask_snapshot(&mut snapshot);
        Ok(snapshot)
    }

    async fn screenshot(&mut self, outlined: Option<&Node>) -> Result<Vec<u8>> {
        self.script::<Value>("outline", json!([outlined.map(|node| node.handle)])).await?;
        let format = Some(page::CaptureScreenshotFormat::Png);
        let shot = self.page.call(page::CaptureScreenshotParams { format, ..Default::default() }).await?;
        self.script::<Value>("outline", json!([null])).await?;
        Ok(BASE64_STANDARD.decode(&shot.data)?)
    }
}

impl Drop for BrowserTab {
    fn drop(&mut self) {
        self.browser.send(target::DisposeBrowserContextParams::new(self.context.clone()));
    }
}
