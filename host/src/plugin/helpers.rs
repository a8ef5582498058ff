//! Pure helpers that would make every component large if each carried its own.

use super::bindings::host;
use super::sandbox::Guest;
use crate::model::page::{Document, HtmlField};
use crate::model::pattern::UrlPattern;
use parking_lot::Mutex;
use regex::Regex;
use serde_json::{Map, Value};
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};
use url::Url;
use wasmtime::Result;

const MOST_CACHED: usize = 256;
const MOST_MATCHES: usize = 10_000;
const LONGEST_EXPRESSION: usize = 4096;

/// Guests keep nothing between calls, so the host keeps what they would compile again and again.
struct Compiled<T>(LazyLock<Mutex<HashMap<String, Arc<T>>>>);

impl<T> Compiled<T> {
    const fn new() -> Self {
        Self(LazyLock::new(Mutex::default))
    }

    fn get<E: ToString>(&self, source: &str, compile: fn(&str) -> Result<T, E>) -> Result<Arc<T>, String> {
        let mut cache = self.0.lock();
        if cache.len() >= MOST_CACHED {
            cache.clear();
        }
        if !cache.contains_key(source) {
            cache.insert(source.into(), Arc::new(compile(source).map_err(|error| error.to_string())?));
        }
        Ok(cache[source].clone())
    }
}

/// A script runs from its start for each action, and reads the same answers each time. By source and address.
static DOCUMENTS: std::sync::LazyLock<Mutex<indexmap::IndexMap<(String, String), host::Html>>> =
    std::sync::LazyLock::new(Mutex::default);
const MOST_DOCUMENTS: usize = 128;
static REGEXES: Compiled<Regex> = Compiled::new();
static PATTERNS: Compiled<UrlPattern> = Compiled::new();
static PROGRAMS: Compiled<cel::Program> = Compiled::new();

impl host::Host for Guest {
    fn topics(&mut self, text: String) -> Result<Vec<String>> {
        Ok(self.scope.lexicon.concepts(&text).into_iter().collect())
    }

    fn setting(&mut self, key: String) -> Result<Option<String>> {
        Ok(self.scope.settings.get(&key).map(|value| value.as_str().map_or_else(|| value.to_string(), Into::into)))
    }

    fn read_html(&mut self, source: String, url: String) -> Result<host::Html> {
        let key = (source, url);
        if let Some(html) = DOCUMENTS.lock().get(&key) {
            return Ok(html.clone());
        }
        let (document, url) = (Document::parse(&key.0), &key.1);
        let field = |HtmlField { name, kind, value, choices }| host::HtmlField { name, kind, value, choices };
        let html = host::Html {
            title: document.title(),
            text: document.text(),
            addresses: url::Url::parse(url).map(|base| document.addresses(&base)).unwrap_or_default(),
            fields: document.fields().into_iter().map(field).collect(),
        };
        let mut known = DOCUMENTS.lock();
        if known.len() == MOST_DOCUMENTS {
            known.shift_remove_index(0);
        }
        Ok(known.entry(key).or_insert(html).clone())
    }

    fn find_all(&mut self, pattern: String, text: String) -> Result<Result<Vec<Vec<String>>, String>> {
        let groups =
            |found: regex::Captures| found.iter().map(|group| group.map_or("", |it| it.as_str()).into()).collect();
        Ok(REGEXES
            .get(&pattern, Regex::new)
            .map(|regex| regex.captures_iter(&text).take(MOST_MATCHES).map(groups).collect()))
    }

    fn url_matches(&mut self, pattern: String, method: String, url: String) -> Result<Result<bool, String>> {
        Ok(PATTERNS
            .get(&pattern, UrlPattern::new)
            .map(|it| Url::parse(&url).is_ok_and(|url| it.matches(&method, &url))))
    }

    fn evaluate(&mut self, expression: String, variables: Option<String>) -> Result<Result<String, String>> {
        Ok(evaluate(&expression, variables.as_deref()))
    }

    fn unknown_words(&mut self, mut words: Vec<String>) -> Result<Vec<String>> {
        words.retain(|word| random_word::all(random_word::Lang::En).binary_search(&word.as_str()).is_err());
        Ok(words)
    }

    fn log(&mut self, message: String) -> Result<()> {
        self.scope.activity.lock().log(&message);
        Ok(())
    }

    fn report_panic(&mut self, message: String) -> Result<()> {
        self.panic = Some(message);
        Ok(())
    }
}

fn evaluate(expression: &str, variables: Option<&str>) -> Result<String, String> {
    if expression.len() > LONGEST_EXPRESSION {
        return Err(format!("the expression is longer than the limit of {LONGEST_EXPRESSION} bytes"));
    }
    let program = PROGRAMS.get(expression, cel::Program::compile)?;
    let Some(variables) = variables else { return Ok("null".into()) };
    let mut context = cel::Context::default();
    context.add_function("near", near).map_err(|error| error.to_string())?;
    for (name, value) in serde_json::from_str::<Map<_, _>>(variables).map_err(|error| error.to_string())? {
        context.add_variable_from_value(name, to_cel(value));
    }
    let result = program.execute(&context).map_err(|error| error.to_string())?;
    result.json().map(|json| json.to_string()).map_err(|error| error.to_string())
}

/// Equal to the cent, since sums of doubles are not exact.
fn near(first: cel::Value, second: cel::Value) -> Result<bool, cel::ExecutionError> {
    let number = |value| match value {
        cel::Value::Int(whole) => Ok(whole as f64),
        cel::Value::Float(number) => Ok(number),
        _ => Err(cel::ExecutionError::function_error("near", "it takes two numbers")),
    };
    Ok((number(first)? - number(second)?).abs() < 0.0051)
}

/// The crate's own conversion makes whole numbers unsigned, and CEL does not add those to plain literals.
fn to_cel(value: Value) -> cel::Value {
    match value {
        Value::Null => cel::Value::Null,
        Value::Bool(flag) => flag.into(),
        Value::Number(number) => number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Into::into),
        Value::String(text) => text.into(),
        Value::Array(items) => items.into_iter().map(to_cel).collect::<Vec<_>>().into(),
        Value::Object(map) => {
            map.into_iter().map(|(key, value)| (key, to_cel(value))).collect::<HashMap<_, _>>().into()
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_english_words_are_sorted_for_a_binary_search() {
        assert!(random_word::all(random_word::Lang::En).is_sorted());
    }
}
