//! An OpenAPI 3 or Swagger 2 file.

use super::schema::{self, Violation};
use crate::config::document::{self, Kind, Syntax};
use crate::model::http::METHODS;
use crate::model::operation::{Parameter, Place};
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::OnceLock;

const MOST_REFERENCES: usize = 200_000;
const NO_CONTRACT: &str = "it is neither OpenAPI 3 nor Swagger 2; give the JSON or YAML file, not its web page";

/// The document, and whether any of its operations states its own `security`.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Contract(Value, #[serde(skip)] OnceLock<bool>);

/// What the contract says of one operation.
#[derive(Clone, Copy)]
pub struct Entry<'c> {
    contract: &'c Contract,
    path_item: &'c Value,
    operation: &'c Value,
}

impl Contract {
    pub fn parse(text: &str) -> Result<Self> {
        ensure!(!text.trim_start().starts_with('<'), NO_CONTRACT);
        ensure!(
            text.matches("$ref").count() <= MOST_REFERENCES,
            "it holds more than the limit of 200,000 references; leave out the paths that are not to be tested"
        );
        let is_json = text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
        let document = document::parse(text, if is_json { Syntax::Json } else { Syntax::Yaml }, Kind::Foreign)?;
        ensure!(document.get("openapi").or(document.get("swagger")).is_some(), NO_CONTRACT);
        Ok(Self(document, OnceLock::new()))
    }

    /// The path that its operations are under. Its hosts are never used, since they may be production's.
    pub fn base_path(&self) -> String {
        let written = self.0["basePath"].as_str().or(self.0["servers"][0]["url"].as_str()).unwrap_or_default();
        let after_host =
            written.split_once("://").map_or(written, |(_, rest)| rest.find('/').map_or("", |at| &rest[at..]));
        let is_usable = after_host.starts_with('/') && !after_host.contains('{');
        if is_usable { after_host.trim_end_matches('/') } else { "" }.into()
    }

    /// Each as its method and its path.
    pub fn operations(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.0["paths"].as_object().into_iter().flatten().flat_map(|(path, item)| {
            let declared = METHODS.iter().filter(|method| item[method.to_lowercase()].is_object());
            declared.map(|method| (*method, path.as_str()))
        })
    }

    pub fn entry(&self, method: &str, path: &str) -> Entry<'_> {
        let path_item = &self.0["paths"][path];
        Entry { contract: self, path_item, operation: &path_item[method.to_lowercase()] }
    }

    /// Whether it accepts an HTTP authentication scheme, such as `basic`.
    pub fn accepts(&self, scheme: &str) -> bool {
        let schemes = self.0.get("securityDefinitions").unwrap_or(&self.0["components"]["securitySchemes"]);
        let is_it = |name: &Value| name.as_str().is_some_and(|name| name.eq_ignore_ascii_case(scheme));
        schemes.as_object().into_iter().flatten().any(|(_, it)| is_it(&it["type"]) || is_it(&it["scheme"]))
    }

    fn follow<'c>(&'c self, value: &'c Value) -> &'c Value {
        schema::referent(&self.0, value).unwrap_or(value)
    }
}

impl Entry<'_> {
    pub fn is_secured(&self) -> bool {
        // A blanket requirement with no exception, not even for signing in, only lists the schemes that are accepted.
        let tells_apart = || {
            self.contract
                .operations()
                .any(|(method, path)| self.contract.entry(method, path).operation.get("security").is_some())
        };
        let blanket = || self.contract.0.get("security").filter(|_| *self.contract.1.get_or_init(tells_apart));
        let requirements = self.operation.get("security").or_else(blanket).unwrap_or(&Value::Null);
        let names_a_scheme = |it: &Value| it.as_object().is_some_and(|schemes| !schemes.is_empty());
        requirements.as_array().is_some_and(|all| !all.is_empty() && all.iter().all(names_a_scheme))
    }

    /// Those in the path and the query.
    pub fn parameters(&self) -> Vec<Parameter> {
        let parameter = |written: &Value| {
            let place = match written["in"].as_str()? {
                "path" => Place::Path,
                "query" => Place::Query,
                _ => return None,
            };
            let mut schema = self.inlined(written.get("schema").unwrap_or(written));
            schema.as_object_mut()?.extend(written.get("example").map(|it| ("example".into(), it.clone())));
            let (name, required) = (written["name"].as_str()?.into(), written["required"] == true);
            Some(Parameter { name, place, required, schema, value: None })
        };
        self.written_parameters().filter_map(parameter).collect()
    }

    /// The schema of its request body, and whether that is sent as a form.
    pub fn body(&self) -> Option<(Value, bool)> {
        let content = &self.contract.follow(&self.operation["requestBody"])["content"];
        let in_swagger = || self.written_parameters().find(|it| it["in"] == "body").map(|it| &it["schema"]);
        let as_json = json_schema(content).or_else(in_swagger).map(|schema| (self.inlined(schema), false));
        as_json.or_else(|| Some((self.inlined(content["application/x-www-form-urlencoded"].get("schema")?), true)))
    }

    /// `None` if there is no schema for that status.
    pub fn violations(&self, status: u16, body: &Value) -> Option<Vec<Violation>> {
        let responses = &self.operation["responses"];
        let response = [status.to_string(), format!("{}XX", status / 100)].iter().find_map(|key| responses.get(key))?;
        let response = self.contract.follow(response);
        let schema = schema::inline(&self.contract.0, json_schema(&response["content"]).or(response.get("schema"))?)?;
        let mut violations = schema::violations(&schema, body)?;
        // Swagger 2 has no way to say that a value may be null.
        violations.retain(|it| it.kind != "null" || self.contract.0.get("swagger").is_none());
        Some(violations)
    }

    fn written_parameters(&self) -> impl Iterator<Item = &Value> {
        let lists = [&self.operation["parameters"], &self.path_item["parameters"]];
        lists.into_iter().filter_map(Value::as_array).flatten().map(|it| self.contract.follow(it))
    }

    fn inlined(&self, schema: &Value) -> Value {
        schema::inline(&self.contract.0, schema).unwrap_or_else(|| Value::Object(Default::default()))
    }
}

fn json_schema(content: &Value) -> Option<&Value> {
    content
        .as_object()?
        .iter()
        .find(|(media_type, _)| media_type.contains("json") || *media_type == "*/*")?
        .1
        .get("schema")
}
