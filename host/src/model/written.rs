//! Values as people write them: a lone item for a list, a number for a text.

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use regex::Regex;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::sync::LazyLock;

const SEGMENT: &AsciiSet = &CONTROLS.add(b' ').add(b'/').add(b'?').add(b'#').add(b'%');
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new("[A-Z]?[a-z]+|[A-Z]+").expect("the pattern is fixed"));

/// The words of a name such as `dueDate` or `due_date`, in lower case.
pub fn words_of(name: &str) -> Vec<String> {
    WORD.find_iter(name).map(|word| word.as_str().to_lowercase()).collect()
}

pub fn in_a_path(text: &str) -> String {
    utf8_percent_encode(text, SEGMENT).to_string()
}

/// A scalar with the spaces around it, which are part of a password.
pub fn exact_text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A scalar with no spaces around it. `- rule: text` is a sentence with a colon that YAML took for a map.
pub fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().into()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Object(map) if map.len() == 1 => {
            map.iter().find_map(|(key, rest)| Some(format!("{key}: {}", text_of(rest)?)))
        }
        _ => None,
    }
}

/// A list, or a lone item in place of one.
pub fn list<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let items = match Value::deserialize(deserializer)? {
        Value::Array(items) => items,
        lone => vec![lone],
    };
    items.into_iter().map(|item| serde_json::from_value(item).map_err(D::Error::custom)).collect()
}

pub fn strings<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let text = |item: &Value| text_of(item).ok_or_else(|| D::Error::custom(format!("expected text, found {item}")));
    let texts: Vec<String> = list::<D, Value>(deserializer)?.iter().map(text).collect::<Result<_, _>>()?;
    Ok(texts.into_iter().filter(|text| !text.is_empty()).collect())
}

/// A map of scalars, each exactly as it was typed.
pub fn texts_by_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<IndexMap<String, String>, D::Error> {
    let Value::Object(map) = Value::deserialize(deserializer)? else {
        return Err(D::Error::custom("expected names with values, as in {Room: B12}"));
    };
    let read = |(name, value): (String, Value)| match exact_text_of(&value) {
        Some(text) => Ok((name, text)),
        None => Err(D::Error::custom(format!("`{name}` takes one value; put it in quotes"))),
    };
    map.into_iter().map(read).collect()
}

/// Any scalar, read by `FromStr`, so that `25` and `"25"` are the same.
pub fn parsed<'de, D: Deserializer<'de>, T: std::str::FromStr<Err: std::fmt::Display>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    let value = Value::deserialize(deserializer)?;
    let text = text_of(&value).ok_or_else(|| D::Error::custom(format!("expected one value, found {value}")))?;
    let refuse = |problem| D::Error::custom(format!("cannot use \"{text}\": {problem}"));
    // YAML also writes `True`.
    let parse = || text.parse().or_else(|_| text.to_lowercase().parse()).map_err(refuse);
    (!text.is_empty()).then(parse).transpose()
}

/// A scalar exactly as it was typed. The error does not show it, since it may be a secret.
pub fn exact<'de, D: Deserializer<'de>, T: std::str::FromStr<Err: std::fmt::Display>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    let text = exact_text_of(&Value::deserialize(deserializer)?);
    let text = text.ok_or_else(|| D::Error::custom("expected a text; put it in quotes"))?;
    text.parse().map(Some).map_err(D::Error::custom)
}
