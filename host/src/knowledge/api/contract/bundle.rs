//! Reads a contract, and puts the files that it refers to into it, so that a session stores it whole.

use super::{Contract, graphql};
use crate::config::document::{self, Kind, Syntax};
use anyhow::{Result, ensure};
use indexmap::IndexSet;
use serde_json::Value;
use url::Url;

const MOST_REFERENCES: usize = 200_000;
const MOST_FILES: usize = 5000;
const FILES: &str = "x-explore-files";
pub(super) const UNREAD: &str = "x-explore-unread";
const NO_CONTRACT: &str =
    "it is not OpenAPI 3, Swagger 2 or a GraphQL schema; give the JSON, YAML or .graphql file, not its web page";

pub struct Bundle {
    document: Value,
    /// The contract's own comes first.
    locations: IndexSet<Url>,
    read: usize,
    references: usize,
}

impl Bundle {
    pub fn new(location: Url, text: &str) -> Result<Self> {
        ensure!(!text.trim_start().starts_with('<'), NO_CONTRACT);
        let mut bundle = Self { document: Value::Null, locations: [location].into(), read: 0, references: 0 };
        let document = if graphql::is_a_schema(text) { graphql::from_schema(text)? } else { bundle.parse(text)? };
        bundle.document = graphql::from_introspection(&document).unwrap_or(document);
        ensure!(bundle.document.get("openapi").or(bundle.document.get("swagger")).is_some(), NO_CONTRACT);
        bundle.read = 1;
        Ok(bundle)
    }

    /// For a schema that its own server has given.
    pub fn served_at(mut self, url: &Url) -> Self {
        self.document[graphql::ADDRESS] = url.path().into();
        self
    }

    pub fn location(&self) -> &Url {
        &self.locations[0]
    }

    /// The next file to `add`.
    pub fn wanted(&self) -> Option<Url> {
        self.locations.get_index(self.read).cloned()
    }

    /// What rests on a file that cannot be read is listed as not checked, and the rest of the contract still serves.
    pub fn add(&mut self, text: Result<String>) -> Result<()> {
        ensure!(self.read < MOST_FILES, "it refers to more than the limit of 5,000 files; join them into one");
        match text.and_then(|it| self.parse(&it)) {
            Ok(file) => self.document[FILES][self.read.to_string()] = file,
            Err(error) if self.references > MOST_REFERENCES => return Err(error),
            Err(error) => {
                let location = &self.locations[self.read];
                let name = self.locations[0].make_relative(location).unwrap_or_else(|| location.to_string());
                self.document[UNREAD][name] = error.root_cause().to_string().into();
            }
        }
        self.read += 1;
        Ok(())
    }

    pub fn finish(self) -> Contract {
        Contract::new(self.document)
    }

    fn parse(&mut self, text: &str) -> Result<Value> {
        self.references += text.matches("$ref").count();
        ensure!(
            self.references <= MOST_REFERENCES,
            "it holds more than the limit of 200,000 references; leave out the paths that are not to be tested"
        );
        let is_json = text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
        let mut file = document::parse(text, if is_json { Syntax::Json } else { Syntax::Yaml }, Kind::Foreign)?;
        self.redirect(&mut file);
        Ok(file)
    }

    /// Points each reference at the place that its file will have.
    fn redirect(&mut self, value: &mut Value) {
        if let Some(Value::String(reference)) = value.get_mut("$ref")
            && (self.read > 0 || !reference.starts_with('#'))
        {
            let (file, fragment) = reference.split_once('#').unwrap_or((reference, ""));
            *reference = match self.locations[self.read].join(file).map(|it| self.locations.insert_full(it).0) {
                Ok(0) => format!("#{fragment}"),
                Ok(number) => format!("#/{FILES}/{number}{fragment}"),
                Err(_) => return,
            };
        }
        match value {
            Value::Array(items) => items.iter_mut().for_each(|it| self.redirect(it)),
            Value::Object(map) => map.values_mut().for_each(|it| self.redirect(it)),
            _ => {}
        }
    }
}
