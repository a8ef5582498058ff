//! What a request asks for. A batch, a GraphQL document and a socket message may each hold several operations.

use super::Outgoing;
use super::graphql;
use super::payload::{self, Fields};
use crate::model::http::{SOCKET, is_read};
use crate::model::lexicon::{Concepts, Lexicon};
use crate::model::page::{is_id, route_of};
use crate::model::written::words_of;
use serde_json::Value;
use url::Url;

/// Keys whose value names the operation.
const NAMING_KEYS: &[&str] = &[
    "action",
    "cmd",
    "command",
    "do",
    "event",
    "intent",
    "method",
    "mode",
    "op",
    "operation",
    "operationname",
    "task",
];
const METHOD_OVERRIDES: &[&str] = &["x-http-method-override", "x-http-method", "x-method-override"];
const ID_KEYS: &[&str] = &["id", "ids", "pk", "uuid"];
/// Words in the key of a field by which a write says which state of the stored data it starts from.
const VERSION_KEYS: &[&str] = &["commit", "etag", "head", "rev", "revision", "sha", "version"];
const SHORTEST_HASH: usize = 32;
const READING: &[&str] =
    &["autocomplete", "fetch", "filter", "find", "get", "lookup", "preview", "query", "search", "suggest", "validate"];
/// What keeps a socket open and subscribed.
const UPKEEP: &[&str] = &["heartbeat", "ping", "pong", "subscribe", "unsubscribe"];
/// Concepts by which an operation changes what exists.
const CHANGING: &[&str] =
    &["delete", "clear", "edit", "change-status", "toggle", "publish", "transfer", "refund", "cancel"];
const CHANGING_WORDS: &[&str] = &["mark", "move", "patch", "put", "replace", "set", "update", "upsert"];
const ADDING: &[&str] = &["add", "add-to-cart", "save", "send", "place-order", "register", "upload"];

#[derive(Clone, Copy, PartialEq)]
enum Declared {
    /// A GraphQL query or subscription.
    Read,
    /// A GraphQL mutation.
    Write,
    Nothing,
}

#[derive(Clone)]
pub struct Operation {
    /// The one that the server will act on, which a header or a field may override.
    pub method: String,
    /// Its name in a body is the fragment, so that a rule can match it.
    pub url: Url,
    declared: Declared,
    /// Of the query and the body.
    pub fields: Fields,
    /// The end of its path, and what its fields call it.
    names: Vec<String>,
    concepts: Concepts,
}

impl Operation {
    /// At least one.
    pub fn all_in(request: &Outgoing, lexicon: &Lexicon) -> Vec<Self> {
        let header = |name: &str| request.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str());
        let method = METHOD_OVERRIDES.iter().find_map(|name| header(name)).unwrap_or(request.method).to_uppercase();
        let query = payload::of_form(request.url.query().unwrap_or_default());
        let parts = match payload::json_in(request.body, request.method == SOCKET) {
            Some(json) => calls_in(json).iter().map(|call| (payload::of_json(call), address_of_call(call))).collect(),
            None => vec![(payload::of_body(request.body, header("content-type")), None)],
        };
        let mut all = Vec::new();
        for (fields, inner) in parts {
            let fields = [query.clone(), fields].concat();
            let inner = inner.and_then(|address| request.url.join(&address).ok());
            for url in inner.map_or_else(|| unbatched(request.url), |url| vec![url]) {
                all.extend(Self::named(&method, url, &fields));
            }
        }
        for operation in &mut all {
            operation.concepts = operation.names.iter().flat_map(|name| lexicon.concepts(name)).collect();
        }
        all
    }

    fn named(method: &str, url: Url, fields: &Fields) -> Vec<Self> {
        let plain = |method: &str, names: Vec<String>, fragment: Option<&str>, declared, arguments: Fields| {
            let mut url = url.clone();
            url.set_fragment(fragment);
            Self {
                method: method.into(),
                url,
                declared,
                fields: [fields.clone(), arguments].concat(),
                names,
                concepts: Concepts::new(),
            }
        };
        if let Some(roots) =
            fields.iter().filter(|(key, _)| key == "query").find_map(|(_, text)| graphql::root_fields(text))
        {
            return roots
                .into_iter()
                .map(|it| {
                    plain(
                        method,
                        vec![it.name.clone()],
                        Some(&it.name),
                        if it.is_a_mutation { Declared::Write } else { Declared::Read },
                        it.arguments,
                    )
                })
                .collect();
        }
        let is_naming = |key: &str| {
            let key = key.trim_start_matches('_').to_lowercase();
            NAMING_KEYS.contains(&key.as_str()) || (method == SOCKET && matches!(key.as_str(), "type" | ""))
        };
        let is_a_name =
            |value: &str| value.len() <= 80 && value.starts_with(char::is_alphabetic) && !value.contains(' ');
        let stated = fields.iter().filter(|(key, value)| is_naming(key) && is_a_name(value)).map(|(_, value)| value);
        let is_a_method =
            |name: &String| method != SOCKET && ["PUT", "PATCH", "DELETE", "POST"].contains(&&*name.to_uppercase());
        let (methods, mut names): (Vec<_>, Vec<_>) = stated.cloned().partition(is_a_method);
        let fragment = names.first().cloned();
        // A button or a box is sent under its own name, as in `delete=7` or `items-0-DELETE=on`.
        let is_set = |value: &str| !matches!(value, "" | "0" | "false" | "null");
        let removes =
            |key: &str| words_of(key).last().is_some_and(|it| ["delete", "destroy", "remove"].contains(&&**it));
        names.extend(fields.iter().filter(|(key, value)| is_set(value) && removes(key)).map(|_| "delete".into()));
        names.extend(segments(&url).rfind(|it| !is_id(it)).map(String::from));
        let method = methods.last().map_or(method.into(), |it| it.to_uppercase());
        vec![plain(&method, names, fragment.as_deref(), Declared::Nothing, Fields::new())]
    }

    pub fn concepts(&self) -> &Concepts {
        &self.concepts
    }

    pub fn is_about(&self, concepts: &[&str]) -> bool {
        concepts.iter().any(|concept| self.concepts.contains(*concept))
    }

    fn has_word(&self, words: &[&str]) -> bool {
        self.names.iter().flat_map(|name| words_of(name)).any(|word| words.contains(&word.as_str()))
    }

    /// Whether its method is one by which apps both add and ask.
    pub fn is_open_ended(&self) -> bool {
        self.method == "POST" || self.method == SOCKET
    }

    /// A PUT replaces what is at its address, unless that is the name of a procedure that adds.
    pub fn may_only_add(&self) -> bool {
        let is_a_call_to_add = self.method == "PUT" && self.is_about(&["add"]) && self.ids().next().is_none();
        (self.is_open_ended() || is_a_call_to_add) && !self.is_about(CHANGING) && !self.has_word(CHANGING_WORDS)
    }

    pub fn is_a_query(&self) -> bool {
        self.declared == Declared::Read
    }

    pub fn is_a_mutation(&self) -> bool {
        self.declared == Declared::Write
    }

    pub fn says_that_it_changes(&self) -> bool {
        (!self.is_open_ended() && !is_read(&self.method)) || self.is_about(CHANGING) || self.has_word(CHANGING_WORDS)
    }

    pub fn says_that_it_writes(&self) -> bool {
        self.is_a_mutation() || self.says_that_it_changes() || self.is_about(ADDING)
    }

    pub fn says_that_it_reads(&self) -> bool {
        let asks = |name: &String| {
            let words = words_of(name);
            // "List" is a verb in `listNotes` and `notes.list`, and a noun in `/shopping-list`.
            let lists = (words.len() > 1 && words[0] == "list") || name.ends_with(".list");
            lists || words.first().into_iter().chain(words.last()).any(|word| READING.contains(&word.as_str()))
        };
        let is_upkeep = || {
            let is_empty = self.fields.iter().all(|(_, value)| value.len() <= 1);
            self.method == SOCKET && self.url.fragment().map_or(is_empty, |_| self.has_word(UPKEEP))
        };
        let renews_a_token =
            || self.is_about(&["refresh"]) && ["token", "auth"].iter().any(|it| self.url.path().contains(it));
        let by_name = self.names.first().is_some_and(asks) || is_upkeep() || renews_a_token();
        self.declared == Declared::Read || (by_name && !self.says_that_it_writes())
    }

    /// The records that it names as its subject: by the last id of its path, and by its fields.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.path_id().into_iter().chain(self.field_ids())
    }

    /// Those, and the records that it refers to by fields such as `milestone_id`.
    pub fn references(&self) -> impl Iterator<Item = &str> {
        let refers = |key: &str| words_of(key).last().is_some_and(|it| ID_KEYS.contains(&it.as_str()));
        let referred = self.fields.iter().filter(move |(key, value)| refers(key) && is_id(value) && value != "0");
        self.ids().chain(referred.map(|(_, value)| value.as_str()))
    }

    /// The fields such as `milestone_id`, each as the kind of record and its id.
    pub fn typed_references(&self) -> impl Iterator<Item = (String, &str)> {
        self.fields.iter().filter(|(_, value)| is_id(value) && value != "0").filter_map(|(key, value)| {
            let mut words = words_of(key);
            words.pop().filter(|it| ID_KEYS.contains(&it.as_str()))?;
            Some((words.pop()?, value.as_str()))
        })
    }

    /// Whether it names the version that it replaces, as a commit does. What has a version was there before.
    pub fn builds_on_a_version(&self) -> bool {
        let is_a_hash = |value: &str| value.len() >= SHORTEST_HASH && value.bytes().all(|it| it.is_ascii_hexdigit());
        let is_a_version = |key: &str| words_of(key).iter().any(|word| VERSION_KEYS.contains(&word.as_str()));
        self.fields.iter().any(|(key, value)| is_a_hash(value) && is_a_version(key))
    }

    pub fn path_id(&self) -> Option<&str> {
        segments(&self.url).rfind(|it| is_id(it))
    }

    pub fn field_ids(&self) -> impl Iterator<Item = &str> {
        let is_an_id = |key: &str| words_of(key).as_slice().iter().all(|it| ID_KEYS.contains(&it.as_str()));
        let named = self.fields.iter().filter(move |(key, _)| !words_of(key).is_empty() && is_an_id(key));
        named.map(|(_, value)| value.as_str()).filter(|value| !matches!(*value, "" | "0" | "null"))
    }

    pub fn ends_in_an_id(&self) -> bool {
        segments(&self.url).next_back().is_some_and(is_id)
    }

    /// Equal for the calls of one endpoint, as a rule would name them.
    pub fn endpoint(&self) -> String {
        let name = self.url.fragment().map(|name| format!("#{name}")).unwrap_or_default();
        format!("{} {}{name}", self.method, route_of(&self.url[..url::Position::AfterPath]))
    }
}

pub fn has_a_word_for_changing(label: &str) -> bool {
    words_of(label).iter().any(|word| CHANGING_WORDS.contains(&word.as_str()))
}

pub fn segments(url: &Url) -> impl DoubleEndedIterator<Item = &str> {
    url.path().split('/').filter(|segment| !segment.is_empty())
}

/// A path such as `/trpc/notes.list,notes.delete` names several calls.
fn unbatched(url: &Url) -> Vec<Url> {
    let (folder, last) = url.path().rsplit_once('/').unwrap_or_default();
    let of_one = |name: &str| {
        let mut url = url.clone();
        url.set_path(&format!("{folder}/{name}"));
        url
    };
    last.replace("%2C", ",").replace("%2c", ",").split(',').map(of_one).collect()
}

/// The calls of a batch, or the whole body as one. The id by which an answer finds its call names no record.
fn calls_in(json: Value) -> Vec<Value> {
    let is_a_call =
        |item: &Value| NAMING_KEYS.iter().chain(&["query", "operationName"]).any(|key| item[key].is_string());
    let batch = |value: &Value| value.as_array().filter(|it| !it.is_empty() && it.iter().all(is_a_call)).cloned();
    let listed = batch(&json).or_else(|| json.as_object()?.values().find_map(batch));
    let mut calls = listed.unwrap_or_else(|| vec![json]);
    for call in calls.iter_mut().filter_map(Value::as_object_mut) {
        if ["jsonrpc", "params", "payload", "url"].iter().any(|key| call.contains_key(*key)) {
            call.remove("id");
        }
    }
    calls
}

fn address_of_call(call: &Value) -> Option<String> {
    call.get("method")?;
    ["url", "path", "relative_url"].iter().find_map(|key| call[key].as_str()).map(Into::into)
}
