//! The records that the API has returned, from which later requests take real ids.

use crate::model::lexicon::Normal;
use indexmap::IndexMap;
use serde_json::{Map, Value};

const MOST_PATHS: usize = 2000;
/// The fields by which a record is addressed, where the parameter's own name is none of its fields.
const NAMING: &[&str] = &["login", "username", "slug", "number", "name", "key", "sha", "id", "_id"];
/// Words of a path or a body that name no kind of record.
const WRAPPERS: &[&str] = &["me", "search", "current", "all", "list", "data", "items", "results", "content", "records"];

type Record = Map<String, Value>;

/// One record for each path that listed some, and for each kind.
#[derive(Default)]
pub struct KnownIds {
    by_path: IndexMap<String, Record>,
    by_kind: IndexMap<String, Record>,
}

impl KnownIds {
    /// Takes in a response. The record that holds `username` stands for its kind, since it is our own.
    pub fn learn(&mut self, path: &str, body: &Value, username: &str) {
        let is_a_noun = |segment: &&str| !WRAPPERS.contains(segment) && segment.starts_with(char::is_alphabetic);
        let noun = path.rsplit('/').find(is_a_noun).unwrap_or_default();
        let wrapped =
            WRAPPERS.iter().chain([&noun]).find_map(|key| body.get(key).filter(|it| it.is_array() || it.is_object()));
        let content = wrapped.filter(|_| body.get("id").is_none()).unwrap_or(body);
        if let Some(record) = content.get(0).and_then(Value::as_object).filter(|_| self.by_path.len() < MOST_PATHS) {
            self.by_path.insert(path.trim_end_matches('/').into(), scalars(record));
        }
        self.keep(noun, content, username);
        let nested = content.get(0).unwrap_or(content).as_object().into_iter().flatten();
        nested.for_each(|(key, inner)| self.keep(key, inner, username));
    }

    fn keep(&mut self, noun: &str, content: &Value, username: &str) {
        let Some(record) = content.get(0).unwrap_or(content).as_object() else { return };
        let is_ours = content.is_object() && !username.is_empty() && record.values().any(|value| value == username);
        let is_addressable = NAMING.iter().any(|field| record.contains_key(*field));
        if is_addressable && (is_ours || !self.by_kind.contains_key(&kind_of(noun))) && self.by_kind.len() < MOST_PATHS
        {
            self.by_kind.insert(kind_of(noun), scalars(record));
        }
    }

    /// A value for the path parameter that follows `prefix`.
    pub fn for_path(&self, prefix: &str, parameter: &str) -> Option<Value> {
        let own_kind = parameter.strip_suffix("name").unwrap_or(parameter);
        let own_kind = without_id(own_kind).unwrap_or(own_kind);
        let kinds = [own_kind, prefix.rsplit('/').next().unwrap_or_default()].map(kind_of);
        let mut records =
            self.by_path.get(prefix).into_iter().chain(kinds.iter().filter_map(|it| self.by_kind.get(it)));
        let usual = if without_id(parameter).is_some() { &NAMING[NAMING.len() - 2..] } else { NAMING };
        records.find_map(|record| [&parameter].into_iter().chain(usual).find_map(|field| record.get(*field)).cloned())
    }

    /// A value for a field such as `productId`.
    pub fn id_named(&self, field: &str) -> Option<Value> {
        self.by_kind.get(&kind_of(without_id(field)?))?.get("id").cloned()
    }
}

fn without_id(name: &str) -> Option<&str> {
    if name == "id" { Some("") } else { ["Id", "_id", "ID"].iter().find_map(|ending| name.strip_suffix(ending)) }
}

fn kind_of(noun: &str) -> String {
    Normal::of(&noun.strip_suffix("ies").map_or(noun.into(), |stem| format!("{stem}y"))).to_string()
}

fn scalars(record: &Record) -> Record {
    let is_short =
        |value: &Value| value.is_number() || value.as_str().is_some_and(|text| (1..100).contains(&text.len()));
    record.iter().filter(|(_, value)| is_short(value)).map(|(key, value)| (key.clone(), value.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn ids_come_from_lists_nested_records_and_our_own_profile() {
        let mut records = KnownIds::default();
        records.learn(
            "/shelves/search",
            &json!({ "data": [{ "id": 4, "name": "top", "owner": { "login": "ann" } }] }),
            "me",
        );
        records.learn("/categories", &json!([{ "id": 7, "slug": "tools" }]), "me");
        records.learn("/users/me", &json!({ "id": 2, "email": "me" }), "me");
        for (prefix, parameter, expected) in [
            ("/categories", "categoryId", json!(7)),
            ("/categories", "slug", json!("tools")),
            ("/shelves", "owner", json!("ann")),
            ("/users", "id", json!(2)),
        ] {
            assert_eq!(records.for_path(prefix, parameter), Some(expected), "{parameter}");
        }
        assert_eq!((records.id_named("category_id"), records.for_path("/loans", "id")), (Some(json!(7)), None));
    }
}
