//! The one check that every action and every request passes.

use super::operation::{CREDENTIALS, EXISTING, NOT_OURS, Operation, Record};
use super::ownership::Ownership;
use super::{Ban, Bounds, direct};
use crate::action::{Action, Verb};
use crate::api::Call;
use crate::charter::{Rate, Writes, is_loopback};
use crate::lexicon::{Concepts, Lexicon};
use crate::page::{NodeId, Observation, Request, States, operations, route_of};
use indexmap::IndexMap;
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;
use url::{Origin, Url};

const LONGEST_BACK_OFF: Duration = Duration::from_secs(60);
const LEAVES_THE_APP: &str = "it leads outside the target, `api_base` and `origins`";

/// Why something may not be done.
pub type Refusal = String;

pub struct Outgoing<'a> {
    pub method: &'a str,
    pub url: &'a Url,
    pub body: &'a str,
    /// It would load a new top-level page.
    pub is_navigation: bool,
    /// A script makes it.
    pub is_call: bool,
    /// It holds one of the charter's credentials, and goes to an origin that is not the app's.
    pub carries_a_secret: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Phase {
    /// The start page is loading, and shows which origins of its site belong to it.
    Starting,
    /// The one write that `writes: none` allows.
    SigningIn,
    #[default]
    Exploring,
}

/// What one worker is doing.
#[derive(Default)]
struct Doing {
    phase: Phase,
    /// The latest action was on something of ours, so its request may delete or change it.
    acts_on_our_own: bool,
}

/// What holds for the whole run.
#[derive(Default)]
struct State {
    ownership: Ownership,
    learnt_origins: Vec<Origin>,
    stopped: IndexMap<String, Refusal>,
    next_turn: Option<Instant>,
    back_off: Duration,
}

impl State {
    fn learn(&mut self, url: &Url) {
        if !self.learnt_origins.contains(&url.origin()) {
            self.learnt_origins.push(url.origin());
        }
    }
}

pub struct Guard {
    bounds: Bounds,
    lexicon: Arc<Lexicon>,
    state: Arc<Mutex<State>>,
    doing: Mutex<Doing>,
}

impl Guard {
    pub fn new(bounds: Bounds, lexicon: Arc<Lexicon>) -> Self {
        Self { bounds, lexicon, state: Arc::default(), doing: Mutex::default() }
    }

    /// It shares the rate limit and all that was learnt. What one worker's action allows, it allows to no other.
    pub fn for_another_worker(&self) -> Self {
        Self { state: self.state.clone(), ..Self::new(self.bounds.clone(), self.lexicon.clone()) }
    }

    fn phase(&self) -> Phase {
        self.doing.lock().phase
    }

    fn acts_on_our_own(&self) -> bool {
        self.doing.lock().acts_on_our_own
    }

    /// Whether a control acts on something of ours, or confirms the action that did.
    fn is_ours(&self, state: &State, page: &Observation, control: NodeId) -> bool {
        (self.acts_on_our_own() && page.region(control) == "dialog") || state.ownership.covers_control(page, control)
    }

    pub fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    pub fn enter(&self, phase: Phase) {
        self.doing.lock().phase = phase;
    }

    pub fn is_own(&self, url: &Url) -> bool {
        self.is_own_in(&self.state.lock(), url)
    }

    fn is_own_in(&self, state: &State, url: &Url) -> bool {
        self.bounds.origins.contains(&url.origin()) || state.learnt_origins.contains(&url.origin())
    }

    /// The requests that were stopped, as `METHOD URL`, each with the reason.
    pub fn stopped(&self) -> IndexMap<String, Refusal> {
        self.state.lock().stopped.clone()
    }

    pub fn note_response(&self, request: &Request) {
        self.state.lock().ownership.note_response(request);
    }

    /// Waits until the rate limit, and any back-off, allows another action.
    pub async fn pace(&self) {
        let turn = {
            let mut state = self.state.lock();
            let turn = state.next_turn.map_or_else(Instant::now, |turn| turn.max(Instant::now()));
            state.next_turn = Some(turn + self.bounds.rate.map(Rate::interval).unwrap_or_default());
            turn
        };
        // The timer would round even no wait up to its next tick.
        if turn > Instant::now() {
            tokio::time::sleep_until(turn).await;
        }
    }

    /// Holds the next action back after a 429: as long as the app asks, or else twice as long as the last time.
    pub fn back_off_if_asked(&self, requests: &[Request]) -> Option<Duration> {
        let mut state = self.state.lock();
        let Some(refused) = requests.iter().find(|request| request.is_throttled()) else {
            state.back_off /= if requests.is_empty() { 1 } else { 2 };
            return None;
        };
        let asked = refused.response_header("retry-after").and_then(|value| value.parse().ok());
        state.back_off =
            asked.map_or((state.back_off * 2).max(Duration::from_secs(1)), Duration::from_secs).min(LONGEST_BACK_OFF);
        state.next_turn = state.next_turn.max(Some(Instant::now() + state.back_off));
        Some(state.back_off)
    }

    /// Decides on a request that is about to leave, and keeps a list of those that it stops.
    pub fn admit(&self, request: &Outgoing) -> bool {
        let mut state = self.state.lock();
        if self.bounds.is_open {
            let is_a_sibling = |known: &Origin| {
                Url::parse(&known.ascii_serialization()).is_ok_and(|it| is_same_site(request.url, &it))
            };
            if request.is_navigation || (request.is_call && state.learnt_origins.iter().any(is_a_sibling)) {
                state.learn(request.url);
            }
            return true;
        }
        let verdict = self.check_request(&state, request);
        let origin = request.url.origin();
        let is_sibling = request.is_call && request.method == "GET" && is_same_site(request.url, &self.bounds.target);
        match &verdict {
            Ok(()) if self.phase() == Phase::Starting && is_sibling => state.learn(request.url),
            Ok(()) => {}
            Err(reason) => {
                let name = format!(
                    "{} {}{}",
                    request.method,
                    origin.ascii_serialization(),
                    if request.carries_a_secret { String::new() } else { route_of(request.url.as_str()) }
                );
                state.stopped.entry(name).or_insert_with(|| reason.clone());
            }
        }
        verdict.is_ok()
    }

    fn check_request(&self, state: &State, request: &Outgoing) -> Result<(), Refusal> {
        let Outgoing { method, url, .. } = *request;
        if let Some(rule) = self.bounds.denial(method, url) {
            return Err(format!("out of bounds ({rule})"));
        }
        if request.carries_a_secret {
            return Err(format!("it carries a credential, and is {}", foreign(url)));
        }
        if request.is_navigation {
            self.check_page(url)?;
        }
        if matches!(method, "GET" | "HEAD" | "OPTIONS") {
            return Ok(());
        }
        if !self.is_own_in(state, url) {
            return Err(foreign(url));
        }
        if self.phase() == Phase::SigningIn && method == "POST" {
            return Ok(());
        }
        if self.bounds.forbids_write(method, url) {
            return Err("writes: none".into());
        }
        let mut concepts = self.path_concepts(url);
        let named = operations(url.query().unwrap_or_default()).into_iter().chain(operations(request.body));
        concepts.extend(named.flat_map(|operation| self.lexicon.concepts(&operation)));
        if method == "POST" && concepts.contains("order") {
            concepts.insert("place-order".into());
        }
        self.check_topics(&concepts)?;
        if self.bounds.writes == Writes::Any {
            return Ok(());
        }
        let is_ours = self.acts_on_our_own() || state.ownership.covers_url(url);
        let deletes = method == "DELETE" || concepts.contains("delete");
        // A page may renew its own token, but nothing that we do renews a password.
        if concepts.contains("password") {
            Err(CREDENTIALS.into())
        } else if deletes && !is_ours {
            Err(NOT_OURS.into())
        } else if (method != "POST" || concepts.contains("change-status"))
            && !is_ours
            && self.bounds.keeps_existing_data()
        {
            Err(EXISTING.into())
        } else {
            Ok(())
        }
    }

    fn check_page(&self, url: &Url) -> Result<(), Refusal> {
        if !self.bounds.origins.contains(&url.origin()) {
            return Err(foreign(url));
        }
        self.check_place(url)
    }

    fn check_place(&self, url: &Url) -> Result<(), Refusal> {
        let fence = self.bounds.fence(url).filter(|_| self.phase() == Phase::Exploring);
        if let Some(rule) = self.bounds.denial("GET", url).or(fence) {
            return Err(format!("out of bounds ({rule})"));
        }
        self.check_topics(&self.path_concepts(url))
    }

    /// The concepts in a path, other than those of the target's own: an app at /admin/ is not banned by its address.
    fn path_concepts(&self, url: &Url) -> Concepts {
        let concepts = |url: &Url| {
            route_of(url.as_str()).split('/').flat_map(|it| self.lexicon.concepts(it)).collect::<Concepts>()
        };
        &concepts(url) - &concepts(&self.bounds.target)
    }

    fn check_topics(&self, concepts: &Concepts) -> Result<(), Refusal> {
        let ban =
            self.bounds.rules().find(|rule| matches!(&rule.ban, Ban::Topic(concept) if concepts.contains(concept)));
        ban.map_or(Ok(()), |rule| Err(format!("out of bounds ({rule})")))
    }

    pub fn check_denial(&self, url: &Url) -> Result<(), Refusal> {
        self.bounds.denial("GET", url).map_or(Ok(()), |rule| Err(format!("out of bounds ({rule})")))
    }

    /// The charter's own `reset` may delete anything, but only at the app, and not where nothing may be written.
    pub fn check_reset(&self, call: &Call) -> Result<(), Refusal> {
        let url = Url::parse(&call.url).ok().filter(|url| self.bounds.origins.contains(&url.origin()));
        let url = url.ok_or(LEAVES_THE_APP)?;
        match self.bounds.denial(&call.method, &url) {
            Some(rule) => Err(format!("out of bounds ({rule})")),
            None if self.bounds.forbids_write(&call.method, &url) => Err("writes: none".into()),
            None => Ok(()),
        }
    }

    /// Whether a direct request may be sent. No control says what it does, so less is allowed than to a page.
    pub fn check_call(&self, call: &Call) -> Result<(), Refusal> {
        if self.bounds.is_open {
            return Ok(());
        }
        let state = self.state.lock();
        self.doing.lock().acts_on_our_own = false;
        // An origin that was learnt from the start page is the pages' to write to, and not ours.
        let url = &Url::parse(&call.url).map_err(|_| LEAVES_THE_APP)?;
        if !self.bounds.origins.contains(&url.origin()) {
            return Err(format!("needs authorisation: {}", foreign(url)));
        }
        let body = call.body.as_deref().unwrap_or_default();
        let outgoing =
            Outgoing { method: &call.method, url, body, is_navigation: false, is_call: true, carries_a_secret: false };
        let check = || {
            self.check_request(&state, &outgoing)?;
            if self.phase() == Phase::SigningIn {
                return Ok(());
            }
            self.check_place(url)?;
            direct::check(call, url, self.bounds.writes, &state.ownership, &self.lexicon)
        };
        check().map_err(|refusal| format!("needs authorisation: {refusal}"))
    }

    /// Whether an action may be taken on a page. Nothing is recorded.
    pub fn check(&self, page: &Observation, action: &Action, target: Option<NodeId>) -> Result<(), Refusal> {
        if let Some(call) = &action.request {
            return self.check_call(call);
        }
        let state = self.state.lock();
        let follows = target
            .and_then(|id| page.node(id).href.as_deref())
            .filter(|_| !matches!(action.verb, Verb::Hover | Verb::Scroll));
        if let Some(address) = if action.verb.opens_a_url() { Some(action.value.as_str()) } else { follows } {
            let url = Url::parse(address).ok();
            self.check_page(&url.filter(|url| self.bounds.origins.contains(&url.origin())).ok_or(LEAVES_THE_APP)?)?;
        }
        let Some(target) = target.filter(|_| self.phase() != Phase::SigningIn) else { return Ok(()) };
        // Enter in a field submits its form.
        let submit = page.form_of(target).and_then(|form| form.submit).filter(|_| action.verb == Verb::Press);
        // A click on an icon is a click on its button.
        let control = page.lineage(target).find(|id| page.node(*id).is(States::CONTROL)).unwrap_or(target);
        [control].into_iter().chain(submit).try_for_each(|id| {
            let record = match () {
                _ if self.is_ours(&state, page, id) => Record::Ours,
                _ if state.ownership.is_drafting(page, id) => Record::New,
                _ => Record::Existing,
            };
            Operation::new(page, action, id, record).check(&self.bounds)
        })
    }

    /// Checks an action that is about to be taken, and notes what it makes ours.
    pub fn authorise(&self, page: &Observation, action: &Action, target: Option<NodeId>) -> Result<(), Refusal> {
        if self.bounds.is_open {
            Url::parse(&action.value)
                .iter()
                .filter(|_| action.verb.opens_a_url())
                .for_each(|url| self.state.lock().learn(url));
            return Ok(());
        }
        self.check(page, action, target)?;
        let mut state = self.state.lock();
        match target {
            Some(id) if self.phase() == Phase::Exploring => {
                let is_ours = self.is_ours(&state, page, id);
                self.doing.lock().acts_on_our_own = is_ours;
                state.ownership.note_action(page, action, id);
            }
            // Leaving a field finishes the action that filled it.
            _ => self.doing.lock().acts_on_our_own &= action.verb == Verb::Blur,
        }
        Ok(())
    }
}

fn foreign(url: &Url) -> Refusal {
    format!("not an origin of the app; `origins: [{}]` would allow it", url.origin().ascii_serialization())
}

fn is_same_site(first: &Url, second: &Url) -> bool {
    let site = |url: &Url| url.domain().and_then(psl::domain_str).or(url.host_str()).map(ToString::to_string);
    (is_loopback(first) && is_loopback(second)) || site(first) == site(second)
}
