//! One page of the browser: runs the in-page script in its frames, waits for its end state and reads it.

use super::answers::{Answers, Cause};
use super::cdp::{BrowserGone, Cdp};
use super::frames::{self, FrameId, TOP};
use super::interceptor::Interceptor;
use super::sockets;
use super::traffic::Traffic;
use super::watcher::{self, Source, Watcher};
use crate::guard::Guard;
use crate::model::page::Snapshot;
use crate::transport::driver::{Timers, Wait};
use anyhow::{Context, Result, bail};
use chromiumoxide::cdp::browser_protocol::browser::BrowserContextId;
use chromiumoxide::cdp::browser_protocol::target::TargetId;
use chromiumoxide::cdp::browser_protocol::{emulation, log, network, page, target};
use chromiumoxide::cdp::js_protocol::runtime;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout};

const SCRIPT: &str = concat!(
    include_str!("script/sockets.js"),
    "(() => {\n",
    include_str!("script/activity.js"),
    include_str!("script/clock.js"),
    include_str!("script/vendor/dom-accessibility-api.js"),
    include_str!("script/effects.js"),
    include_str!("script/session.js"),
    include_str!("script/naming.js"),
    include_str!("script/states.js"),
    include_str!("script/looks.js"),
    include_str!("script/snapshot.js"),
    include_str!("script/skipping.js"),
    include_str!("script/settle.js"),
    include_str!("script/drawing.js"),
    include_str!("script/input.js"),
    include_str!("script/widgets.js"),
    include_str!("script/surfaces.js"),
    include_str!("script/values.js"),
    include_str!("script/captions.js"),
    include_str!("script/operate.js"),
    include_str!("script/popups.js"),
    include_str!("script/choose.js"),
    include_str!("script/typing.js"),
    include_str!("script/dates.js"),
    include_str!("script/calendar.js"),
    include_str!("script/files.js"),
    include_str!("script/drag.js"),
    include_str!("script/selectors.js"),
    include_str!("script/cover.js"),
    include_str!("script/api.js"),
    "})();",
);
/// A page that is still loading after this long is read as it is, and marked as not settled.
const SETTLE_LIMIT: Duration = Duration::from_secs(10);
/// A script that runs this long without yielding is ended.
const SCRIPT_LIMIT: Duration = Duration::from_secs(8);
const POLL: Duration = Duration::from_millis(2);
const MOST_FRAMES: usize = 8;

pub struct Page {
    pub cdp: Cdp,
    pub target: TargetId,
    pub traffic: Arc<Mutex<Traffic>>,
    /// For each frame of the latest snapshot, the handle of the element that holds it.
    pub frame_owners: HashMap<FrameId, u32>,
    pub timers: Timers,
    guard: Arc<Guard>,
}

impl Page {
    pub async fn open(
        browser: &Cdp,
        context: &BrowserContextId,
        interceptor: Arc<Interceptor>,
        guard: Arc<Guard>,
    ) -> Result<Self> {
        let create = target::CreateTargetParams {
            browser_context_id: Some(context.clone()),
            ..target::CreateTargetParams::new("about:blank")
        };
        let target = browser.call(create).await?.target_id;
        let cdp = browser.attach(&target).await?;
        let traffic = Arc::new(Mutex::new(Traffic::new(Answers::new(interceptor.habits.clone()))));
        interceptor.add_page(target.as_ref(), context.as_ref());
        let watcher = Watcher {
            cdp: cdp.clone(),
            source: Source::Page,
            owner: target.clone().into(),
            context: context.clone().into(),
            guard: guard.clone(),
            interceptor,
            traffic: Some(Arc::clone(&traffic)),
        };
        watcher.start();
        tokio::try_join!(
            cdp.call(page::EnableParams::default()),
            cdp.call(runtime::EnableParams::default()),
            cdp.call(network::EnableParams::default()),
            cdp.call(log::EnableParams::default()),
            cdp.call(runtime::AddBindingParams::new(sockets::BINDING)),
            cdp.call(watcher::attach_to(&watcher::OF_A_PAGE)),
            cdp.call(page::SetInterceptFileChooserDialogParams::new(true)),
            cdp.call(emulation::SetFocusEmulationEnabledParams::new(true)),
            cdp.call(page::AddScriptToEvaluateOnNewDocumentParams {
                run_immediately: Some(true),
                ..page::AddScriptToEvaluateOnNewDocumentParams::new(SCRIPT)
            }),
        )?;
        Ok(Self { cdp, target, traffic, frame_owners: HashMap::new(), timers: Timers::default(), guard })
    }

    /// Calls a function of the in-page script in one frame.
    pub async fn script<T: DeserializeOwned>(&self, frame: FrameId, function: &str, arguments: Value) -> Result<T> {
        let call = runtime::EvaluateParams {
            await_promise: Some(true),
            return_by_value: Some(true),
            context_id: (frame != TOP).then(|| runtime::ExecutionContextId::new(i64::from(frame))),
            ..runtime::EvaluateParams::new(format!("__explore.{function}(...{arguments})"))
        };
        let reply = self.unless_frozen(self.cdp.call(call)).await?;
        if let Some(details) = reply.exception_details {
            bail!(
                "{function} failed in the page: {}",
                details.exception.and_then(|it| it.description).unwrap_or(details.text)
            );
        }
        Ok(serde_json::from_value(reply.result.value.unwrap_or_default())?)
    }

    /// Calls a function whose first argument is an element, in that element's frame.
    pub async fn script_on<T: DeserializeOwned>(&self, handle: u32, function: &str, argument: Value) -> Result<T> {
        let (frame, local) = frames::split(handle);
        self.script(frame, function, json!([local, argument])).await
    }

    /// Calls a function in every frame that was read. A frame that has gone meanwhile is no error.
    pub async fn script_everywhere(&self, function: &str, arguments: Value) -> Result<()> {
        self.ask_everywhere(function, arguments).await.map(drop)
    }

    /// The same, with the answers.
    pub async fn ask_everywhere(&self, function: &str, arguments: Value) -> Result<Vec<Value>> {
        let inner = self.frame_owners.keys().map(|frame| self.script::<Value>(*frame, function, arguments.clone()));
        let (top, inner) =
            tokio::join!(self.script::<Value>(TOP, function, arguments.clone()), futures::future::join_all(inner));
        Ok(inner.into_iter().flatten().chain([top?]).collect())
    }

    /// Waits for a command that needs the page's main thread, and frees that thread if a script holds it.
    pub async fn unless_frozen<T>(&self, command: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::pin!(command);
        if let Ok(result) = timeout(SCRIPT_LIMIT, &mut command).await {
            return result;
        }
        if !self.traffic.lock().is_busy() {
            let text = format!("a script held the page for {} s, and was ended", SCRIPT_LIMIT.as_secs());
            self.traffic.lock().console.note("frozen", &text, "");
        }
        self.cdp.send(page::StopLoadingParams::default());
        self.cdp.send(runtime::TerminateExecutionParams::default());
        command.await
    }

    pub async fn observe(&mut self, wait: Wait) -> Result<Snapshot> {
        if wait == Wait::Debounced {
            self.traffic.lock().answers.cause = Cause::Input;
        }
        let mut attempts = 1..3;
        let mut snapshot = loop {
            let settled = self.settle(wait).await?;
            match self.read(TOP).await {
                // The page may have navigated between the two calls.
                Err(_) if attempts.next().is_some() => {}
                result => break Snapshot { settled, ..result? },
            }
        };
        let mut inner = Vec::new();
        let mut present = self.traffic.lock().frames.clone();
        if present.len() > MOST_FRAMES {
            present.sort_by_key(|_, is_own| !*is_own);
            self.traffic.lock().console.cut(format!("frames past the first {MOST_FRAMES} were not read"));
        }
        for (frame, is_own) in present.into_iter().take(MOST_FRAMES) {
            inner.extend(self.read(frame).await.ok().map(|content| frames::Frame { id: frame, is_own, content }));
        }
        self.frame_owners = frames::stitch(&mut snapshot, inner);
        self.traffic.lock().report_in(&mut snapshot);
        Ok(snapshot)
    }

    async fn read(&self, frame: FrameId) -> Result<Snapshot> {
        let json: String = self.script(frame, "snapshot", json!([])).await?;
        serde_json::from_str(&json).context("the page broke the script that reads it")
    }

    /// Whether the network and the DOM came to rest in time.
    pub(super) async fn settle(&self, wait: Wait) -> Result<bool> {
        let deadline = Instant::now() + SETTLE_LIMIT;
        let (still_ms, timer_horizon_ms, limit_ms) = match wait {
            Wait::Usual => (30, 600, 2000),
            Wait::Debounced => (30, 600, 4000),
            Wait::Long | Wait::AtRest => (250, 2500, 4000),
        };
        // A request that came and went early in the wait is no reason to wait all over again.
        let has_rested = |since: std::time::Instant| {
            self.traffic.lock().active_at.is_none_or(|it| it < since || it.elapsed().as_millis() >= still_ms)
        };
        while Instant::now() < deadline {
            let asked_at = std::time::Instant::now();
            if self.is_busy()? {
                sleep(POLL).await;
                continue;
            }
            let terms = json!([{
                "stillMs": still_ms,
                "horizonMs": timer_horizon_ms,
                "limitMs": limit_ms,
                "awaitsDebounces": wait != Wait::Usual,
                "skipsTimers": self.timers == Timers::Early && wait != Wait::AtRest && !self.traffic.lock().has_written(&self.guard),
            }]);
            match self.ask_everywhere("quiet", terms).await {
                Ok(outcomes) if !outcomes.contains(&"asks".into()) && !self.is_busy()? && has_rested(asked_at) => {
                    let answers = &mut self.traffic.lock().answers;
                    answers.note_drawn(outcomes.contains(&"drawn".into()));
                    if !answers.are_awaited() {
                        return Ok(true);
                    }
                }
                Err(error) if error.is::<BrowserGone>() => return Err(error),
                // A navigation took the script's context away, or a request began meanwhile.
                _ => sleep(POLL).await,
            }
        }
        self.traffic.lock().stop_waiting();
        Ok(false)
    }

    fn is_busy(&self) -> Result<bool> {
        let traffic = self.traffic.lock();
        if self.cdp.is_closed() {
            bail!(BrowserGone);
        } else if traffic.has_crashed {
            bail!("the page crashed");
        }
        Ok(traffic.is_busy())
    }
}
