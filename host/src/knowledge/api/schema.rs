//! The schemas of a contract as plain JSON Schema, and how a value differs from one.

use crate::model::http::MASK;
use jsonschema::error::ValidationErrorKind;
use serde_json::{Map, Value, json};

/// Schemas that refer to each other would grow without bound.
const DEEPEST_REFERENCE: usize = 4;
const MOST_VIOLATIONS: usize = 50;
/// The keywords that mean the same in every version of OpenAPI, and those that a sample is made from.
const KEPT: &[&str] = &[
    "type",
    "enum",
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "pattern",
    "format",
    "example",
    "default",
    "readOnly",
    "writeOnly",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    pub path: String,
    pub kind: &'static str,
    pub message: String,
}

pub fn referent<'d>(document: &'d Value, value: &Value) -> Option<&'d Value> {
    document.pointer(value["$ref"].as_str()?.strip_prefix('#')?)
}

/// A schema with its references followed and its `allOf` merged. What cannot be followed accepts anything.
pub fn inline(document: &Value, schema: &Value) -> Value {
    Value::Object(inline_within(document, schema, 0))
}

fn inline_within(document: &Value, schema: &Value, depth: usize) -> Map<String, Value> {
    let nested = |inner: &Value| Value::Object(inline_within(document, inner, depth));
    let mut plain = match referent(document, schema) {
        Some(named) if depth < DEEPEST_REFERENCE => inline_within(document, named, depth + 1),
        _ => Map::new(),
    };
    for (key, value) in schema.as_object().into_iter().flatten() {
        match (key.as_str(), value) {
            ("properties", Value::Object(properties)) => {
                merge(&mut plain, key, properties.iter().map(|(name, it)| (name, nested(it))).collect());
            }
            ("items" | "additionalProperties", Value::Object(_)) => merge(&mut plain, key, nested(value)),
            ("oneOf" | "anyOf", Value::Array(choices)) => {
                merge(&mut plain, "anyOf", choices.iter().map(nested).collect())
            }
            ("allOf", Value::Array(parts)) => {
                let entries = parts.iter().flat_map(|part| inline_within(document, part, depth));
                entries.for_each(|(key, value)| merge(&mut plain, &key, value));
            }
            ("required", Value::Array(_)) => merge(&mut plain, key, value.clone()),
            _ if KEPT.contains(&key.as_str()) && (key != "type" || value != "file") => {
                merge(&mut plain, key, value.clone())
            }
            _ => {}
        }
    }
    if schema["nullable"] == true || schema["x-nullable"] == true {
        plain.entry("type").and_modify(|kind| *kind = json!([kind, "null"]));
        plain.get_mut("enum").and_then(Value::as_array_mut).into_iter().for_each(|choices| choices.push(Value::Null));
    }
    plain
}

fn merge(schema: &mut Map<String, Value>, key: &str, value: Value) {
    match (schema.get_mut(key), value) {
        (Some(Value::Object(known)), Value::Object(more)) => known.extend(more),
        (Some(Value::Array(known)), Value::Array(more)) if key == "required" => {
            known.retain(|name| !more.contains(name));
            known.extend(more);
        }
        (_, value) => drop(schema.insert(key.into(), value)),
    }
}

/// `None` if the schema is not valid.
pub fn violations(schema: &Value, body: &Value) -> Option<Vec<Violation>> {
    let validator = jsonschema::draft202012::options().should_validate_formats(false).build(schema).ok()?;
    let violation = |error: jsonschema::ValidationError| {
        let steps = error.instance_path().as_str().split('/');
        let path =
            steps.map(|step| if step.parse::<usize>().is_ok() { "*" } else { step }).collect::<Vec<_>>().join("/");
        let kind = match error.kind() {
            ValidationErrorKind::Required { property } => {
                let own = error.schema_path().as_str().trim_end_matches("/required");
                let declared = &schema.pointer(own)?["properties"][property.as_str()?];
                (declared["writeOnly"] != true).then_some("missing")?
            }
            _ if error.instance().is_null() => "null",
            _ if error.instance().as_ref() == MASK => return None,
            _ => "mismatch",
        };
        Some(Violation { path, kind, message: format!("{:.160}", error.to_string()) })
    };
    let mut found: Vec<_> = validator.iter_errors(body).take(MOST_VIOLATIONS).filter_map(violation).collect();
    undeclared(schema, body, "", &mut found);
    Some(found)
}

fn undeclared(schema: &Value, value: &Value, path: &str, found: &mut Vec<Violation>) {
    if let Some(first) = value.get(0) {
        return undeclared(&schema["items"], first, &format!("{path}/*"), found);
    }
    let is_closed = schema.get("properties").is_some() && schema.get("additionalProperties").is_none();
    for (name, inner) in value.as_object().into_iter().flatten().filter(|_| is_closed) {
        let path = format!("{path}/{name}");
        match schema["properties"].get(name) {
            Some(declared) => undeclared(declared, inner, &path, found),
            None => found.push(Violation { path, kind: "undeclared", message: format!("\"{name}\" is not declared") }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_nullables_and_cycles_are_understood() {
        let document = json!({ "node": { "allOf": [
            { "required": ["id", "secret"], "properties": { "id": { "type": "integer" }, "secret": { "writeOnly": true } } },
            { "properties": { "next": { "$ref": "#/node" }, "note": { "type": "string", "nullable": true } } },
        ] } });
        let schema = inline(&document, &json!({ "type": "array", "items": { "$ref": "#/node" } }));
        let found = |body| violations(&schema, &body).unwrap().into_iter().map(|it| format!("{} {}", it.kind, it.path));
        assert_eq!(found(json!([{ "id": 1, "note": null, "next": { "id": 2 } }])).count(), 0);
        assert!(found(json!([{ "id": "1", "cost": 3 }, {}])).eq([
            "mismatch /*/id",
            "missing /*",
            "undeclared /*/cost"
        ]));
    }
}
