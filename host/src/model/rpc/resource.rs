//! What the name of a call says that it does, and to which kind of record.

use crate::model::written::words_of;

const CREATING: &[&str] = &["add", "create", "insert", "make", "new"];
const EDITING: &[&str] = &["change", "edit", "modify", "patch", "update"];
const DELETING: &[&str] = &["delete", "destroy", "remove"];
const READING: &[&str] = &["all", "fetch", "find", "get", "list", "read"];
const FILLERS: &[&str] = &["by", "id", "many", "my", "one", "pk"];

pub struct Resource {
    pub method: &'static str,
    /// As a template, such as `/note/{id}`.
    pub path: String,
    /// The argument that stands in the path.
    pub id: Option<String>,
}

impl Resource {
    pub fn of<'a>(name: &str, writes: bool, arguments: impl IntoIterator<Item = &'a String>) -> Self {
        let mut words = words_of(name);
        let has = |verbs: &[&str]| words.first().into_iter().chain(words.last()).any(|it| verbs.contains(&it.as_str()));
        let (method, is_an_action) = match () {
            () if !writes => ("GET", false),
            () if has(DELETING) => ("DELETE", false),
            () if has(EDITING) => ("PATCH", false),
            () => ("POST", !has(CREATING)),
        };
        let whole = words.join("-");
        // The verb comes first in `archiveNote`, and last in `note.archive`.
        let verb = (is_an_action && words.len() > 1)
            .then(|| words.remove(if name.contains(['.', '/']) { words.len() - 1 } else { 0 }));
        let kind = kind_of(&words.join("-"));
        let names_it = |key: &&String| [String::from("id"), format!("{kind}-id")].contains(&words_of(key).join("-"));
        let id = arguments.into_iter().find(names_it).filter(|_| method != "POST" || verb.is_some()).cloned();
        let path = match (&id, verb) {
            (Some(_), Some(verb)) => format!("/{kind}/{{id}}/{verb}"),
            (Some(_), None) => format!("/{kind}/{{id}}"),
            (None, _) if is_an_action => format!("/{whole}"),
            (None, _) => format!("/{kind}"),
        };
        Self { method, path, id }
    }
}

/// The same for `addNote`, `allNotes` and `note.byId`.
fn kind_of(name: &str) -> String {
    let is_a_noun =
        |word: &String| [CREATING, EDITING, DELETING, READING, FILLERS].iter().all(|it| !it.contains(&word.as_str()));
    let (all, last) = (words_of(name), |words: &[String]| words.last().cloned().unwrap_or_default());
    let nouns: Vec<_> = all.iter().filter(|it| is_a_noun(it)).cloned().collect();
    // In `createList`, the verb of other names is the noun.
    let kind = if nouns.is_empty() { last(&all) } else { nouns.join("-") };
    let hisses = ["sses", "xes", "ches", "shes", "uses"].iter().any(|it| kind.ends_with(it));
    match kind.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None if hisses => kind[..kind.len() - 2].into(),
        None if kind.ends_with("ss") || kind.ends_with("us") => kind,
        None => kind.strip_suffix('s').unwrap_or(&kind).into(),
    }
}

/// For a protocol that does not tell.
pub(super) fn only_reads(name: &str) -> bool {
    let words = words_of(name);
    let has = |verbs: &[&str]| words.iter().any(|it| verbs.contains(&it.as_str()));
    (has(READING) || has(&["query", "search"])) && !has(CREATING) && !has(EDITING) && !has(DELETING)
}

pub(super) fn creates(name: &str) -> bool {
    let words = words_of(name);
    words.first().into_iter().chain(words.last()).any(|it| CREATING.contains(&it.as_str()))
}
