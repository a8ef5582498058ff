//! Getting back to a page that has untried probes. None of this is a step.

use super::Explorer;
use super::frontier::{Offers, Place};
use super::replay::lead_in;
use crate::config::focus::Subject;
use crate::findings::Repro;
use crate::knowledge::way::{Leg, Way};
use crate::model::action::Action;
use crate::model::page::address_of;
use crate::model::probe::Trail;
use crate::model::record::{Left, Record};
use crate::model::role::Role;
use crate::transport::driver::Wait;
use crate::transport::pool::Restoration;
use anyhow::Result;
use std::sync::Arc;

/// A probe to get back to.
pub struct Destination {
    pub key: String,
    pub place: Arc<Place>,
    pub opener: Option<Arc<Action>>,
}

impl Explorer<'_> {
    /// Ends the conditions that a probe set: the run goes on as its own role, online, in one tab.
    pub(super) async fn restore_conditions(&mut self, role: Role, way: Way) -> Result<()> {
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

    /// After each step, so that a run that is killed leaves little changed, and once more at the end.
    pub(super) async fn restore_profiles(&mut self) -> Result<()> {
        match self.pool.restore_profiles(&mut self.sessions).await? {
            Restoration::NotNeeded => return Ok(()),
            Restoration::Done => {}
            Restoration::Failed(url) => {
                let problem = format!("the profile at {url} did not take its old values again; put them back by hand");
                self.pool.transport.guard.give_up_on_profiles();
                self.state().reporter.notice(&problem);
                self.state().coverage.note_changed_profile(&problem);
            }
        }
        self.is_page_stale = true;
        Ok(())
    }

    /// Signs in at a login form that a step ran into, and takes in the page behind it.
    pub(super) async fn sign_in_if_asked(&mut self) -> Result<()> {
        self.pool.main().sign_in_if_asked(&mut self.sessions.active).await?;
        self.learn_from(&Trail::starting_on(self.sessions.active.page.clone(), "", "use"), &Subject::default());
        Ok(())
    }

    /// Goes back to a place until it offers the probe with this key, doing as little of the way there as it can.
    pub(super) async fn get_back(&mut self, to: &Destination) -> Result<Option<Offers>> {
        let way = &to.place.way;
        self.is_on_common_ground = to.place.is_common_ground;
        self.sessions.active.support.push(format!("went back to {}", address_of(&way.last.url)));
        if let Some(repro) = self.remaking(way)? {
            self.sessions.active.support.push("made its record again".into());
            let arrived = lead_in(&mut self.pool, &mut self.sessions, &repro).await?;
            return Ok(arrived.ok().map(|_| self.survey()).filter(|offers| offers.contains_key(&to.key)));
        }
        let document = self.sessions.active.page.snapshot.document.clone();
        if let Some(offers) = self.walk(&way.last, Some(to)).await? {
            return Ok(Some(offers));
        }
        // A single-page app carries over toasts and open panels, which may lie over what is needed.
        if self.sessions.active.page.snapshot.document == document && !way.last.is_final {
            self.is_page_stale = true;
            if let Some(offers) = self.walk(&way.last, Some(to)).await? {
                return Ok(Some(offers));
            }
        }
        let setup = way.perishable_setup(to.place.flow.as_deref());
        if setup.is_empty() || way.last.is_final {
            return Ok(None);
        }
        self.sessions.active.support.push(format!("set its data up again, in {} leg(s)", setup.len()));
        for leg in setup {
            self.walk(leg, None).await?;
        }
        self.walk(&way.last, Some(to)).await
    }

    /// The way to a page of a record that has been deleted since, by way of its recipe.
    fn remaking(&self, way: &Way) -> Result<Option<Repro>> {
        let guard = &self.pool.transport.guard;
        let (records, address) = (guard.records(), &way.last.url);
        let records = records.read();
        let is_named = |it: &&Record| it.has_mark_in(address) || it.ids.iter().any(|id| id.is_in(address));
        let Some(record) = records.all().iter().rfind(is_named).filter(|it| it.left == Left::Removed) else {
            return Ok(None);
        };
        let mut repro = Repro { repro: vec![Action::navigate(address)], ..Repro::default() }.with_recipes(&records);
        repro.records.retain(|it| it.marks == record.marks);
        repro.probe.identity = self.sessions.active.role;
        drop(records);
        repro.with_fresh_marks(|| guard.mint_mark()).map(Some)
    }

    async fn walk(&mut self, leg: &Leg, wanted: Option<&Destination>) -> Result<Option<Offers>> {
        let session = &mut self.sessions.active;
        let _ = if std::mem::take(&mut self.is_page_stale) {
            session.load(&leg.url).await?
        } else {
            session.go(&leg.url).await?
        };
        self.pool.watch(&self.sessions.active.page.snapshot);
        if self.sessions.active.page.url() != leg.url
            && self.pool.main().sign_in_if_asked(&mut self.sessions.active).await?
        {
            let _ = self.sessions.active.go(&leg.url).await?;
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
            let miss = self.sessions.active.repeat(action, Wait::Usual).await?.err().map(|it| it.to_string());
            self.pool.watch(&self.sessions.active.page.snapshot);
            is_worth_a_look = miss.is_none() && !action.verb.is_entry();
            self.sessions.active.support.extend(miss);
        }
    }
}
