//! All YAML goes through here, so that the archived serde_yaml can be replaced in one place.

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::io::Read;
use std::path::{Path, PathBuf};

const LARGEST_INPUT: u64 = 1024 * 1024;
const DEEPEST_FLOW: usize = 64;

/// Reads a file that a person wrote: UTF-8 or UTF-16, with or without a BOM, anchors and merge keys resolved, and
/// keys with no value left out.
pub fn read_input(path: &Path) -> Result<Value> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(LARGEST_INPUT + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    let parse = || {
        ensure!(bytes.len() as u64 <= LARGEST_INPUT, "it is larger than the limit of 1 MiB");
        parse_input(&decode(&bytes)?)
    };
    parse().with_context(|| path.display().to_string())
}

/// The YAML files in a folder, by name.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|it| it == "yaml" || it == "yml")).collect();
    files.sort();
    files
}

pub fn parse_input(text: &str) -> Result<Value> {
    ensure!(flow_depth(text) <= DEEPEST_FLOW, "its brackets nest deeper than the limit of {DEEPEST_FLOW}");
    let mut documents = Vec::new();
    for document in serde_yaml::Deserializer::from_str(text) {
        let mut value = serde_yaml::Value::deserialize(document).map_err(|error| syntax_error(text, &error))?;
        value.apply_merge()?;
        documents.extend(Some(value).filter(|value| !value.is_null()));
    }
    ensure!(documents.len() <= 1, "it holds several YAML documents; keep one and remove the `---` between them");
    Ok(without_empty_keys(serde_json::to_value(documents.pop())?))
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

fn decode(bytes: &[u8]) -> Result<String> {
    let guessed = match bytes {
        [0, _, ..] => encoding_rs::UTF_16BE,
        [_, 0, ..] => encoding_rs::UTF_16LE,
        _ => encoding_rs::UTF_8,
    };
    let (text, encoding, is_malformed) = guessed.decode(bytes);
    if is_malformed {
        let line = text.split('\u{fffd}').next().unwrap_or_default().split('\n').count();
        bail!("line {line} is not valid {}; save the file as UTF-8", encoding.name());
    }
    Ok(text.into_owned())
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

fn syntax_error(text: &str, error: &serde_yaml::Error) -> anyhow::Error {
    let line = error.location().and_then(|at| text.lines().nth(at.line().saturating_sub(1)));
    let fix = match line {
        Some(line) if line.trim_start_matches(' ').starts_with('\t') => "indent with spaces, not tabs",
        _ if error.to_string().contains("duplicate") => "keep one of the two",
        _ => "check the indentation and brackets there, and quote a value that holds `: ` or starts with a symbol",
    };
    anyhow!("not valid YAML: {error}; {fix}")
}

fn drop_empty_keys(value: &mut Value) {
    match value {
        Value::Object(map) => {
            map.retain(|_, entry| !entry.is_null());
            map.values_mut().for_each(drop_empty_keys);
        }
        Value::Array(items) => {
            items.retain(|item| !item.is_null());
            items.iter_mut().for_each(drop_empty_keys);
        }
        _ => {}
    }
}

/// "; did you mean `x`?" for the known name nearest to a mistyped one, or the list of all.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let distance = |name: &&&str| strsim::damerau_levenshtein(&typed.to_lowercase(), name);
    match known.iter().min_by_key(distance) {
        Some(nearest) if distance(&nearest) <= 2.max(typed.len() / 3) => format!("did you mean `{nearest}`?"),
        _ => format!("the known ones are {}", known.join(", ")),
    }
}
