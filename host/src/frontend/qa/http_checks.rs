//! Assertions about a response.

use super::{Checked, HttpResult};
use anyhow::{Context, Result, bail};
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;
use serde_json_path::JsonPath;
use sha2::Digest as _;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Assertion {
    StatusCode {
        expected: u16,
    },
    StatusCodeIn {
        expected: Vec<u16>,
    },
    JsonPath {
        path: String,
        condition: Option<String>,
        #[serde(default)]
        expected: Value,
    },
    Header {
        name: String,
        condition: Option<String>,
        #[serde(default)]
        expected: Value,
    },
    BodySize {
        condition: Option<String>,
        expected: Value,
    },
    BodyHash {
        algorithm: Option<String>,
        expected: String,
    },
    BodyContains {
        expected: String,
    },
}

/// The assertion's templates must be expanded already.
pub fn check(written: &Value, exchange: &HttpResult) -> Checked {
    Checked::of(written, evaluate(written, exchange))
}

fn evaluate(written: &Value, exchange: &HttpResult) -> Result<Checked> {
    let response = &exchange.response;
    Ok(match Assertion::deserialize(written)? {
        Assertion::StatusCode { expected } => Checked::new(response.status == expected, expected, response.status),
        Assertion::StatusCodeIn { expected } => {
            Checked::new(expected.contains(&response.status), format!("{expected:?}"), response.status)
        }
        Assertion::JsonPath { path, condition, expected } => {
            let found = value_at(&exchange.json().context("the body is not JSON")?, &path);
            let checked = compare(found.as_ref().map(text_of).as_deref(), condition.as_deref(), &expected)?;
            match found.as_ref().and_then(Value::as_array).filter(|_| condition.as_deref() == Some("contains")) {
                Some(items) => Checked { passed: items.iter().any(|it| text_of(it) == text_of(&expected)), ..checked },
                None => checked,
            }
        }
        Assertion::Header { name, condition, expected } => {
            compare(response.header(&name.to_lowercase()), condition.as_deref(), &expected)?
        }
        Assertion::BodySize { condition, expected } => {
            let size = response.body.len() as u64;
            let number = |value: &Value| value.as_u64().context("`expected` is a number, or [min, max] for `between`");
            let passed = match condition.as_deref().unwrap_or("equals") {
                "equals" => size == number(&expected)?,
                "greater_than" => size > number(&expected)?,
                "less_than" => size < number(&expected)?,
                "between" => (number(&expected[0])?..=number(&expected[1])?).contains(&size),
                other => bail!("`{other}` is not equals, greater_than, less_than or between"),
            };
            Checked::new(passed, expected, size)
        }
        Assertion::BodyHash { algorithm, expected } => {
            let hash = match algorithm.as_deref().unwrap_or("sha256") {
                "sha256" => hex::encode(sha2::Sha256::digest(&response.body)),
                "md5" => hex::encode(<md5::Md5 as md5::Digest>::digest(&response.body)),
                other => bail!("`{other}` is not sha256 or md5"),
            };
            Checked::new(hash.eq_ignore_ascii_case(&expected), expected, hash)
        }
        Assertion::BodyContains { expected } => {
            let passed = exchange.text.as_ref().context("the body is binary")?.contains(&expected);
            Checked::new(passed, expected, exchange.record.response_body.as_deref().unwrap_or_default())
        }
    })
}

fn compare(actual: Option<&str>, condition: Option<&str>, expected: &Value) -> Result<Checked> {
    let (condition, wanted) = (condition.unwrap_or("equals"), text_of(expected));
    let passed = match (condition, actual) {
        ("exists" | "not_exists", _) => {
            return Ok(Checked::new(
                actual.is_some() == (condition == "exists"),
                condition,
                actual.unwrap_or("absent"),
            ));
        }
        ("equals" | "contains" | "matches", None) => false,
        ("equals", Some(actual)) => actual == wanted,
        ("contains", Some(actual)) => actual.contains(&wanted),
        ("matches", Some(actual)) => Regex::new(&wanted)?.is_match(actual),
        _ => bail!("`{condition}` is not equals, contains, matches, exists or not_exists"),
    };
    Ok(Checked::new(passed, wanted, actual.unwrap_or("absent")))
}

fn text_of(value: &Value) -> String {
    crate::model::envelope::text_of(&with_plain_numbers(value))
}

/// 10.0 is 10, as in JavaScript.
fn with_plain_numbers(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(with_plain_numbers).collect(),
        Value::Object(fields) => fields.iter().map(|(key, it)| (key, with_plain_numbers(it))).collect(),
        _ if value.is_f64() => {
            value.as_f64().and_then(|it| it.to_string().parse::<i64>().ok()).map_or_else(|| value.clone(), Into::into)
        }
        _ => value.clone(),
    }
}

pub fn at_path(json: &Value, path: &str) -> Option<String> {
    value_at(json, path).as_ref().map(text_of)
}

/// The first value at a JSONPath. A path may also leave out `$`, index with `.0`, and end in `.length`.
fn value_at(json: &Value, path: &str) -> Option<Value> {
    let standard = JsonPath::parse(path).ok().and_then(|path| path.query(json).first());
    let pointer = |path: &str| {
        String::from_iter(
            path.split(['.', '[', ']'])
                .filter(|it| !matches!(*it, "" | "$"))
                .map(|key| format!("/{}", key.replace('~', "~0").replace('/', "~1"))),
        )
    };
    let length = || Some(json.pointer(&pointer(path.strip_suffix("length")?))?.as_array()?.len().into());
    standard.or_else(|| json.pointer(&pointer(path))).cloned().or_else(length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_read_in_both_dialects() {
        let json = serde_json::json!({ "items": [{ "id": 1, "first-name": "a" }, { "id": 2, "note": null }] });
        for (path, expected) in [
            ("$.items[1].id", Some("2")),
            ("items.0.first-name", Some("a")),
            ("$.items.length", Some("2")),
            ("$.items[?@.id == 2].note", Some("null")),
            ("$.items[2].id", None),
        ] {
            assert_eq!(at_path(&json, path).as_deref(), expected, "{path}");
        }
    }
}
