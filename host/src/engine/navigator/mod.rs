//! A worker's sessions, and how it gets them to where a probe starts: in, back to a page, and past a setback.

mod setback;
mod start;
mod travel;

pub use setback::{Setback, ends_at_a_login_form};
pub use start::Start;

use crate::knowledge::way::Way;
use crate::model::action::Action;
use crate::model::role::Role;
use crate::transport::Attempt;
use crate::transport::driver::Timers;
use crate::transport::pool::{RoleSessions, SessionPool};
use anyhow::Result;
use std::collections::HashSet;

pub struct Navigator<'a> {
    pub pool: SessionPool<'a>,
    pub sessions: RoleSessions,
    /// The app's data has changed behind the page that the session shows, or a probe has left it.
    pub is_page_stale: bool,
    /// Every shard gets to the page that the session shows.
    pub is_on_common_ground: bool,
    /// The probe that is under way has been given a new session.
    pub has_renewed_its_session: bool,
    /// The actions that it has taken to get back, since they were last counted.
    pub actions_to_get_back: usize,
    /// Other workers use the same account.
    is_one_of_several: bool,
    /// The requests that get a 401 in a new session too, by method and route.
    always_refused: HashSet<String>,
}

impl<'a> Navigator<'a> {
    pub fn new(pool: SessionPool<'a>, sessions: RoleSessions, is_one_of_several: bool) -> Self {
        Self {
            pool,
            sessions,
            is_page_stale: false,
            is_on_common_ground: true,
            has_renewed_its_session: false,
            actions_to_get_back: 0,
            is_one_of_several,
            always_refused: HashSet::new(),
        }
    }

    pub async fn for_another_worker(&self) -> Result<Self> {
        let mut pool = self.pool.for_another_worker();
        let sessions = pool.open_signed_in(Role::Main).await?.into();
        Ok(Self { is_page_stale: true, ..Self::new(pool, sessions, true) })
    }

    pub fn set_timers(&mut self, timers: Timers) {
        self.pool.timers = timers;
        self.sessions.set_timers(timers);
    }

    pub async fn replace_tab(&mut self, cause: &anyhow::Error) -> Result<()> {
        self.sessions = self.pool.open_signed_in(Role::Main).await?.into();
        self.sessions.active.support.push(format!("opened a new tab, because {cause:#}"));
        self.sessions.active.load(self.pool.charter.target.as_str()).await.map(drop)
    }

    /// Takes up the session of the role that a page was seen as. What a visitor saw is for the role that explores.
    pub async fn act_as(&mut self, role: Role) -> Result<Attempt<()>> {
        let current = self.sessions.active.role;
        if current == role || !(current.is_named() || role.is_named()) {
            return Ok(Ok(()));
        }
        let support = std::mem::take(&mut self.sessions.active.support);
        let attempt = self.pool.activate(&mut self.sessions, if role.is_named() { role } else { Role::Main }).await?;
        self.sessions.active.support.splice(..0, support);
        self.is_page_stale = true;
        Ok(attempt)
    }

    /// Ends the conditions that a probe set: the run goes on as its own role, online, in one tab.
    pub async fn restore_conditions(&mut self, role: Role, way: Way) -> Result<()> {
        let support = std::mem::take(&mut self.sessions.active.support);
        if (self.sessions.active.role != role || self.sessions.active.is_spare)
            && let Err(failure) = self.pool.activate(&mut self.sessions, role).await?
        {
            self.sessions.active.support.push(failure.to_string());
        }
        self.sessions.parked.retain(|waiting| !waiting.is_spare);
        for session in self.sessions.parked.iter_mut().chain([&mut self.sessions.active]) {
            session.restore().await?;
        }
        self.sessions.active.support.splice(..0, support);
        self.sessions.active.way = way;
        self.is_page_stale = true;
        Ok(())
    }

    /// The ways to the current page, the shortest first.
    pub fn lead_ins(&self) -> Vec<Vec<Action>> {
        let session = &self.sessions.active;
        let (direct, whole) = (session.way.direct(), session.way.whole());
        // In a fresh context a flow is empty, so the direct way there would be a wasted replay.
        if session.page.flow_shown().is_some() || direct == whole { vec![whole] } else { vec![direct, whole] }
    }
}
