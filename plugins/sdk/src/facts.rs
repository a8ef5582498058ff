//! The labelled values of a page or a response.

use crate::bindings::explore::plugin::reading;
use crate::{Answer, Element, Page, Value, gist, topics};

const MOST: usize = 400;

/// A value, and the names that it goes by.
#[derive(Clone)]
pub struct Fact {
    pub label: String,
    /// The attributes or the key by which the code knows it.
    pub keys: Vec<String>,
    pub value: String,
    pub element: Option<Element>,
}

impl Fact {
    /// The lexicon concepts of its label.
    pub fn topics(&self) -> Vec<String> {
        topics(&self.label)
    }

    pub fn is_named_like(&self, other: &Self) -> bool {
        let names = |fact: &Self| Vec::from_iter(fact.keys.iter().chain([&fact.label]).map(|it| gist(it)));
        let theirs = names(other);
        names(self)
            .iter()
            .any(|name| name.len() > 2 && theirs.iter().any(|it| it == name || (name.len() > 3 && it.ends_with(name))))
    }
}

impl Page<'_> {
    /// Fields with their values, hidden wizard steps too; terms with their definitions; rows with a header; and
    /// lines such as "City: Oslo".
    pub fn facts(&self) -> Vec<Fact> {
        let fact =
            |reading::Fact { label, keys, value, element }| Fact { label, keys, value, element: self.element(element) };
        reading::facts(self.raw()).into_iter().map(fact).collect()
    }
}

impl Fact {
    /// Every text and number in a JSON value, under its own key.
    pub fn all_in(value: &Value) -> Vec<Self> {
        let mut facts = Vec::new();
        collect("", value, &mut facts);
        facts
    }
}

impl Answer {
    pub fn facts(&self) -> Vec<Fact> {
        Fact::all_in(self.content())
    }
}

fn collect(key: &str, value: &Value, facts: &mut Vec<Fact>) {
    let text = match value {
        _ if facts.len() >= MOST => return,
        Value::Object(fields) => return fields.iter().for_each(|(key, inner)| collect(key, inner, facts)),
        Value::Array(items) => return items.iter().for_each(|inner| collect(key, inner, facts)),
        Value::Null => return,
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    facts.push(Fact { label: key.into(), keys: Vec::new(), value: text, element: None });
}
