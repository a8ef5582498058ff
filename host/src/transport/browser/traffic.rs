//! What one tab reports between observations: requests, console lines, dialogs.

use super::cdp::{Cdp, Event};
use super::frames::FrameId;
use super::interceptor::Interceptor;
use crate::config::secrets::is_secret_header;
use crate::model::http::Request;
use crate::model::page::PageEvent;
use chromiumoxide::cdp::browser_protocol::network::GetResponseBodyParams;
use chromiumoxide::cdp::browser_protocol::page::HandleJavaScriptDialogParams;
use indexmap::IndexMap;
use parking_lot::Mutex;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};
use url::{Origin, Url};

const MOST_EVENTS: usize = 100;
const MOST_REQUESTS: usize = 500;

const LONGEST_MESSAGE: usize = 2000;
/// A response whose body the page never reads does not finish.
const BODY_WAIT: Duration = Duration::from_millis(500);
const OTHER_HOST_WAIT: Duration = Duration::from_secs(2);
/// A call that is made this often with no action between is polling.
const POLLS: usize = 4;

struct PendingRequest {
    loader: String,
    /// When to stop waiting for it, if ever.
    deadline: Option<Instant>,
}

#[derive(Default)]
pub struct Traffic {
    requests: IndexMap<String, Request>,
    in_flight: HashMap<String, PendingRequest>,
    /// Polls and streams, which are neither waited for nor an action's effect.
    background: HashSet<String>,
    events: Vec<PageEvent>,
    is_navigating: bool,
    /// Grows with every request that starts, so that a wait can tell whether any did.
    pub started: u64,
    pub has_crashed: bool,
    /// Whether to accept, and the text for a prompt, where an agent has chosen.
    pub dialog_answer: Option<(bool, String)>,
    /// The script contexts of the frames within the page, each with whether its origin is the app's.
    pub frames: IndexMap<FrameId, bool>,
    /// The headers in which the page's calls carry their session, by origin and name.
    pub carried: IndexMap<(Origin, String), String>,
}

impl Traffic {
    pub fn is_busy(&self) -> bool {
        let now = Instant::now();
        self.is_navigating || self.in_flight.values().any(|flight| flight.deadline.is_none_or(|end| now < end))
    }

    /// Takes what is still unanswered for long polls, so that later steps do not wait for them again.
    pub fn stop_waiting(&mut self) {
        let unanswered = self.in_flight.keys().filter_map(|id| self.requests.get(id));
        self.background.extend(unanswered.filter(|request| request.is_call()).map(poll_key));
        self.is_navigating = false;
    }

    pub fn take(&mut self, polled: &[String]) -> (Vec<Request>, Vec<PageEvent>) {
        self.background.extend(polled.iter().map(|address| format!("GET {address}")));
        self.in_flight.clear();
        let is_news = |request: &Request| !self.background.contains(&poll_key(request)) || request.status >= Some(400);
        (
            self.requests.drain(..).map(|(_, request)| request).filter(is_news).collect(),
            std::mem::take(&mut self.events),
        )
    }

    pub fn note(&mut self, kind: &str, text: &str, source: &str) {
        let event =
            PageEvent { kind: kind.into(), text: text.chars().take(LONGEST_MESSAGE).collect(), source: source.into() };
        if self.events.len() < MOST_EVENTS && !self.events.contains(&event) {
            self.events.push(event);
        }
    }

    fn start(&mut self, event: &Event, interceptor: &Interceptor) {
        let (id, loader) = (event.text("/requestId"), event.text("/loaderId"));
        if let Some(mut hop) = self.requests.shift_remove(id) {
            answer(&mut hop, &event.params["redirectResponse"]);
            self.requests.insert(format!("{id} {}", self.started), hop);
        }
        let Some(url) = Url::parse(event.text("/request/url")).ok().filter(|url| url.scheme().starts_with("http"))
        else {
            return;
        };
        let request = Request {
            method: event.text("/request/method").into(),
            own: interceptor.guard.is_own(&url),
            url: url.to_string(),
            kind: event.text("/type").to_lowercase(),
            request_headers: headers(&event.params["request"]["headers"]),
            request_body: Some(event.text("/request/postData"))
                .filter(|it| (1..Request::LONGEST_BODY).contains(&it.len()))
                .map(Into::into),
            ..Request::default()
        };
        let of_the_session = request.request_headers.iter().filter(|(name, _)| request.own && is_secret_header(name));
        self.carried.extend(of_the_session.map(|(name, value)| ((url.origin(), name.clone()), value.clone())));
        let key = poll_key(&request);
        let is_same_call = |other: &&Request| other.is_call() && poll_key(other) == key;
        if request.is_call() && !request.is_write() && self.requests.values().filter(is_same_call).count() + 1 >= POLLS
        {
            self.background.insert(key.clone());
        }
        // A worker's script has no loader, and finishes in another session.
        let never_ends =
            loader.is_empty() || matches!(request.kind.as_str(), "eventsource" | "media" | "ping" | "other");
        if !never_ends && !self.background.contains(&key) {
            let deadline = (!request.own).then(|| Instant::now() + OTHER_HOST_WAIT);
            self.in_flight.insert(id.into(), PendingRequest { loader: loader.into(), deadline });
            self.started += 1;
        }
        if self.requests.len() < MOST_REQUESTS {
            self.requests.insert(id.into(), request);
        }
    }

    fn receive(&mut self, event: &Event) {
        let id = event.text("/requestId");
        if let Some(request) = self.requests.get_mut(id) {
            answer(request, &event.params["response"]);
        }
        if let Some(flight) = self.in_flight.get_mut(id) {
            flight.deadline = Some(Instant::now() + BODY_WAIT);
        }
    }

    fn fail(&mut self, event: &Event, interceptor: &Interceptor) {
        let id = event.text("/requestId");
        let was_stopped = interceptor.take_stopped(id);
        self.in_flight.remove(id);
        if let Some(request) = self.requests.get_mut(id).filter(|request| request.status.is_none()) {
            request.blocked = was_stopped;
            request.failure = Some(event.text("/errorText").into());
        }
    }
}

/// Keeps `traffic` up to date from a tab's events. Dialogs are answered here, because they block every command.
pub fn watch(page: &Cdp, main_frame: String, interceptor: Arc<Interceptor>, traffic: Arc<Mutex<Traffic>>) {
    let cdp = page.clone();
    page.listen(move |event| {
        let mut state = traffic.lock();
        let is_main = event.text("/frameId") == main_frame || event.text("/frame/id") == main_frame;
        match event.method.as_str() {
            "Network.requestWillBeSent" => state.start(&event, &interceptor),
            "Network.responseReceived" => state.receive(&event),
            "Network.loadingFailed" => state.fail(&event, &interceptor),
            "Network.loadingFinished" => {
                let id = event.text("/requestId");
                if state.requests.get(id).is_some_and(|request| request.own && request.is_call()) {
                    read_body(&cdp, id.into(), interceptor.clone(), traffic.clone());
                } else {
                    state.in_flight.remove(id);
                }
            }
            "Page.frameStartedLoading" if is_main => state.is_navigating = true,
            "Page.frameStoppedLoading" if is_main => state.is_navigating = false,
            "Page.domContentEventFired" => state.is_navigating = false,
            "Page.frameNavigated" if is_main => {
                state.in_flight.retain(|_, it| it.loader == event.text("/frame/loaderId"))
            }
            "Page.javascriptDialogOpening" => {
                state.note("dialog", event.text("/message"), event.text("/type"));
                let (accept, text) = state.dialog_answer.clone().unwrap_or((true, "sample".into()));
                cdp.send(HandleJavaScriptDialogParams {
                    accept,
                    prompt_text: (event.text("/type") == "prompt").then_some(text),
                });
            }
            "Page.frameAttached" => interceptor.add_frame(event.text("/frameId"), &main_frame),
            "Runtime.executionContextCreated"
                if event.params["context"]["auxData"]["isDefault"] == true
                    && event.text("/context/auxData/frameId") != main_frame =>
            {
                // A frame with no address of its own belongs to the page that wrote it.
                let is_own =
                    Url::parse(event.text("/context/origin")).ok().is_none_or(|url| interceptor.guard.is_own(&url));
                state.frames.insert(context_at(&event, "/context/id"), is_own);
            }
            "Runtime.executionContextDestroyed" => {
                state.frames.shift_remove(&context_at(&event, "/executionContextId"));
            }
            "Runtime.executionContextsCleared" => state.frames.clear(),
            // What another site's frame logs is not the app's doing.
            "Runtime.exceptionThrown" | "Runtime.consoleAPICalled"
                if ["/executionContextId", "/exceptionDetails/executionContextId"]
                    .iter()
                    .any(|it| state.frames.get(&context_at(&event, it)) == Some(&false)) => {}
            "Page.windowOpen" => state.note("popup", event.text("/url"), ""),
            "Page.downloadWillBegin" => state.note("download", event.text("/suggestedFilename"), ""),
            "Page.fileChooserOpened" => state.note("file-chooser", "", ""),
            "Runtime.exceptionThrown" => {
                let details = &event.params["exceptionDetails"];
                let text =
                    details.get("exception").map_or_else(|| event.text("/exceptionDetails/text").into(), readable);
                state.note("exception", &text, event.text("/exceptionDetails/url"));
            }
            "Runtime.consoleAPICalled" if matches!(event.text("/type"), "error" | "assert" | "warning") => {
                let kind = if event.text("/type") == "warning" { "console-warning" } else { "console-error" };
                let parts: Vec<_> = event.params["args"].as_array().into_iter().flatten().map(readable).collect();
                state.note(kind, &parts.join(" "), event.text("/stackTrace/callFrames/0/url"));
            }
            "Inspector.targetCrashed" => state.has_crashed = true,
            _ => {}
        }
    });
}

/// Bodies vanish at the next navigation, so each is read as soon as it is complete.
fn read_body(cdp: &Cdp, id: String, interceptor: Arc<Interceptor>, traffic: Arc<Mutex<Traffic>>) {
    let reply = cdp.call(GetResponseBodyParams::new(id.clone()));
    tokio::spawn(async move {
        let body = reply.await.ok().filter(|it| !it.base64_encoded && it.body.len() <= Request::LONGEST_BODY);
        let mut state = traffic.lock();
        state.in_flight.remove(&id);
        if let Some(request) = state.requests.get_mut(&id) {
            request.response_body = body.map(|it| it.body);
            interceptor.guard.note_response(request);
        }
    });
}

fn context_at(event: &Event, pointer: &str) -> FrameId {
    event.params.pointer(pointer).and_then(Value::as_u64).unwrap_or(0) as FrameId
}

fn poll_key(request: &Request) -> String {
    format!("{} {}", request.method, request.url.split('?').next().unwrap_or_default())
}

fn answer(request: &mut Request, response: &Value) {
    request.status = response["status"].as_u64().and_then(|status| status.try_into().ok());
    request.response_headers = headers(&response["headers"]);
}

pub fn headers(map: &Value) -> Vec<(String, String)> {
    let entries = map.as_object().into_iter().flatten();
    entries.map(|(name, value)| (name.to_lowercase(), value.as_str().unwrap_or_default().into())).collect()
}

/// A logged value as a developer would see it in the console.
fn readable(remote: &Value) -> String {
    if let Some(value) = remote.get("value") {
        return value.as_str().map_or_else(|| value.to_string(), Into::into);
    }
    let description = remote["description"].as_str().unwrap_or("undefined");
    let Some(properties) = remote["preview"]["properties"].as_array().filter(|_| remote["subtype"] != "error") else {
        return description.into();
    };
    let field = |it: &Value| format!("{}: {}", it["name"].as_str().unwrap_or("?"), it["value"].as_str().unwrap_or("…"));
    format!("{description} {{{}}}", properties.iter().map(field).collect::<Vec<_>>().join(", "))
}
