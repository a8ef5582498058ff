//! The one action type that lenses, the way back, replays and findings share.

use crate::page::Locator;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Verb {
    Click,
    DoubleClick,
    Hover,
    Fill,
    Select,
    Check,
    Uncheck,
    Press,
    Scroll,
    Blur,
    Navigate,
    Back,
    Forward,
    Reload,
}

impl Verb {
    pub fn needs_target(self) -> bool {
        !matches!(self, Self::Press | Self::Blur | Self::Navigate | Self::Back | Self::Forward | Self::Reload)
    }

    /// Whether it gives a field a value.
    pub fn is_entry(self) -> bool {
        matches!(self, Self::Fill | Self::Select | Self::Check | Self::Uncheck)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    #[serde(rename = "do")]
    pub verb: Verb,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Locator>,
    /// The text to fill, the option to select, the key to press or the URL to open.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub value: String,
}

impl Action {
    pub fn new(verb: Verb, target: Option<Locator>, value: impl Into<String>) -> Self {
        Self { verb, target, value: value.into() }
    }

    pub fn click(target: Locator) -> Self {
        Self::new(Verb::Click, Some(target), "")
    }

    pub fn navigate(url: impl Into<String>) -> Self {
        Self::new(Verb::Navigate, None, url)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { verb, value, .. } = self;
        match (verb, &self.target) {
            (Verb::Fill, Some(target)) => write!(formatter, "fill {target} with \"{value}\""),
            (Verb::Select | Verb::Press, Some(target)) => write!(formatter, "{verb} \"{value}\" in {target}"),
            (_, Some(target)) => write!(formatter, "{verb} {target}"),
            (_, None) => formatter.write_str(format!("{verb} {value}").trim_end()),
        }
    }
}
