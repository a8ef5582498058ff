//! A page as plugins get it, for people who write one.

use super::convert;
use crate::model::page::{NodeId, Observation};
use serde::Serialize;

#[derive(Serialize)]
pub struct PageView {
    pub url: String,
    pub route: String,
    pub title: String,
    pub identity: String,
    pub topics: Vec<String>,
    pub controls: Vec<ElementView>,
    pub forms: Vec<FormView>,
    /// The rows or cards of its main list.
    pub entries: Vec<ElementView>,
    pub facts: Vec<FactView>,
    pub lines: Vec<String>,
    pub requests: Vec<RequestView>,
    pub events: Vec<(String, String)>,
}

#[derive(Serialize)]
pub struct ElementView {
    pub id: u32,
    pub tag: String,
    pub role: String,
    pub name: String,
    pub label: String,
    pub value: Option<String>,
    pub href: Option<String>,
    pub states: Vec<String>,
    pub topics: Vec<String>,
    pub region: String,
    /// CSS by which `select` finds just this one.
    pub selector: String,
}

#[derive(Serialize)]
pub struct FormView {
    pub selector: String,
    pub fields: Vec<ElementView>,
    pub submit: Option<ElementView>,
}

#[derive(Serialize)]
pub struct FactView {
    pub label: String,
    pub value: String,
    pub element: NodeId,
}

#[derive(Serialize)]
pub struct RequestView {
    pub method: String,
    pub url: String,
    pub kind: String,
    pub outcome: String,
    pub first_party: bool,
}

impl PageView {
    pub fn of(page: &Observation) -> Self {
        let selectors = page.selectors();
        let element = |id: NodeId| {
            let it = convert::element(page, id);
            let states = page.node(id).states.iter_names().map(|(name, _)| name.to_lowercase().replace('_', "-"));
            ElementView {
                id: it.id,
                tag: it.tag,
                role: it.role,
                name: it.name,
                label: it.label,
                value: it.value,
                href: it.href,
                states: states.collect(),
                topics: it.topics,
                region: it.region,
                selector: selectors.of(id),
            }
        };
        let forms = page.forms().iter().map(|form| FormView {
            selector: selectors.of(form.container),
            fields: form.fields.iter().copied().map(element).collect(),
            submit: form.submit.map(element),
        });
        let requests = page.snapshot.requests.iter().flat_map(|it| it.as_calls()).map(|it| RequestView {
            outcome: it.outcome(),
            method: it.method,
            url: it.url,
            kind: it.kind,
            first_party: it.own,
        });
        let facts = page.facts().into_iter().map(|it| FactView { label: it.label, value: it.value, element: it.node });
        let events = page.snapshot.events.iter().filter(|it| !it.is_a_cut());
        Self {
            url: page.url().into(),
            route: page.route.clone(),
            title: page.snapshot.title.clone(),
            identity: page.identity.to_string(),
            topics: page.topics().iter().cloned().collect(),
            controls: page.controls(page.ids()).map(element).collect(),
            forms: forms.collect(),
            entries: page.main_list().iter().flat_map(|it| &it.members).copied().map(element).collect(),
            facts: facts.collect(),
            lines: page.lines(None).into_iter().map(|it| it.text).collect(),
            requests: requests.collect(),
            events: events.map(|it| (it.kind.clone(), it.text.clone())).collect(),
        }
    }
}
