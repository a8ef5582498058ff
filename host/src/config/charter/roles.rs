//! `auth_context`: the roles of a charter, and which of them explores.

use super::{Account, Setting};
use crate::config::yaml;
use crate::model::role::{Role, RoleNames};
use anyhow::{Result, bail};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::collections::BTreeMap;

/// The first two are roles of every run, and a policy calls the maker of a record by the third.
const RESERVED: [&str; 3] = ["anonymous", "spare", "owner"];
/// What the charter's `as` goes by in the log while another role explores.
const DISPLACED: &str = "former-as";

/// The roles that the charter has an account for. The one that explores is `Role::Main`, whatever it is called.
pub type Accounts = IndexMap<Role, Account>;

/// An account, or prose that names its variables.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Written {
    Account(Box<Account>),
    Prose(String),
}

/// As it is written. `None` is an account that the charter says does not exist.
#[derive(Clone, Debug, Default, JsonSchema)]
pub struct AuthContext(#[schemars(with = "BTreeMap<String, Written>")] pub IndexMap<Role, Option<Account>>);

impl<'de> Deserialize<'de> for AuthContext {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entries = IndexMap::<String, Value>::deserialize(deserializer)?.into_iter();
        entries.map(|(name, value)| entry(&name, value)).collect::<Result<_, _>>().map(Self).map_err(D::Error::custom)
    }
}

fn entry(name: &str, value: Value) -> Result<(Role, Option<Account>), String> {
    if RESERVED.contains(&name) {
        return Err(format!("`{name}` has a meaning of its own and cannot name a role; choose another name"));
    }
    let role: Role = name.parse()?;
    let account = match value {
        Value::String(text) if is_usual(role) => Account::from_prose(&text),
        _ if !is_usual(role) && is_a_key_of_an_account(name) => {
            return Err(format!("`{name}` belongs to an account; write it under a role, as in `as: {{{name}: …}}`"));
        }
        Value::String(text) => Some(Account::from_prose(&text).ok_or_else(|| {
            format!("the role `{name}` names no account; write `{name}: {{username: env:NAME, password: env:NAME}}`")
        })?),
        map => Some(yaml::typed(map).map_err(|error| format!("{name}: {error:#}"))?),
    };
    Ok((role, account))
}

fn is_usual(role: Role) -> bool {
    role == Role::Main || role == Role::other()
}

fn is_a_key_of_an_account(name: &str) -> bool {
    schemars::schema_for!(Account).pointer(&format!("/properties/{name}")).is_some()
}

pub fn prefix_of_its_variables(role: Role) -> String {
    if role == Role::Main { "EXPLORE".into() } else { format!("EXPLORE_{}", role.in_a_variable()) }
}

impl AuthContext {
    /// With `base` giving the roles that this one leaves out.
    pub fn over(self, mut base: Self) -> Self {
        base.0.extend(self.0);
        base
    }

    /// The role that explores unless another is asked for.
    pub fn first(&self) -> Role {
        let first = self.0.keys().find(|it| !is_usual(**it)).filter(|_| !self.0.contains_key(&Role::Main));
        first.copied().unwrap_or(Role::Main)
    }

    /// Also returns what the charter calls each role that it gives an account for.
    pub fn resolve(mut self, explorer: Option<Role>, test_account: Option<Setting>) -> Result<(Accounts, RoleNames)> {
        let (first, usual) = (self.first(), || Some(Account::default()));
        self.0.entry(first).or_insert_with(usual);
        self.0.entry(Role::other()).or_insert_with(usual);
        let complete = |(role, account): (Role, Option<Account>)| {
            let username = test_account.clone().filter(|_| role == Role::Main);
            Some((role, account?.with_defaults(username, &prefix_of_its_variables(role))))
        };
        let mut written: Accounts = self.0.into_iter().filter_map(complete).collect();
        if let Some(role) = explorer.filter(|it| !written.contains_key(it)) {
            let known: Vec<_> = written.keys().map(Role::to_string).collect();
            let hint = yaml::suggestion(&role.to_string(), known.iter().map(String::as_str));
            bail!("--as: `auth_context` has no role `{role}`; {hint}");
        }
        let explorer = explorer.unwrap_or(first);
        written.sort_by_key(|role, _| *role != explorer);
        let identity = |role: Role| match role {
            _ if role == explorer => Role::Main,
            Role::Main if explorer == Role::other() => explorer,
            Role::Main => DISPLACED.parse().expect("the name is valid"),
            _ => role,
        };
        let given = written.iter().filter(|(_, account)| account.is_given());
        let names = given.map(|(role, _)| (identity(*role), role.to_string())).collect();
        Ok((written.into_iter().map(|(role, account)| (identity(role), account)).collect(), names))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str, explorer: Option<&str>) -> Result<Vec<String>> {
        let context: AuthContext = yaml::typed(yaml::parse_input(text)?)?;
        let (_, names) = context.resolve(explorer.map(|it| it.parse().unwrap()), None)?;
        Ok(names.iter().map(|(role, name)| format!("{name} is {role}")).collect())
    }

    #[test]
    fn the_role_that_explores_is_as_or_else_the_first_or_the_one_asked_for() {
        let three = "{clerk: {token: a}, as: {token: b}, other: {token: c}}";
        assert_eq!(names(three, None).unwrap(), ["as is as", "clerk is clerk", "other is other"]);
        assert_eq!(names(three, Some("clerk")).unwrap(), ["clerk is as", "as is former-as", "other is other"]);
        assert_eq!(names(three, Some("other")).unwrap(), ["other is as", "clerk is clerk", "as is other"]);
        assert_eq!(names("{clerk: {token: a}, head: {token: b}}", None).unwrap(), ["clerk is as", "head is head"]);
    }

    #[test]
    fn what_cannot_be_a_role_is_refused_with_the_fix() {
        for (text, explorer, fix) in [
            ("{username: ann}", None, "write it under a role"),
            ("{owner: {token: a}}", None, "choose another name"),
            ("{clerk: the night clerk}", None, "names no account"),
            ("{clerk: {token: a}}", Some("clerc"), "`clerk`"),
        ] {
            let error = format!("{:#}", names(text, explorer).unwrap_err());
            assert!(error.contains(fix), "{error}");
        }
    }
}
