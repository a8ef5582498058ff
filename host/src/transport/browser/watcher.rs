//! Listens to a page, and to the workers and frames that have sessions of their own.

use super::cdp::{Cdp, Event};
use super::frames::FrameId;
use super::interceptor::Interceptor;
use super::sockets;
use super::traffic::{Sender, Traffic};
use crate::guard::Guard;
use chromiumoxide::cdp::browser_protocol::network::{self, GetResponseBodyParams};
use chromiumoxide::cdp::browser_protocol::page::{self, HandleJavaScriptDialogParams};
use chromiumoxide::cdp::browser_protocol::target::{FilterEntry, SetAutoAttachParams, TargetFilter};
use chromiumoxide::cdp::js_protocol::runtime;
use parking_lot::Mutex;
use serde_json::Value;
use std::sync::Arc;
use url::Url;

/// Has each new target of these types wait at its start, until it is watched.
pub fn attach_to(types: &[&str]) -> SetAutoAttachParams {
    let entries = types.iter().map(|name| FilterEntry { exclude: None, r#type: Some(name.to_string()) });
    SetAutoAttachParams {
        flatten: Some(true),
        filter: Some(TargetFilter::new(Vec::from_iter(entries))),
        ..SetAutoAttachParams::new(true, true)
    }
}

/// The targets that belong to one page, and those that the pages of a context share.
pub const OF_A_PAGE: [&str; 2] = ["worker", "iframe"];
pub const SHARED: [&str; 2] = ["shared_worker", "service_worker"];

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Page,
    Worker,
    ServiceWorker,
    /// A frame in another process, or another site's worker. It is guarded, but what it logs is not the app's doing.
    Foreign,
}

#[derive(Clone)]
pub struct Watcher {
    pub cdp: Cdp,
    pub source: Source,
    /// The id of the page, or of the shared worker, that it belongs to. A page's main frame has the same.
    pub owner: String,
    pub context: String,
    pub guard: Arc<Guard>,
    pub interceptor: Arc<Interceptor>,
    /// `None` for a shared worker, which reports to whichever page of its context is current.
    pub traffic: Option<Arc<Mutex<Traffic>>>,
}

impl Watcher {
    pub fn start(self) {
        self.cdp.clone().listen(move |event| self.handle(&event));
    }

    /// Watches the target that has just been attached, and lets it run. A waiting target may answer no command until
    /// it runs, so none is waited for: it takes them in order.
    pub fn adopt(&self, attached: &Event) {
        let kind = attached.text("/targetInfo/type");
        let source = match kind {
            _ if kind == "iframe" || !self.is_own(attached.text("/targetInfo/url")) => Source::Foreign,
            "service_worker" => Source::ServiceWorker,
            _ if self.source == Source::Foreign => Source::Foreign,
            _ => Source::Worker,
        };
        let cdp = self.cdp.session(attached.text("/sessionId"));
        self.interceptor.add_frame(attached.text("/targetInfo/targetId"), &self.owner);
        Self { cdp: cdp.clone(), source, ..self.clone() }.start();
        cdp.send(runtime::EnableParams::default());
        cdp.send(attach_to(&OF_A_PAGE));
        if source != Source::Foreign {
            cdp.send(network::EnableParams::default());
        }
        if kind == "iframe" {
            cdp.send(page::EnableParams::default());
            cdp.send(page::AddScriptToEvaluateOnNewDocumentParams::new(sockets::SCRIPT));
        }
        guard_and_run(&cdp);
    }

    /// What has no address of its own belongs to the page that wrote it.
    fn is_own(&self, address: &str) -> bool {
        Url::parse(address).ok().filter(|url| url.origin().is_tuple()).is_none_or(|url| self.guard.is_own(&url))
    }

    fn handle(&self, event: &Event) {
        // With no page left in its context, a worker is still guarded, and what it reports is discarded.
        let traffic = || self.traffic.clone().or_else(|| self.interceptor.current_traffic(&self.context));
        match event.method.as_str() {
            "Target.attachedToTarget" => self.adopt(event),
            // A shared or service worker that is started again keeps its session.
            "Inspector.targetReloadedAfterCrash" if self.traffic.is_none() => guard_and_run(&self.cdp),
            "Runtime.bindingCalled" => sockets::answer(self, event, traffic().unwrap_or_default()),
            "Page.frameAttached" => self.interceptor.add_frame(event.text("/frameId"), &self.owner),
            _ if self.source == Source::Foreign => {}
            method if method.starts_with("Network.") => self.follow_request(event, &traffic().unwrap_or_default()),
            _ if self.source == Source::Page => self.follow_page(event, &mut traffic().unwrap_or_default().lock()),
            _ => traffic().unwrap_or_default().lock().console.listen(event),
        }
    }

    fn follow_request(&self, event: &Event, traffic: &Arc<Mutex<Traffic>>) {
        let (id, mut state) = (event.text("/requestId"), traffic.lock());
        match event.method.as_str() {
            "Network.requestWillBeSent" => {
                let sender = match self.source {
                    Source::Page => Sender::Page,
                    Source::ServiceWorker => Sender::ServiceWorker,
                    Source::Worker | Source::Foreign => Sender::Worker,
                };
                state.start(event, sender, &self.guard);
            }
            "Network.responseReceived" => {
                let challenges =
                    self.interceptor.challenges_of(&self.context).filter(|_| event.params["response"]["status"] != 401);
                challenges.iter().for_each(|it| it.note_passed(Some(event.text("/response/url"))));
                state.receive(event, &self.interceptor);
            }
            "Network.responseReceivedExtraInfo" => state.overhear(event),
            "Network.loadingFailed" => state.fail(event, &self.interceptor),
            "Network.loadingFinished" if state.wants_body(id) => self.read_body(id.into(), traffic.clone()),
            "Network.loadingFinished" => state.finish(id),
            _ => {}
        }
        state.follow_channels(event, self.traffic.is_none());
    }

    /// Bodies vanish at the next navigation, so each is read as soon as it is complete.
    fn read_body(&self, id: String, traffic: Arc<Mutex<Traffic>>) {
        let (reply, guard) = (self.cdp.call(GetResponseBodyParams::new(id.clone())), self.guard.clone());
        tokio::spawn(async move {
            let body = reply.await.ok();
            traffic.lock().finish_with(&id, body).into_iter().for_each(|request| guard.note_response(request));
        });
    }

    fn follow_page(&self, event: &Event, state: &mut Traffic) {
        let is_main = event.text("/frameId") == self.owner || event.text("/frame/id") == self.owner;
        match event.method.as_str() {
            "Page.frameStartedLoading" if is_main => state.is_navigating = true,
            "Page.frameStoppedLoading" if is_main => state.is_navigating = false,
            "Page.domContentEventFired" => state.is_navigating = false,
            "Page.frameNavigated" if is_main => state.arrive(event.text("/frame/loaderId")),
            "Page.frameRequestedNavigation" if is_main && event.text("/reason") == "reload" => state.note_reload(),
            "Page.javascriptDialogOpening" => self.answer_dialog(event, state),
            "Runtime.executionContextCreated"
                if event.params["context"]["auxData"]["isDefault"] == true
                    && event.text("/context/auxData/frameId") != self.owner =>
            {
                state.frames.insert(context_at(event, "/context/id"), self.is_own(event.text("/context/origin")));
            }
            "Runtime.executionContextDestroyed" => {
                state.frames.shift_remove(&context_at(event, "/executionContextId"));
            }
            "Runtime.executionContextsCleared" => state.frames.clear(),
            // What another site's frame logs is not the app's doing.
            "Runtime.exceptionThrown" | "Runtime.consoleAPICalled"
                if ["/executionContextId", "/exceptionDetails/executionContextId"]
                    .iter()
                    .any(|it| state.frames.get(&context_at(event, it)) == Some(&false)) => {}
            "Log.entryAdded" if !self.is_own(event.text("/entry/url")) => {}
            "Page.windowOpen" => state.console.note("popup", event.text("/url"), ""),
            "Page.downloadWillBegin" => state.console.note("download", event.text("/suggestedFilename"), ""),
            "Page.fileChooserOpened" => state.console.note("file-chooser", "", ""),
            "Inspector.targetCrashed" => state.has_crashed = true,
            _ => state.console.listen(event),
        }
    }

    /// Dialogs are answered at once, because they block every command.
    fn answer_dialog(&self, event: &Event, state: &mut Traffic) {
        let (message, kind) = (event.text("/message"), event.text("/type"));
        state.console.note("dialog", message, kind);
        let (accept, text) = state.dialog_answer.clone().unwrap_or_else(|| {
            (!matches!(kind, "confirm" | "prompt") || self.guard.allows_confirming(), "sample".into())
        });
        self.cdp.send(HandleJavaScriptDialogParams { accept, prompt_text: (kind == "prompt").then_some(text) });
    }
}

fn guard_and_run(cdp: &Cdp) {
    cdp.send(runtime::AddBindingParams::new(sockets::BINDING));
    cdp.send(runtime::EvaluateParams::new(sockets::SCRIPT));
    cdp.send(runtime::RunIfWaitingForDebuggerParams::default());
}

fn context_at(event: &Event, pointer: &str) -> FrameId {
    event.params.pointer(pointer).and_then(Value::as_u64).unwrap_or(0) as FrameId
}
