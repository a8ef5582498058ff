//! The normal request of an endpoint, and what any request to it must carry.

use super::Endpoints;
use super::contract::Declared;
use super::endpoints::{Endpoint, placeholders_in};
use super::sample::Sampler;
use crate::model::call::{Call, Demands};
use crate::model::envelope::{Envelope, text_of};
use crate::model::http::Message;
use crate::model::operation::{Operation, Parameter, Place};
use crate::model::rpc;
use crate::model::written::in_a_path;
use serde_json::{Value, json};
use url::Url;

/// OpenAPI says to ignore a parameter of these names.
const SET_ELSEWHERE: &[&str] = &["accept", "authorization", "content-type"];

impl Endpoints {
    /// An endpoint with a normal request: a copy of one that succeeded, or else one made from the contract.
    pub fn operation(&self, index: usize) -> Operation {
        let (endpoint, entry) = (&self.all[index], self.entry(index));
        let declared = entry.map(|it| it.parameters()).unwrap_or_default();
        let schema = entry.and_then(|it| it.body()).map(|it| it.schema);
        let (url, body) = endpoint.example.clone().unwrap_or_else(|| (self.sample_url(endpoint, &declared), None));
        let body = body.or_else(|| Some(self.sampler().value("", schema.as_ref()?)));
        let readiness = self.readiness(index);
        Operation {
            method: endpoint.method.clone(),
            route: endpoint.route.clone(),
            source: endpoint.source,
            secured: entry.is_some_and(|it| it.is_secured()),
            parameters: parameters(endpoint, &url, body.as_ref(), declared, &schema.unwrap_or_default()),
            url,
            body,
            guessed: !readiness.has_real_ids,
            proven: readiness.has_worked,
        }
    }

    /// A call with the headers and the form of body that its endpoint takes. `None` if it stands for a call that the
    /// API does not have.
    pub fn completed(&self, call: &Call) -> Option<Call> {
        let Some(index) =
            self.find(&call.method, &call.url).filter(|it| call.demands.is_none() && self.all[*it].can_be_probed())
        else {
            return (call.demands.is_some() || !self.stands_for_a_call(&call.url)).then(|| call.clone());
        };
        let mut demands =
            Demands { envelope: self.all[index].template.clone().map(Envelope::Graphql), ..Demands::default() };
        if let Some(entry) = self.entry(index).filter(|_| demands.envelope.is_none()) {
            demands.headers.extend(entry.accept().map(|it| ("accept".into(), it)));
            if let Some(body) = entry.body().filter(|it| call.body.is_some() && it.media_type != "application/json") {
                demands.headers.insert("content-type".into(), body.media_type);
                demands.envelope = body.envelope;
            }
            let mut cookies = Vec::new();
            for it in
                entry.parameters().iter().filter(|it| it.required && !SET_ELSEWHERE.contains(&&*it.name.to_lowercase()))
            {
                let value = || self.sampler().value(&it.name, &it.schema);
                match it.place.as_str() {
                    "header" => demands.headers.extend([(it.name.to_lowercase(), it.in_a_header(&value()))]),
                    "cookie" => {
                        cookies.extend(it.pairs(&value()).iter().map(|(name, value)| format!("{name}={value}")))
                    }
                    _ => {}
                }
            }
            demands.headers.extend((!cookies.is_empty()).then(|| ("cookie".into(), cookies.join("; "))));
        }
        Some(Call { demands: Some(demands).filter(|it| *it != Demands::default()), ..call.clone() })
    }

    /// Gives a bearer's token also as the key that the contract asks for.
    pub fn add_key(&self, message: &mut Message) -> Option<()> {
        let token = message.header("authorization")?.strip_prefix("Bearer ")?.to_string();
        match self.entry(self.find(&message.method, &message.url)?)?.place_for_a_key()? {
            ("header", name) => {
                message.headers.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
                message.headers.push((name.to_lowercase(), token));
            }
            ("cookie", name) => message.headers.push(("cookie".into(), format!("{name}={token}"))),
            (_, name) => {
                message.url =
                    Url::parse(&message.url).ok()?.query_pairs_mut().append_pair(name, &token).finish().to_string()
            }
        }
        Some(())
    }

    fn sampler(&self) -> Sampler<'_> {
        Sampler { ids: &self.ids }
    }

    /// The route with each parameter filled from a link or an earlier response, or else by `fallback`.
    pub(super) fn real_path(
        &self,
        endpoint: &Endpoint,
        declared: &[Declared],
        fallback: impl Fn(&str) -> Option<Value>,
    ) -> Option<String> {
        endpoint.route.split('/').skip(1).try_fold(String::new(), |prefix, segment| {
            let filled = placeholders_in(segment).try_fold(segment.to_string(), |filled, name| {
                let known = endpoint.linked.get(name).cloned().or_else(|| self.ids.for_path(&prefix, name));
                let value = known.or_else(|| fallback(name))?;
                let style = declared.iter().find(|it| it.place == "path" && it.name == name);
                let text = style.map_or_else(|| in_a_path(&text_of(&value)), |it| it.in_a_path(&value));
                Some(filled.replace(&format!("{{{name}}}"), &text))
            });
            Some(format!("{prefix}/{}", filled?))
        })
    }

    fn sample_url(&self, endpoint: &Endpoint, declared: &[Declared]) -> String {
        let sample = |it: &Declared| {
            endpoint.linked.get(&it.name).cloned().unwrap_or_else(|| self.sampler().value(&it.name, &it.schema))
        };
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(endpoint.name.iter().map(|name| (rpc::NAME, name)));
        for it in
            declared.iter().filter(|it| it.place == "query" && (it.required || endpoint.linked.contains_key(&it.name)))
        {
            query.extend_pairs(it.pairs(&sample(it)));
        }
        let made_up = |name: &str| {
            Some(declared.iter().find(|it| it.place == "path" && it.name == name).map_or(json!(1), sample))
        };
        let path = self.real_path(endpoint, declared, made_up).unwrap_or_default();
        format!("{}{path}?{}", endpoint.origin, query.finish()).trim_end_matches('?').into()
    }
}

/// The inputs of a normal request with their values, and those that the contract declares besides.
fn parameters(
    endpoint: &Endpoint,
    url: &str,
    body: Option<&Value>,
    declared: Vec<Declared>,
    schema: &Value,
) -> Vec<Parameter> {
    let in_the_address = declared.into_iter().filter_map(|Declared { name, place, required, schema, .. }| {
        let place = [Place::Path, Place::Query].into_iter().find(|it| it.to_string() == place)?;
        Some(Parameter { name, place, required, schema, value: None })
    });
    let properties = schema["properties"].as_object().into_iter().flatten().filter(|(_, it)| it["readOnly"] != true);
    let in_the_body = properties.map(|(name, inner)| Parameter {
        name: name.clone(),
        place: Place::Body,
        required: schema["required"].as_array().is_some_and(|names| names.iter().any(|it| it == name)),
        schema: inner.clone(),
        value: None,
    });
    let mut all: Vec<_> = in_the_address.chain(in_the_body).collect();
    let Ok(url) = Url::parse(url) else { return all };
    let scalar = |text: &str| text.parse::<i64>().map_or_else(|_| json!(text), Into::into);
    let in_path = endpoint.values_in(url.path()).map(|(name, text)| (Place::Path, name.to_string(), scalar(text)));
    let in_query = url.query_pairs().filter(|(name, _)| name != rpc::NAME);
    let in_query = in_query.map(|(name, value)| (Place::Query, name.into(), scalar(&value)));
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
