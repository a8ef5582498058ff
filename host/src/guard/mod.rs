//! What a run may do. `Bounds` is what the charter says, and `Guard` gives a permit for each action and request
//! that is within them.

mod actions;
mod allowed;
mod bounds;
mod control;
mod credentials;
mod direct;
mod forms;
mod graphql;
mod holding;
mod latest_action;
mod links;
mod operation;
mod ownership;
mod pacing;
mod payload;
mod permit;
mod profile;
mod prose;
mod refusal;
mod requests;
mod row_link;
mod rule_check;
mod subject;
#[cfg(test)]
mod tests;
mod writes;

pub use bounds::Bounds;
pub use payload::of_body as fields_of_body;
pub use permit::{Input, Permit};
pub use profile::Profile;
pub use refusal::Refusal;
pub use requests::{Channel, Outgoing, Purpose};
pub use rule_check::check_rules;

use crate::config::charter::Ban;
use crate::knowledge::records::{Ownership, SharedRecords};
use crate::model::http::Request;
use crate::model::lexicon::{Concepts, Lexicon};
use crate::model::mark::Minter;
use crate::model::page::route_of;
use forms::Entries;
use indexmap::IndexMap;
use latest_action::LatestAction;
use links::Links;
use pacing::Pacer;
use parking_lot::{MappedRwLockReadGuard, Mutex, RwLockReadGuard};
use profile::Profiles;
use std::sync::Arc;
use subject::Subject;
use url::{Origin, Url};
use writes::Endpoints;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Phase {
    /// The start page is loading, and shows which origins of its site belong to it.
    Starting,
    /// The one write that `writes: none` allows.
    SigningIn,
    #[default]
    Exploring,
}

/// How far the login form is.
#[derive(Clone, Copy, Default, PartialEq)]
enum Login {
    #[default]
    NotBegun,
    /// It was just operated, so the next write is its own.
    Sending,
    /// What the page writes now may be the app's first business, and no part of signing in.
    Sent,
}

/// What one worker is doing.
#[derive(Default)]
struct Doing {
    phase: Phase,
    login: Login,
    latest: LatestAction,
    holding: holding::Holding,
    /// The requests that were stopped since its page was last read.
    stopped: Vec<Request>,
}

/// What holds for the whole run.
#[derive(Default)]
struct State {
    records: SharedRecords,
    entries: Entries,
    endpoints: Endpoints,
    links: Links,
    profiles: Profiles,
    learnt_origins: Vec<Origin>,
    stopped: IndexMap<String, Refusal>,
}

impl State {
    fn ownership(&self) -> MappedRwLockReadGuard<'_, Ownership> {
        RwLockReadGuard::map(self.records.read_recursive(), |it| &it.ownership)
    }

    fn learn(&mut self, url: &Url) {
        if !self.learnt_origins.contains(&url.origin()) {
            self.learnt_origins.push(url.origin());
        }
    }
}

pub struct Guard {
    pub pacer: Arc<Pacer>,
    bounds: Bounds,
    lexicon: Arc<Lexicon>,
    minter: Arc<Mutex<Minter>>,
    state: Arc<Mutex<State>>,
    doing: Mutex<Doing>,
}

impl Guard {
    pub fn new(bounds: Bounds, lexicon: Arc<Lexicon>) -> Self {
        Self {
            pacer: Pacer::new(bounds.rate).into(),
            bounds,
            lexicon,
            minter: Arc::new(Minter::new(uuid::Uuid::new_v4().as_u64_pair().1).into()),
            state: Arc::default(),
            doing: Mutex::default(),
        }
    }

    /// It shares the rate limit and all that was learnt. What one worker's action allows, it allows to no other.
    pub fn for_another_worker(&self) -> Self {
        let own = Self::new(self.bounds.clone(), self.lexicon.clone());
        Self { state: self.state.clone(), pacer: self.pacer.clone(), minter: self.minter.clone(), ..own }
    }

    pub fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    pub fn lexicon(&self) -> &Arc<Lexicon> {
        &self.lexicon
    }

    pub fn enter(&self, phase: Phase) {
        let mut doing = self.doing.lock();
        (doing.phase, doing.login) = (phase, Login::NotBegun);
    }

    pub fn records(&self) -> SharedRecords {
        self.state.lock().records.clone()
    }

    /// Whether the latest action worked on data that was there before the run.
    pub fn is_at_stored_data(&self) -> bool {
        let doing = self.doing.lock();
        doing.phase == Phase::Exploring
            && matches!(doing.latest.subject, Subject::Stored | Subject::Profile | Subject::Allowed)
    }

    /// A mark that no other text of this run or of another has.
    pub fn mint_mark(&self) -> String {
        self.minter.lock().mint()
    }

    /// What was stopped since the last call. A page does not see what a worker or a socket sends for it.
    pub fn take_stopped(&self) -> Vec<Request> {
        std::mem::take(&mut self.doing.lock().stopped)
    }

    pub fn is_own(&self, url: &Url) -> bool {
        self.is_own_in(&self.state.lock(), url)
    }

    /// The requests that were stopped, as `METHOD URL`, each with the reason.
    pub fn stopped(&self) -> IndexMap<String, Refusal> {
        self.state.lock().stopped.clone()
    }

    pub fn note_response(&self, request: &Request) {
        self.state.lock().records.write().ownership.note_response(request);
    }

    fn phase(&self) -> Phase {
        self.doing.lock().phase
    }

    fn is_own_in(&self, state: &State, url: &Url) -> bool {
        self.bounds.has_origin(url) || state.learnt_origins.contains(&url.origin())
    }

    fn check_page(&self, url: &Url) -> Result<(), Refusal> {
        if !self.bounds.has_origin(url) {
            return Err(Refusal::foreign(url));
        }
        self.check_place(url)
    }

    fn check_place(&self, url: &Url) -> Result<(), Refusal> {
        let fence = self.bounds.fence(url).filter(|_| self.phase() == Phase::Exploring);
        match self.bounds.denial("GET", url).or(fence) {
            Some(rule) => Err(rule.into()),
            None => self.check_topics(&self.path_concepts(url)),
        }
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
        ban.map_or(Ok(()), |rule| Err(rule.into()))
    }
}
