//! The `links` of a response, which give other operations their parameters.

use super::Entry;
use crate::model::http::Request;
use crate::model::page::decoded;
use serde_json::Value;
use url::Url;

pub struct Link<'c> {
    pub method: &'static str,
    pub path: &'c str,
    pub values: Vec<(&'c str, Value)>,
}

impl<'c> Entry<'c> {
    /// `in_the_path` gives a parameter of the request's own path.
    pub fn links(&self, request: &Request, in_the_path: impl Fn(&str) -> Option<Value>) -> Vec<Link<'c>> {
        let (contract, response) = (self.contract, request.status.and_then(|it| self.response(it)));
        let link = |written: &'c Value| {
            let written = contract.follow(written);
            let pointed = written["operationRef"]
                .as_str()
                .and_then(|it| contract.document.pointer(&decoded(it.split_once('#')?.1)));
            let is_meant = |operation: &Value| match pointed {
                Some(pointed) => std::ptr::eq(pointed, operation),
                None => written.get("operationId").is_some_and(|id| operation["operationId"] == *id),
            };
            let (method, path) =
                contract.operations().find(|(method, path)| is_meant(contract.entry(method, path).operation))?;
            let value = |(name, expression): (&'c String, &Value)| {
                let name = ["path.", "query."].iter().find_map(|place| name.strip_prefix(place)).unwrap_or(name);
                match expression.as_str().map(|it| it.trim_matches(['{', '}'])).filter(|it| it.starts_with('$')) {
                    Some(expression) => Some((name, evaluate(expression, request, &in_the_path)?)),
                    None => Some((name, expression.clone())),
                }
            };
            Some(Link { method, path, values: written["parameters"].as_object()?.iter().filter_map(value).collect() })
        };
        let links = response.and_then(|it| it.get("links").or(it.get("x-links"))?.as_object());
        links.into_iter().flat_map(|it| it.values()).filter_map(link).collect()
    }
}

fn evaluate(expression: &str, request: &Request, in_the_path: &impl Fn(&str) -> Option<Value>) -> Option<Value> {
    let within =
        |body: &Option<String>, pointer| serde_json::from_str::<Value>(body.as_ref()?).ok()?.pointer(pointer).cloned();
    match expression.split_once('#').or_else(|| expression.rsplit_once('.'))? {
        ("$response.body", pointer) => within(&request.response_body, pointer),
        ("$request.body", pointer) => within(&request.request_body, pointer),
        ("$response.header", name) => request.response_header(&name.to_lowercase()).map(Into::into),
        ("$request.path", name) => in_the_path(name),
        ("$request.query", name) => {
            Url::parse(&request.url).ok()?.query_pairs().find(|it| it.0 == name).map(|it| it.1.into())
        }
        _ => None,
    }
}
