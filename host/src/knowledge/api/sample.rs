//! A value that a schema accepts and that a server is likely to.

use super::ids::KnownIds;
use crate::model::mark::PLACEHOLDER;
use serde_json::{Map, Value, json};

const LONGEST_TEXT: usize = 10_000;
/// By the end of a format or a name.
const TEXTS: &[(&str, &str)] = &[
    ("date-time", "2030-04-15T10:30:00Z"),
    ("date", "2030-04-15"),
    ("dob", "1990-04-15"),
    ("uuid", "3f2b8c1e-5d4a-4e6f-9a7b-1c2d3e4f5a6b"),
    ("uri", "https://example.test/"),
    ("url", "https://example.test/"),
    ("password", "Sample-Phrase-42!"),
    ("phone", "2025550143"),
];

pub struct Sampler<'a> {
    pub ids: &'a KnownIds,
}

impl Sampler<'_> {
    pub fn value(&self, name: &str, schema: &Value) -> Value {
        let schema = schema["anyOf"].get(0).unwrap_or(schema);
        let kind = schema["type"].as_str().or(schema["type"][0].as_str());
        let lower = name.to_lowercase();
        if let Some(id) = self.ids.id_named(name) {
            return if kind == Some("string") { crate::model::written::text_of(&id).into() } else { id };
        }
        // An example may be a real account or number, or a name that must be unique.
        if lower.ends_with("email") || schema["format"] == "email" {
            return format!("sample.{PLACEHOLDER}@example.test").into();
        }
        if lower.contains("phone") || lower.contains("mobile") {
            return self.text("phone", schema).into();
        }
        let is_unique = ["slug", "username", "title"].contains(&lower.as_str()) || lower == "name";
        let stated = [&schema["example"], &schema["default"], &schema["enum"][0]].into_iter().find(|it| !it.is_null());
        match (stated.filter(|_| !is_unique || schema.get("enum").or(schema.get("pattern")).is_some()), kind) {
            (Some(value), _) => value.clone(),
            (_, Some("integer" | "number")) => {
                schema.get("minimum").filter(|it| it.as_f64() > Some(1.0)).cloned().unwrap_or(json!(1))
            }
            (_, Some("boolean")) => json!(false),
            (_, Some("array")) => json!([self.value(name.trim_end_matches('s'), &schema["items"])]),
            _ if kind == Some("object") || schema.get("properties").is_some() => self.object(schema),
            _ => self.text(&lower, schema).into(),
        }
    }

    /// The required properties, or all of them where none is.
    fn object(&self, schema: &Value) -> Value {
        let required = schema["required"].as_array();
        let is_wanted = |name: &String, inner: &Value| {
            inner["readOnly"] != true && required.map_or(name != "id", |names| names.iter().any(|it| it == name))
        };
        let properties = schema["properties"].as_object().into_iter().flatten();
        let wanted = properties.filter(|(name, inner)| is_wanted(name, inner));
        wanted.map(|(name, inner)| (name.clone(), self.value(name, inner))).collect::<Map<_, _>>().into()
    }

    fn text(&self, name: &str, schema: &Value) -> String {
        let format = schema["format"].as_str().unwrap_or_default();
        let known = [format, name].into_iter().find_map(|it| TEXTS.iter().find(|(end, _)| it.ends_with(end)));
        let text = known.map_or_else(|| format!("sample{PLACEHOLDER}"), |(_, text)| (*text).into());
        let limit = |key: &str| schema[key].as_u64().map(|length| length as usize);
        let length = text.len().max(limit("minLength").unwrap_or(0)).min(limit("maxLength").unwrap_or(500));
        text.chars().cycle().take(length.min(LONGEST_TEXT)).collect()
    }
}
