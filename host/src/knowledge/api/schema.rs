//! The schemas of a contract as plain JSON Schema, and how a value differs from one.

use crate::model::http::MASK;
use jsonschema::error::ValidationErrorKind;
use serde_json::{Map, Value, json};

/// Schemas that refer to each other would grow without bound.
const DEEPEST_REFERENCE: usize = 4;
/// How many values a schema may hold once its references are followed. It is followed less deep until it fits.
const USUAL_SIZE: usize = 20_000;
/// The same when only its own references are followed.
const LARGEST_SIZE: usize = 200_000;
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

/// A schema with its references followed and its `allOf` merged. What cannot be followed accepts anything. `None` if
/// it is too large.
pub fn inline(document: &Value, schema: &Value) -> Option<Value> {
    (1..=DEEPEST_REFERENCE).rev().find_map(|depth| {
        let mut room = if depth == 1 { LARGEST_SIZE } else { USUAL_SIZE };
        inline_within(document, schema, depth, &mut room).map(Value::Object)
    })
}

/// A long text counts as several values.
fn size(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len() / 64,
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(map) => map.iter().map(|(key, inner)| key.len() / 64 + size(inner)).sum(),
        _ => 0,
    }
}

/// Follows `depth` more references, and gives up when `room` is used up.
fn inline_within(document: &Value, schema: &Value, depth: usize, room: &mut usize) -> Option<Map<String, Value>> {
    *room = room.checked_sub(1 + schema.as_object().map_or(0, Map::len))?;
    let nested = |inner: &Value, room: &mut usize| inline_within(document, inner, depth, room).map(Value::Object);
    let mut plain = match referent(document, schema) {
        Some(named) if depth > 0 => inline_within(document, named, depth - 1, room)?,
        // Its properties are not known, so none is undeclared.
        _ if schema.get("$ref").is_some() => Map::from_iter([("additionalProperties".into(), true.into())]),
        _ => Map::new(),
    };
    for (key, value) in schema.as_object().into_iter().flatten() {
        let is_kept = KEPT.contains(&key.as_str()) && (key != "type" || value != "file");
        match (key.as_str(), value) {
            ("properties", Value::Object(properties)) => {
                let inlined = properties.iter().map(|(name, it)| {
                    *room = room.checked_sub(name.len() / 64)?;
                    Some((name, nested(it, room)?))
                });
                merge(&mut plain, key, inlined.collect::<Option<_>>()?);
            }
            ("items" | "additionalProperties", Value::Object(_)) => merge(&mut plain, key, nested(value, room)?),
            ("oneOf" | "anyOf", Value::Array(choices)) => {
                merge(&mut plain, "anyOf", choices.iter().map(|it| nested(it, room)).collect::<Option<_>>()?)
            }
            ("allOf", Value::Array(parts)) => {
                for part in parts {
                    let entries = inline_within(document, part, depth, room)?;
                    entries.into_iter().for_each(|(key, value)| merge(&mut plain, &key, value));
                }
            }
            _ if is_kept || (key == "required" && value.is_array()) => {
                *room = room.checked_sub(size(value))?;
                merge(&mut plain, key, value.clone());
            }
            _ => {}
        }
    }
    if schema["nullable"] == true || schema["x-nullable"] == true {
        plain.entry("type").and_modify(|kind| *kind = json!([kind, "null"]));
        plain.get_mut("enum").and_then(Value::as_array_mut).into_iter().for_each(|choices| choices.push(Value::Null));
    }
    Some(plain)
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
    fn references_that_multiply_are_followed_less_deep() {
        let own = json!({ "$ref": "#/node" });
        let links = (0..40).map(|index| (format!("link{index}"), own.clone()));
        let properties: Value = links.chain([("id".into(), json!({ "type": "integer" }))]).collect();
        let schema = inline(&json!({ "node": { "properties": properties } }), &own).unwrap();
        assert!(size(&schema) < USUAL_SIZE);
        let found = violations(&schema, &json!({ "link3": { "id": "x", "link4": { "id": 1 } } })).unwrap();
        assert_eq!(Vec::from_iter(found.iter().map(|it| it.path.as_str())), ["/link3/id"]);
    }

    #[test]
    fn references_nullables_and_cycles_are_understood() {
        let document = json!({ "node": { "allOf": [
            { "required": ["id", "secret"], "properties": { "id": { "type": "integer" }, "secret": { "writeOnly": true } } },
            { "properties": { "next": { "$ref": "#/node" }, "note": { "type": "string", "nullable": true } } },
        ] } });
        let schema = inline(&document, &json!({ "type": "array", "items": { "$ref": "#/node" } })).unwrap();
        let found = |body| violations(&schema, &body).unwrap().into_iter().map(|it| format!("{} {}", it.kind, it.path));
        assert_eq!(found(json!([{ "id": 1, "note": null, "next": { "id": 2 } }])).count(), 0);
        assert!(found(json!([{ "id": "1", "cost": 3 }, {}])).eq([
            "mismatch /*/id",
            "missing /*",
            "undeclared /*/cost"
        ]));
    }
}
