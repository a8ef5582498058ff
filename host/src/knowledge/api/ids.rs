//! The records that the API has returned, from which later requests take real ids.

use crate::model::lexicon::Normal;
use crate::model::written::text_of;
use indexmap::IndexMap;
use serde_json::{Map, Value};

const MOST_PATHS: usize = 2000;
const MOST_OF_A_KIND: usize = 8;
/// The fields by which a record is addressed, where the parameter's own name is none of its fields.
const NAMING: &[&str] = &["login", "username", "slug", "number", "name", "key", "sha", "id", "_id"];
/// Words of a path or a body that name no kind of record.
const WRAPPERS: &[&str] = &["me", "search", "current", "all", "list", "data", "items", "results", "content", "records"];

type Record = Map<String, Value>;

/// One record for each path that listed some, and a few of each kind, of which the last is used.
#[derive(Default)]
pub struct KnownIds {
    by_path: IndexMap<String, Record>,
    by_kind: IndexMap<String, Vec<Record>>,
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
        if !is_addressable || self.by_kind.len() == MOST_PATHS {
            return;
        }
        let (known, record) = (self.by_kind.entry(kind_of(noun)).or_default(), scalars(record));
        if is_ours {
            known.retain(|it| name_of(it) != name_of(&record));
            known.truncate(MOST_OF_A_KIND - 1);
            known.push(record);
        } else if known.len() < MOST_OF_A_KIND && known.iter().all(|it| name_of(it) != name_of(&record)) {
            known.insert(0, record);
        }
    }

    /// Takes in the path of a record that was deleted.
    pub fn forget(&mut self, path: &str) {
        let Some((list, id)) = path.trim_end_matches('/').rsplit_once('/') else { return };
        let is_it = |record: &Record| NAMING.iter().filter_map(|it| text_of(record.get(*it)?)).any(|it| it == id);
        let below = format!("{list}/{id}/");
        self.by_path.retain(|at, record| !at.starts_with(&below) && (at != list || !is_it(record)));
        if let Some(known) = self.by_kind.get_mut(&kind_of(list.rsplit('/').next().unwrap_or_default())) {
            known.retain(|it| !is_it(it));
        }
    }

    /// A value for the path parameter that follows `prefix`.
    pub fn for_path(&self, prefix: &str, parameter: &str) -> Option<Value> {
        let own_kind = parameter.strip_suffix("name").unwrap_or(parameter);
        let own_kind = without_id(own_kind).unwrap_or(own_kind);
        let kinds = [own_kind, prefix.rsplit('/').next().unwrap_or_default()].map(kind_of);
        let mut records =
            self.by_path.get(prefix).into_iter().chain(kinds.iter().filter_map(|it| self.by_kind.get(it)?.last()));
        let usual = if without_id(parameter).is_some() { &NAMING[NAMING.len() - 2..] } else { NAMING };
        records.find_map(|record| [&parameter].into_iter().chain(usual).find_map(|field| record.get(*field)).cloned())
    }

    /// A value for a field such as `productId`.
    pub fn id_named(&self, field: &str) -> Option<Value> {
        self.by_kind.get(&kind_of(without_id(field)?))?.last()?.get("id").cloned()
    }
}

fn name_of(record: &Record) -> Option<&Value> {
    NAMING.iter().rev().find_map(|field| record.get(*field))
}

pub(super) fn without_id(name: &str) -> Option<&str> {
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

    #[test]
    fn a_deleted_record_gives_way_to_another_of_its_kind() {
        let mut records = KnownIds::default();
        records.learn("/trail", &json!({ "id": 10 }), "");
        records.learn("/trail", &json!([{ "id": 1 }, { "id": 10 }]), "");
        assert_eq!(records.id_named("trailId"), Some(json!(10)));
        records.forget("/trail/10");
        assert_eq!(records.id_named("trailId"), Some(json!(1)));
    }
}
