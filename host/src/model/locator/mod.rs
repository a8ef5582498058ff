//! How an action, a step or an assertion names its element.

mod css;
mod description;
mod selector;
mod wording;

pub use description::Description;
pub use selector::Selector;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use std::fmt;
use std::str::FromStr;

/// In a file it is a map or a text, and either may stand wherever an element is named.
#[derive(Clone, Debug, PartialEq)]
pub enum Locator {
    /// Recorded from a page, and found again in any reading of it.
    Recorded(Description),
    /// Written in Playwright's syntax, which only the live page can evaluate.
    Written { text: String, selector: Selector },
}

impl Locator {
    /// The text of a selector such as `text=Save` that says nothing else.
    pub fn lone_text(&self) -> Option<&str> {
        match self {
            Self::Recorded(_) => None,
            Self::Written { selector, .. } => selector.lone_text(),
        }
    }

    pub fn description(&self) -> Option<&Description> {
        match self {
            Self::Recorded(description) => Some(description),
            Self::Written { .. } => None,
        }
    }
}

impl FromStr for Locator {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(Self::Written { text: text.into(), selector: text.parse()? })
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Recorded(description) => description.fmt(formatter),
            Self::Written { text, .. } => write!(formatter, "`{text}`"),
        }
    }
}

impl Serialize for Locator {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Recorded(description) => description.serialize(serializer),
            Self::Written { text, .. } => text.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Locator {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => text.parse().map_err(D::Error::custom),
            map @ Value::Object(_) => Description::deserialize(map).map(Self::Recorded).map_err(D::Error::custom),
            other => Err(D::Error::custom(format!("expected a selector such as \"#save\", found {other}"))),
        }
    }
}
