//! The guard's decisions on requests: those that a page makes, and those that the run sends itself.

use super::operation::Operation;
use super::subject::Subject;
use super::{Guard, Login, Permit, Phase, Refusal, State};
use crate::config::charter::Writes;
use crate::model::call::Call;
use crate::model::http::{Message, Request, is_loopback, is_read};
use crate::model::page::{address_of, route_of};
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
    /// A probe sends a write that was held back.
    Held(Role),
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
            Purpose::Test(_) | Purpose::SignIn => self.check_direct(message, purpose),
            Purpose::Held(_) => self.check_held(message),
            Purpose::Reset => self.check_reset(message),
            Purpose::Discovery => self.check_discovery(message),
        }?;
        if let Purpose::Test(_) = purpose {
            self.note_direct(message);
        }
        self.pacer.wait().await;
        Ok(Permit(message))
    }

    /// Whether a probe's request would be allowed.
    pub fn check_call(&self, call: &Call) -> Result<(), Refusal> {
        self.check_direct(&call.message(&[]), Purpose::Test(call.sender))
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
        let operations = self.operations_in(&request);
        let subject = self.subject_for(&request);
        let writes: Vec<_> = operations.iter().map(|it| self.is_write(&state, it, &subject, request.channel)).collect();
        let judge = |(operation, is_write): (&Operation, &bool)| {
            self.check_operation(&state, operation, *is_write)?;
            if *is_write { self.check_page_write(&state, operation, &subject) } else { Ok(()) }
        };
        if let Err(refusal) =
            self.check_address(&request).and_then(|()| operations.iter().zip(&writes).try_for_each(judge))
        {
            operations
                .iter()
                .zip(&writes)
                .filter(|(_, is_write)| **is_write)
                .for_each(|(it, _)| state.note_stopped_write(it));
            self.note_stopped(&mut state, &request, &refusal);
            return Err(refusal);
        }
        let mut written = operations.iter().zip(&writes).filter(|(_, is_write)| **is_write);
        if written.any(|(operation, _)| self.holds(&state, &request, operation, &subject)) {
            return Err(Refusal::HeldBack);
        }
        let login = self.doing.lock().login;
        if login == Login::Sending && writes.contains(&true) {
            self.doing.lock().login = Login::Sent;
        }
        for (operation, is_write) in operations.iter().zip(writes) {
            if is_write { state.note_write(operation, &subject) } else { state.note_read(operation, &subject) }
        }
        if request.channel == Channel::Navigation {
            let latest = &mut self.doing.lock().latest;
            latest.sent = (!is_read(request.method)).then(|| (request.url.clone(), request.body.into(), subject));
            latest.subject = Subject::Page;
        }
        let is_sibling = request.channel == Channel::Call
            && request.method == "GET"
            && is_same_site(request.url, &self.bounds.target);
        if self.phase() == Phase::Starting && is_sibling {
            state.learn(request.url);
        }
        Ok(Permit(request))
    }

    /// Whether a call that a page has made says that it only reads.
    pub fn only_reads(&self, call: &Request) -> bool {
        let (Ok(url), Request { method, request_headers: headers, .. }) = (&Url::parse(&call.url), call) else {
            return false;
        };
        let body = call.request_body.as_deref().unwrap_or_default();
        let request = Outgoing { method, url, headers, body, channel: Channel::Call, carries_a_secret: false };
        self.operations_in(&request).iter().all(Operation::says_that_it_reads)
    }

    fn operations_in(&self, request: &Outgoing) -> Vec<Operation> {
        Operation::all_in(request, &self.lexicon)
    }

    /// What a link's page asks for is not the link's doing, also in an app that loads no new document.
    fn subject_for(&self, request: &Outgoing) -> Subject {
        let latest = &self.doing.lock().latest;
        let referrer = request.headers.iter().find(|(name, _)| name == "referer").map(|(_, url)| url.as_str());
        let has_moved = referrer.is_some_and(|url| address_of(url) != address_of(&latest.url));
        let has_left = latest.link.as_ref().is_some_and(|link| link.fragment().is_some() || has_moved);
        if let Some((.., subject)) =
            latest.sent.as_ref().filter(|(url, body, _)| url == request.url && body == request.body)
        {
            subject.clone()
        } else if has_left && !is_read(request.method) && request.channel == Channel::Call {
            Subject::Page
        } else {
            latest.subject.clone()
        }
    }

    fn note_stopped(&self, state: &mut State, request: &Outgoing, refusal: &Refusal) {
        let route = if request.carries_a_secret { String::new() } else { route_of(request.url.as_str()) };
        let address = format!("{}{route}", request.url.origin().ascii_serialization());
        state.stopped.entry(format!("{} {address}", request.method)).or_insert_with(|| refusal.clone());
        if request.channel == Channel::Call && self.is_own_in(state, request.url) {
            self.doing.lock().stopped.push(Request::stopped(request.method, address));
        }
    }

    fn check_address(&self, request: &Outgoing) -> Result<(), Refusal> {
        match self.bounds.denial(request.method, request.url) {
            Some(rule) => Err(rule.into()),
            None if request.carries_a_secret => {
                Err(Refusal::LeaksACredential(request.url.origin().ascii_serialization()))
            }
            None if request.channel == Channel::Navigation => self.check_page(request.url),
            None => Ok(()),
        }
    }

    /// What holds for an operation whoever sends it.
    fn check_operation(&self, state: &State, operation: &Operation, is_write: bool) -> Result<(), Refusal> {
        if let Some(rule) = self.bounds.denial(&operation.method, &operation.url) {
            return Err(rule.into());
        }
        // Nothing is known of what another site does with a POST.
        if !is_read(&operation.method) && !self.is_own_in(state, &operation.url) {
            return Err(Refusal::foreign(&operation.url));
        }
        if !is_write || self.signs_in(operation) {
            return Ok(());
        }
        let mut concepts = &self.path_concepts(&operation.url) | operation.concepts();
        if operation.method == "POST" && concepts.contains("order") {
            concepts.insert("place-order".into());
        }
        self.check_topics(&concepts)
    }

    fn check_page_write(&self, state: &State, operation: &Operation, subject: &Subject) -> Result<(), Refusal> {
        if self.signs_in(operation) {
            return Ok(());
        }
        match self.bounds.writes {
            _ if !self.is_own_in(state, &operation.url) => Ok(()),
            _ if self.bounds.forbids_write(&operation.method, &operation.url) => Err(Refusal::NoWrites),
            _ if operation.is_about(&["password"]) && !is_read(&operation.method) => Err(Refusal::ChangesCredentials),
            // Under `none`, only an exception that the charter states gets here.
            Writes::Any | Writes::None => Ok(()),
            Writes::Own => self.check_own_write(state, operation, subject),
        }
    }

    fn check_direct(&self, message: &Message, purpose: Purpose) -> Result<(), Refusal> {
        if self.bounds.is_open {
            return Ok(());
        }
        let (url, body) = (&Url::parse(&message.url).map_err(|_| Refusal::LeavesTheApp)?, &message.text());
        let (state, request) = (self.state.lock(), outgoing(message, url, body));
        let check = || {
            // An origin that was learnt from the start page is the pages' to write to, and not ours.
            if !self.bounds.has_origin(url) {
                return Err(Refusal::foreign(url));
            }
            self.check_address(&request)?;
            let Purpose::Test(role) = purpose else { return Ok(()) };
            self.check_place(url)?;
            let calls = message.calls();
            self.operations_in(&request).iter().try_for_each(|operation| {
                self.check_operation(&state, operation, !is_read(&operation.method) && !operation.is_a_query())?;
                self.check_direct_operation(&state, operation, &calls, role)
            })
        };
        check().map_err(|refusal| Refusal::Direct(refusal.into()))
    }

    fn note_direct(&self, message: &Message) {
        let (Ok(url), body) = (Url::parse(&message.url), message.text()) else { return };
        let mut state = self.state.lock();
        for operation in self.operations_in(&outgoing(message, &url, &body)) {
            if state.endpoints.is_the_profile(&operation) {
                state.profiles.note_change();
            } else if operation.method == "POST"
                && !operation.says_that_it_reads()
                && !operation.ends_in_an_id()
                && !operation.is_about(&["sign-in"])
            {
                state.records.write().ownership.note_create(&operation.url);
            }
        }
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
            None if self.operations_in(&outgoing(message, &url, &message.text())).iter().all(Operation::is_a_query) => {
                Ok(())
            }
            None => Err(Refusal::NoWrites),
        }
    }
}

fn is_same_site(first: &Url, second: &Url) -> bool {
    let site = |url: &Url| url.domain().and_then(psl::domain_str).or(url.host_str()).map(ToString::to_string);
    (is_loopback(first) && is_loopback(second)) || site(first) == site(second)
}

fn outgoing<'a>(message: &'a Message, url: &'a Url, body: &'a str) -> Outgoing<'a> {
    let Message { method, headers, .. } = message;
    Outgoing { method, url, headers, body, channel: Channel::Call, carries_a_secret: false }
}
