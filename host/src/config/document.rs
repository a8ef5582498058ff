//! The text of a YAML or JSON document as a value, within limits and with nothing in it changed or lost.

use anyhow::{Result, anyhow, bail, ensure};
use regex::Regex;
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Number, Value};
use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;

const DEEPEST_FLOW: usize = 64;
const MOST_VALUES: usize = 1_000_000;
const TOO_MANY_VALUES: &str = "it holds more than the limit of 1,000,000 keys and values; leave out what is not needed";
/// How many values and bytes a document may hold beyond its length, which only aliases can make it do.
const MOST_ALIASED_VALUES: usize = 100_000;
const MOST_ALIASED_BYTES: usize = 4 << 20;
/// Under this key is data for the app, in which a number is a number and a null counts.
pub(super) const DATA: &str = "body";

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Json,
    Yaml,
}

impl Syntax {
    /// For a text with no file name. YAML would read JSON too, but not its surrogate pairs.
    pub fn of(text: &str) -> Self {
        if serde_json::from_str::<IgnoredAny>(text).is_ok() { Self::Json } else { Self::Yaml }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A charter or an environment, where what looks like a number may be a password: `1.50` and `True` stay texts.
    Settings,
    /// Its numbers are numbers.
    Data,
    /// Data that is somebody else's to correct, so of a key that is given twice the last counts.
    Foreign,
}

/// UTF-8, or what a BOM declares.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        let line = text.split('\u{fffd}').next().unwrap_or_default().split('\n').count();
        bail!("line {line} is not valid {}; save the file as UTF-8", encoding.name());
    }
    Ok(text.into_owned())
}

pub fn parse(text: &str, syntax: Syntax, kind: Kind) -> Result<Value> {
    ensure!(!text.contains('\0'), "it holds NUL characters; save the file as UTF-8");
    let budget = Budget { length: text.len(), values: Cell::new(0), bytes: Cell::new(0), refusal: Cell::new(None) };
    let builder = Builder { budget: &budget, kind };
    let value = match syntax {
        _ if text.trim().is_empty() => Ok(Value::Null),
        Syntax::Json => parse_json(text, builder),
        Syntax::Yaml => parse_yaml(text, builder),
    };
    budget.refusal.get().map_or(value, |refusal| Err(anyhow!(refusal)))
}

fn parse_json(text: &str, builder: Builder) -> Result<Value> {
    let read = || {
        let mut document = serde_json::Deserializer::from_str(text);
        let mut value = builder.deserialize(&mut document)?;
        document.end()?;
        if builder.kind == Kind::Settings {
            Speller(&mut value, Syntax::Json).deserialize(&mut serde_json::Deserializer::from_str(text))?;
        }
        Ok(value)
    };
    read().map_err(|error: serde_json::Error| match error.is_data() {
        true => anyhow!(error),
        false => anyhow!("not valid JSON: {error}; JSON takes only double quotes, no comment and no trailing comma"),
    })
}

fn parse_yaml(text: &str, builder: Builder) -> Result<Value> {
    ensure!(flow_depth(text) <= DEEPEST_FLOW, "its brackets nest deeper than the limit of {DEEPEST_FLOW}");
    // The parser holds a whole document before it hands over the first value.
    ensure!(text.bytes().filter(|byte| b",\n[{".contains(byte)).count() <= MOST_VALUES, TOO_MANY_VALUES);
    if let Some(name) = anchor_set_twice(text) {
        bail!("the anchor `&{name}` is set twice; give each anchor a name of its own");
    }
    let mut found = None;
    for (index, document) in serde_yaml::Deserializer::from_str(text).enumerate() {
        let value = builder.deserialize(document).map_err(|error| yaml_error(text, &error))?;
        ensure!(
            value.is_null() || found.replace((index, value)).is_none(),
            "it holds several YAML documents; keep one and remove the `---` between them"
        );
    }
    let Some((index, mut value)) = found else { return Ok(Value::Null) };
    if builder.kind == Kind::Settings
        && let Some(document) = serde_yaml::Deserializer::from_str(text).nth(index)
    {
        Speller(&mut value, Syntax::Yaml).deserialize(document)?;
    }
    apply_merges(&mut value)?;
    Ok(value)
}

/// After that, the parser would give an alias the value of whichever anchor comes next.
fn anchor_set_twice(text: &str) -> Option<&str> {
    let anchor = Regex::new(r"(?:[:-] +|[\[,] *)&([\w-]+)\s").expect("the pattern is fixed");
    let names: Vec<_> = anchor.captures_iter(text).map(|it| it.extract::<1>().1[0]).collect();
    let mut seen = HashSet::new();
    names.split_last()?.1.iter().copied().find(|name| !seen.insert(*name)).filter(|it| text.contains(&format!("*{it}")))
}

/// The parser takes quadratic time on deep brackets, so they are counted first.
fn flow_depth(text: &str) -> usize {
    let depths = text.bytes().scan(0_usize, |depth, byte| {
        match byte {
            b'[' | b'{' => *depth += 1,
            b']' | b'}' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

fn yaml_error(text: &str, error: &serde_yaml::Error) -> anyhow::Error {
    let line = error.location().and_then(|at| text.lines().nth(at.line().saturating_sub(1)));
    let fix = match line {
        Some(line) if line.trim_start_matches(' ').starts_with('\t') => "indent with spaces, not tabs",
        _ if text.lines().any(|line| line.starts_with("```")) => "remove the lines with ```",
        _ if text.contains(":\u{a0}") || text.contains("\n\u{a0}") => "replace its no-break spaces with plain ones",
        _ if error.to_string().contains("duplicate") => return anyhow!("not valid YAML: {error}"),
        _ if error.to_string().contains("repetition limit") => "its aliases multiply, so use fewer",
        _ => "check the indentation and brackets there, and quote a value that holds `: ` or starts with a symbol",
    };
    anyhow!("not valid YAML: {error}; {fix}")
}

/// Gives a map the keys of its `<<` that it lacks.
fn apply_merges(value: &mut Value) -> Result<()> {
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(apply_merges),
        Value::Object(map) => {
            map.values_mut().try_for_each(apply_merges)?;
            let sources = match map.shift_remove("<<") {
                Some(Value::Array(sources)) => sources,
                lone => Vec::from_iter(lone),
            };
            for source in sources {
                let Value::Object(entries) = source else { bail!("`<<` takes a map, or a list of maps") };
                for (key, inner) in entries {
                    map.entry(key).or_insert(inner);
                }
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

struct Budget {
    length: usize,
    values: Cell<usize>,
    bytes: Cell<usize>,
    refusal: Cell<Option<&'static str>>,
}

impl Budget {
    /// Counts one key or value.
    fn spend<E: de::Error>(&self, bytes: usize) -> Result<(), E> {
        let (values, bytes) = (self.values.get() + 1, self.bytes.get() + bytes);
        self.values.set(values);
        self.bytes.set(bytes);
        if values > self.length + MOST_ALIASED_VALUES || bytes > self.length + MOST_ALIASED_BYTES {
            self.refusal.set(Some("its aliases add more than the limit of 100,000 values or 4 MiB; use fewer"));
        } else if values > MOST_VALUES {
            self.refusal.set(Some(TOO_MANY_VALUES));
        }
        self.refusal.get().map_or(Ok(()), |refusal| Err(E::custom(refusal)))
    }
}

/// Builds a value, and stops as soon as it is past the budget.
#[derive(Clone, Copy)]
struct Builder<'a> {
    budget: &'a Budget,
    kind: Kind,
}

impl Builder<'_> {
    fn scalar<E: de::Error>(self, value: impl Into<Value>) -> Result<Value, E> {
        self.budget.spend(0).map(|()| value.into())
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        self.scalar(())
    }

    fn visit_none<E: de::Error>(self) -> Result<Value, E> {
        self.scalar(())
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Value, E> {
        self.scalar(value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Value, E> {
        self.scalar(value)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Value, E> {
        self.scalar(value)
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Value, E> {
        self.scalar(value as f64)
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Value, E> {
        self.scalar(value as f64)
    }

    /// JSON has no infinity.
    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        self.scalar(Number::from_f64(value).or(Number::from_f64(f64::MAX.copysign(value))))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.budget.spend(text.len()).map(|()| text.into())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, _: A) -> Result<Value, A::Error> {
        Err(de::Error::custom("a value starts with `!`"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| access.next_element_seed(self).transpose());
        self.scalar(items.collect::<Result<Vec<_>, _>>()?)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut map = Map::new();
        while let Some(key) = access.next_key::<String>()? {
            self.budget.spend(key.len())?;
            if self.kind != Kind::Foreign && map.contains_key(&key) {
                return Err(de::Error::custom(format!("keep one of the two: duplicate key `{key}`")));
            }
            map.insert(key, access.next_value_seed(self)?);
        }
        self.scalar(map)
    }
}

/// Reads a document again, since a parser tells either a scalar's type or its spelling. A number or a truth value
/// that would not be written back as it was typed becomes that text.
struct Speller<'v>(&'v mut Value, Syntax);

impl<'de> DeserializeSeed<'de> for Speller<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let typed = match (&self.0, self.1) {
            (Value::Array(_) | Value::Object(_), _) => return deserializer.deserialize_any(self),
            (Value::Null | Value::String(_), _) => return IgnoredAny::deserialize(deserializer).map(drop),
            (_, Syntax::Json) => <&RawValue>::deserialize(deserializer)?.get().into(),
            (_, Syntax::Yaml) => String::deserialize(deserializer)?,
        };
        let written_back = self.0.to_string();
        if typed != written_back {
            *self.0 = typed.into();
        }
        Ok(())
    }
}

impl<'de> Visitor<'de> for Speller<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        let mut items = self.0.as_array_mut().into_iter().flatten();
        items.try_for_each(|item| access.next_element_seed(Speller(item, self.1)).map(drop))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        while let Some(key) = access.next_key::<String>()? {
            match self.0.get_mut(&key).filter(|_| key != DATA) {
                Some(inner) => access.next_value_seed(Speller(inner, self.1))?,
                None => access.next_value::<IgnoredAny>().map(drop)?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn settings(text: &str) -> Result<Value> {
        parse(text, Syntax::of(text), Kind::Settings)
    }

    #[test]
    fn a_setting_keeps_its_spelling_and_data_its_value() {
        for typed in ["1234.50", "+4912345", "1e5", "0x1F", "0o17", "007", "True", ".inf", "123456789012345678901234"] {
            let read = settings(&format!("a: &a [{typed}]\nb: {{<<: {{c: *a}}}}")).unwrap();
            assert_eq!(read, json!({ "a": [typed], "b": { "c": [typed] } }));
        }
        let read = settings(r#"{"a": 1.50, "b": 25, "c": "\ud83d\udd27", "body": {"d": 1.50}}"#).unwrap();
        assert_eq!(read, json!({ "a": "1.50", "b": 25, "c": "🔧", "body": { "d": 1.5 } }));
        assert_eq!(parse("200: 1.50", Syntax::Yaml, Kind::Data).unwrap(), json!({ "200": 1.5 }));
    }

    #[test]
    fn what_would_be_lost_is_refused() {
        for (text, part) in [
            ("a: 1\n'a': 2", "duplicate key `a`"),
            (r#"{"x": {"a": 1, "a": 2}}"#, "duplicate key `a`"),
            ("password: !abc123", "quote a value"),
            ("host: {{name}}", "quote a value"),
            ("a: &x 1\nb: &x 2\nc: &y 3\nd: *x", "`&x` is set twice"),
            ("a: 1\n---\nb: 2", "several YAML documents"),
        ] {
            let error = settings(text).unwrap_err().to_string();
            assert!(error.contains(part), "{text}: {error}");
        }
    }

    #[test]
    fn aliases_cannot_multiply() {
        let wide = format!("a: &a [{}]\nb: [{}]", "x,".repeat(500), "*a,".repeat(500));
        let long = format!("a: &a {}\nb: [{}]", "x".repeat(50_000), "*a,".repeat(500));
        let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
        let deep = format!("a0: &a0 x\n{}", String::from_iter((1..12).map(level)));
        for text in [wide, long, deep] {
            let error = settings(&text).unwrap_err().to_string();
            assert!(error.contains("aliases"), "{error}");
        }
    }
}
