//! Getting back to a page that has untried probes. None of this is a step.

use super::Navigator;
use crate::engine::scheduler::Destination;
use crate::engine::scheduler::frontier::Offers;
use crate::engine::verifier::lead_in;

use crate::findings::Repro;
use crate::knowledge::effort::Effort;
use crate::knowledge::way::{Leg, Way};
use crate::model::action::Action;
use crate::model::page::address_of;

use crate::model::record::{Left, Record};

use crate::transport::driver::Wait;

use anyhow::Result;

/// Asks the lenses what the current page offers.
type Survey<'s> = &'s dyn Fn(&Navigator) -> Offers;

impl Navigator<'_> {
    /// Goes back to a place until it offers the probe with this key, doing as little of the way there as it can.
    pub async fn get_back(&mut self, to: &Destination, survey: Survey<'_>) -> Result<Option<Offers>> {
        let way = &to.place.way;
        self.is_on_common_ground = to.place.is_common_ground;
        self.sessions.active.support.push(format!("went back to {}", address_of(&way.last.url)));
        if let Some(repro) = self.remaking(way)? {
            self.sessions.active.support.push("made its record again".into());
            let arrived = lead_in(&mut self.pool, &mut self.sessions, &repro).await?;
            return Ok(arrived.ok().map(|_| survey(self)).filter(|offers| offers.contains_key(&to.key)));
        }
        let is_there = !self.is_page_stale && self.sessions.active.page.url() == way.last.url;
        if is_there && self.sessions.active.close_a_dialog().await? {
            self.actions_to_get_back += 1;
            self.pool.watch(&self.sessions.active.page.snapshot);
            if let Some(offers) = Some(survey(self)).filter(|it| it.contains_key(&to.key)) {
                return Ok(Some(offers));
            }
        }
        if let Some(data) = to.place.local_data.as_ref().filter(|it| it.differs_from(&self.sessions.active.local_data))
        {
            // What has been stored since may be just what the probe needs, such as a record for its form to choose.
            let harmless = way.last.without_writes();
            if !(is_there && harmless.actions.is_empty())
                && let Some(offers) = self.walk(&harmless, Some((to, survey))).await?
            {
                return Ok(Some(offers));
            }
            self.sessions.active.support.push("put back what the browser had stored".into());
            self.sessions.active.put_back(data).await?;
            (self.sessions.active.way, self.is_page_stale) = (way.clone(), true);
        }
        let document = self.sessions.active.page.snapshot.document.clone();
        if let Some(offers) = self.walk(&way.last, Some((to, survey))).await? {
            return Ok(Some(offers));
        }
        // A single-page app carries over toasts and open panels, which may lie over what is needed.
        if self.sessions.active.page.snapshot.document == document && !way.last.is_final {
            self.is_page_stale = true;
            if let Some(offers) = self.walk(&way.last, Some((to, survey))).await? {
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
        self.walk(&way.last, Some((to, survey))).await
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

    async fn walk(&mut self, leg: &Leg, wanted: Option<(&Destination, Survey<'_>)>) -> Result<Option<Offers>> {
        let session = &mut self.sessions.active;
        self.actions_to_get_back += 1;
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
        let short_cut = wanted.and_then(|(to, _)| to.opener.as_deref()).filter(is_a_short_cut);
        let mut actions = short_cut.into_iter().chain(&leg.actions).filter(|_| !leg.is_final).peekable();
        let mut is_worth_a_look = true;
        loop {
            if let Some((to, survey)) = wanted.filter(|_| is_worth_a_look || actions.peek().is_none()) {
                let offers = survey(self);
                if offers.contains_key(&to.key) {
                    return Ok(Some(offers));
                }
            }
            let Some(action) = actions.next() else { return Ok(None) };
            self.actions_to_get_back += usize::from(Effort::counts(action));
            let miss = self.sessions.active.repeat(action, Wait::Usual).await?.err().map(|it| it.to_string());
            self.pool.watch(&self.sessions.active.page.snapshot);
            is_worth_a_look = miss.is_none() && !action.verb.is_entry();
            self.sessions.active.support.extend(miss);
        }
    }
}
