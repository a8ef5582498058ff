//! Puts the API's endpoints before the lenses, each as a page of its own.

use super::Explorer;
use super::frontier::{Offers, Place};
use super::way::Way;
use crate::action::Action;
use crate::api::{Call, Operation, Sender, Source};
use crate::page::{Identity, Observation, Request};
use anyhow::Result;
use std::sync::Arc;

impl Explorer<'_> {
    /// Signs in to an API that is the target. The inner error says why it cannot be explored.
    pub(super) async fn start_at_the_api(&mut self) -> Result<Result<(), String>> {
        let target = self.plan.charter.target.as_str();
        if let Err(refusal) = self.cast.means.guard.check_denial(&self.plan.charter.target) {
            return Ok(Err(format!("{target} is {refusal}; loosen `out_of_bounds`, or start elsewhere with --url")));
        }
        let answer = self
            .cast
            .means
            .client
            .send(&Call::new("HEAD", target, Sender::Anonymous), &[], Request::LONGEST_BODY)
            .await;
        if answer.status.is_none() {
            return Ok(Err(format!(
                "{target} does not answer ({}); start the app, or pass its address with --url",
                answer.outcome()
            )));
        }
        self.stage = self.cast.open_signed_in(Identity::As).await?.into();
        Ok(Ok(()))
    }

    /// Asks about each endpoint that is new, or for which a real id or a working request has turned up.
    pub(super) fn survey_endpoints(&self) {
        if !self.panel.looks_at_the_api() {
            return;
        }
        let standings: Vec<_> = {
            let endpoints = &self.panel.knowledge.read().endpoints;
            (0..endpoints.all.len()).map(|index| endpoints.standing(index)).collect()
        };
        let before = std::mem::replace(&mut self.ledger().endpoint_standings, standings.clone());
        for index in (0..standings.len()).filter(|index| before.get(*index) != standings.get(*index)) {
            self.survey_endpoint(index);
        }
    }

    pub(super) fn survey_endpoint(&self, index: usize) -> (Arc<Observation>, Offers) {
        let (operation, is_listed) = {
            let endpoints = &self.panel.knowledge.read().endpoints;
            (endpoints.operation(index), endpoints.all[index].is_listed)
        };
        let is_known_to_all = operation.source != Source::Observed;
        let page = Arc::new(Observation::new(
            operation.into_snapshot(),
            self.stage.session.identity,
            self.plan.lexicon.clone(),
        ));
        self.ledger().frontier.forget_endpoint(index);
        let place = Place::new(&page, Way::default(), is_known_to_all || self.is_on_common_ground);
        let offers = self.survey_of(&page, place.at_endpoint(index, is_listed));
        (page, offers)
    }

    /// A fresh session may lack the record that an operation is about, so the second way makes one first.
    pub(super) fn ways_to(&self, operation: &Operation) -> Vec<Vec<Action>> {
        let endpoints = &self.panel.knowledge.read().endpoints;
        let collection = operation.url.rsplit_once('/').filter(|_| operation.route.ends_with('}'));
        let creator =
            collection.and_then(|(url, _)| endpoints.find("POST", url)).map(|index| endpoints.operation(index));
        let making = creator
            .filter(|it| it.proven)
            .map(|it| Action::request(it.normal_call(self.stage.session.identity.into())));
        [Vec::new()].into_iter().chain(making.map(|action| vec![action])).collect()
    }
}
