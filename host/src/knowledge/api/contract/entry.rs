//! What a contract says that one operation takes and gives.

use super::{Contract, Declared, graphql};
use crate::model::envelope::{BOUNDARY, Envelope};
use crate::model::rpc::Template;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};

const JSON: &str = "application/json";
const FORM: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data";

#[derive(Clone, Copy)]
pub struct Entry<'c> {
    pub(super) contract: &'c Contract,
    pub(super) path_item: &'c Value,
    pub(super) operation: &'c Value,
}

pub struct Body {
    pub schema: Value,
    pub media_type: String,
    /// JSON needs none.
    pub envelope: Option<Envelope>,
}

impl<'c> Entry<'c> {
    /// Those in the path, the query, the headers and the cookies.
    pub fn parameters(&self) -> Vec<Declared> {
        let written = self.written_parameters().filter(|it| !matches!(it["in"].as_str(), Some("body" | "formData")));
        written.filter_map(|it| Declared::read(it, self.schema_of(it))).collect()
    }

    /// In the media type that is the easiest to vary.
    pub fn body(&self) -> Option<Body> {
        let swagger_content = self.contract.is_swagger().then(|| self.swagger_content()).flatten();
        let content =
            swagger_content.as_ref().unwrap_or(&self.contract.follow(&self.operation["requestBody"])["content"]);
        let rank = |kind: &str| match kind {
            JSON => 0,
            _ if is_json(kind) && !kind.contains("json-patch") => 1,
            FORM => 2,
            _ => 3 + u8::from(!kind.starts_with(MULTIPART)),
        };
        let (media_type, described) = content.as_object()?.iter().min_by_key(|(kind, _)| rank(kind))?;
        let schema = self.schema_of(described);
        let is_a_file = |it: &Value| {
            [it, &it["items"]].iter().any(|it| it["format"] == "binary" || it.get("contentMediaType").is_some())
        };
        let files = schema["properties"].as_object().into_iter().flatten().filter(|(_, it)| is_a_file(it));
        let (media_type, envelope) = match media_type.as_str() {
            kind if is_json(kind) => (if kind.contains('*') { JSON } else { kind }.into(), None),
            kind if kind.starts_with(FORM) => (kind.into(), Some(Envelope::Form)),
            kind if kind.starts_with("multipart/") => {
                let files = files.map(|(name, _)| name.clone()).collect();
                (format!("{kind}; boundary={BOUNDARY}"), Some(Envelope::Multipart { files }))
            }
            kind if kind.ends_with("xml") && schema.get("properties").is_some() => {
                let named = self.contract.follow(&described["schema"])["xml"]["name"].as_str();
                let root = named.or_else(|| described["schema"]["$ref"].as_str()?.rsplit('/').next());
                (kind.into(), Some(Envelope::Xml { root: root.unwrap_or("root").into() }))
            }
            kind => (kind.replace("text/*", "text/plain"), Some(Envelope::Text)),
        };
        Some(Body { schema, media_type, envelope })
    }

    /// The `Accept` header of an operation that does not answer in plain JSON.
    pub fn accept(&self) -> Option<String> {
        let responses = self.operation["responses"].as_object().into_iter().flatten();
        let successes = responses.filter(|(status, _)| status.starts_with('2'));
        let declared = successes.filter_map(|(_, it)| self.contract.follow(it)["content"].as_object());
        let kinds: Vec<_> =
            declared.flat_map(|it| it.keys().map(String::as_str)).chain(self.listed("produces")).collect();
        let kind = kinds.iter().find(|it| is_json(it)).or(kinds.first());
        kind.filter(|_| !kinds.iter().any(|it| it.starts_with(JSON))).map(|it| format!("{it}, {JSON};q=0.9"))
    }

    pub fn template(&self) -> Option<Template> {
        Template::deserialize(self.operation.get(graphql::TEMPLATE)?).ok()
    }

    /// An operation's own take the place of its path's.
    fn written_parameters(&self) -> impl Iterator<Item = &'c Value> {
        let lists = [&self.path_item["parameters"], &self.operation["parameters"]];
        let all = lists.into_iter().filter_map(Value::as_array).flatten().map(|it| self.contract.follow(it));
        IndexMap::<_, _>::from_iter(all.map(|it| ((it["name"].as_str(), it["in"].as_str()), it))).into_values()
    }

    /// Of a parameter or a media type, with its example.
    fn schema_of(&self, written: &Value) -> Value {
        let in_its_content = written["content"].as_object().and_then(|it| it.values().next()?.get("schema"));
        let mut schema = self.contract.inlined(written.get("schema").or(in_its_content).unwrap_or(written));
        let named =
            written["examples"].as_object().and_then(|it| self.contract.follow(it.values().next()?).get("value"));
        if let Some(example) = written.get("example").or(written.get("x-example")).or(named) {
            schema["example"] = example.clone();
        }
        schema
    }

    /// Swagger 2 gives a body as parameters.
    fn swagger_content(&self) -> Option<Value> {
        if let Some(body) = self.written_parameters().find(|it| it["in"] == "body") {
            let kinds = self.listed("consumes").chain(self.listed("consumes").next().is_none().then_some(JSON));
            return Some(kinds.map(|kind| (kind, json!({ "schema": body["schema"] }))).collect());
        }
        let fields: Vec<_> = self.written_parameters().filter(|it| it["in"] == "formData").collect();
        let is_a_file = |it: &Value| it["type"] == "file";
        let schema =
            |it: &Value| if is_a_file(it) { json!({ "type": "string", "format": "binary" }) } else { it.clone() };
        let properties: Value = fields.iter().filter_map(|it| Some((it["name"].as_str()?, schema(it)))).collect();
        let required = fields.iter().filter(|it| it["required"] == true || is_a_file(it)).map(|it| it["name"].clone());
        let has_parts = fields.iter().any(|it| is_a_file(it)) || self.listed("consumes").eq([MULTIPART]);
        let schema = json!({ "type": "object", "properties": properties, "required": Value::from_iter(required) });
        (!fields.is_empty()).then(|| json!({ (if has_parts { MULTIPART } else { FORM }): { "schema": schema } }))
    }

    fn listed(&self, key: &str) -> impl Iterator<Item = &'c str> + use<'c> {
        let list = self.operation.get(key).unwrap_or(&self.contract.document[key]);
        list.as_array().into_iter().flatten().filter_map(Value::as_str)
    }

    /// `default` describes errors, unless nothing else describes success.
    pub(super) fn response(&self, status: u16) -> Option<&'c Value> {
        let responses = self.operation["responses"].as_object()?;
        let has_a_default = status >= 400 || responses.keys().all(|it| !it.starts_with('2'));
        let keys = [status.to_string(), format!("{}xx", status / 100)];
        let mut keys = keys.iter().map(String::as_str).chain(has_a_default.then_some("default"));
        let (_, response) = keys.find_map(|key| responses.iter().find(|it| it.0.eq_ignore_ascii_case(key)))?;
        Some(self.contract.follow(response))
    }
}

pub(super) fn is_json(media_type: &str) -> bool {
    let essence = media_type.split(';').next().unwrap_or_default().trim();
    essence.ends_with("/json") || essence.ends_with("+json") || matches!(essence, "*/*" | "application/*")
}
