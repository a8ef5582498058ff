//! How an answer differs from its schema.

use super::entry::is_json;
use super::{Contract, Entry};
use crate::config::secrets::is_secret_header;
use crate::model::http::{MASK, Violation};
use crate::model::page::decoded;
use jsonschema::error::ValidationErrorKind;
use jsonschema::{Draft, Registry, ValidationError, Validator};
use parking_lot::Mutex;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

const LOCATION: &str = "https://explore.invalid/contract";
const POINTER: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'~').remove(b'-').remove(b'_').remove(b'.');
const TYPES: &[&str] = &["array", "boolean", "integer", "null", "number", "object", "string"];
const MOST_VIOLATIONS: usize = 50;

/// A validator and the schema with its references followed, or why there is none.
type Compiled = Result<(Validator, Value), String>;

/// Each is made when it is first needed, so that a large contract loads at once.
#[derive(Default)]
pub(super) struct Validators {
    registry: OnceLock<Result<Registry<'static>, String>>,
    by_schema: Mutex<HashMap<String, Arc<Compiled>>>,
}

impl Entry<'_> {
    /// Or says why it cannot be checked. `media_type` is the answer's own.
    pub fn violations(&self, status: u16, media_type: &str, body: &Value) -> Result<Vec<Violation>, String> {
        let schema = self.response(status).and_then(|it| schema_for(it, media_type));
        let schema = schema.ok_or_else(|| format!("the contract has no schema for {status} in {media_type}"))?;
        let compiled = self.contract.compiled(schema);
        let (validator, inlined) =
            compiled.as_ref().as_ref().map_err(|it| format!("its schema cannot be used: {it}"))?;
        // Swagger 2 has no way to say that a value may be null.
        let counts = |it: &Violation| it.kind != "null" || !self.contract.is_swagger();
        let found = validator.iter_errors(body).filter_map(|it| violation(&it, inlined)).filter(counts);
        let mut found: Vec<_> = found.take(MOST_VIOLATIONS).collect();
        undeclared(inlined, body, "", &mut found);
        Ok(found)
    }
}

fn schema_for<'c>(response: &'c Value, media_type: &str) -> Option<&'c Value> {
    let Some(content) = response["content"].as_object() else { return response.get("schema") };
    let essence = |kind: &str| kind.split(';').next().unwrap_or_default().trim().to_lowercase();
    let declared = |wanted: &str| content.iter().find(|(kind, _)| essence(kind) == wanted);
    let mut in_json = content.iter().filter(|(kind, _)| is_json(kind));
    let only = in_json.next().filter(|_| in_json.next().is_none());
    [&essence(media_type), "application/*", "*/*"].into_iter().find_map(declared).or(only)?.1.get("schema")
}

impl Contract {
    fn compiled(&self, schema: &Value) -> Arc<Compiled> {
        let register = || {
            let registry = Registry::new().draft(Draft::Draft202012).add(LOCATION, standard(&self.document, false));
            registry.and_then(|it| it.prepare()).map_err(|it| it.to_string())
        };
        let compile = || {
            let registry = self.validators.registry.get_or_init(register).as_ref().map_err(Clone::clone)?;
            let options = jsonschema::draft202012::options().should_validate_formats(false).with_registry(registry);
            let validator = options.build(&standard(schema, false)).map_err(|it| format!("{:.200}", it.to_string()))?;
            Ok((validator, self.inlined(schema)))
        };
        self.validators.by_schema.lock().entry(schema.to_string()).or_insert_with(|| compile().into()).clone()
    }
}

/// A part of a contract of any version as JSON Schema 2020-12. `holds_names` is set where keys are no keywords.
fn standard(value: &Value, holds_names: bool) -> Value {
    let Value::Object(written) = value else {
        return value
            .as_array()
            .map_or_else(|| value.clone(), |items| items.iter().map(|it| standard(it, false)).collect());
    };
    if holds_names {
        return written.iter().map(|(name, it)| (name, standard(it, false))).collect();
    }
    let mut schema: Map<_, _> = written.iter().filter_map(|(key, it)| keyword(key, it, value)).collect();
    if ["nullable", "x-nullable"].iter().any(|key| value[key] == true) {
        // Its properties stay in place, since a reference may lead into them.
        let for_any_type = ["type", "enum", "const", "$ref", "allOf", "anyOf"];
        let unless_null: Map<_, _> = for_any_type.iter().filter_map(|key| schema.shift_remove_entry(*key)).collect();
        schema.extend([("if".into(), json!({ "type": "null" })), ("else".into(), unless_null.into())]);
    }
    schema.into()
}

fn keyword(key: &str, value: &Value, schema: &Value) -> Option<(String, Value)> {
    let is_a_type = |it: &Value| it.as_str().is_some_and(|it| TYPES.contains(&it));
    let is_exclusive = |limit: &str| schema[format!("exclusiveM{}", &limit[1..])] == true;
    Some(match (key, value) {
        ("$id" | "$schema" | "$recursiveAnchor" | "description" | "example" | "examples", _) => return None,
        // What a schema does not list is reported apart, since contracts often leave fields out.
        ("additionalProperties" | "unevaluatedProperties", Value::Bool(false)) => return None,
        ("exclusiveMinimum" | "exclusiveMaximum" | "required", Value::Bool(_)) | ("items", Value::Array(_)) => {
            return None;
        }
        ("type", Value::String(_)) if !is_a_type(value) => return None,
        ("minimum" | "maximum", _) if is_exclusive(key) => (format!("exclusiveM{}", &key[1..]), value.clone()),
        ("$ref", Value::String(reference)) => {
            let pointer = decoded(reference.trim_start_matches('#'));
            (key.into(), format!("{LOCATION}#{}", utf8_percent_encode(&pointer, POINTER)).into())
        }
        ("required", Value::Array(names)) => {
            let is_returned = |name: &&str| schema["properties"][name]["writeOnly"] != true;
            let names = indexmap::IndexSet::<_>::from_iter(names.iter().filter_map(Value::as_str).filter(is_returned));
            (key.into(), names.into_iter().collect())
        }
        ("enum" | "const", _) => (key.into(), value.clone()),
        // The choices of real contracts often overlap.
        ("oneOf", Value::Array(_)) => ("anyOf".into(), standard(value, false)),
        ("properties" | "patternProperties" | "schemas" | "definitions" | "$defs", _) => {
            (key.into(), standard(value, true))
        }
        _ => (key.into(), standard(value, false)),
    })
}

fn violation(error: &ValidationError, inlined: &Value) -> Option<Violation> {
    let steps = error.instance_path().as_str().split('/');
    let steps: Vec<_> = steps.map(|step| if step.parse::<usize>().is_ok() { "*" } else { step }).collect();
    let (path, value) = (steps.join("/"), error.instance());
    let kind = match error.kind() {
        ValidationErrorKind::Required { property } => {
            let own = steps[1..]
                .iter()
                .fold(inlined, |it, step| if *step == "*" { &it["items"] } else { &it["properties"][step] });
            (own["properties"][property.as_str()?]["writeOnly"] != true).then_some("missing")?
        }
        _ if value.is_null() => "null",
        // A body that was recorded first is checked with its secrets masked.
        _ if value.to_string().contains(&format!("\"{MASK}\"")) => return None,
        _ => "mismatch",
    };
    let may_be_secret =
        is_secret_header(&path) || value.to_string().len() > 80 || value.is_object() || value.is_array();
    let message = if may_be_secret { error.masked().to_string() } else { error.to_string() };
    Some(Violation { path, kind: kind.into(), message: format!("{message:.240}") })
}

fn undeclared(schema: &Value, value: &Value, path: &str, found: &mut Vec<Violation>) {
    if let Some(first) = value.get(0) {
        return undeclared(&schema["items"], first, &format!("{path}/*"), found);
    }
    let is_open = ["additionalProperties", "anyOf"].iter().any(|key| schema.get(key).is_some());
    for (name, inner) in
        value.as_object().into_iter().flatten().filter(|_| schema.get("properties").is_some() && !is_open)
    {
        let path = format!("{path}/{name}");
        match schema["properties"].get(name) {
            Some(declared) => undeclared(declared, inner, &path, found),
            None => found.push(Violation {
                path,
                kind: "undeclared".into(),
                message: format!("\"{name}\" is not declared"),
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(version: &str, schemas: Value, body: Value) -> Result<Vec<String>, String> {
        let response =
            json!({ "content": { "application/json": { "schema": { "$ref": "#/components/schemas/A%20b" } } } });
        let paths = json!({ "/a": { "get": { "responses": { "2XX": response } } } });
        let contract =
            Contract::new(json!({ "openapi": version, "paths": paths, "components": { "schemas": schemas } }));
        let found = contract.entry("GET", "/a").violations(200, "application/json", &body)?;
        Ok(found.iter().map(|it| format!("{} {}", it.kind, it.path)).collect())
    }

    #[test]
    fn references_are_followed_to_any_depth() {
        let node =
            json!({ "properties": { "id": { "type": "integer" }, "next": { "$ref": "#/components/schemas/A b" } } });
        let body = (0..9).fold(json!({ "id": "x" }), |inner, _| json!({ "next": inner }));
        assert_eq!(
            found("3.1.0", json!({ "A b": node }), body),
            Ok(vec![format!("mismatch {}/id", "/next".repeat(9))])
        );
    }

    #[test]
    fn the_keywords_of_version_3_0_are_understood() {
        let properties = json!({
            "secret": { "writeOnly": true },
            "note": { "type": "string", "enum": ["a"], "nullable": true },
            "owner": { "nullable": true, "allOf": [{ "type": "object" }] },
            "rate": { "minimum": 0, "exclusiveMinimum": true },
            "description": { "type": "string" },
        });
        let schemas = json!({ "A b": { "allOf": [{ "required": ["rate", "secret"] }, { "properties": properties }] } });
        assert_eq!(found("3.0.3", schemas.clone(), json!({ "rate": 1, "note": null, "owner": null })), Ok(Vec::new()));
        let mut wrong =
            found("3.0.3", schemas, json!({ "rate": 0, "note": "b", "description": null, "cost": 1 })).unwrap();
        wrong.sort();
        assert_eq!(wrong, ["mismatch /note", "mismatch /rate", "null /description", "undeclared /cost"]);
    }

    #[test]
    fn a_schema_that_leads_nowhere_is_no_pass() {
        assert!(found("3.1.0", json!({}), json!({})).unwrap_err().starts_with("its schema cannot be used"));
    }
}
