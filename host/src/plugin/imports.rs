//! What a guest can ask about a page, a step and the run.

use super::bindings::{history, page, run, types};
use super::sandbox::Guest;
use super::{Activity, ProbeNotes, convert};
use crate::config::lexicon;
use crate::knowledge::Knowledge;
use crate::model::call::created_id;
use crate::model::http::Request;
use crate::model::lexicon::Lexicon;
use crate::model::page::{NodeId, Observation};
use crate::model::probe::Trail;
use crate::model::role::Role;
use parking_lot::{Mutex, RwLock};
use serde_json::{Map, Value};
use std::sync::Arc;
use wasmtime::Result;
use wasmtime::component::Resource;

/// What one lens or oracle may know.
#[derive(Clone)]
pub struct Scope {
    pub id: String,
    pub settings: Arc<Map<String, Value>>,
    pub lexicon: Arc<Lexicon>,
    pub knowledge: Arc<RwLock<Knowledge>>,
    pub activity: Arc<Mutex<Activity>>,
}

impl Scope {
    /// For `describe`, which runs before there is a run.
    pub fn empty() -> Self {
        Self {
            id: String::new(),
            settings: Arc::default(),
            lexicon: lexicon::builtin(),
            knowledge: Arc::default(),
            activity: Arc::default(),
        }
    }
}

pub struct PageHandle(pub Arc<Observation>);
pub struct StepHandle(pub Trail, pub Arc<Mutex<ProbeNotes>>);

pub(super) type Page = Resource<PageHandle>;
pub(super) type Step = Resource<StepHandle>;

impl Guest {
    pub(super) fn page_of(&self, handle: &Page) -> Result<&Observation> {
        Ok(&self.table.get(handle)?.0)
    }

    pub(super) fn trail_of(&self, handle: &Step) -> Result<&Trail> {
        Ok(&self.table.get(handle)?.0)
    }
}

/// An id that names no element is the guest's mistake, and ends its call.
pub(super) fn existing(page: &Observation, id: u32) -> Result<NodeId> {
    wasmtime::ensure!(page.has(id as NodeId), "it asked about element {id}, which does not exist");
    Ok(id as NodeId)
}

fn scope_of(page: &Observation, within: Option<u32>) -> Result<Option<NodeId>> {
    within.map(|id| existing(page, id)).transpose()
}

impl types::Host for Guest {}
impl page::Host for Guest {}
impl history::Host for Guest {}

impl page::HostObservation for Guest {
    fn url(&mut self, page: Page) -> Result<String> {
        Ok(self.page_of(&page)?.url().into())
    }

    fn route(&mut self, page: Page) -> Result<String> {
        Ok(self.page_of(&page)?.route.clone())
    }

    fn title(&mut self, page: Page) -> Result<String> {
        Ok(self.page_of(&page)?.snapshot.title.clone())
    }

    fn identity(&mut self, page: Page) -> Result<String> {
        Ok(self.page_of(&page)?.identity.to_string())
    }

    fn state(&mut self, page: Page) -> Result<String> {
        Ok(self.page_of(&page)?.state().into())
    }

    fn topics(&mut self, page: Page) -> Result<Vec<String>> {
        Ok(self.page_of(&page)?.topics().iter().cloned().collect())
    }

    fn viewport(&mut self, page: Page) -> Result<(u32, u32)> {
        Ok(self.page_of(&page)?.snapshot.viewport)
    }

    fn settled(&mut self, page: Page) -> Result<bool> {
        Ok(self.page_of(&page)?.snapshot.settled)
    }

    fn element(&mut self, page: Page, id: u32) -> Result<Option<types::Element>> {
        let page = self.page_of(&page)?;
        Ok(existing(page, id).ok().map(|id| convert::element(page, id)))
    }

    fn select(&mut self, page: Page, css: String, within: Option<u32>) -> Result<Result<Vec<types::Element>, String>> {
        let page = self.page_of(&page)?;
        Ok(page.select(&css, scope_of(page, within)?).map(|ids| convert::elements(page, ids)))
    }

    fn controls(&mut self, page: Page, within: Option<u32>) -> Result<Vec<types::Element>> {
        let page = self.page_of(&page)?;
        Ok(convert::elements(page, page.controls(scope_of(page, within)?.map_or(page.ids(), |id| page.subtree(id)))))
    }

    fn controls_with(
        &mut self,
        page: Page,
        states: types::States,
        concepts: Vec<String>,
    ) -> Result<Vec<types::Element>> {
        let (page, concepts) = (self.page_of(&page)?, Vec::from_iter(concepts.iter().map(String::as_str)));
        let is_wanted = |id: &NodeId| {
            convert::states(page.node(*id).states).contains(states)
                && (concepts.is_empty() || page.is_about_any(*id, &concepts))
        };
        Ok(convert::elements(page, page.controls(page.ids()).filter(is_wanted)))
    }

    fn lines(&mut self, page: Page, within: Option<u32>) -> Result<Vec<types::TextLine>> {
        let page = self.page_of(&page)?;
        Ok(page.lines(scope_of(page, within)?).into_iter().map(convert::line).collect())
    }

    fn forms(&mut self, page: Page) -> Result<Vec<types::Form>> {
        let page = self.page_of(&page)?;
        Ok(page.forms().iter().map(|form| convert::form(page, form)).collect())
    }

    fn groups(&mut self, page: Page) -> Result<Vec<types::Group>> {
        Ok(self.page_of(&page)?.groups().iter().map(convert::group).collect())
    }

    fn item_of(&mut self, page: Page, id: u32) -> Result<Option<u32>> {
        let page = self.page_of(&page)?;
        Ok(page.item_of(existing(page, id)?).map(|item| item as u32))
    }

    fn styles(&mut self, page: Page, id: u32) -> Result<types::Pairs> {
        let page = self.page_of(&page)?;
        let style = page.snapshot.style_of(page.node(existing(page, id)?));
        let declarations = style.split(';').filter_map(|it| it.split_once(':'));
        Ok(declarations.map(|(property, value)| (property.into(), value.into())).collect())
    }

    fn counterpart(&mut self, page: Page, other: Page, id: u32) -> Result<Option<types::Element>> {
        let (page, other) = (self.page_of(&page)?, self.page_of(&other)?);
        Ok(page.counterpart(other, existing(other, id)?).map(|id| convert::element(page, id)))
    }

    fn requests(&mut self, page: Page) -> Result<Vec<types::Request>> {
        Ok(self.page_of(&page)?.snapshot.requests.iter().map(convert::request).collect())
    }

    fn request_body(&mut self, page: Page, index: u32) -> Result<Option<String>> {
        Ok(self.page_of(&page)?.snapshot.requests.get(index as usize).and_then(|it| it.request_body.clone()))
    }

    fn response_body(&mut self, page: Page, index: u32) -> Result<Option<String>> {
        Ok(self.page_of(&page)?.snapshot.requests.get(index as usize).and_then(|it| it.response_body.clone()))
    }

    fn calls(&mut self, page: Page, index: u32) -> Result<Vec<page::Call>> {
        let calls = self.page_of(&page)?.snapshot.requests.get(index as usize).map(Request::calls).unwrap_or_default();
        let call = |it: Request| page::Call {
            request: convert::request(&it),
            arguments: it.request_body,
            outcome: it.response_body,
        };
        Ok(calls.into_iter().map(call).collect())
    }

    fn violations(&mut self, page: Page, index: u32) -> Result<Option<Vec<types::Violation>>> {
        let Some(request) = self.page_of(&page)?.snapshot.requests.get(index as usize) else { return Ok(None) };
        let checked =
            request.conformance.clone().or_else(|| self.scope.knowledge.read().endpoints.conformance(request));
        Ok(convert::violations(checked))
    }

    fn created_id(&mut self, page: Page, index: u32) -> Result<Option<String>> {
        Ok(self.page_of(&page)?.snapshot.requests.get(index as usize).and_then(|it| created_id(&it.as_one_call())))
    }

    fn events(&mut self, page: Page) -> Result<Vec<types::Event>> {
        // A cut is the host's doing, and must not pass for the effect of an action.
        let events = self.page_of(&page)?.snapshot.events.iter().filter(|event| !event.is_a_cut());
        Ok(events.cloned().map(convert::event).collect())
    }

    fn storage_keys(&mut self, page: Page) -> Result<Vec<String>> {
        Ok(self.page_of(&page)?.snapshot.storage.iter().map(|(key, _)| key.clone()).collect())
    }

    fn changes(&mut self, page: Page) -> Result<Vec<String>> {
        Ok(self.page_of(&page)?.snapshot.changes.clone())
    }

    fn operation(&mut self, page: Page) -> Result<Option<types::Operation>> {
        let page = self.page_of(&page)?;
        Ok(page.snapshot.operation.as_ref().map(|it| convert::operation(it, &page.lexicon)))
    }

    fn drop(&mut self, page: Page) -> Result<()> {
        Ok(self.table.delete(page).map(drop)?)
    }
}

impl history::HostStep for Guest {
    fn lens(&mut self, step: Step) -> Result<String> {
        Ok(self.trail_of(&step)?.lens.clone())
    }

    fn intent(&mut self, step: Step) -> Result<String> {
        Ok(self.trail_of(&step)?.intent.clone())
    }

    fn actions(&mut self, step: Step) -> Result<Vec<types::Action>> {
        Ok(self.trail_of(&step)?.turns.iter().map(convert::action).collect())
    }

    fn page(&mut self, step: Step, index: u32) -> Result<Option<Page>> {
        let page = self.trail_of(&step)?.pages.get(index as usize).cloned();
        Ok(page.map(|page| self.table.push(PageHandle(page))).transpose()?)
    }

    fn has_stopped(&mut self, step: Step) -> Result<bool> {
        Ok(self.table.get(&step)?.1.lock().has_stopped)
    }

    fn expectations(&mut self, step: Step) -> Result<Vec<types::Expectation>> {
        let trail = self.trail_of(&step)?;
        Ok(trail.expectations.iter().map(|expectation| convert::expectation(trail, expectation)).collect())
    }

    fn drop(&mut self, step: Step) -> Result<()> {
        Ok(self.table.delete(step).map(drop)?)
    }
}

impl run::Host for Guest {
    fn states(&mut self) -> Result<Vec<run::State>> {
        let knowledge = self.scope.knowledge.read();
        let key_at = |position: &u32| Some(knowledge.states.get_index(*position as usize)?.0.to_string());
        let states = knowledge.states.iter().map(|(key, state)| run::State {
            key: key.to_string(),
            url: state.url.to_string(),
            route: state.route.to_string(),
            identity: state.identity.to_string(),
            leads_to: state.leads_to.iter().filter_map(key_at).collect(),
        });
        Ok(states.collect())
    }

    fn endpoints(&mut self) -> Result<Vec<run::Endpoint>> {
        let knowledge = self.scope.knowledge.read();
        let endpoint = |it: &crate::knowledge::api::Endpoint| run::Endpoint {
            method: it.method.clone(),
            route: it.route.clone(),
            source: it.source.to_string(),
        };
        Ok(knowledge.endpoints.all.iter().map(endpoint).collect())
    }

    fn account(&mut self, identity: String) -> Result<Option<String>> {
        Ok(identity.parse::<Role>().ok().and_then(|it| self.scope.knowledge.read().usernames.get(&it).cloned()))
    }

    fn roles(&mut self) -> Result<types::Pairs> {
        let knowledge = self.scope.knowledge.read();
        let mut names = knowledge.role_names.clone();
        for role in knowledge.usernames.keys() {
            names.entry(*role).or_insert_with(|| role.to_string());
        }
        Ok(names.into_iter().map(|(role, name)| (role.to_string(), name)).collect())
    }

    fn statuses(&mut self, url: String) -> Result<Vec<(String, u16)>> {
        let statuses = self.scope.knowledge.read().statuses(&self.scope.id, &url);
        Ok(statuses.into_iter().map(|(role, status)| (role.to_string(), status)).collect())
    }

    fn operation_for(&mut self, method: String, url: String) -> Result<Option<types::Operation>> {
        let endpoints = &self.scope.knowledge.read().endpoints;
        let operation = endpoints.find(&method, &url).map(|index| endpoints.operation(index));
        Ok(operation.map(|it| convert::operation(&it, &self.scope.lexicon)))
    }

    fn violations(
        &mut self,
        method: String,
        url: String,
        status: u16,
        body: String,
    ) -> Result<Option<Vec<types::Violation>>> {
        let request = Request { method, url, status: Some(status), response_body: Some(body), ..Request::default() };
        Ok(convert::violations(self.scope.knowledge.read().endpoints.conformance(&request)))
    }

    fn body_type(&mut self, method: String, url: String) -> Result<Option<String>> {
        let endpoints = &self.scope.knowledge.read().endpoints;
        Ok(endpoints.find(&method, &url).and_then(|it| endpoints.entry(it)?.body()).map(|it| it.media_type))
    }

    fn notes(&mut self, key: String) -> Result<Vec<String>> {
        Ok(self.scope.knowledge.read().notes(&self.scope.id, &key))
    }

    fn is_wanted(&mut self, text: String) -> Result<bool> {
        let focus = &self.scope.knowledge.read().focus;
        Ok(focus.as_ref().is_some_and(|focus| focus.is_named_in(&text)))
    }

    fn seed(&mut self) -> Result<u64> {
        Ok(self.scope.knowledge.read().seed)
    }
}
