//! The accounts that a run may use. A value is read from the environment only when it is needed.

use super::LoginStep;
use crate::model::written;
use indexmap::IndexMap;
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::convert::Infallible;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

/// A value, or `env:NAME`.
#[derive(Clone, PartialEq, JsonSchema)]
#[schemars(with = "String")]
pub enum Setting {
    Literal(String),
    Variable(String),
}

impl Setting {
    /// The value, or the name of the variable that is not set.
    pub fn read(&self) -> Result<String, String> {
        match self {
            Self::Literal(value) => Ok(value.clone()),
            Self::Variable(name) => {
                std::env::var(name).ok().filter(|value| !value.is_empty()).ok_or_else(|| name.clone())
            }
        }
    }
}

impl FromStr for Setting {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text
            .strip_prefix("env:")
            .map_or_else(|| Self::Literal(text.into()), |name| Self::Variable(name.trim().into())))
    }
}

impl<'de> Deserialize<'de> for Setting {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(written::parsed(deserializer)?.unwrap_or(Self::Literal(String::new())))
    }
}

/// Never shows a literal, which may be a password.
impl fmt::Debug for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Literal(_) => formatter.write_str("the charter"),
            Self::Variable(name) => write!(formatter, "${name}"),
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Account {
    #[serde(deserialize_with = "written::exact", alias = "user", alias = "email")]
    pub username: Option<Setting>,
    #[serde(deserialize_with = "written::exact")]
    pub password: Option<Setting>,
    #[serde(deserialize_with = "written::parsed")]
    pub token: Option<Setting>,
    #[serde(deserialize_with = "written::parsed", alias = "totp_secret")]
    pub totp: Option<Setting>,
    #[schemars(with = "std::collections::BTreeMap<String, Setting>")]
    pub headers: IndexMap<String, Setting>,
    pub storage_state: Option<PathBuf>,
    pub login_url: Option<String>,
    #[serde(deserialize_with = "written::list")]
    #[schemars(with = "Vec<Value>")]
    pub login_steps: Vec<LoginStep>,
}

impl Account {
    /// In prose, one `env:NAME` is a token, two are a user name and a password, and none is no account.
    pub(super) fn from_prose(text: &str) -> Option<Self> {
        let pattern = Regex::new(r"env:\s*([A-Za-z_][A-Za-z0-9_]*)").expect("the pattern is fixed");
        let mut variables = pattern.captures_iter(text).map(|found| Setting::Variable(found[1].into()));
        match (variables.next()?, variables.next()) {
            (token, None) => Some(Self { token: Some(token), ..Self::default() }),
            (username, password) => Some(Self { username: Some(username), password, ..Self::default() }),
        }
    }

    /// Whether it needs a user name and a password.
    fn uses_a_form(&self) -> bool {
        let types_them =
            |(_, text): (_, &Setting)| matches!(text, Setting::Literal(text) if text.contains("{{password}}"));
        let has_another_way = self.token.is_some()
            || !self.headers.is_empty()
            || self.storage_state.is_some()
            || !self.login_steps.is_empty();
        !has_another_way || self.settings().any(types_them)
    }

    pub(super) fn with_defaults(mut self, username: Option<Setting>, prefix: &str) -> Self {
        if self.uses_a_form() {
            self.username = self.username.or(username).or(Some(Setting::Variable(format!("{prefix}_USERNAME"))));
            self.password = self.password.or(Some(Setting::Variable(format!("{prefix}_PASSWORD"))));
        }
        self
    }

    /// Every charter has the accounts that the `EXPLORE_` variables would give, whether or not they are set.
    pub fn is_given(&self) -> bool {
        let is_usual = |name: &str| {
            let field = name.strip_prefix("EXPLORE_OTHER_").or(name.strip_prefix("EXPLORE_"));
            matches!(field, Some("USERNAME" | "PASSWORD"))
        };
        let has_a_way = self.storage_state.is_some() || !self.login_steps.is_empty();
        has_a_way || self.settings().any(|(_, setting)| !setting.read().is_err_and(|name| is_usual(&name)))
    }

    /// Its values, each with what it is.
    pub fn settings(&self) -> impl Iterator<Item = (&'static str, &Setting)> {
        let named = [
            ("user name", &self.username),
            ("password", &self.password),
            ("token", &self.token),
            ("TOTP secret", &self.totp),
        ];
        let typed = self
            .login_steps
            .iter()
            .filter_map(|step| if let LoginStep::Type { text, .. } = step { text.as_ref() } else { None });
        let named = named.into_iter().filter_map(|(name, setting)| Some((name, setting.as_ref()?)));
        named.chain(self.headers.values().map(|value| ("header", value))).chain(typed.map(|text| ("typed text", text)))
    }
}
