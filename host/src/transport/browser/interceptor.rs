//! Holds every request of the browser until the guard has seen it, and closes popups.

use super::bodies;
use super::cdp::{Cdp, Event};
use super::challenges::{self, Challenges};
use super::habits::Habits;
use super::traffic::{self, Traffic};
use super::watcher::{self, Source, Watcher};
use crate::config::secrets::Secrets;
use crate::guard::{Channel, Guard, Outgoing, Permit};
use crate::transport::proxy::Proxy;
use anyhow::Result;
use chromiumoxide::cdp::browser_protocol::fetch::{
    ContinueRequestParams, EnableParams, FailRequestParams, HeaderEntry,
};
use chromiumoxide::cdp::browser_protocol::network::ErrorReason;
use chromiumoxide::cdp::browser_protocol::page::{
    AddScriptToEvaluateOnNewDocumentParams, EnableParams as EnablePageParams,
};
use chromiumoxide::cdp::browser_protocol::target::{
    CloseTargetParams, DetachFromTargetParams, SetDiscoverTargetsParams,
};
use chromiumoxide::cdp::js_protocol::runtime::RunIfWaitingForDebuggerParams;
use indexmap::IndexMap;
use parking_lot::Mutex;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};
use url::Url;

/// No page takes the body of a request whose end it does not see.
const MOST_BODIES: usize = 64;

/// What goes for all pages and workers of a context.
#[derive(Clone)]
struct ContextState {
    guard: Arc<Guard>,
    headers: Vec<(String, String)>,
    challenges: Option<Arc<Challenges>>,
}

#[derive(Clone)]
struct PageState {
    context: String,
    is_offline: bool,
}

pub struct Interceptor {
    /// For the requests that come from no known page.
    pub guard: Arc<Guard>,
    pub habits: Arc<Mutex<Habits>>,
    secrets: Secrets,
    proxy: Option<Proxy>,
    /// Each context of ours. One that has closed stays, lest a late popup of it pass for another's.
    contexts: Mutex<HashMap<String, ContextState>>,
    /// Of each context's current page, to which the workers that its pages share report.
    current: Mutex<HashMap<String, Weak<Mutex<Traffic>>>>,
    /// By the id of a page or of a worker that pages share. Their requests give it as that of their frame.
    pages: Mutex<HashMap<String, PageState>>,
    /// The page of each frame or worker within one.
    frames: Mutex<HashMap<String, String>>,
    /// The network ids of stopped requests that their tab has not yet seen fail.
    stopped: Mutex<HashSet<String>>,
    /// By network id. A page's own account of a request leaves out a body that is a Blob or holds a file.
    bodies: Mutex<IndexMap<String, String>>,
}

impl Interceptor {
    /// Interception at browser level also sees popups, frames from other sites and workers.
    pub async fn install(cdp: &Cdp, guard: Arc<Guard>, secrets: Secrets, proxy: Option<Proxy>) -> Result<Arc<Self>> {
        let interceptor = Arc::new(Self {
            guard,
            secrets,
            proxy,
            habits: Arc::default(),
            contexts: Mutex::default(),
            pages: Mutex::default(),
            frames: Mutex::default(),
            stopped: Mutex::default(),
            current: Mutex::default(),
            bodies: Mutex::default(),
        });
        let (listening, browser) = (interceptor.clone(), cdp.clone());
        cdp.listen(move |event| listening.handle(&browser, &event));
        cdp.call(SetDiscoverTargetsParams::new(true)).await?;
        cdp.call(EnableParams { handle_auth_requests: Some(true), ..EnableParams::default() }).await?;
        // Whatever the types, a page that opens a popup now waits until the popup is let run, so pages are among them.
        cdp.call(watcher::attach_to(&[&watcher::SHARED[..], &["page"]].concat())).await?;
        Ok(interceptor)
    }

    pub fn add_context(&self, context: &str, guard: &Arc<Guard>) {
        let state = ContextState { guard: guard.clone(), headers: Vec::new(), challenges: None };
        self.contexts.lock().insert(context.into(), state);
    }

    /// Says whether the page is one of ours.
    pub fn add_page(&self, page: &str, context: &str) -> bool {
        self.pages.lock().entry(page.into()).or_insert(PageState { context: context.into(), is_offline: false });
        self.contexts.lock().contains_key(context)
    }

    /// They go with every request to the app, and to no other origin.
    pub fn set_headers(&self, context: &str, headers: &[(String, String)]) {
        self.contexts.lock().entry(context.into()).and_modify(|state| state.headers = headers.into());
    }

    pub fn set_challenges(&self, context: &str, challenges: Challenges) {
        self.contexts.lock().entry(context.into()).and_modify(|state| state.challenges = Some(challenges.into()));
    }

    pub fn challenges_of(&self, context: &str) -> Option<Arc<Challenges>> {
        self.contexts.lock().get(context)?.challenges.clone()
    }

    pub fn set_offline(&self, page: &str, is_offline: bool) {
        self.pages.lock().entry(page.into()).and_modify(|state| state.is_offline = is_offline);
    }

    pub fn add_frame(&self, frame: &str, page: &str) {
        self.frames.lock().insert(frame.into(), page.into());
    }

    pub fn take_stopped(&self, network_id: &str) -> bool {
        self.stopped.lock().remove(network_id)
    }

    pub fn take_body(&self, network_id: &str) -> String {
        self.bodies.lock().shift_remove(network_id).unwrap_or_default()
    }

    pub fn set_current(&self, context: &str, traffic: &Arc<Mutex<Traffic>>) {
        let mut current = self.current.lock();
        current.retain(|_, traffic| traffic.strong_count() > 0);
        current.insert(context.into(), Arc::downgrade(traffic));
    }

    pub fn current_traffic(&self, context: &str) -> Option<Arc<Mutex<Traffic>>> {
        self.current.lock().get(context)?.upgrade()
    }

    /// Whether a request with these parts would carry a secret that was given to an origin that is not the app's.
    pub fn would_leak(&self, url: &Url, parts: &[&str]) -> bool {
        !self.guard.is_own(url) && parts.iter().chain([&url.as_str()]).any(|it| self.secrets.is_given_in(it))
    }

    fn handle(self: &Arc<Self>, cdp: &Cdp, event: &Event) {
        match event.method.as_str() {
            "Fetch.requestPaused" => self.decide(cdp, event),
            "Fetch.authRequired" => self.authenticate(cdp, event),
            "Target.targetCreated" | "Target.attachedToTarget" if event.text("/targetInfo/type") == "page" => {
                let is_ours =
                    self.add_page(event.text("/targetInfo/targetId"), event.text("/targetInfo/browserContextId"));
                if is_ours && !event.text("/targetInfo/openerId").is_empty() {
                    close_popup(cdp, event);
                } else if event.params["waitingForDebugger"] == true {
                    let_go(cdp, event);
                }
            }
            "Target.targetCreated" if watcher::SHARED.contains(&event.text("/targetInfo/type")) => {
                self.add_page(event.text("/targetInfo/targetId"), event.text("/targetInfo/browserContextId"));
            }
            "Target.attachedToTarget" if watcher::SHARED.contains(&event.text("/targetInfo/type")) => {
                self.adopt(cdp, event)
            }
            "Target.targetDestroyed" => self.frames.lock().retain(|_, page| page != event.text("/targetId")),
            _ => {}
        }
    }

    /// Watches a worker that the pages of one of our contexts share, and lets go of anyone else's.
    fn adopt(self: &Arc<Self>, cdp: &Cdp, event: &Event) {
        let (id, context) = (event.text("/targetInfo/targetId"), event.text("/targetInfo/browserContextId"));
        let Some(ContextState { guard, .. }) = self.contexts.lock().get(context).cloned() else {
            return let_go(cdp, event);
        };
        self.add_page(id, context);
        let (owner, context, interceptor) = (id.into(), context.into(), self.clone());
        Watcher { cdp: cdp.clone(), source: Source::Worker, owner, context, guard, interceptor, traffic: None }
            .adopt(event);
    }

    fn keep_body(&self, network_id: &str, body: &str) {
        let mut bodies = self.bodies.lock();
        bodies.extend((!body.is_empty()).then(|| (network_id.into(), body.into())));
        if bodies.len() > MOST_BODIES {
            bodies.shift_remove_index(0);
        }
    }

    /// The page or the shared worker that a frame belongs to, by its id.
    fn page_of(&self, frame: &str) -> (String, Option<PageState>) {
        let page = self.frames.lock().get(frame).cloned().unwrap_or_else(|| frame.into());
        let state = self.pages.lock().get(&page).cloned();
        (page, state)
    }

    fn decide(&self, cdp: &Cdp, event: &Event) {
        let (id, frame) = (event.text("/requestId").to_string(), event.text("/frameId"));
        let is_document = event.text("/resourceType") == "Document";
        let (page, state) = self.page_of(frame);
        let (guard, headers) = match state.as_ref().map(|it| self.contexts.lock().get(&it.context).cloned()) {
            None => (self.guard.clone(), Vec::new()),
            Some(Some(context)) => (context.guard, context.headers),
            // Someone else's page, in a browser that we did not start.
            Some(None) => return cdp.send(ContinueRequestParams::new(id)),
        };
        // The bounds know the target by its masked address.
        let url = Url::parse(event.text("/request/url")).ok().map(|url| self.secrets.target_tokens.as_known(url));
        let sent_headers = traffic::headers(&event.params["request"]["headers"]);
        let body = &bodies::sent(&event.params["request"], &sent_headers);
        self.keep_body(event.text("/networkId"), body);
        let permit = url.as_ref().and_then(|url| {
            let parts: Vec<_> = sent_headers.iter().map(|(_, value)| value.as_str()).chain([body.as_str()]).collect();
            let request = Outgoing {
                method: event.text("/request/method"),
                url,
                body,
                headers: &sent_headers,
                channel: match event.text("/resourceType") {
                    "Document" if page == frame && state.is_some() => Channel::Navigation,
                    "XHR" | "Fetch" => Channel::Call,
                    _ => Channel::Other,
                },
                carries_a_secret: self.would_leak(url, &parts),
            };
            guard.permit_outgoing(request).ok()
        });
        let is_offline = state.is_some_and(|it| it.is_offline);
        match permit {
            Some(_) if is_offline => cdp.send(FailRequestParams::new(id, ErrorReason::InternetDisconnected)),
            Some(permit) => self.release(cdp, event, &permit, headers),
            None => {
                self.stopped.lock().insert(event.text("/networkId").into());
                // An aborted navigation leaves the page where it was; any other reason shows an error page.
                cdp.send(FailRequestParams::new(
                    id,
                    if is_document { ErrorReason::Aborted } else { ErrorReason::BlockedByClient },
                ));
            }
        }
    }

    /// Lets a request go on, with the session's headers if it goes to the app.
    fn release(&self, cdp: &Cdp, event: &Event, request: &Permit<Outgoing>, headers: Vec<(String, String)>) {
        let headers = (!headers.is_empty() && self.guard.is_own(request.url)).then(|| merged(event, headers));
        cdp.send(ContinueRequestParams { headers, ..ContinueRequestParams::new(event.text("/requestId").to_string()) });
    }

    /// Answers the proxy's challenge once for each request, and a server's only if it is the app's.
    fn authenticate(&self, cdp: &Cdp, event: &Event) {
        let id = event.text("/requestId").to_string();
        if event.text("/authChallenge/source") == "Proxy" {
            let is_first_ask = self.stopped.lock().insert(format!("auth {id}"));
            return challenges::reply(
                cdp,
                id,
                self.proxy.as_ref().and_then(Proxy::credentials).filter(|_| is_first_ask),
            );
        }
        let of_its_context = self.page_of(event.text("/frameId")).1.and_then(|it| self.challenges_of(&it.context));
        let url = Url::parse(event.text("/request/url")).ok().filter(|url| self.guard.is_own(url));
        match of_its_context.zip(url) {
            Some((challenges, url)) => challenges.answer(cdp, event, &self.secrets.target_tokens.as_known(url)),
            None => challenges::reply(cdp, id, None),
        }
    }
}

/// Lets a target that was attached by itself run, unwatched.
fn let_go(cdp: &Cdp, attached: &Event) {
    let (cdp, session) = (cdp.clone(), attached.text("/sessionId").to_string());
    let running = cdp.session(&session).call(RunIfWaitingForDebuggerParams::default());
    tokio::spawn(async move {
        let _ = running.await;
        cdp.send(DetachFromTargetParams { session_id: Some(session.into()) });
    });
}

/// Its opener waits for ever if it is closed before it has been let run.
fn close_popup(cdp: &Cdp, event: &Event) {
    let Some(session) = event.params["sessionId"].as_str().map(|id| cdp.session(id)) else { return };
    // With nobody to ask, the script lets no message out.
    session.send(EnablePageParams::default());
    session.send(AddScriptToEvaluateOnNewDocumentParams {
        run_immediately: Some(true),
        ..AddScriptToEvaluateOnNewDocumentParams::new(super::sockets::SCRIPT)
    });
    let running = session.call(RunIfWaitingForDebuggerParams::default());
    let (cdp, close) = (cdp.clone(), CloseTargetParams::new(event.text("/targetInfo/targetId").to_string()));
    tokio::spawn(async move {
        let _ = running.await;
        cdp.send(close);
    });
}

fn merged(event: &Event, added: Vec<(String, String)>) -> Vec<HeaderEntry> {
    let own = event.params["request"]["headers"].as_object().into_iter().flatten();
    let kept = own.filter(|(name, _)| !added.iter().any(|(other, _)| other.eq_ignore_ascii_case(name)));
    let kept: Vec<_> = kept.map(|(name, value)| HeaderEntry::new(name, value.as_str().unwrap_or_default())).collect();
    kept.into_iter().chain(added.into_iter().map(|(name, value)| HeaderEntry::new(name, value))).collect()
}
