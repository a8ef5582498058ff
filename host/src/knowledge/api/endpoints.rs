//! The endpoints that a run knows, from the contract, the charter and the pages' own calls.

use super::contract::Entry;
use super::ids::KnownIds;
use super::sample::Sampler;
use super::{Contract, Violation};
use crate::config::charter::Charter;
use crate::model::call::created_id;
use crate::model::http::{MASK, Request};
use crate::model::mark::as_asked_for;
use crate::model::operation::{Operation, Parameter, Place, Source};
use crate::model::page::route_of;
use crate::model::written::text_of;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::sync::Arc;
use url::Url;

const MOST_OBSERVED: usize = 500;
const SEGMENT: &AsciiSet = &CONTROLS.add(b' ').add(b'/').add(b'?').add(b'#').add(b'%');

#[derive(Debug, Default)]
pub struct Endpoint {
    pub method: String,
    origin: String,
    pub route: String,
    pub source: Source,
    /// The charter's `endpoints` names it.
    pub is_listed: bool,
    /// Its key among the contract's paths.
    declared_as: Option<String>,
    /// The address of a normal call that succeeded, and the body if a page sent it.
    example: Option<(String, Option<Value>)>,
    pub statuses: BTreeSet<u16>,
    /// How many direct requests it got.
    pub probes: usize,
    is_called_by_pages: bool,
}

impl std::fmt::Display for Endpoint {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} {}", self.method, self.route)
    }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.trim_matches('/').split('/')
}

impl Endpoint {
    /// How closely it matches, if a path is one of its own.
    fn fit(&self, path: &str) -> Option<usize> {
        let fits = |(own, given): (&str, &str)| {
            // A segment such as `{sha}.{type}` has text between its parameters.
            let literals = || own.split(['{', '}']).step_by(2).filter(|it| !it.is_empty());
            match own.contains('{') {
                true => literals().all(|it| given.contains(it)).then(|| literals().count().min(1)),
                false => (own == given).then_some(2),
            }
        };
        let is_as_long = segments(&self.route).count() == segments(path).count();
        is_as_long.then(|| segments(&self.route).zip(segments(path)).map(fits).sum())?
    }
}

/// Changes whenever what a lens would make of an endpoint does.
#[derive(Clone, Copy, PartialEq)]
pub struct Readiness {
    /// A normal request to it has succeeded.
    pub has_worked: bool,
    pub has_real_ids: bool,
}

#[derive(Default)]
pub struct Endpoints {
    pub contract: Option<Arc<Contract>>,
    pub all: Vec<Endpoint>,
    ids: KnownIds,
}

impl Endpoints {
    /// How many new ones the lenses are shown between two steps, so that a large contract does not hold up the first.
    pub const BATCH: usize = 500;

    pub fn new(charter: &Charter, contract: Option<Arc<Contract>>) -> Self {
        let base = charter.api_base.as_ref().unwrap_or(&charter.target);
        let origin = base.origin().ascii_serialization();
        let stated = charter.api_base.as_ref().map(|url| url.path().trim_end_matches('/')).filter(|it| !it.is_empty());
        let prefix = stated.map(String::from).or(contract.as_ref().map(|it| it.base_path())).unwrap_or_default();
        let endpoint = |method: &str, path: &str, source| {
            let route = if path.starts_with(&format!("{prefix}/")) { path.into() } else { format!("{prefix}{path}") };
            Endpoint { method: method.to_uppercase(), origin: origin.clone(), route, source, ..Endpoint::default() }
        };
        let declared = contract.iter().flat_map(|it| it.operations());
        let mut all: Vec<_> = declared
            .map(|(method, path)| Endpoint {
                declared_as: Some(path.into()),
                ..endpoint(method, path, Source::Contract)
            })
            .collect();
        for line in &charter.endpoints {
            let (method, path) = line.split_once(' ').unwrap_or(("GET", line));
            let listed = endpoint(method, &format!("/{}", path.trim().trim_start_matches('/')), Source::Charter);
            let literals = listed.fit(&listed.route);
            match all.iter_mut().find(|it| it.method == listed.method && it.fit(&listed.route) == literals) {
                Some(known) => known.is_listed = true,
                None => all.push(Endpoint { is_listed: true, ..listed }),
            }
        }
        if all.len() > Self::BATCH {
            all.sort_by_key(|it| !it.is_listed);
        }
        Self { contract, all, ..Self::default() }
    }

    /// The position of the endpoint that a request is a call of.
    pub fn find(&self, method: &str, url: &str) -> Option<usize> {
        let url = Url::parse(url).ok()?;
        let origin = url.origin().ascii_serialization();
        let candidates = self.all.iter().enumerate().filter(|(_, it)| it.method == method && it.origin == origin);
        candidates.filter_map(|(index, it)| Some((it.fit(url.path())?, index))).max().map(|(_, index)| index)
    }

    /// Takes in a request, and says whether its endpoint had not answered so before. `owner` is the sender's user
    /// name if the request was a normal one of the run's own identity, which later requests can be modelled on.
    pub fn learn(&mut self, request: &Request, owner: Option<&str>) -> bool {
        let (Some(status), Ok(url)) = (request.status, Url::parse(&request.url)) else { return false };
        let answer = request.response_json();
        // Pages also fetch templates, translations and pictures by script.
        let is_data = (answer.is_some() && !url.path().ends_with(".json")) || (request.is_write() && status < 400);
        let is_new = request.is_call()
            && is_data
            && self.all.iter().filter(|it| it.source == Source::Observed).count() < MOST_OBSERVED;
        let index = match self.find(&request.method, &request.url) {
            Some(index) => index,
            None if is_new => self.observe(request, &url),
            None => return false,
        };

        let endpoint = &mut self.all[index];
        endpoint.probes += usize::from(request.kind == Request::DIRECT);
        endpoint.is_called_by_pages |= request.is_call();
        if let Some(username) = owner.filter(|_| (200..300).contains(&status)) {
            let body = request.request_body.as_deref().filter(|body| request.is_call() && !body.contains(MASK));
            if request.is_call() || endpoint.example.is_none() {
                // A second record with the marks of the first could not be told from it.
                let makes_one = request.method == "POST" && created_id(request).is_some();
                let body = body.map(|it| if makes_one { as_asked_for(it, "") } else { it.into() });
                endpoint.example = Some((request.url.clone(), body.and_then(|it| serde_json::from_str(&it).ok())));
            }
            answer.iter().for_each(|answer| self.ids.learn(url.path(), answer, username));
        }
        endpoint.statuses.insert(status)
    }

    fn observe(&mut self, request: &Request, url: &Url) -> usize {
        self.all.push(Endpoint {
            method: request.method.clone(),
            origin: url.origin().ascii_serialization(),
            route: route_of(&request.url),
            source: Source::Observed,
            ..Endpoint::default()
        });
        self.all.len() - 1
    }

    /// Whether a page has called an operation of the contract.
    pub fn are_called_by_pages(&self) -> bool {
        self.all.iter().any(|it| it.declared_as.is_some() && it.is_called_by_pages)
    }

    pub fn entry(&self, index: usize) -> Option<Entry<'_>> {
        let endpoint = &self.all[index];
        Some(self.contract.as_ref()?.entry(&endpoint.method, endpoint.declared_as.as_ref()?))
    }

    pub fn violations(&self, method: &str, url: &str, status: u16, body: &str) -> Option<Vec<Violation>> {
        self.entry(self.find(method, url)?)?.violations(status, &serde_json::from_str(body).ok()?)
    }

    pub fn readiness(&self, index: usize) -> Readiness {
        let endpoint = &self.all[index];
        let has_worked = endpoint.example.is_some();
        Readiness { has_worked, has_real_ids: has_worked || self.real_path(endpoint, |_| None).is_some() }
    }

    /// An endpoint with a normal request: a copy of one that succeeded, or else one made from the contract.
    pub fn operation(&self, index: usize) -> Operation {
        let (endpoint, entry) = (&self.all[index], self.entry(index));
        let sampler = Sampler { ids: &self.ids };
        let declared = entry.map(|it| it.parameters()).unwrap_or_default();
        let schema = entry.and_then(|it| it.body()).filter(|(_, is_form)| !is_form).map(|(schema, _)| schema);
        let example = endpoint.example.clone();
        let url =
            example.as_ref().map_or_else(|| self.sample_url(endpoint, &declared, &sampler), |(url, _)| url.clone());
        let body = example.and_then(|(_, body)| body).or_else(|| Some(sampler.value("", schema.as_ref()?)));
        let Readiness { has_worked: proven, has_real_ids } = self.readiness(index);
        Operation {
            method: endpoint.method.clone(),
            route: endpoint.route.clone(),
            source: endpoint.source,
            secured: entry.is_some_and(|it| it.is_secured()),
            parameters: parameters(&endpoint.route, &url, body.as_ref(), declared, &schema.unwrap_or_default()),
            url,
            body,
            guessed: !has_real_ids,
            proven,
        }
    }

    /// The route with each parameter filled from earlier responses, or else by `fallback`.
    fn real_path(&self, endpoint: &Endpoint, fallback: impl Fn(&str) -> Option<Value>) -> Option<String> {
        endpoint.route.split('/').skip(1).try_fold(String::new(), |prefix, segment| {
            let Some(name) = placeholder(segment) else { return Some(format!("{prefix}/{segment}")) };
            let value = text_of(&self.ids.for_path(&prefix, name).or_else(|| fallback(name))?)?;
            Some(format!("{prefix}/{}", utf8_percent_encode(&value, SEGMENT)))
        })
    }

    fn sample_url(&self, endpoint: &Endpoint, declared: &[Parameter], sampler: &Sampler) -> String {
        let sample = |name: &str| {
            let schema = declared.iter().find(|it| it.name == name).map(|it| &it.schema);
            Some(
                schema.map(|schema| sampler.value(name, schema)).filter(|it| text_of(it).is_some()).unwrap_or(json!(1)),
            )
        };
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        for Parameter { name, schema, .. } in declared.iter().filter(|it| it.place == Place::Query && it.required) {
            query.append_pair(name, &text_of(&sampler.value(name, schema)).unwrap_or_default());
        }
        let path = self.real_path(endpoint, sample).unwrap_or_default();
        format!("{}{path}?{}", endpoint.origin, query.finish()).trim_end_matches('?').into()
    }
}

fn placeholder(segment: &str) -> Option<&str> {
    segment.strip_prefix('{')?.split('}').next()
}

/// The inputs of a normal request with their values, and those that the contract declares besides.
fn parameters(route: &str, url: &str, body: Option<&Value>, mut all: Vec<Parameter>, schema: &Value) -> Vec<Parameter> {
    let is_required =
        |name: &String| schema["required"].as_array().is_some_and(|names| names.iter().any(|it| it == name));
    all.extend(schema["properties"].as_object().into_iter().flatten().map(|(name, inner)| Parameter {
        name: name.clone(),
        place: Place::Body,
        required: is_required(name),
        schema: inner.clone(),
        value: None,
    }));
    let Ok(url) = Url::parse(url) else { return all };
    let scalar = |text: &str| text.parse::<i64>().map_or_else(|_| json!(text), Into::into);
    let in_path = segments(route).zip(segments(url.path()));
    let in_path = in_path.filter_map(|(own, given)| Some((Place::Path, placeholder(own)?.to_string(), scalar(given))));
    let in_query = url.query_pairs().map(|(name, value)| (Place::Query, name.into(), scalar(&value)));
    let in_body = body.and_then(Value::as_object).into_iter().flatten();
    let in_body = in_body.map(|(name, value)| (Place::Body, name.clone(), value.clone()));
    for (place, name, value) in in_path.chain(in_query).chain(in_body) {
        match all.iter_mut().find(|it| it.place == place && it.name == name) {
            Some(declared) => declared.value = Some(value),
            None => all.push(Parameter {
                name,
                place,
                required: place == Place::Path,
                schema: json!({}),
                value: Some(value),
            }),
        }
    }
    all
}
