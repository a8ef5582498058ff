//! Who a page is seen as, or a request is sent as.

use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

const LONGEST_NAME: usize = 32;

/// What the charter calls each role that it gives an account for. The one that explores is first.
pub type RoleNames = indexmap::IndexMap<Role, String>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub enum Role {
    /// A signed-out visitor.
    #[default]
    Anonymous,
    /// The role that explores, which the log calls `as`.
    Main,
    /// A second session of `as`, which a probe may end.
    Spare,
    /// Any further account of the charter.
    Named(ArrayString<LONGEST_NAME>),
}

impl Role {
    /// The charter's `other`.
    pub fn other() -> Self {
        "other".parse().expect("the name is valid")
    }

    pub fn is_named(self) -> bool {
        matches!(self, Self::Named(_))
    }

    /// As a part of the name of an environment variable.
    pub fn in_a_variable(self) -> String {
        self.to_string().to_uppercase().replace('-', "_")
    }

    /// The role whose account it signs in with.
    pub fn account(self) -> Self {
        if self == Self::Spare { Self::Main } else { self }
    }
}

impl FromStr for Role {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let is_plain = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
        match (name, ArrayString::from(name)) {
            ("anonymous", _) => Ok(Self::Anonymous),
            ("as", _) => Ok(Self::Main),
            ("spare", _) => Ok(Self::Spare),
            (_, Ok(name)) if is_plain => Ok(Self::Named(name)),
            _ => Err(format!("\"{name:.40}\" cannot name a role; use up to {LONGEST_NAME} letters, digits, - and _")),
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Anonymous => "anonymous",
            Self::Main => "as",
            Self::Spare => "spare",
            Self::Named(name) => name,
        })
    }
}

impl TryFrom<String> for Role {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

impl From<Role> for String {
    fn from(role: Role) -> Self {
        role.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_role_is_stored_as_its_name() {
        for name in ["anonymous", "as", "spare", "other", "billing-admin"] {
            let role: Role = serde_json::from_value(name.into()).unwrap();
            assert_eq!(serde_json::to_value(role).unwrap(), name);
        }
        assert_eq!("spare".parse().map(Role::account), Ok(Role::Main));
    }

    #[test]
    fn a_name_that_would_not_fit_a_variable_or_a_key_is_refused() {
        for name in ["", "two words", "a|b", &"x".repeat(33)] {
            assert!(name.parse::<Role>().unwrap_err().contains("cannot name a role"), "{name}");
        }
    }
}
