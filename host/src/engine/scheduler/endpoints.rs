//! Puts the API's endpoints before the lenses, each as a page of its own.

use super::Scheduler;
use super::candidate::Place;
use super::frontier::Offers;
use crate::knowledge::api::Endpoints;
use crate::knowledge::way::Way;
use crate::model::action::Action;
use crate::model::operation::{Operation, Source};
use crate::model::page::Observation;
use crate::model::role::Role;
use crate::transport::session::Session;
use std::sync::Arc;
use tokio::time::Instant;

impl Scheduler<'_> {
    /// Asks about each endpoint that is new, or for which a real id or a working request has turned up.
    pub fn survey_endpoints(&mut self, session: &Session, is_on_common_ground: bool) {
        if !self.plugin_set.looks_at_the_api() {
            return;
        }
        let count = self.plugin_set.knowledge.read().endpoints.all.len();
        let (batch_end, mut has_offers) = (self.endpoint_readiness.len() + Endpoints::BATCH, false);
        for index in 0..count {
            // Nothing here awaits, so the time limit could not cut it off.
            if (index >= batch_end && has_offers) || self.plan.deadline().is_some_and(|it| it <= Instant::now()) {
                return;
            }
            let (readiness, can_be_probed) = {
                let endpoints = &self.plugin_set.knowledge.read().endpoints;
                (endpoints.readiness(index), endpoints.all[index].can_be_probed())
            };
            if self.endpoint_readiness.get(index) != Some(&readiness) {
                has_offers |= can_be_probed && !self.survey_endpoint(index, session, is_on_common_ground).1.is_empty();
                let surveyed = &mut self.endpoint_readiness;
                match surveyed.get_mut(index) {
                    Some(known) => *known = readiness,
                    None => surveyed.push(readiness),
                }
            }
        }
    }

    pub fn survey_endpoint(
        &mut self,
        index: usize,
        session: &Session,
        is_on_common_ground: bool,
    ) -> (Arc<Observation>, Offers) {
        let (operation, is_listed) = {
            let endpoints = &self.plugin_set.knowledge.read().endpoints;
            (endpoints.operation(index), endpoints.all[index].is_listed)
        };
        let is_known_to_all = operation.source != Source::Observed;
        let role = if session.role.is_named() { Role::Main } else { session.role };
        let page = Arc::new(Observation::new(operation.into_snapshot(), role, self.plan.lexicon.clone()));
        if index < self.endpoint_readiness.len() {
            self.frontier.forget_endpoint(index);
        }
        let place = Place::new(&page, Way::default(), is_known_to_all || is_on_common_ground);
        let offers = self.survey_of(&page, place.at_endpoint(index, is_listed), &session.guard);
        (page, offers)
    }

    /// A fresh session may lack the record that an operation is about, so the second way makes one first.
    pub fn ways_to(&self, operation: &Operation, role: Role) -> Vec<Vec<Action>> {
        let endpoints = &self.plugin_set.knowledge.read().endpoints;
        let collection = operation.url.rsplit_once('/').filter(|_| operation.route.ends_with('}'));
        let creator =
            collection.and_then(|(url, _)| endpoints.find("POST", url)).map(|index| endpoints.operation(index));
        let making = creator.filter(|it| it.proven).map(|it| Action::request(it.normal_call(role)));
        [Vec::new()].into_iter().chain(making.map(|action| vec![action])).collect()
    }
}
