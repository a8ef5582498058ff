//! Puts the API's endpoints before the lenses, each as a page of its own.

use super::Explorer;
use super::frontier::{Offers, Place};
use crate::knowledge::api::Endpoints;
use crate::knowledge::way::Way;
use crate::model::action::Action;
use crate::model::operation::{Operation, Source};
use crate::model::page::Observation;
use std::sync::Arc;
use tokio::time::Instant;

impl Explorer<'_> {
    /// Asks about each endpoint that is new, or for which a real id or a working request has turned up.
    pub(super) fn survey_endpoints(&self) {
        if !self.plugin_set.looks_at_the_api() {
            return;
        }
        let count = self.plugin_set.knowledge.read().endpoints.all.len();
        let (batch_end, mut has_offers) = (self.state().endpoint_readiness.len() + Endpoints::BATCH, false);
        for index in 0..count {
            // Nothing here awaits, so the time limit could not cut it off.
            if (index >= batch_end && has_offers) || self.plan.deadline().is_some_and(|it| it <= Instant::now()) {
                return;
            }
            let readiness = self.plugin_set.knowledge.read().endpoints.readiness(index);
            if self.state().endpoint_readiness.get(index) != Some(&readiness) {
                has_offers |= !self.survey_endpoint(index).1.is_empty();
                let surveyed = &mut self.state().endpoint_readiness;
                match surveyed.get_mut(index) {
                    Some(known) => *known = readiness,
                    None => surveyed.push(readiness),
                }
            }
        }
    }

    pub(super) fn survey_endpoint(&self, index: usize) -> (Arc<Observation>, Offers) {
        let (operation, is_listed) = {
            let endpoints = &self.plugin_set.knowledge.read().endpoints;
            (endpoints.operation(index), endpoints.all[index].is_listed)
        };
        let is_known_to_all = operation.source != Source::Observed;
        let page =
            Arc::new(Observation::new(operation.into_snapshot(), self.sessions.active.role, self.plan.lexicon.clone()));
        if index < self.state().endpoint_readiness.len() {
            self.state().frontier.forget_endpoint(index);
        }
        let place = Place::new(&page, Way::default(), is_known_to_all || self.is_on_common_ground);
        let offers = self.survey_of(&page, place.at_endpoint(index, is_listed));
        (page, offers)
    }

    /// A fresh session may lack the record that an operation is about, so the second way makes one first.
    pub(super) fn ways_to(&self, operation: &Operation) -> Vec<Vec<Action>> {
        let endpoints = &self.plugin_set.knowledge.read().endpoints;
        let collection = operation.url.rsplit_once('/').filter(|_| operation.route.ends_with('}'));
        let creator =
            collection.and_then(|(url, _)| endpoints.find("POST", url)).map(|index| endpoints.operation(index));
        let making =
            creator.filter(|it| it.proven).map(|it| Action::request(it.normal_call(self.sessions.active.role)));
        [Vec::new()].into_iter().chain(making.map(|action| vec![action])).collect()
    }
}
