//! The guard's decisions on requests: those that a page makes, and those that the run sends itself.

use super::{Guard, Permit, Phase, Refusal, State, direct};
use crate::config::charter::Writes;
use crate::model::call::Call;
use crate::model::http::{Message, is_loopback, is_read};
use crate::model::page::{operations, route_of};
use crate::model::role::Role;
use url::{Origin, Url};

/// How a request leaves.
#[derive(Clone, Copy, PartialEq)]
pub enum Channel {
    /// It would load a new top-level page.
    Navigation,
    /// A script makes it, and can read the answer.
    Call,
    /// A picture, a frame, a beacon and the like.
    Other,
}

/// A request that is about to leave the browser.
pub struct Outgoing<'a> {
    pub method: &'a str,
    pub url: &'a Url,
    pub headers: &'a [(String, String)],
    pub body: &'a str,
    pub channel: Channel,
    /// It holds one of the charter's credentials, and goes to an origin that is not the app's.
    pub carries_a_secret: bool,
}

/// What the run sends a request of its own for.
#[derive(Clone, Copy)]
pub enum Purpose {
    /// A probe, an agent or a QA plan asks for it.
    Test(Role),
    SignIn,
    /// The charter's `reset`.
    Reset,
    /// To read a contract, or to see that the app is up.
    Discovery,
}

impl Guard {
    /// Allows a request of the run's own once it is its turn.
    pub async fn permit_message<'m>(
        &self,
        message: &'m Message,
        purpose: Purpose,
    ) -> Result<Permit<&'m Message>, Refusal> {
        match purpose {
            Purpose::Test(role) => self.check_direct(message, role, self.phase()),
            Purpose::SignIn => self.check_direct(message, Role::Anonymous, Phase::SigningIn),
            Purpose::Reset => self.check_reset(message),
            Purpose::Discovery => self.check_discovery(message),
        }?;
        self.pacer.wait().await;
        Ok(Permit(message))
    }

    /// Whether a probe's request would be allowed.
    pub fn check_call(&self, call: &Call) -> Result<(), Refusal> {
        self.check_direct(&call.message(&[]), call.sender, self.phase())
    }

    /// Allows a request that a page makes, and keeps a list of those that it stops.
    pub fn permit_outgoing<'r>(&self, request: Outgoing<'r>) -> Result<Permit<Outgoing<'r>>, Refusal> {
        let mut state = self.state.lock();
        if self.bounds.is_open {
            let is_a_sibling = |known: &Origin| {
                Url::parse(&known.ascii_serialization()).is_ok_and(|it| is_same_site(request.url, &it))
            };
            if request.channel == Channel::Navigation
                || (request.channel == Channel::Call && state.learnt_origins.iter().any(is_a_sibling))
            {
                state.learn(request.url);
            }
            return Ok(Permit(request));
        }
        if let Err(refusal) = self.check_request(&state, &request, self.phase()) {
            let route = if request.carries_a_secret { String::new() } else { route_of(request.url.as_str()) };
            let name = format!("{} {}{route}", request.method, request.url.origin().ascii_serialization());
            state.stopped.entry(name).or_insert_with(|| refusal.clone());
            return Err(refusal);
        }
        let is_sibling = request.channel == Channel::Call
            && request.method == "GET"
            && is_same_site(request.url, &self.bounds.target);
        if self.phase() == Phase::Starting && is_sibling {
            state.learn(request.url);
        }
        Ok(Permit(request))
    }

    fn check_request(&self, state: &State, request: &Outgoing, phase: Phase) -> Result<(), Refusal> {
        let Outgoing { method, url, .. } = *request;
        if let Some(rule) = self.bounds.denial(method, url) {
            return Err(rule.into());
        }
        if request.carries_a_secret {
            return Err(Refusal::LeaksACredential(url.origin().ascii_serialization()));
        }
        if request.channel == Channel::Navigation {
            self.check_page(url)?;
        }
        if is_read(method) {
            return Ok(());
        }
        if !self.is_own_in(state, url) {
            return Err(Refusal::foreign(url));
        }
        if phase == Phase::SigningIn && method == "POST" {
            return Ok(());
        }
        if self.bounds.forbids_write(method, url) {
            return Err(Refusal::NoWrites);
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
            Err(Refusal::ChangesCredentials)
        } else if deletes && !is_ours {
            Err(Refusal::NotOurs)
        } else if (method != "POST" || concepts.contains("change-status"))
            && !is_ours
            && self.bounds.keeps_existing_data()
        {
            Err(Refusal::ChangesExistingData)
        } else {
            Ok(())
        }
    }

    /// No control says what a direct request does, so less is allowed than to a page.
    fn check_direct(&self, message: &Message, role: Role, phase: Phase) -> Result<(), Refusal> {
        if self.bounds.is_open {
            return Ok(());
        }
        let state = self.state.lock();
        self.doing.lock().acts_on_our_own = false;
        let (url, body) = (&Url::parse(&message.url).map_err(|_| Refusal::LeavesTheApp)?, &message.text());
        let method = &message.method;
        let outgoing =
            Outgoing { method, url, headers: &message.headers, body, channel: Channel::Call, carries_a_secret: false };
        let check = || {
            // An origin that was learnt from the start page is the pages' to write to, and not ours.
            if !self.bounds.has_origin(url) {
                return Err(Refusal::foreign(url));
            }
            self.check_request(&state, &outgoing, phase)?;
            if phase == Phase::SigningIn {
                return Ok(());
            }
            self.check_place(url)?;
            direct::check(&outgoing, role, self.bounds.writes, &state.ownership, &self.lexicon)
        };
        check().map_err(|refusal| Refusal::Direct(refusal.into()))
    }

    /// The charter's own `reset` may delete anything, but only at the app, and not where nothing may be written.
    fn check_reset(&self, message: &Message) -> Result<(), Refusal> {
        let url = self.bounds.url_of_the_app(&message.url)?;
        match self.bounds.denial(&message.method, &url) {
            Some(rule) => Err(rule.into()),
            None if self.bounds.forbids_write(&message.method, &url) => Err(Refusal::NoWrites),
            None => Ok(()),
        }
    }

    /// A contract may be on any host that is not denied.
    fn check_discovery(&self, message: &Message) -> Result<(), Refusal> {
        let url = Url::parse(&message.url).map_err(|_| Refusal::LeavesTheApp)?;
        match self.bounds.denial("GET", &url) {
            Some(rule) => Err(rule.into()),
            None if is_read(&message.method) => Ok(()),
            None => Err(Refusal::UnknownWrite),
        }
    }
}

fn is_same_site(first: &Url, second: &Url) -> bool {
    let site = |url: &Url| url.domain().and_then(psl::domain_str).or(url.host_str()).map(ToString::to_string);
    (is_loopback(first) && is_loopback(second)) || site(first) == site(second)
}
