//! A value that a schema accepts and that a server is likely to.

use super::ids::KnownIds;
use crate::model::form::Pattern;
use crate::model::mark::PLACEHOLDER;
use serde_json::{Map, Value, json};

const LONGEST_TEXT: usize = 10_000;
const MOST_ITEMS: u64 = 100;
/// By the end of a format or a name.
const TEXTS: &[(&str, &str)] = &[
    ("date-time", "2030-04-15T10:30:00Z"),
    ("timestamp", "2030-04-15T10:30:00Z"),
    ("date", "2030-04-15"),
    ("time", "10:30:00"),
    ("duration", "PT1H"),
    ("dob", "1990-04-15"),
    ("uuid", "3f2b8c1e-5d4a-4e6f-9a7b-1c2d3e4f5a6b"),
    ("uuid4", "3f2b8c1e-5d4a-4e6f-9a7b-1c2d3e4f5a6b"),
    ("uri", "https://example.test/"),
    ("url", "https://example.test/"),
    ("hostname", "example.test"),
    ("ipv4", "192.0.2.1"),
    ("ipv6", "2001:db8::1"),
    ("byte", "c2FtcGxl"),
    ("decimal", "1.5"),
    ("color", "#336699"),
    ("password", "Sample-Phrase-42!"),
    ("phone", "2025550143"),
];

pub struct Sampler<'a> {
    pub ids: &'a KnownIds,
}

impl Sampler<'_> {
    pub fn value(&self, name: &str, schema: &Value) -> Value {
        let schema = &with_its_first_choice(schema);
        let kinds = crate::model::envelope::items_of(&schema["type"]);
        let kind = kinds.iter().filter_map(Value::as_str).find(|it| *it != "null");
        let lower = name.to_lowercase();
        if let Some(id) = self.ids.id_named(name).filter(|_| kind != Some("array") && schema.get("enum").is_none()) {
            return if kind == Some("string") { crate::model::written::text_of(&id).into() } else { id };
        }
        let is_free_text =
            matches!(kind, None | Some("string")) && schema.get("enum").or(schema.get("const")).is_none();
        // An example may be a real account or number, or a name that must be unique.
        if is_free_text
            && (lower.ends_with("email") || schema["format"].as_str().is_some_and(|it| it.contains("email")))
        {
            return format!("sample.{PLACEHOLDER}@example.test").into();
        }
        if is_free_text && (lower.contains("phone") || lower.contains("mobile")) {
            return text("phone", schema).into();
        }
        let is_unique = is_free_text && ["slug", "username", "title", "name"].contains(&lower.as_str());
        let stated = [&schema["const"], &schema["example"], &schema["examples"][0], &schema["default"]];
        let mut stated = stated.into_iter().chain(schema["enum"].as_array().into_iter().flatten());
        let stated = stated.find(|it| !it.is_null() && *it != "");
        match (stated.filter(|_| !is_unique && schema.get("properties").is_none()), kind) {
            (Some(value), _) => value.clone(),
            (_, Some("integer" | "number")) => number(schema, kind == Some("integer")),
            (_, Some("boolean")) => json!(false),
            (_, Some("array")) => {
                let count = schema["minItems"].as_u64().unwrap_or(1).clamp(1, MOST_ITEMS);
                vec![self.value(name.trim_end_matches('s'), &schema["items"]); count as usize].into()
            }
            _ if kind == Some("object") || schema.get("properties").is_some() => self.object(schema),
            _ => text(&lower, schema).into(),
        }
    }

    /// The required properties. Where none is, its plain texts, so that the request has a mark.
    fn object(&self, schema: &Value) -> Value {
        let required = schema["required"].as_array().filter(|it| !it.is_empty());
        let is_wanted = |name: &String, inner: &Value| {
            let refers = crate::model::written::words_of(name).last().is_some_and(|it| it == "id" || it == "ids");
            let is_plain = !refers && inner.get("properties").or(inner.get("items")).is_none();
            inner["readOnly"] != true
                && required.map_or(is_plain && inner["deprecated"] != true, |names| names.iter().any(|it| it == name))
        };
        let properties = schema["properties"].as_object().into_iter().flatten();
        let wanted = properties.filter(|(name, inner)| is_wanted(name, inner));
        wanted.map(|(name, inner)| (name.clone(), self.value(name, inner))).collect::<Map<_, _>>().into()
    }
}

/// A choice may only add to what stands beside it, such as which of its properties are required.
fn with_its_first_choice(schema: &Value) -> Value {
    let mut merged = schema.as_object().cloned().unwrap_or_default();
    let choices = merged.shift_remove("anyOf").unwrap_or_default();
    if let Some(choice) = choices.as_array().into_iter().flatten().find(|it| it["type"] != "null") {
        let Value::Object(choice) = with_its_first_choice(choice) else { return merged.into() };
        choice.into_iter().for_each(|(key, value)| super::schema::merge(&mut merged, &key, value));
    }
    merged.into()
}

fn number(schema: &Value, is_whole: bool) -> Value {
    let limit = |key: &str| schema[key].as_f64();
    let is_exclusive = |key: &str| schema[key].is_number() || schema[key] == true;
    let least = limit("exclusiveMinimum").or(limit("minimum")).unwrap_or(f64::MIN);
    let most = limit("exclusiveMaximum").or(limit("maximum")).unwrap_or(f64::MAX);
    let fits = |it: &f64| {
        (least < *it || (least == *it && !is_exclusive("exclusiveMinimum")))
            && (*it < most || (most == *it && !is_exclusive("exclusiveMaximum")))
    };
    let step = limit("multipleOf").filter(|it| *it > 0.0).unwrap_or(1.0);
    let near = [1.0, least, least + step, most, most - step].map(|it| (it / step).ceil() * step);
    let found = near.into_iter().filter(|it| it.abs() < 1e18).find(fits).unwrap_or(f64::midpoint(least, most));
    if is_whole || found.fract() == 0.0 { json!(found as i64) } else { json!(found) }
}

fn text(name: &str, schema: &Value) -> String {
    let format = schema["format"].as_str().unwrap_or_default();
    let known = [format, name].into_iter().find_map(|it| TEXTS.iter().find(|(end, _)| it.ends_with(end)));
    let text = known.map_or_else(|| format!("sample{PLACEHOLDER}"), |(_, text)| (*text).into());
    let limit = |key: &str| schema[key].as_u64().map(|length| length as usize);
    let lengths = limit("minLength").unwrap_or(0)..=limit("maxLength").unwrap_or(LONGEST_TEXT);
    // A mark needs all its letters.
    let text = text.strip_prefix("sample").filter(|_| *lengths.end() < text.len()).unwrap_or(&text);
    let length = text.len().max(*lengths.start()).min(*lengths.end()).min(LONGEST_TEXT);
    let text: String = text.chars().cycle().take(length).collect();
    let refuses_it = |it: &&str| regex::Regex::new(it).is_ok_and(|it| !it.is_match(&text));
    let Some(pattern) = schema["pattern"].as_str().filter(refuses_it).and_then(Pattern::new) else { return text };
    let examples =
        [&schema["example"], &schema["examples"][0]].into_iter().filter_map(|it| it.as_str().map(String::from));
    examples.chain(pattern.samples()).find(|it| lengths.contains(&it.chars().count())).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_keeps_to_its_schema() {
        for schema in [
            json!({ "type": "integer", "exclusiveMinimum": 10, "multipleOf": 4 }),
            json!({ "type": "integer", "minimum": -9_223_372_036_854_776_000.0, "maximum": -3 }),
            json!({ "type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1 }),
            json!({ "type": "string", "pattern": "^[A-Z]{2}-\\d{3}$" }),
            json!({ "type": ["null", "string"], "minLength": 30 }),
            json!({ "anyOf": [{ "type": "null" }, { "const": "cat" }] }),
            json!({ "type": "array", "minItems": 2, "items": { "enum": [null, "red"] } }),
            json!({ "properties": { "a": {}, "b": {} }, "anyOf": [{ "required": ["a"] }], "maxProperties": 1 }),
        ] {
            let sample = Sampler { ids: &KnownIds::default() }.value("field", &schema);
            assert!(jsonschema::is_valid(&schema, &sample) && !sample.is_null(), "{sample} for {schema}");
        }
    }
}
