//! A schema of a contract that stands by itself, for samples and for plugins.

use crate::model::page::decoded;
use serde_json::{Map, Value, json};

/// Schemas that refer to each other would grow without bound.
const DEEPEST_REFERENCE: usize = 4;
/// How many values a schema may hold once its references are followed. It is followed less deep until it fits.
const USUAL_SIZE: usize = 20_000;
/// The same when only its own references are followed.
const LARGEST_SIZE: usize = 200_000;
/// The keywords that mean the same in every version of OpenAPI, and those that a sample is made from.
const KEPT: &[&str] = &[
    "type",
    "enum",
    "const",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "contentMediaType",
    "examples",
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
    "deprecated",
];

pub fn referent<'d>(document: &'d Value, value: &Value) -> Option<&'d Value> {
    document.pointer(&decoded(value["$ref"].as_str()?.strip_prefix('#')?))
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
            // This is how version 3.1 says that a value may be null.
            ("oneOf" | "anyOf", Value::Array(choices))
                if let Some(one) = choices.iter().find(|it| it["type"] != "null")
                    && choices.len() == 2
                    && choices.iter().any(|it| it["type"] == "null") =>
            {
                let entries = inline_within(document, one, depth, room)?;
                entries.into_iter().for_each(|(key, value)| merge(&mut plain, &key, value));
            }
            ("oneOf" | "anyOf", Value::Array(choices)) => {
                merge(&mut plain, "anyOf", choices.iter().map(|it| nested(it, room)).collect::<Option<_>>()?)
            }
            ("allOf", Value::Array(parts)) => {
                for part in parts {
                    let entries = inline_within(document, part, depth, room)?;
                    entries.into_iter().for_each(|(key, value)| merge(&mut plain, &key, value));
                }
            }
            // Swagger 2 has no keyword for it.
            ("description", Value::String(text)) if text.to_lowercase().contains("deprecated") => {
                merge(&mut plain, "deprecated", true.into());
            }
            _ if is_kept || (key == "required" && value.is_array()) => {
                *room = room.checked_sub(size(value))?;
                merge(&mut plain, key, value.clone());
            }
            _ => {}
        }
    }
    if schema["nullable"] == true || schema["x-nullable"] == true {
        plain.get_mut("type").filter(|it| it.is_string()).into_iter().for_each(|kind| *kind = json!([kind, "null"]));
        plain.get_mut("enum").and_then(Value::as_array_mut).into_iter().for_each(|choices| choices.push(Value::Null));
    }
    Some(plain)
}

pub fn merge(schema: &mut Map<String, Value>, key: &str, value: Value) {
    match (schema.get_mut(key), value) {
        (Some(Value::Object(known)), Value::Object(more)) => known.extend(more),
        (Some(Value::Array(known)), Value::Array(more)) if key == "required" => {
            known.retain(|name| !more.contains(name));
            known.extend(more);
        }
        (_, value) => drop(schema.insert(key.into(), value)),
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
        assert_eq!(schema["properties"]["link3"]["properties"]["id"]["type"], "integer");
    }
}
