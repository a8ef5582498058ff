//! What one page and its workers report between observations, and whether any of it is still under way.

use super::answers::Answers;
use super::bodies;
use super::cdp::Event;
use super::console::Console;
use super::frames::FrameId;
use super::interceptor::Interceptor;
use crate::config::secrets::is_secret_header;
use crate::guard::Guard;
use crate::model::http::{Headers, Request, is_media};
use crate::model::page::{Snapshot, route_of};
use chromiumoxide::cdp::browser_protocol::network::GetResponseBodyReturns;
use indexmap::IndexMap;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};
use url::{Origin, Url};

/// Past these, only writes, pages and failures are kept.
const MOST_REQUESTS: usize = 500;
const MOST_FOLLOWED: usize = 5000;

/// A response whose body the page never reads does not finish.
const BODY_WAIT: Duration = Duration::from_millis(500);
const OTHER_HOST_WAIT: Duration = Duration::from_secs(2);
/// A worker that ends while its message is held never takes the answer.
const MESSAGE_WAIT: Duration = Duration::from_secs(5);
/// A call that is made this often with no action between is polling.
const POLLS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Sender {
    Page,
    Worker,
    ServiceWorker,
}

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
    /// For each request by which a service worker passes on one of the page's, the id of the page's.
    passed_on: HashMap<String, String>,
    /// What a service worker asks for by itself, mostly to fill its cache.
    of_a_service_worker: HashSet<String>,
    /// The error answers as they came off the wire. Without CORS headers, the page is told only of a failure.
    overheard: HashMap<String, (u16, Headers)>,
    pub console: Console,
    pub answers: Answers,
    /// A development server has made the page reload itself.
    was_reloaded: bool,
    pub is_navigating: bool,
    /// Grows with every request that starts, so that a widget can tell whether any did.
    pub started: u64,
    /// When a request last started or ended, or an awaited message came. Pictures and fonts do not count.
    pub active_at: Option<Instant>,
    pub has_crashed: bool,
    /// Whether to accept, and the text for a prompt, where an agent has chosen.
    pub dialog_answer: Option<(bool, String)>,
    /// The script contexts of the frames within the page, each with whether its origin is the app's.
    pub frames: IndexMap<FrameId, bool>,
    /// The headers in which the page's calls carry their session, by origin and name.
    pub carried: IndexMap<(Origin, String), String>,
}

impl Traffic {
    pub fn new(answers: Answers) -> Self {
        Self { answers, ..Self::default() }
    }

    pub fn is_busy(&self) -> bool {
        let now = Instant::now();
        let is_in_flight = |flight: &PendingRequest| flight.deadline.is_none_or(|end| now < end);
        self.is_navigating || self.in_flight.values().any(is_in_flight) || self.answers.are_awaited()
    }

    pub fn note_activity(&mut self) {
        self.started += 1;
        self.active_at = Some(Instant::now());
    }

    /// Whether a script has sent something since the last reading that its server may still be working on.
    pub fn has_written(&self, guard: &Guard) -> bool {
        let writes = |it: &Request| it.is_call() && it.is_write() && !guard.only_reads(it);
        self.answers.has_spoken || self.requests.values().any(writes)
    }

    /// A request since the last reading, unless it is background noise.
    pub fn awaited(&self, id: &str) -> Option<&Request> {
        let request = self.requests.get(id).filter(|_| !self.of_a_service_worker.contains(id));
        request.filter(|it| !self.background.contains(&poll_key(it)))
    }

    /// A script is reloading the page. That is the app's own doing, unless a part of it failed to load or its server
    /// gave the word.
    pub fn note_reload(&mut self) {
        let is_missing =
            |it: &Request| it.kind == "script" && it.own && (it.status >= Some(404) || it.is_unavailable());
        let has_written = self.requests.values().any(|it| it.is_write() && it.own && it.kind != "ping");
        let was_told_to = self.answers.explain_a_reload() && !has_written;
        self.was_reloaded |= was_told_to || self.requests.values().any(is_missing);
    }

    /// Takes what is still unanswered for long polls, so that later steps do not wait for them again.
    pub fn stop_waiting(&mut self) {
        let unanswered = self.in_flight.keys().filter_map(|id| self.requests.get(id));
        self.background.extend(unanswered.filter(|request| request.is_call()).map(poll_key));
        self.is_navigating = false;
    }

    /// Adds all that has happened to a reading, and starts afresh.
    pub fn report_in(&mut self, snapshot: &mut Snapshot) {
        self.background.extend(snapshot.polled.iter().map(|address| format!("GET {address}")));
        let mut kept = Vec::new();
        for (id, mut request) in self.requests.drain(..) {
            if let Some((status, headers)) = self.overheard.remove(&id).filter(|_| request.failure.is_some()) {
                (request.status, request.response_headers) = (Some(status), headers);
            }
            let is_noise = self.background.contains(&poll_key(&request))
                || (self.of_a_service_worker.contains(&id) && !request.is_write());
            if is_noise && request.status < Some(400) {
                continue;
            }
            let matters = request.is_write() || request.kind == "document" || !request.succeeded();
            if kept.len() < if matters { 2 * MOST_REQUESTS } else { MOST_REQUESTS } {
                kept.push(request);
            } else {
                self.console.cut(too_many_requests());
            }
        }
        self.in_flight.clear();
        self.passed_on.clear();
        self.of_a_service_worker.clear();
        self.overheard.clear();
        (snapshot.requests, snapshot.was_reloaded) = (kept, std::mem::take(&mut self.was_reloaded));
        snapshot.events.extend(self.console.take());
        snapshot.changes.extend(self.answers.has_spoken.then(|| "socket".into()));
        self.answers.conclude();
    }

    /// The page has loaded another document, so that the requests of the one before will not finish.
    pub fn arrive(&mut self, loader: &str) {
        self.in_flight.retain(|_, flight| flight.loader == loader);
        self.answers.arrive();
    }

    /// Keeps the page from settling until `finish` is called for a WebSocket's message.
    pub fn hold(&mut self, id: &str) {
        let deadline = Some(Instant::now() + MESSAGE_WAIT);
        self.in_flight.insert(id.into(), PendingRequest { loader: String::new(), deadline });
    }

    pub fn start(&mut self, event: &Event, sender: Sender, guard: &Guard) {
        let (id, loader) = (event.text("/requestId"), event.text("/loaderId"));
        if let Some(mut hop) = self.requests.shift_remove(id) {
            answer(&mut hop, &event.params["redirectResponse"]);
            self.requests.insert(format!("{id} {}", self.started), hop);
        }
        let url = Url::parse(event.text("/request/url")).ok().filter(|url| url.scheme().starts_with("http"));
        let Some(url) = url.filter(|_| !self.passed_on.contains_key(id)) else { return };
        let request = Request {
            method: event.text("/request/method").into(),
            own: guard.is_own(&url),
            url: url.to_string(),
            kind: event.text("/type").to_lowercase(),
            request_headers: headers(&event.params["request"]["headers"]),
            ..Request::default()
        };
        let of_the_session = request.request_headers.iter().filter(|(name, _)| request.own && is_secret_header(name));
        self.carried.extend(of_the_session.map(|(name, value)| ((url.origin(), name.clone()), value.clone())));
        if sender == Sender::ServiceWorker {
            if let Some(original) = self.original_of(&request) {
                self.passed_on.insert(id.into(), original);
                return;
            }
            self.of_a_service_worker.insert(id.into());
        }
        let key = poll_key(&request);
        let is_same_call = |other: &&Request| other.is_call() && poll_key(other) == key;
        if request.is_call()
            && !request.is_write()
            && !self.background.contains(&key)
            && self.requests.values().filter(is_same_call).count() + 1 >= POLLS
        {
            self.background.insert(key.clone());
        }
        let never_ends = matches!(request.kind.as_str(), "eventsource" | "media" | "ping" | "other")
            || (sender == Sender::ServiceWorker && !request.is_write());
        if !never_ends && !self.background.contains(&key) {
            // A worker's script has no loader. If it is one that runs already, nothing reports its end.
            let is_a_workers_script = sender == Sender::Page && loader.is_empty();
            let wait = if is_a_workers_script { Some(BODY_WAIT) } else { (!request.own).then_some(OTHER_HOST_WAIT) };
            let deadline = wait.map(|wait| Instant::now() + wait);
            self.in_flight.insert(id.into(), PendingRequest { loader: loader.into(), deadline });
            if is_passive(&request) {
                self.started += 1;
            } else {
                self.note_activity();
            }
        }
        if self.requests.len() >= MOST_FOLLOWED {
            return self.console.cut(too_many_requests());
        }
        let body = bodies::sent(&event.params["request"], &request.request_headers);
        self.requests.insert(id.into(), request);
        self.set_sent_body(id, body);
    }

    /// The id of the page's request that a service worker's stands for.
    fn original_of(&self, copy: &Request) -> Option<String> {
        let is_the_same = |(id, request): &(&String, &Request)| {
            request.method == copy.method
                && request.url.split('#').next() == Some(&copy.url)
                && !self.of_a_service_worker.contains(*id)
                && self.passed_on.values().all(|taken| taken != *id)
        };
        self.requests.iter().find(is_the_same).map(|(id, _)| id.clone())
    }

    fn set_sent_body(&mut self, id: &str, body: String) {
        let id = self.passed_on.get(id).map_or(id, String::as_str);
        if let Some(request) = self.requests.get_mut(id).filter(|_| !body.is_empty()) {
            request.request_body = within_the_limit(body, request, &mut self.console);
        }
    }

    pub fn receive(&mut self, event: &Event, interceptor: &Interceptor) {
        let id = event.text("/requestId");
        self.set_sent_body(id, interceptor.take_body(id));
        if let Some(request) = self.requests.get_mut(id) {
            answer(request, &event.params["response"]);
        }
        if let Some(flight) = self.in_flight.get_mut(id) {
            flight.deadline = Some(Instant::now() + BODY_WAIT);
        }
    }

    pub fn overhear(&mut self, event: &Event) {
        let id = event.text("/requestId");
        let id = self.passed_on.get(id).map_or(id, String::as_str);
        match status_of(&event.params["statusCode"]).filter(|status| *status >= 400) {
            Some(status) => self.overheard.insert(id.into(), (status, headers(&event.params["headers"]))),
            None => self.overheard.remove(id),
        };
    }

    pub fn fail(&mut self, event: &Event, interceptor: &Interceptor) {
        let id = event.text("/requestId");
        self.set_sent_body(id, interceptor.take_body(id));
        self.finish(id);
        let original = self.passed_on.get(id).map_or(id, String::as_str);
        if interceptor.take_stopped(id) {
            self.requests.get_mut(original).into_iter().for_each(|request| request.blocked = true);
        }
        if let Some(request) = self.requests.get_mut(id).filter(|request| request.status.is_none()) {
            request.failure = Some(event.text("/errorText").into());
        }
    }

    pub fn finish(&mut self, id: &str) {
        if self.in_flight.remove(id).is_some() && !self.requests.get(id).is_some_and(is_passive) {
            self.active_at = Some(Instant::now());
        }
    }

    pub fn wants_body(&self, id: &str) -> bool {
        self.requests.get_full(id).is_some_and(|(position, _, request)| {
            let will_be_kept = request.is_write()
                || !request.succeeded()
                || (position < MOST_REQUESTS && !self.of_a_service_worker.contains(id));
            request.own && request.is_call() && will_be_kept && !is_media(&request.response_headers)
        })
    }

    pub fn finish_with(&mut self, id: &str, body: Option<GetResponseBodyReturns>) -> Option<&Request> {
        self.finish(id);
        let request = self.requests.get_mut(id)?;
        let length = request.response_header("content-length").and_then(|length| length.parse().ok());
        match body {
            Some(body) => {
                request.response_body = within_the_limit(bodies::received(body, request), request, &mut self.console)
            }
            // Chromium does not keep a very long one.
            None if length > Some(Request::LONGEST_BODY) => self.console.cut(too_long(request)),
            None => {}
        }
        self.expect_an_outcome(id);
        self.requests.get(id)
    }
}

fn is_passive(request: &Request) -> bool {
    matches!(request.kind.as_str(), "image" | "font")
}

fn within_the_limit(body: String, request: &Request, console: &mut Console) -> Option<String> {
    if body.len() > Request::LONGEST_BODY {
        console.cut(too_long(request));
        return None;
    }
    Some(body)
}

fn too_long(request: &Request) -> String {
    let limit = Request::LONGEST_BODY / 1024;
    format!("a body of {} {} was dropped, since it is over {limit} KiB", request.method, route_of(&request.url))
}

fn too_many_requests() -> String {
    format!("requests past the first {MOST_REQUESTS} were dropped")
}

fn poll_key(request: &Request) -> String {
    format!("{} {}", request.method, request.url.split('?').next().unwrap_or_default())
}

fn status_of(number: &Value) -> Option<u16> {
    number.as_u64()?.try_into().ok()
}

fn answer(request: &mut Request, response: &Value) {
    request.status = status_of(&response["status"]);
    request.response_headers = headers(&response["headers"]);
}

pub fn headers(map: &Value) -> Headers {
    let entries = map.as_object().into_iter().flatten();
    entries.map(|(name, value)| (name.to_lowercase(), value.as_str().unwrap_or_default().into())).collect()
}
