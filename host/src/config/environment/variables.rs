//! Variables, and the `{{name}}` templates that use them.

use crate::config::charter::totp;
use crate::config::secrets::{Secrets, is_secret_header};
use crate::model::http::MASK;
use indexmap::IndexMap;
use regex::{Captures, Regex};
use serde_json::Value;
use std::sync::LazyLock;

static TEMPLATE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{(totp:)?([A-Za-z0-9_]+)\}\}").expect("the pattern is fixed"));
const SHORTEST_MASKED: usize = 4;

/// Never printed, since it holds secrets.
#[derive(Clone, Default)]
pub struct Variables {
    values: IndexMap<String, String>,
    secrets: Vec<String>,
}

impl Variables {
    /// One that is named like a secret is treated as one.
    pub fn set(&mut self, name: &str, value: String) {
        if is_secret_header(name) {
            self.set_secret(name, value);
        } else {
            self.values.insert(name.into(), value);
        }
    }

    pub fn set_secret(&mut self, name: &str, value: String) {
        self.secrets.extend((value.len() >= SHORTEST_MASKED).then(|| value.clone()));
        self.secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        self.values.insert(name.into(), value);
    }

    pub fn extend(&mut self, values: IndexMap<String, String>) {
        values.into_iter().for_each(|(name, value)| self.set(&name, value));
    }

    pub fn all(&self) -> &IndexMap<String, String> {
        &self.values
    }

    /// Has their encoded spellings masked too.
    pub fn teach(&self, secrets: &Secrets) {
        self.secrets.iter().for_each(|secret| secrets.add(secret));
    }

    pub fn mask(&self, text: &str) -> String {
        self.secrets.iter().fold(text.into(), |text: String, secret| text.replace(secret, MASK))
    }

    /// In one pass, so that a value is never read as a template. An unknown name stays as it is.
    pub fn expand(&self, text: &str) -> String {
        let value = |found: &Captures| {
            let value = self.values.get(&found[2])?;
            if found.get(1).is_some() {
                Some(totp(value).ok()?.generate_current().to_string())
            } else {
                Some(value.clone())
            }
        };
        TEMPLATE.replace_all(text, |found: &Captures| value(found).unwrap_or_else(|| found[0].into())).into()
    }

    /// Expands every text in a value, but no key. A text that is `env:NAME` stands for a variable too.
    pub fn expand_all(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => text
                .strip_prefix("env:")
                .and_then(|name| self.values.get(name).cloned())
                .unwrap_or_else(|| self.expand(text))
                .into(),
            Value::Array(items) => items.iter().map(|item| self.expand_all(item)).collect(),
            Value::Object(fields) => fields.iter().map(|(key, inner)| (key, self.expand_all(inner))).collect(),
            other => other.clone(),
        }
    }
}

impl std::fmt::Debug for Variables {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_list().entries(self.values.keys()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_put_in_as_it_is_and_other_text_is_left() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut soup =
            |pieces: &[&str]| String::from_iter((0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]));
        for _ in 0..3000 {
            let (value, around) =
                (soup(&["{{a}}", "{{", "}}", "$1", "\\", "設"]), soup(&["{{b}}", "{{ a }}", "}", "$", "-"]));
            let mut variables = Variables::default();
            variables.set("a", value.clone());
            assert_eq!(variables.expand(&format!("{around}{{{{a}}}}{around}")), format!("{around}{value}{around}"));
        }
    }

    #[test]
    fn a_one_time_code_has_six_digits() {
        let mut variables = Variables::default();
        variables.set("key", "JBSWY3DPEHPK3PXP".into());
        let code = variables.expand("{{totp:key}}");
        assert!(code.len() == 6 && code.bytes().all(|byte| byte.is_ascii_digit()), "{code}");
    }
}
