//! Getting to the start page, and back to a page that has untried probes. None of this is a step.

use super::Explorer;
use super::frontier::{Offers, Place};
use super::login::LoginForm;
use super::way::{Leg, Way};
use crate::action::Action;
use crate::bounds::Phase;
use crate::driver::Patience;
use crate::focus::Subject;
use crate::page::{Identity, address_of};
use crate::probe::Trail;
use anyhow::Result;
use std::sync::Arc;

/// A probe to get back to.
pub struct Destination {
    pub key: String,
    pub place: Arc<Place>,
    pub opener: Option<Arc<Action>>,
}

impl Explorer<'_> {
    /// Ends the conditions that a probe set: the run goes on as its own identity, online, in one tab.
    pub(super) async fn restore_conditions(&mut self, identity: Identity, way: Way) -> Result<()> {
        let support = std::mem::take(&mut self.stage.session.support);
        if self.stage.session.identity != identity || self.stage.session.is_spare {
            match self.cast.summon(&mut self.stage.wings, identity, false).await? {
                Ok(index) => std::mem::swap(&mut self.stage.session, &mut self.stage.wings[index]),
                Err(lack) => self.stage.session.support.push(format!("could not sign in again: {lack}")),
            }
        }
        self.stage.wings.retain(|waiting| !waiting.is_spare);
        for session in self.stage.wings.iter_mut().chain([&mut self.stage.session]) {
            session.restore().await?;
        }
        self.stage.session.support.splice(..0, support);
        self.stage.session.way = way;
        self.is_page_stale = true;
        Ok(())
    }

    /// Opens the target and signs in. The inner error says why the target cannot be explored.
    pub(super) async fn start(&mut self) -> Result<Result<(), String>> {
        if self.plan.charter.is_api_only() {
            return self.start_at_the_api().await;
        }
        let target = self.plan.charter.target.as_str();
        self.stage.session.guard.enter(Phase::Starting);
        let attempt = self.stage.session.load(target).await?;
        self.stage.session.guard.enter(Phase::Exploring);
        if let Some(problem) = self.start_problem(attempt.err()) {
            return Ok(Err(problem));
        }
        self.look().await?;
        if LoginForm::bars(&self.stage.session.page) {
            self.cast.main.pass_wall(&mut self.stage.session).await?;
        } else if self.cast.main.can_type() {
            self.cast.main.sign_in(&mut self.stage.session).await?;
            let _ = self.stage.session.load(target).await?;
        }
        if self.cast.main.can_type() {
            self.look().await?;
        }
        let in_scope = self
            .plan
            .charter
            .scope
            .iter()
            .filter(|entry| crate::pattern::UrlPattern::is_one(entry) && !entry.contains(['*', '{']));
        let unlinked = in_scope
            .filter_map(|entry| self.plan.charter.target.join(entry).ok())
            .chain(self.plan.charter.scope_urls.clone());
        for url in unlinked.collect::<Vec<_>>() {
            self.survey();
            let opened = self.stage.session.load(url.as_str()).await?;
            self.stage
                .session
                .support
                .push(opened.err().unwrap_or_else(|| format!("opened {url}, which the charter names")));
            self.cast.main.pass_wall(&mut self.stage.session).await?;
            self.look().await?;
        }
        Ok(Ok(()))
    }

    fn start_problem(&self, miss: Option<String>) -> Option<String> {
        let target = &self.plan.charter.target;
        let document = self.stage.session.page.snapshot.requests.iter().rfind(|request| request.kind == "document");
        match (miss, document) {
            (Some(_), Some(request)) if request.blocked => {
                let reason = self.stage.session.guard.stopped().pop().map(|(_, reason)| reason).unwrap_or_default();
                Some(format!("{target} redirects to {}, which is {reason}", request.url))
            }
            (Some(miss), _) if miss.starts_with("did not") => {
                Some(format!("{miss}; loosen `out_of_bounds`, or start elsewhere with --url"))
            }
            (Some(miss), _) => {
                let cause = miss.rsplit(": ").next().unwrap_or_default();
                let fix = match cause {
                    _ if cause.contains("CERT") => "pass --insecure if you trust this server",
                    _ if cause.contains("PROXY") || cause.contains("TUNNEL") => "check `proxy`",
                    _ => "start the app, or pass its address with --url",
                };
                Some(format!("{target} does not answer ({cause}); {fix}"))
            }
            (None, Some(request))
                if matches!(request.status, Some(401 | 404 | 502..=504))
                    && self.stage.session.page.controls(self.stage.session.page.ids()).count() < 3 =>
            {
                let fix = if request.status == Some(401) {
                    "give a token or headers in `auth_context`"
                } else {
                    "check that the app is up, or pass a page of it with --url"
                };
                Some(format!("{target} answers {}; {fix}", request.outcome()))
            }
            _ => None,
        }
    }

    /// Signs in at a login form that a step ran into, and takes in the page behind it.
    pub(super) async fn pass_wall(&mut self) -> Result<()> {
        self.cast.main.pass_wall(&mut self.stage.session).await?;
        self.take_in(&Trail::starting_on(self.stage.session.page.clone(), "", "use"), &Subject::default());
        Ok(())
    }

    /// Goes back to a place until it offers the probe with this key, doing as little of the way there as it can.
    pub(super) async fn get_back(&mut self, to: &Destination) -> Result<Option<Offers>> {
        let way = &to.place.way;
        self.is_on_common_ground = to.place.is_common_ground;
        self.stage.session.support.push(format!("went back to {}", address_of(&way.last.url)));
        let document = self.stage.session.page.snapshot.document.clone();
        if let Some(offers) = self.walk(&way.last, Some(to)).await? {
            return Ok(Some(offers));
        }
        // A single-page app carries over toasts and open panels, which may lie over what is needed.
        if self.stage.session.page.snapshot.document == document && !way.last.is_final {
            self.is_page_stale = true;
            if let Some(offers) = self.walk(&way.last, Some(to)).await? {
                return Ok(Some(offers));
            }
        }
        let setup = way.perishable_setup(to.place.needs_a_cart);
        if setup.is_empty() || way.last.is_final {
            return Ok(None);
        }
        self.stage.session.support.push(format!("set its data up again, in {} leg(s)", setup.len()));
        for leg in setup {
            self.walk(leg, None).await?;
        }
        self.walk(&way.last, Some(to)).await
    }

    async fn walk(&mut self, leg: &Leg, wanted: Option<&Destination>) -> Result<Option<Offers>> {
        let session = &mut self.stage.session;
        let _ = if std::mem::take(&mut self.is_page_stale) {
            session.load(&leg.url).await?
        } else {
            session.go(&leg.url).await?
        };
        if self.stage.session.page.url() != leg.url && self.cast.main.pass_wall(&mut self.stage.session).await? {
            let _ = self.stage.session.go(&leg.url).await?;
        }
        // A click that follows an entry submits it, and a lax wizard would go on without.
        let is_a_short_cut = |opener: &&Action| {
            let position = leg.actions.iter().position(|it| it == *opener);
            position.is_some_and(|at| at > 1 && !leg.actions[at - 1].verb.is_entry())
        };
        let short_cut = wanted.and_then(|to| to.opener.as_deref()).filter(is_a_short_cut);
        let mut actions = short_cut.into_iter().chain(&leg.actions).filter(|_| !leg.is_final).peekable();
        let mut is_worth_a_look = true;
        loop {
            if let Some(to) = wanted.filter(|_| is_worth_a_look || actions.peek().is_none()) {
                let offers = self.survey();
                if offers.contains_key(&to.key) {
                    return Ok(Some(offers));
                }
            }
            let Some(action) = actions.next() else { return Ok(None) };
            let miss = self.stage.session.repeat(action, Patience::Usual).await?.err();
            is_worth_a_look = miss.is_none() && !action.verb.is_entry();
            self.stage.session.support.extend(miss);
        }
    }
}
