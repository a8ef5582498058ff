//! The YAML and JSON files that people write, and the YAML that a run writes.

use super::document::{self, Kind, Syntax};
use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::io::Read;
use std::path::{Path, PathBuf};

const LARGEST_INPUT_MIB: usize = 1;

/// Reads a file that a person wrote, with keys that have no value left out. A `.json` file is JSON.
pub fn read_input(path: &Path) -> Result<Value> {
    read(path, Kind::Data)
}

/// The same for a charter or an environment, whose values keep their spelling.
pub fn read_settings(path: &Path) -> Result<Value> {
    read(path, Kind::Settings)
}

fn read(path: &Path, kind: Kind) -> Result<Value> {
    let is_json = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
    let text = read_text(path, LARGEST_INPUT_MIB)?;
    let value = document::parse(&text, if is_json { Syntax::Json } else { Syntax::of(&text) }, kind);
    value.map(without_empty_keys).with_context(|| path.display().to_string())
}

pub fn read_text(path: &Path, most_mib: usize) -> Result<String> {
    let (mut bytes, largest) = (Vec::new(), most_mib << 20);
    let read = std::fs::File::open(path).and_then(|file| file.take(largest as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() <= largest, "{}: it is larger than the limit of {most_mib} MiB", path.display());
    document::decode(&bytes).with_context(|| path.display().to_string())
}

/// The YAML files in a folder, by name.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|it| it == "yaml" || it == "yml")).collect();
    files.sort();
    files
}

/// A charter, or a part of one, that has no file.
pub fn parse_settings(text: &str) -> Result<Value> {
    document::parse(text, Syntax::of(text), Kind::Settings).map(without_empty_keys)
}

pub fn parse_input(text: &str) -> Result<Value> {
    document::parse(text, Syntax::of(text), Kind::Data).map(without_empty_keys)
}

pub fn without_empty_keys(mut value: Value) -> Value {
    drop_empty_keys(&mut value);
    value
}

pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T> {
    Ok(serde_yaml::from_str(text)?)
}

pub fn to_string(value: &impl Serialize) -> Result<String> {
    Ok(serde_yaml::to_string(value)?)
}

/// Gives a value its type. An error names the key.
pub fn typed<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| anyhow!("`{}`: {}", error.path(), error.inner()))
}

fn drop_empty_keys(value: &mut Value) {
    match value {
        Value::Object(map) => {
            map.retain(|_, entry| !entry.is_null());
            map.iter_mut().filter(|(key, _)| *key != document::DATA).for_each(|(_, inner)| drop_empty_keys(inner));
        }
        Value::Array(items) => {
            items.retain(|item| !item.is_null());
            items.iter_mut().for_each(drop_empty_keys);
        }
        _ => {}
    }
}

/// The known name that a mistyped one is likely to mean.
pub fn nearest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let distance = |name: &&str| strsim::damerau_levenshtein(&typed.to_lowercase(), name);
    known.iter().copied().min_by_key(distance).filter(|it| distance(it) <= 2.max(typed.len() / 3))
}

/// "; did you mean `x`?" for the known name nearest to a mistyped one, or the list of all.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    match nearest(typed, &known) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        _ => format!("the known ones are {}", known.join(", ")),
    }
}
