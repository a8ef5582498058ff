//! The endpoints that a run knows, from the contract, the charter and the pages' own calls.

use super::Contract;
use super::contract::Entry;
use super::ids::KnownIds;
use crate::config::charter::Charter;
use crate::model::call::created_id;
use crate::model::http::{Conformance, MASK, Request};
use crate::model::mark::as_asked_for;
use crate::model::operation::Source;
use crate::model::page::route_of;
use crate::model::rpc::{self, Template};
use indexmap::IndexMap;
use serde_json::Value;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use url::Url;

const MOST_OBSERVED: usize = 500;

#[derive(Debug, Default)]
pub struct Endpoint {
    pub method: String,
    pub(super) origin: String,
    pub route: String,
    /// Of a call that shares its address with others. The method and the route then only say what it does.
    pub name: Option<String>,
    /// Such a call can be sent only if it has one.
    pub(super) template: Option<Template>,
    pub source: Source,
    /// The charter's `endpoints` names it.
    pub is_listed: bool,
    /// Its key among the contract's paths.
    declared_as: Option<String>,
    /// The address of a normal call that succeeded, and the body if a page sent it.
    pub(super) example: Option<(String, Option<Value>)>,
    pub(super) has_worked: bool,
    /// The inputs that it requires and that name a record, such as `projectId`.
    pub(super) references: OnceLock<Vec<String>>,
    /// The parameters that the `links` of other operations have given it.
    pub(super) linked: IndexMap<String, Value>,
    /// Why no answer of success was held against the contract, if none was.
    pub unchecked: Option<String>,
    is_checked: bool,
    pub statuses: BTreeSet<u16>,
    /// How many direct requests it got.
    pub probes: usize,
    is_called_by_pages: bool,
}

impl std::fmt::Display for Endpoint {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.name {
            Some(name) => formatter.write_str(name),
            None => write!(formatter, "{} {}", self.method, self.route),
        }
    }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.trim_matches('/').split('/')
}

pub(super) fn placeholders_in(segment: &str) -> impl Iterator<Item = &str> {
    segment.split(['{', '}']).skip(1).step_by(2)
}

impl Endpoint {
    /// Whether the lenses can send requests to it.
    pub fn can_be_probed(&self) -> bool {
        self.name.is_none() || self.template.is_some()
    }

    /// The parameters that are a whole segment of one of its paths.
    pub(super) fn values_in<'a>(&'a self, path: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let pairs = segments(&self.route).zip(segments(path));
        pairs.filter_map(|(own, given)| Some((own.strip_prefix('{')?.split('}').next()?, given)))
    }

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

#[derive(Default)]
pub struct Endpoints {
    pub contract: Option<Arc<Contract>>,
    /// What the contract's paths are below, with a slash at its end.
    pub base: Option<Url>,
    pub all: Vec<Endpoint>,
    pub(super) ids: KnownIds,
}

impl Endpoints {
    /// How many new ones the lenses are shown between two steps, so that a large contract does not hold up the first.
    pub const BATCH: usize = 500;

    pub fn new(charter: &Charter, contract: Option<Arc<Contract>>) -> Self {
        let base = charter.api_base.as_ref().unwrap_or(&charter.target);
        let origin = base.origin().ascii_serialization();
        let stated = charter.api_base.as_ref().map(|url| url.path().trim_end_matches('/')).filter(|it| !it.is_empty());
        let prefix = contract.as_ref().map_or(stated.unwrap_or_default().into(), |it| it.base_path(stated));
        let endpoint = |method: &str, path: &str, source| {
            let route = if path.starts_with(&format!("{prefix}/")) { path.into() } else { format!("{prefix}{path}") };
            Endpoint { method: method.to_uppercase(), origin: origin.clone(), route, source, ..Endpoint::default() }
        };
        let declare = |contract: &Contract, (method, key): (&str, &str)| {
            // Some contracts tell operations on one path apart by a query or a fragment.
            let path = key.split(['?', '#']).next().unwrap_or_default();
            let address = if prefix.is_empty() { "/".into() } else { prefix.clone() };
            let template = contract.entry(method, key).template().map(|it| Template { address, ..it });
            let name = template.as_ref().and_then(|_| key.rsplit('=').next()).map(Into::into);
            Endpoint { declared_as: Some(key.into()), name, template, ..endpoint(method, path, Source::Contract) }
        };
        let mut all: Vec<_> =
            contract.iter().flat_map(|it| it.operations().map(|operation| declare(it, operation))).collect();
        for line in &charter.endpoints {
            let (method, path) = line.split_once(' ').unwrap_or(("GET", line));
            let listed = endpoint(method, &format!("/{}", path.trim().trim_start_matches('/')), Source::Charter);
            let literals = listed.fit(&listed.route);
            let is_it = |it: &&mut Endpoint| {
                it.name.as_ref() == Some(line) || (it.method == listed.method && it.fit(&listed.route) == literals)
            };
            match all.iter_mut().find(is_it) {
                Some(known) => known.is_listed = true,
                None => all.push(Endpoint { is_listed: true, ..listed }),
            }
        }
        if all.len() > Self::BATCH {
            all.sort_by_key(|it| !it.is_listed);
        }
        Self { contract, base: base.join(&format!("{prefix}/")).ok(), all, ..Self::default() }
    }

    /// The position of the endpoint that a request is a call of.
    pub fn find(&self, method: &str, url: &str) -> Option<usize> {
        let url = Url::parse(url).ok()?;
        let (origin, name) = (url.origin().ascii_serialization(), rpc::name_in(url.as_str()));
        let candidates = self.all.iter().enumerate().filter(|(_, it)| it.method == method && it.origin == origin);
        // Of calls that fit alike, the shortest name is the plainest: `notes` before `myNotes`.
        let rank =
            |it: &Endpoint| Some((it.name == name, it.fit(url.path())?, Reverse(it.name.as_ref().map(String::len))));
        candidates.filter_map(|(index, it)| Some((rank(it)?, index))).max().map(|(_, index)| index)
    }

    /// Whether an address is one that calls are only known by, and that no server has.
    pub(super) fn stands_for_a_call(&self, url: &str) -> bool {
        let Ok(url) = Url::parse(url) else { return false };
        let is_of_its_kind = |it: &Endpoint| {
            let depth = it.template.as_ref().map(|it| it.address.split('/').filter(|it| !it.is_empty()).count() + 1);
            depth.is_some_and(|depth| segments(&it.route).take(depth).eq(segments(url.path()).take(depth)))
        };
        rpc::name_in(url.as_str()).is_some() || self.all.iter().any(is_of_its_kind)
    }

    /// Takes in a request, and says whether its endpoint had not answered so before. `owner` gives the sender's user
    /// name for a normal call of the run's own identity, which later requests can be modelled on.
    pub fn learn<'u>(&mut self, request: &Request, owner: impl Fn(&Request) -> Option<&'u str>) -> bool {
        request.as_calls().iter().filter(|call| self.learn_call(call, request, owner(call))).count() > 0
    }

    fn learn_call(&mut self, request: &Request, wire: &Request, owner: Option<&str>) -> bool {
        let (Some(status), Ok(url)) = (request.status, Url::parse(&request.url)) else { return false };
        let answer = request.response_json();
        // Pages also fetch templates, translations and pictures by script.
        let name = rpc::name_in(url.as_str());
        let is_data = name.is_some()
            || (answer.is_some() && !url.path().ends_with(".json"))
            || (request.is_write() && status < 400);
        let is_new = request.is_call()
            && is_data
            && self.all.iter().filter(|it| it.source == Source::Observed).count() < MOST_OBSERVED;
        let index = match self.find(&request.method, &request.url).filter(|it| self.all[*it].name == name) {
            Some(index) => index,
            None if is_new => self.observe(request, &url, wire),
            None => return false,
        };

        let endpoint = &mut self.all[index];
        endpoint.probes += usize::from(request.kind == Request::DIRECT);
        endpoint.is_called_by_pages |= request.is_call();
        match request.conformance.as_ref().filter(|_| status < 300 && !endpoint.is_checked) {
            Some(Conformance::Unchecked(reason)) => endpoint.unchecked = Some(reason.clone()),
            Some(Conformance::Checked(_)) => (endpoint.unchecked, endpoint.is_checked) = (None, true),
            None => {}
        }
        let is_news = endpoint.statuses.insert(status);
        if let Some(username) = owner.filter(|_| (200..300).contains(&status)) {
            let body = request.request_body.as_deref().filter(|body| request.is_call() && !body.contains(MASK));
            if request.is_call() || endpoint.example.is_none() {
                // A second record with the marks of the first could not be told from it.
                let makes_one = request.method == "POST" && created_id(request).is_some();
                let body = body.map(|it| if makes_one { as_asked_for(it, "") } else { it.into() });
                endpoint.example = Some((request.url.clone(), body.and_then(|it| serde_json::from_str(&it).ok())));
            }
            endpoint.has_worked = true;
            answer.iter().for_each(|answer| self.ids.learn(url.path(), answer, username));
            self.follow_links(index, request, &url);
        }
        if request.method == "DELETE" && request.succeeded() && self.all[index].route.ends_with('}') {
            self.forget(url.path());
        }
        is_news
    }

    fn follow_links(&mut self, index: usize, request: &Request, url: &Url) {
        let (Some(contract), endpoint) = (self.contract.clone(), &self.all[index]) else { return };
        let Some(key) = &endpoint.declared_as else { return };
        let in_the_path = |name: &str| endpoint.values_in(url.path()).find(|it| it.0 == name).map(|it| it.1.into());
        for link in contract.entry(&endpoint.method, key).links(request, in_the_path) {
            let is_its_target =
                |it: &&mut Endpoint| it.method == link.method && it.declared_as.as_deref() == Some(link.path);
            if let Some(target) = self.all.iter_mut().find(is_its_target) {
                target.linked.extend(link.values.into_iter().map(|(name, value)| (name.into(), value)));
            }
        }
    }

    fn observe(&mut self, request: &Request, url: &Url, wire: &Request) -> usize {
        let template = Template::of_query(wire);
        // An id in a call may be any text.
        let by_name = rpc::name_in(url.as_str()).zip(template.as_ref()).map(|(name, it)| {
            format!("{}{}", it.address.trim_end_matches('/'), rpc::Resource::of(&name, false, it.inputs.keys()).path)
        });
        self.all.push(Endpoint {
            method: request.method.clone(),
            origin: url.origin().ascii_serialization(),
            route: by_name.unwrap_or_else(|| route_of(&request.url)),
            name: rpc::name_in(url.as_str()),
            template,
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

    /// `None` for an answer with no JSON in it, and for one that no contract describes.
    pub fn conformance(&self, request: &Request) -> Option<Conformance> {
        let index = self.find(&request.method, &request.url).filter(|it| self.all[*it].name.is_none())?;
        let (entry, status) = (self.entry(index)?, request.status?);
        let media_type = request.response_header("content-type").unwrap_or("application/json");
        let Some(text) = &request.response_body else {
            let is_too_long = media_type.contains("json") && request.method != "HEAD" && status == 200;
            return is_too_long.then(|| Conformance::Unchecked("its body was too long, or did not arrive".into()));
        };
        // A file that is served as text may happen to read as a number.
        let is_data = |it: &Value| media_type.contains("json") || it.is_object() || it.is_array();
        let found = entry.violations(status, media_type, &serde_json::from_str(text).ok().filter(is_data)?);
        Some(found.map_or_else(Conformance::Unchecked, Conformance::Checked))
    }
}
