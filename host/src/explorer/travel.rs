//! Getting to the start page, and back to a page that has untried probes. None of this is a step.

use super::Explorer;
use super::frontier::{Offers, Place};
use super::login::LoginForm;
use super::session::Session;
use super::way::Leg;
use crate::bounds::Phase;
use crate::driver::Patience;
use crate::focus::Subject;
use crate::page::address_of;
use crate::probe::Trail;
use anyhow::Result;

impl Explorer<'_> {
    pub(super) async fn open_session(&self) -> Result<Session> {
        Session::open(self.driver, self.session.guard.clone(), self.plan.lexicon.clone()).await
    }

    /// Opens the target and signs in. The inner error says why the target cannot be explored.
    pub(super) async fn start(&mut self) -> Result<Result<(), String>> {
        let target = self.plan.charter.target.as_str();
        self.session.guard.enter(Phase::Starting);
        let attempt = self.session.load(target).await?;
        self.session.guard.enter(Phase::Exploring);
        if let Some(problem) = self.start_problem(attempt.err()) {
            return Ok(Err(problem));
        }
        self.look().await?;
        if LoginForm::bars(&self.session.page) {
            self.doorman.pass_wall(&mut self.session).await?;
        } else if self.doorman.has_credentials() {
            self.doorman.sign_in(&mut self.session).await?;
            let _ = self.session.load(target).await?;
        }
        if self.doorman.has_credentials() {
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
            let opened = self.session.load(url.as_str()).await?;
            self.session.support.push(opened.err().unwrap_or_else(|| format!("opened {url}, which the charter names")));
            self.doorman.pass_wall(&mut self.session).await?;
            self.look().await?;
        }
        Ok(Ok(()))
    }

    fn start_problem(&self, miss: Option<String>) -> Option<String> {
        let target = &self.plan.charter.target;
        let document = self.session.page.snapshot.requests.iter().rfind(|request| request.kind == "document");
        match (miss, document) {
            (Some(_), Some(request)) if request.blocked => {
                let reason = self.session.guard.stopped().pop().map(|(_, reason)| reason).unwrap_or_default();
                Some(format!("{target} redirects to {}, which is {reason}", request.url))
            }
            (Some(miss), _) if miss.starts_with("did not") => {
                Some(format!("{miss}; loosen `out_of_bounds`, or start elsewhere with --url"))
            }
            (Some(miss), _) => {
                let cause = miss.rsplit(": ").next().unwrap_or_default();
                Some(format!("{target} does not answer ({cause}); start the app, or pass its address with --url"))
            }
            (None, Some(request))
                if matches!(request.status, Some(401 | 404 | 502..=504))
                    && self.session.page.controls(self.session.page.ids()).count() < 3 =>
            {
                Some(format!(
                    "{target} answers {}; check that the app is up, or pass a page of it with --url",
                    request.outcome()
                ))
            }
            _ => None,
        }
    }

    /// Signs in at a login form that a step ran into, and takes in the page behind it.
    pub(super) async fn pass_wall(&mut self) -> Result<()> {
        self.doorman.pass_wall(&mut self.session).await?;
        self.take_in(&Trail::starting_on(self.session.page.clone(), "", "use"), &Subject::default());
        Ok(())
    }

    /// Goes back to a place until it offers the probe with this key, doing as little of the way there as it can.
    pub(super) async fn get_back(&mut self, place: &Place, key: &str) -> Result<Option<Offers>> {
        let way = &place.way;
        self.session.support.push(format!("went back to {}", address_of(&way.last.url)));
        if let Some(offers) = self.walk(&way.last, Some(key)).await? {
            return Ok(Some(offers));
        }
        if way.setup.is_empty() || way.last.is_final {
            return Ok(None);
        }
        self.session.support.push(format!("set its data up again, in {} leg(s)", way.setup.len()));
        for leg in &way.setup {
            self.walk(leg, None).await?;
        }
        self.walk(&way.last, Some(key)).await
    }

    async fn walk(&mut self, leg: &Leg, wanted: Option<&str>) -> Result<Option<Offers>> {
        let _ = self.session.go(&leg.url).await?;
        if self.session.page.url() != leg.url && self.doorman.pass_wall(&mut self.session).await? {
            let _ = self.session.go(&leg.url).await?;
        }
        let mut actions = leg.actions.iter().filter(|_| !leg.is_final).peekable();
        let mut is_worth_a_look = true;
        loop {
            if let Some(key) = wanted.filter(|_| is_worth_a_look || actions.peek().is_none()) {
                let offers = self.survey();
                if offers.contains_key(key) {
                    return Ok(Some(offers));
                }
            }
            let Some(action) = actions.next() else { return Ok(None) };
            is_worth_a_look = self.session.repeat(action, Patience::Usual).await?.is_ok() && !action.verb.is_entry();
        }
    }
}
