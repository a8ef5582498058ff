//! A GraphQL schema as an OpenAPI document, with an operation for each query and mutation.

mod schema;

pub use schema::INTROSPECTION;

use crate::model::rpc::{self, Input, Resource, Template};
use anyhow::{Result, ensure};
use indexmap::IndexMap;
use regex::Regex;
use schema::{Field, Schema};
use serde_json::{Value, json};

pub(super) const ADDRESS: &str = "x-explore-address";
pub(super) const TEMPLATE: &str = "x-explore-template";
/// A payload may hold a connection, whose edges hold the records.
const DEEPEST_SELECTION: usize = 4;
/// Servers limit what one query may cost.
const MOST_RELATIONS: usize = 8;

pub(super) fn is_a_schema(text: &str) -> bool {
    let pattern = |it| Regex::new(it).expect("the pattern is fixed");
    !text.trim_start().starts_with('{')
        && !pattern(r#"(?m)^["']?(?:openapi|swagger)["']? *:"#).is_match(text)
        && pattern(r"(?m)^\s*(?:extend )?(?:type \w+|schema)[^:\n]*\{").is_match(text)
}

pub(super) fn from_schema(text: &str) -> Result<Value> {
    let schema = Schema::parse(text)?;
    ensure!(schema.types.contains_key(&schema.query), "the schema has no `type Query`; give the file that has it");
    Ok(schema.as_a_contract())
}

pub(super) fn from_introspection(answer: &Value) -> Option<Value> {
    Schema::introspected(answer).map(|it| it.as_a_contract())
}

impl Schema {
    fn as_a_contract(&self) -> Value {
        let roots = [(&self.query, false), (&self.mutation, true)].into_iter().flat_map(|(name, writes)| {
            let fields = self.types.get(name).into_iter().flat_map(|it| &it.fields);
            fields.filter(|it| !it.name.starts_with('_')).map(move |it| (it, writes))
        });
        let mut paths = json!({});
        for (root, writes) in roots {
            let (resource, operation) = self.operation(root, writes);
            paths[format!("{}?{}={}", resource.path, rpc::NAME, root.name)][resource.method.to_lowercase()] = operation;
        }
        let schemas = self.types.iter().map(|(name, it)| match it.values.is_empty() {
            true => (name, self.object_of(it.fields.iter())),
            false => (name, json!({ "type": "string", "enum": it.values })),
        });
        let components = json!({ "schemas": Value::from_iter(schemas) });
        json!({ "openapi": "3.1.0", "servers": [{ "url": "/graphql" }], "paths": paths, "components": components })
    }

    fn operation(&self, root: &Field, writes: bool) -> (Resource, Value) {
        let members = |it: &Field| self.types.get(it.type_name()).map(|it| &it.fields[..]).filter(|it| !it.is_empty());
        let objects: Vec<_> =
            root.arguments.iter().filter(|it| !it.of_type.contains('[') && members(it).is_some()).collect();
        let wrapper = objects.first().filter(|it| objects.len() == 1 && (writes || it.is_required()));
        let mut fields = IndexMap::new();
        for argument in &root.arguments {
            let within = members(argument).filter(|_| wrapper.is_some_and(|it| it.name == argument.name));
            for field in within.unwrap_or(std::slice::from_ref(argument)) {
                let schema = self.json_schema(&field.of_type);
                let is_text = schema["type"] == "string"
                    || self.types.get(field.type_name()).is_some_and(|it| !it.values.is_empty());
                let is_text = is_text && !field.of_type.contains('[');
                fields.insert(
                    field.name.clone(),
                    (field, Input { variable: argument.name.clone(), is_within: within.is_some(), is_text }),
                );
            }
        }
        let resource = Resource::of(&root.name, writes, fields.keys());
        let is_the_id = |it: &Field| resource.id.as_ref() == Some(&it.name);
        let parameter = |it: &Field| {
            let (name, place) = if is_the_id(it) { ("id", "path") } else { (it.name.as_str(), "query") };
            let content = json!({ "application/json": { "schema": self.json_schema(&it.of_type) } });
            json!({ "name": name, "in": place, "required": it.is_required(), "content": content })
        };
        let (parameters, in_the_body): (Vec<_>, Vec<_>) =
            fields.values().map(|it| it.0).partition(|it| is_the_id(it) || !writes);
        let template = Template {
            document: self.document(root, writes),
            inputs: fields.iter().map(|(name, it)| (name.clone(), it.1.clone())).collect(),
            id: resource.id.clone(),
            ..Template::default()
        };
        let mut operation =
            json!({ TEMPLATE: template, "parameters": Value::from_iter(parameters.into_iter().map(parameter)) });
        if !in_the_body.is_empty() {
            operation["requestBody"]["content"]["application/json"]["schema"] = self.object_of(in_the_body.into_iter());
        }
        (resource, operation)
    }

    /// Every argument is a variable, and one that is not given counts as left out.
    fn document(&self, root: &Field, writes: bool) -> String {
        let list = |spell: &dyn Fn(&Field) -> String| match root.arguments.is_empty() {
            true => String::new(),
            false => format!("({})", Vec::from_iter(root.arguments.iter().map(spell)).join(", ")),
        };
        let variable_type = |it: &Field| match it.of_type.as_str() {
            written if it.has_a_default => written.trim_end_matches('!').into(),
            // Many servers give no list without its size.
            "Int" if it.name == "first" => "Int = 50".into(),
            written => written.to_string(),
        };
        let variables = list(&|it| format!("${}: {}", it.name, variable_type(it)));
        let (arguments, selection) =
            (list(&|it| format!("{0}: ${0}", it.name)), self.selection(root.type_name(), 0, false));
        format!(
            "{} {1}{variables} {{ {1}{arguments}{selection} }}",
            if writes { "mutation" } else { "query" },
            root.name
        )
    }

    /// The plain fields of a record, and the ids of those that it refers to.
    fn selection(&self, type_name: &str, depth: usize, is_referred_to: bool) -> String {
        let Some(of_type) = self.types.get(type_name).filter(|it| it.values.is_empty()) else { return String::new() };
        let has_an_id = |name: &str| self.types.get(name).is_some_and(|it| it.fields.iter().any(|it| it.name == "id"));
        if of_type.fields.is_empty() {
            let member = of_type.members.iter().find(|it| has_an_id(it)).or(of_type.members.first());
            let member = member.map(|it| format!(" ... on {it}{}", self.selection(it, depth + 1, is_referred_to)));
            return format!(" {{ __typename{} }}", member.unwrap_or_default());
        } else if is_referred_to && has_an_id(type_name) {
            return " { id }".into();
        }
        let is_plain = |it: &&Field| self.types.get(it.type_name()).is_none_or(|it| !it.values.is_empty());
        let offered =
            || of_type.fields.iter().filter(|it| it.arguments.iter().all(|it| !it.is_required() && it.name != "first"));
        let is_a_relation = |it: &&Field| !is_plain(it) && it.type_name() != self.query && depth < DEEPEST_SELECTION;
        let relation = |it: &Field| {
            let is_referred_to = is_referred_to || has_an_id(type_name);
            format!(
                "{}{}",
                it.name,
                self.selection(it.type_name(), depth + 1 + usize::from(is_referred_to), is_referred_to)
            )
        };
        let relations = offered().filter(is_a_relation).take(MOST_RELATIONS).map(relation);
        let fields: Vec<_> = offered().filter(is_plain).map(|it| it.name.clone()).chain(relations).collect();
        format!(" {{ {} }}", if fields.is_empty() { "__typename".into() } else { fields.join(" ") })
    }

    fn object_of<'f>(&self, fields: impl Iterator<Item = &'f Field> + Clone) -> Value {
        let properties = Value::from_iter(fields.clone().map(|it| (&it.name, self.json_schema(&it.of_type))));
        let required = Vec::from_iter(fields.filter(|it| it.is_required()).map(|it| &it.name));
        json!({ "type": "object", "properties": properties, "required": required })
    }

    fn json_schema(&self, of_type: &str) -> Value {
        let name = of_type.trim_end_matches('!');
        if let Some(item) = name.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            return json!({ "type": "array", "items": self.json_schema(item) });
        }
        match name {
            "Int" => json!({ "type": "integer" }),
            "Float" => json!({ "type": "number" }),
            "Boolean" => json!({ "type": "boolean" }),
            "String" => json!({ "type": "string" }),
            "ID" => json!({ "type": "string", "example": "1" }),
            _ if self.types.contains_key(name) => json!({ "$ref": format!("#/components/schemas/{name}") }),
            // Only its name says what a scalar of the app's own takes.
            _ => json!({ "format": crate::model::written::words_of(name).join("-") }),
        }
    }
}
