//! The fields of a request, whatever its encoding.

use regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;

/// Each value under its innermost key.
pub type Fields = Vec<(String, String)>;

/// A part's name, and its file name or its first line.
static PART: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"; name="([^"]*)"(?:; filename="([^"]*)"|\r\n\r\n([^\r]*))"#).expect("the pattern is fixed")
});

pub fn of_form(encoded: &str) -> Fields {
    url::form_urlencoded::parse(encoded.as_bytes()).into_owned().collect()
}

/// Of a body that is not JSON. One that has no fields is a single value with no key.
pub fn of_body(body: &str, content_type: Option<&str>) -> Fields {
    if content_type.is_some_and(|it| it.starts_with("multipart/")) {
        let field =
            |part: regex::Captures| (part[1].into(), part.get(2).or(part.get(3)).map_or("", |it| it.as_str()).into());
        PART.captures_iter(body).map(field).collect()
    } else if body.contains('=') || body.is_empty() {
        of_form(body)
    } else {
        vec![(String::new(), body.into())]
    }
}

/// Protocols over a socket put a number before the JSON.
pub fn json_in(body: &str, is_a_socket_message: bool) -> Option<Value> {
    let start = body.find(['{', '[']).filter(|at| is_a_socket_message || body[..*at].trim().is_empty())?;
    serde_json::from_str(&body[start..]).ok()
}

pub fn of_json(json: &Value) -> Fields {
    let mut fields = Fields::new();
    add(&mut fields, "", json);
    fields
}

fn add(fields: &mut Fields, key: &str, value: &Value) {
    match value {
        Value::Object(map) => map.iter().for_each(|(key, inner)| add(fields, key, inner)),
        Value::Array(items) => items.iter().for_each(|item| add(fields, key, item)),
        // Some protocols wrap JSON in a string.
        Value::String(text) => match json_in(text, false) {
            Some(inner) => add(fields, key, &inner),
            None => fields.push((key.into(), text.clone())),
        },
        other => fields.push((key.into(), other.to_string())),
    }
}
