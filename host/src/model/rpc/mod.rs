//! Calls that share one address: GraphQL, JSON-RPC, tRPC and server actions.
//!
//! Each is also read as the request that a REST API would have for it, such as
//! `DELETE /graphql/note/7?_call=deleteNote` with status 403, so that all that knows records and statuses works on it.

mod errors;
mod graphql;
mod json_rpc;
mod resource;
#[cfg(test)]
mod tests;
mod trpc;

pub use graphql::{Input, Template};
pub use resource::Resource;

use super::http::{Message, Request};
use super::written::{in_a_path, text_of};
use serde_json::{Map, Value, json};
use url::Url;

/// The query parameter that has the name of a call.
pub const NAME: &str = "_call";

/// One call with what came of it.
struct Procedure {
    name: String,
    writes: bool,
    arguments: Map<String, Value>,
    /// `None` if the answer has nothing for it.
    outcome: Option<Result<Value, (u16, Value)>>,
}

impl Request {
    /// The calls that it carries. There are none in a request that its method and address say all of.
    pub fn calls(&self) -> Vec<Self> {
        let Some(mut url) = Url::parse(&self.url).ok().filter(|_| self.is_api()) else { return Vec::new() };
        if let Some((_, id)) = self.request_headers.iter().find(|(name, _)| name == "next-action") {
            url.query_pairs_mut().clear().append_pair(NAME, &format!("action-{id:.10}"));
            return vec![Self { url: url.into(), ..self.clone() }];
        }
        let in_the_body = || graphql::procedures(self, &url).or_else(|| json_rpc::procedures(self));
        let (base, procedures) = match trpc::procedures(self, &url) {
            Some(procedures) => (url.path().rsplit_once('/').unwrap_or_default().0, procedures),
            None => (url.path().trim_end_matches('/'), in_the_body().unwrap_or_default()),
        };
        let base = format!("{}{base}", url.origin().ascii_serialization());
        procedures.into_iter().map(|it| it.into_request(&base, self)).collect()
    }

    /// Its calls, or else itself.
    pub fn as_calls(&self) -> Vec<Self> {
        Some(self.calls()).filter(|it| !it.is_empty()).unwrap_or_else(|| vec![self.clone()])
    }

    /// For a request that the run has sent, which has no more than one call.
    pub fn as_one_call(&self) -> Self {
        self.as_calls().swap_remove(0)
    }
}

impl Message {
    pub fn calls(&self) -> Vec<Request> {
        let (method, url, request_body) = (self.method.clone(), self.url.clone(), Some(self.text().into()));
        Request { method, url, request_body, kind: Request::DIRECT.into(), ..Request::default() }.calls()
    }
}

/// Whether the name of a call says that it makes a record.
pub fn creates(call: &Request) -> bool {
    call.method == "POST" && name_in(&call.url).is_some_and(|it| resource::creates(&it))
}

/// The name of the call that an address stands for.
pub fn name_in(url: &str) -> Option<String> {
    let mut pairs = url::form_urlencoded::parse(url.split_once('?')?.1.as_bytes());
    pairs.find(|(key, _)| key == NAME).map(|(_, name)| name.into())
}

impl Procedure {
    fn into_request(self, base: &str, wire: &Request) -> Request {
        let mut fields = flattened(self.arguments);
        let resource = Resource::of(&self.name, self.writes, fields.keys());
        let id = resource.id.as_ref().and_then(|key| text_of(&fields.shift_remove(key)?)).unwrap_or_default();
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        query.append_pair(NAME, &self.name);
        for (key, value) in fields.iter().filter(|_| !self.writes) {
            query.append_pair(key, &value.as_str().map_or_else(|| value.to_string(), Into::into));
        }
        let (status, answer) = match self.outcome {
            Some(Ok(result)) => errors::of_result(result, &resource),
            Some(Err((status, errors))) => (status, json!({ "errors": errors })),
            None => (0, Value::Null),
        };
        // A refusal of the whole request, as by a gateway, holds for each of its calls.
        let has_its_own = status > 0 && (status > 400 || wire.succeeded());
        Request {
            method: resource.method.into(),
            url: format!("{base}{}?{}", resource.path.replace("{id}", &in_a_path(&id)), query.finish()),
            status: if has_its_own { Some(status) } else { wire.status },
            request_body: (self.writes && !fields.is_empty()).then(|| Value::Object(fields).to_string()),
            response_body: if status > 0 { Some(answer.to_string()) } else { wire.response_body.clone() },
            only_reads: false,
            ..wire.clone()
        }
    }
}

/// With the fields of a lone object, such as `input`, in its place.
fn flattened(mut arguments: Map<String, Value>) -> Map<String, Value> {
    let objects: Vec<_> = arguments.iter().filter(|(_, it)| it.is_object()).map(|(key, _)| key.clone()).collect();
    if let [wrapper] = &objects[..]
        && let Some(Value::Object(fields)) = arguments.shift_remove(wrapper)
    {
        arguments.extend(fields);
    }
    arguments
}

/// The entries of a batch, or the whole as one.
fn entries_of(json: Value) -> Vec<Value> {
    match json {
        Value::Array(entries) => entries,
        one => vec![one],
    }
}
