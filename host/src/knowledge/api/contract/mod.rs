//! An OpenAPI 3 or Swagger 2 file, or a GraphQL schema put into that form.

mod bundle;
mod entry;
mod graphql;
mod links;
mod security;
mod style;
mod validation;

pub use bundle::Bundle;
pub use entry::Entry;
pub use graphql::INTROSPECTION;
pub use style::Declared;

use super::schema;
use crate::model::http::METHODS;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::OnceLock;

/// One document that holds all that it refers to.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Contract {
    document: Value,
    /// Whether any of its operations states its own `security`.
    #[serde(skip)]
    tells_security_apart: OnceLock<bool>,
    #[serde(skip)]
    validators: validation::Validators,
}

impl Contract {
    fn new(document: Value) -> Self {
        Self { document, tells_security_apart: OnceLock::new(), validators: Default::default() }
    }

    /// The path that its operations are under. `stated` is that of `api_base`. Its own hosts are never used, since
    /// they may be production's.
    pub fn base_path(&self, stated: Option<&str>) -> String {
        let server = &self.document["servers"][0];
        let written = self.document["basePath"].as_str().or(server["url"].as_str()).unwrap_or_default();
        let variables = server["variables"].as_object().into_iter().flatten();
        let written = variables.fold(written.to_string(), |url, (name, it)| {
            url.replace(&format!("{{{name}}}"), &crate::model::envelope::text_of(&it["default"]))
        });
        let own = written.split_once("//").map_or(&*written, |(_, rest)| rest.find('/').map_or("", |at| &rest[at..]));
        let is_usable = own.starts_with('/') && !own.contains('{');
        let path = self.document[graphql::ADDRESS].as_str().or(stated).unwrap_or(if is_usable { own } else { "" });
        path.trim_end_matches('/').into()
    }

    /// Each as its method and its key among the paths.
    pub fn operations(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let paths = self.document["paths"].as_object().into_iter().flatten();
        paths.filter(|(path, _)| !path.starts_with("x-")).flat_map(move |(path, item)| {
            let declared = METHODS.iter().filter(move |method| self.follow(item)[method.to_lowercase()].is_object());
            declared.map(|method| (*method, path.as_str()))
        })
    }

    pub fn entry(&self, method: &str, path: &str) -> Entry<'_> {
        let path_item = self.follow(&self.document["paths"][path]);
        Entry { contract: self, path_item, operation: self.follow(&path_item[method.to_lowercase()]) }
    }

    /// The files that it refers to and that could not be read, each with the reason.
    pub fn unread(&self) -> impl Iterator<Item = (&String, &str)> {
        self.document[bundle::UNREAD].as_object().into_iter().flatten().filter_map(|it| Some((it.0, it.1.as_str()?)))
    }

    fn is_swagger(&self) -> bool {
        self.document.get("swagger").is_some()
    }

    /// A reference may lead to another, or back to itself.
    fn follow<'c>(&'c self, value: &'c Value) -> &'c Value {
        std::iter::successors(Some(value), |it| schema::referent(&self.document, it)).take(8).last().unwrap_or(value)
    }

    fn inlined(&self, schema: &Value) -> Value {
        schema::inline(&self.document, schema).unwrap_or_else(|| Value::Object(Default::default()))
    }
}
