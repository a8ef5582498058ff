//! What spoils a step through no fault of the app: an outage, a development server that reloads the page, or a session
//! that has expired or been replaced. The step is done again.

use super::Navigator;

use crate::knowledge::way::Way;
use crate::model::action::Action;
use crate::model::http::Request;
use crate::model::page::route_of;
use crate::model::probe::{Probe, Trail};
use crate::model::role::Role;
use crate::transport::login::{LoginForm, Share};
use crate::transport::pool::{Disruption, refusal_of};
use anyhow::Result;

pub enum Setback {
    /// What was in the way is gone.
    TryAgain,
    /// With the reason and its fix.
    TargetLost(String),
}

impl Navigator<'_> {
    /// What spoilt a probe, if anything did. It started at the end of `way`, for the `tries`-th time.
    pub async fn setback_in(
        &mut self,
        probe: &Probe,
        trail: &Trail,
        way: &Way,
        tries: usize,
    ) -> Result<Option<Setback>> {
        let setback = match self.wait_for_the_app(tries).await? {
            Some(Setback::TargetLost(reason)) => {
                Setback::TargetLost(format!("at the step \"{}\", {reason}", probe.summary))
            }
            Some(setback) => setback,
            None if self.was_overtaken(probe, trail, tries).await? => Setback::TryAgain,
            None if self.renew_session(probe, trail).await? => Setback::TryAgain,
            None => return Ok(None),
        };
        if trail.actions().any(|action| action.verb.sets_conditions()) {
            self.restore_conditions(trail.first().identity, way.clone()).await?;
        }
        self.is_page_stale = true;
        Ok(Some(setback))
    }

    /// What explains that a place did not offer a probe again, if anything does.
    pub async fn setback_on_the_way(&mut self, is_a_page: bool, tries: usize) -> Result<Option<Setback>> {
        let mut setback = self.wait_for_the_app(tries).await?;
        // Some apps show their login form at the address that was asked for.
        let may_have_expired = tries == 1 && is_a_page && self.is_signed_in_by_typing();
        if setback.is_none() && may_have_expired && self.pool.main().sign_in_if_asked(&mut self.sessions.active).await?
        {
            setback = Some(Setback::TryAgain);
        }
        self.is_page_stale |= setback.is_some();
        Ok(setback)
    }

    pub async fn wait_for_the_app(&mut self, tries: usize) -> Result<Option<Setback>> {
        Ok(match self.pool.wait_out(tries).await? {
            Disruption::None => None,
            Disruption::Passed(line) => {
                self.sessions.active.support.push(line);
                Some(Setback::TryAgain)
            }
            Disruption::TargetLost(reason) => Some(Setback::TargetLost(reason)),
        })
    }

    /// Whether a trail was turned away because another worker had been given a newer cookie or token.
    async fn was_overtaken(&mut self, probe: &Probe, trail: &Trail, tries: usize) -> Result<bool> {
        let session = &self.sessions.active;
        let is_turned_away = || ends_at_a_login_form(probe, trail) || !self.refusals_in(trail).is_empty();
        let may_be = |_: &&Share| self.is_one_of_several && tries < 3 && trail.actions().all(keeps_to_its_session);
        let Some(share) = session.share.as_ref().filter(may_be).filter(|_| is_turned_away()) else { return Ok(false) };
        let is_the_first = share.take_turns();
        Ok(session.catch_up().await? || is_the_first)
    }

    /// The requests that were answered as a visitor's would be, by method and route.
    fn refusals_in(&self, trail: &Trail) -> Vec<String> {
        let is_refused = |it: &&Request| match it.kind.as_str() {
            "document" => it.status == Some(401) || (it.status == Some(403) && self.pool.turns_visitors_away),
            _ => it.is_api() && it.status == Some(401),
        };
        let requests = trail.results().iter().flat_map(|page| &page.snapshot.requests).filter(|it| it.own);
        requests.filter(is_refused).map(|it| format!("{} {}", it.method, route_of(&it.url))).collect()
    }

    fn is_signed_in_by_typing(&mut self) -> bool {
        self.sessions.active.role == Role::Main && !self.pool.charter.is_api_only() && self.pool.main().can_type()
    }

    /// Signs in again if a trail seems to have met an expired session, and says whether it did. What meets the same
    /// in a new session is the app's answer, or a way of signing out.
    async fn renew_session(&mut self, probe: &Probe, trail: &Trail) -> Result<bool> {
        if !self.is_signed_in_by_typing() || !trail.actions().all(keeps_to_its_session) {
            return Ok(false);
        }
        let is_the_first = !self.has_renewed_its_session;
        if ends_at_a_login_form(probe, trail) {
            let was_lost = is_the_first && self.pool.main().sign_in_if_asked(&mut self.sessions.active).await?;
            self.has_renewed_its_session |= was_lost;
            return Ok(was_lost);
        }
        // A page that is drawn by a script may only get a 401, and show no login form.
        let mut names = self.refusals_in(trail);
        names.retain(|name| !self.always_refused.contains(name));
        if names.is_empty() {
            return Ok(false);
        }
        if is_the_first {
            let mut session = self.pool.open_signed_in(Role::Main).await?;
            if session.role == Role::Main {
                let status = trail.results().iter().find_map(|page| refusal_of(page)).unwrap_or(401);
                let earlier = std::mem::take(&mut self.sessions.active.support);
                session.support.splice(..0, earlier.into_iter().chain([format!("{} answered {status}", names[0])]));
                (self.sessions.active, self.has_renewed_its_session) = (session, true);
                return Ok(true);
            }
        }
        self.always_refused.extend(names);
        Ok(false)
    }
}

/// A probe that ends its session, or acts as someone else, is meant to be refused.
fn keeps_to_its_session(action: &Action) -> bool {
    let is_plain = action.request.as_ref().is_none_or(|call| call.sender == Role::Main && call.headers.is_empty());
    is_plain && !action.verb.sets_conditions()
}

pub fn ends_at_a_login_form(probe: &Probe, trail: &Trail) -> bool {
    let start = trail.first();
    let asked_for_login = start.is_about_any(probe.target(), &["sign-in"]) || LoginForm::on(start).is_some();
    // Another identity is meant to meet the login form.
    !asked_for_login && trail.last().identity == start.identity && LoginForm::bars(trail.last())
}
