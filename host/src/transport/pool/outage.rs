//! Tells an outage from one address that fails, and waits the outage out.
//!
//! A request that gets no answer, or a gateway's 502 to 504, is a sign. It is an outage if the witnesses, addresses
//! that have answered before, now fail as well.

use super::SessionPool;
use crate::guard::Purpose;
use crate::model::call::Call;
use crate::model::http::Request;
use crate::model::page::{Snapshot, address_of, route_of};
use crate::model::role::Role;
use crate::transport::client::Limits;
use crate::transport::session::Session;
use crate::transport::{Attempt, Failure};
use anyhow::Result;
use std::collections::HashSet;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout};
use url::Url;

const PATIENCE: Duration = Duration::from_secs(30);
/// An app that has never answered is more likely not started than restarting.
const PATIENCE_AT_THE_START: Duration = Duration::from_secs(5);
const BETWEEN_CHECKS: Duration = Duration::from_millis(500);
const LONGEST_CHECK: Duration = Duration::from_secs(12);
/// What brings the app down every time is its cause, and is judged in the end.
const MOST_TRIES: usize = 3;
const MOST_WITNESSES: usize = 50;
const WITNESSES_ASKED: usize = 2;

/// What the app's availability means for the work that was just done.
pub enum Disruption {
    None,
    /// The work is spoilt, and can be done again. With a line for the log.
    Passed(String),
    /// With the reason and its fix.
    TargetLost(String),
}

/// What the workers know of the app's availability.
#[derive(Default)]
pub(super) struct Availability {
    has_answered: bool,
    /// The latest last, one for each route.
    witnesses: Vec<Exchange>,
    /// The names of the requests that fail while the rest of the app answers.
    lone_faults: HashSet<String>,
    /// The one that is going on, by its first sign.
    outage: Option<(Exchange, Instant)>,
}

/// As much of a request as tells of availability.
#[derive(Clone)]
pub(super) struct Exchange {
    name: String,
    url: String,
    is_api: bool,
    outcome: String,
}

impl From<&Request> for Exchange {
    fn from(it: &Request) -> Self {
        let name = format!("{} {}", it.method, route_of(&it.url));
        Self { name, url: it.url.clone(), is_api: it.is_api(), outcome: it.outcome() }
    }
}

impl Availability {
    /// The pages may be served while the API behind them is down, so a call is compared with other calls.
    fn witnesses_for(&self, sign: &Exchange, target: &Url) -> Vec<String> {
        let origin = |url: &str| Url::parse(url).ok().map(|it| it.origin());
        let alike = self.witnesses.iter().rev().filter(|it| {
            it.is_api == sign.is_api && origin(&it.url) == origin(&sign.url) && route_of(&it.url) != route_of(&sign.url)
        });
        let mut urls: Vec<_> = alike.map(|it| it.url.clone()).take(WITNESSES_ASKED).collect();
        if (urls.is_empty() || !sign.is_api) && !urls.contains(&target.to_string()) {
            urls.insert(0, target.to_string());
        }
        urls
    }
}

fn is_a_sign(request: &Request, is_settled: bool) -> bool {
    let hangs = !is_settled && request.kind == "document" && request.status.is_none() && request.failure.is_none();
    request.is_unavailable() || (hangs && request.own)
}

impl SessionPool<'_> {
    /// Takes in a reading of a page. `wait_out` then deals with its signs.
    pub fn watch(&mut self, snapshot: &Snapshot) {
        self.watch_requests(&snapshot.requests, snapshot.settled);
        if snapshot.was_reloaded {
            self.reloaded = Some(address_of(&snapshot.url));
        }
    }

    /// A reload on the way to a page spoils nothing that starts there.
    pub fn forget_reloads(&mut self) {
        self.reloaded = None;
    }

    pub fn watch_requests(&mut self, requests: &[Request], is_settled: bool) {
        let mut known = self.availability.lock();
        // The browser asks for an icon by itself, at any time.
        for request in requests.iter().filter(|it| it.own && it.kind != "other") {
            if is_a_sign(request, is_settled) {
                self.signs.push(request.into());
            } else if request.status.is_some() {
                let answered = Exchange::from(request);
                known.has_answered = true;
                known.lone_faults.remove(&answered.name);
                if request.method == "GET" && request.succeeded() && (request.is_api() || request.kind == "document") {
                    known.witnesses.retain(|it| it.name != answered.name);
                    known.witnesses.push(answered);
                }
            }
        }
        let surplus = known.witnesses.len().saturating_sub(MOST_WITNESSES);
        known.witnesses.drain(..surplus);
    }

    /// Waits until the app answers, if there are signs that it does not. The work has been done `tries` times.
    pub async fn wait_out(&mut self, tries: usize) -> Result<Disruption> {
        let reloaded = self.reloaded.take().filter(|_| tries < MOST_TRIES);
        Ok(match (self.wait_for_an_answer(tries).await?, reloaded) {
            (Disruption::None, Some(page)) => {
                Disruption::Passed(format!("tried again after the server reloaded {page}"))
            }
            (disruption, _) => disruption,
        })
    }

    async fn wait_for_an_answer(&mut self, tries: usize) -> Result<Disruption> {
        let signs = std::mem::take(&mut self.signs);
        let (sign, witnesses) = {
            let known = self.availability.lock();
            let ongoing = known.outage.as_ref().map(|(sign, _)| sign);
            let Some(sign) = ongoing.or(signs.iter().find(|it| !known.lone_faults.contains(&it.name))) else {
                return Ok(Disruption::None);
            };
            (sign.clone(), known.witnesses_for(sign, &self.charter.target))
        };
        // In a context of its own, so that the page stays as it is to be judged.
        let (mut checker, started, mut has_waited) = (self.open(Role::Main).await?, Instant::now(), false);
        while !self.any_answers(&mut checker, &witnesses).await? {
            has_waited = true;
            let is_overdue = {
                let known = &mut *self.availability.lock();
                let (_, since) = known.outage.get_or_insert_with(|| (sign.clone(), started));
                since.elapsed() >= if known.has_answered { PATIENCE } else { PATIENCE_AT_THE_START }
            };
            if is_overdue {
                return Ok(self.outage().map_or(Disruption::None, Disruption::TargetLost));
            }
            sleep(BETWEEN_CHECKS).await;
        }
        checker.hand_over().await;
        let mut known = self.availability.lock();
        let what = format!("{} → {}", sign.name, sign.outcome);
        if known.outage.take().is_some() || has_waited {
            let line = format!("waited out an outage of {:.0?} ({what})", started.elapsed());
            return Ok(if tries < MOST_TRIES { Disruption::Passed(line) } else { Disruption::None });
        }
        // An outage may have ended just before the check, which a second try shows.
        if tries == 1 {
            return Ok(Disruption::Passed(format!("tried again after {what}")));
        }
        known.lone_faults.extend(signs.into_iter().map(|it| it.name));
        Ok(Disruption::None)
    }

    /// The outage that has not passed, with the fix.
    pub fn outage(&self) -> Option<String> {
        let (Exchange { name, outcome, .. }, since) = self.availability.lock().outage.clone()?;
        Some(format!(
            "the target was lost: {name} → {outcome}, and nothing else answered for {} s; \
             start the app again, and go on with --resume",
            since.elapsed().as_secs()
        ))
    }

    /// Loads an address, again if an outage spoils that.
    pub async fn load(&mut self, session: &mut Session, url: &str) -> Result<Attempt> {
        let mut tries = 0;
        loop {
            let attempt = session.load(url).await?;
            tries += 1;
            self.watch(&session.page.snapshot);
            match self.wait_out(tries).await? {
                Disruption::None => return Ok(attempt),
                Disruption::Passed(line) => session.support.push(line),
                Disruption::TargetLost(reason) => return Ok(attempt.and(Err(Failure::TargetLost(reason)))),
            }
        }
    }

    async fn any_answers(&self, checker: &mut Session, witnesses: &[String]) -> Result<bool> {
        for url in witnesses {
            if timeout(LONGEST_CHECK, self.answers(checker, url)).await.unwrap_or(Ok(false))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Any answer of the app's own counts, a refusal too. What the bounds do not let us ask is no proof of an outage.
    async fn answers(&self, checker: &mut Session, url: &str) -> Result<bool> {
        if self.charter.is_api_only() {
            let message = Call::new("GET", url, Role::Main).message(&checker.credentials(&Url::parse(url)?).await?);
            let exchange = self.transport.send_as(Role::Main, &message, Purpose::Discovery, Limits::default()).await;
            return Ok(exchange.ok().is_none_or(|it| !it.unmasked().is_unavailable()));
        }
        // Through the browser, which may reach what this machine does not.
        if let Err(Failure::Refused { .. }) = checker.load(url).await? {
            return Ok(true);
        }
        let snapshot = &checker.page.snapshot;
        let mut documents = snapshot.requests.iter().filter(|it| it.own && it.kind == "document");
        // The first that is no redirect is the page's own, and the rest are its frames'.
        let last_hop = documents.find(|it| !matches!(it.status, Some(300..=399)));
        Ok(last_hop.is_none_or(|it| !is_a_sign(it, snapshot.settled)))
    }
}
