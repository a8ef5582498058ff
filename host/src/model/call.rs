//! A direct request, as a probe asks for it. It names its sender and holds no credentials.

use crate::model::envelope::Envelope;
use crate::model::http::{Message, Request};
use crate::model::role::Role;
use crate::model::written::{in_a_path, text_of};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fmt;
use url::Url;

pub const CREATED: &str = "{created}";
const COPY: &str = "{copy}";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Call {
    pub method: String,
    pub url: String,
    #[serde(rename = "as")]
    pub sender: Role,
    /// An empty value leaves out a header that would be sent by default.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub headers: IndexMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// How many copies are sent at once, if several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times: Option<usize>,
    /// It stands for the write that was held back last. Its address and its body then only tell what that was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held: Option<Alterations>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub demands: Option<Demands>,
}

/// What its endpoint asks of any request. It is stored with it, so that a replay or an export needs no contract.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Demands {
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub headers: IndexMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub envelope: Option<Envelope>,
}

/// How a write that was held back differs when it is sent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Alterations {
    /// One of its marks and a digit, to send in place of that mark. It tells whose request has had an effect.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub sign: String,
    /// Fields that its form does not have.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub fields: IndexMap<String, String>,
}

impl Call {
    pub fn new(method: &str, url: impl Into<String>, sender: Role) -> Self {
        Self { method: method.into(), url: url.into(), sender, ..Self::default() }
    }

    /// The requests to send, with their placeholders filled in. `created` is the id from the probe's latest POST.
    /// `None` if it needs one and there is none.
    pub fn copies(&self, created: Option<&str>) -> Option<Vec<Self>> {
        let url = match created {
            Some(id) => self.url.replace(CREATED, id),
            None if self.url.contains(CREATED) => return None,
            None => self.url.clone(),
        };
        let copy = |number: usize| Self {
            url: url.clone(),
            body: self.body.as_ref().map(|body| body.replace(COPY, &number.to_string())),
            ..self.clone()
        };
        Some((1..=self.times.unwrap_or(1)).map(copy).collect())
    }

    /// As it is sent. Its own headers win over `credentials`, those over what its endpoint demands, and that over the
    /// defaults.
    pub fn message(&self, credentials: &[(String, String)]) -> Message {
        let (method, url, body) = self.in_its_envelope();
        let mut headers = IndexMap::from([("accept".to_string(), "application/json".to_string())]);
        headers.extend(body.as_ref().map(|_| ("content-type".into(), "application/json".into())));
        let demanded = self.demands.iter().flat_map(|it| &it.headers);
        let given = demanded.chain(credentials.iter().map(|(name, value)| (name, value))).chain(&self.headers);
        headers.extend(given.map(|(name, value)| (name.to_lowercase(), value.clone())));
        let headers = headers.into_iter().filter(|(_, value)| !value.is_empty()).collect();
        Message { method, url, headers, body: body.map(String::into_bytes) }
    }

    /// Its method, its address and its body. A body that is not JSON is meant to go as it is.
    fn in_its_envelope(&self) -> (String, String, Option<String>) {
        let json = self.body.as_deref().and_then(|it| serde_json::from_str::<Value>(it).ok());
        let body = match (self.demands.as_ref().and_then(|it| it.envelope.as_ref()), &json) {
            (Some(Envelope::Graphql(template)), _) if let Ok(url) = Url::parse(&self.url) => {
                let (url, body) = template.fill(&url, json.and_then(|it| it.as_object().cloned()).unwrap_or_default());
                return ("POST".into(), url, Some(body));
            }
            (Some(envelope), Some(json)) => Some(envelope.encode(json)),
            _ => self.body.clone(),
        };
        (self.method.clone(), self.url.clone(), body)
    }
}

impl fmt::Display for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (method, url, body) = self.in_its_envelope();
        let name = crate::model::rpc::name_in(&self.url);
        name.iter().try_for_each(|name| write!(formatter, "{name} by "))?;
        write!(formatter, "{method} {url} as `{}`", self.sender)?;
        self.headers.iter().try_for_each(|(name, value)| write!(formatter, ", {name}: \"{value}\""))?;
        body.iter().try_for_each(|body| write!(formatter, " with {body:.120}"))?;
        self.times.iter().try_for_each(|times| write!(formatter, ", {times} times at once"))
    }
}

/// The id of the record that a request made.
pub fn created_id(request: &Request) -> Option<String> {
    if request.method != "POST" || !request.succeeded() {
        return None;
    }
    let body: Value = request.response_body.as_deref().and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default();
    let in_body = ["/id", "/_id", "/data/id"].iter().find_map(|it| Some(in_a_path(&text_of(body.pointer(it)?)?)));
    let location =
        request.made.as_deref().or(request.response_header("location").filter(|_| request.status == Some(201)));
    location.and_then(|url| url.trim_end_matches('/').rsplit('/').next()).map(Into::into).or(in_body)
}
