//! One thing that a run must not do.

use super::Rate;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Ban {
    Url(String),
    /// `METHOD GLOB`.
    Request(String),
    /// Controls whose name holds this text.
    Control(String),
    /// `NAME[:PORT]`, that exact host.
    Host(String),
    Lens(String),
    /// Pages outside this glob.
    Only(String),
    // The rest come only from prose.
    /// Every write but logging in.
    Writes,
    /// Changes to data that this run did not make.
    ExistingData,
    /// Controls and paths about a lexicon concept.
    Topic(String),
    /// Lenses that declare a lexicon concept as a keyword.
    Technique(String),
    /// Pages and writes on origins that are not the app's.
    OtherOrigins,
    /// More than a person's pace, off loopback.
    Haste,
    FasterThan(Rate),
}

impl Ban {
    /// The keys that a charter can write.
    pub const KEYS: &[&str] = &["url", "request", "control", "host", "lens", "only"];

    pub fn named(key: &str, text: String) -> Option<Self> {
        let variants: [fn(String) -> Self; 6] =
            [Self::Url, Self::Request, Self::Control, Self::Host, Self::Lens, Self::Only];
        Self::KEYS.iter().position(|known| *known == key).map(|index| variants[index](text))
    }

    /// It limits how the run tests, and not what.
    pub fn is_about_manner(&self) -> bool {
        matches!(self, Self::Technique(_) | Self::Haste | Self::FasterThan(_))
    }

    /// It stops reading too.
    pub fn keeps_out(&self) -> bool {
        matches!(self, Self::Url(_) | Self::Host(_) | Self::Only(_) | Self::OtherOrigins)
    }

    fn entry(&self) -> (&'static str, String) {
        match self {
            Self::Url(glob) => ("url", glob.clone()),
            Self::Request(pattern) => ("request", pattern.clone()),
            Self::Control(text) => ("control", text.clone()),
            Self::Host(host) => ("host", host.clone()),
            Self::Lens(id) => ("lens", id.clone()),
            Self::Only(glob) => ("only", glob.clone()),
            Self::Writes => ("writes", "none".into()),
            Self::ExistingData => ("writes", "own, and no change to existing data".into()),
            Self::Topic(concept) => ("controls_about", concept.clone()),
            Self::Technique(concept) => ("lenses_about", concept.clone()),
            Self::OtherOrigins => ("origins", "the app's only".into()),
            Self::Haste => ("rate_limit", format!("{} off loopback", Rate::HUMAN)),
            Self::FasterThan(rate) => ("rate_limit", rate.to_string()),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub ban: Ban,
    /// Patterns of the ban's own kind that it does not cover.
    pub except: Vec<String>,
}

impl Rule {
    /// What the charter wrote.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let own = match &mut self.ban {
            Ban::Url(text) | Ban::Request(text) | Ban::Only(text) => Some(text),
            Ban::Control(text) | Ban::Host(text) | Ban::Lens(text) => Some(text),
            _ => None,
        };
        own.into_iter().chain(&mut self.except)
    }
}

impl From<Ban> for Rule {
    fn from(ban: Ban) -> Self {
        Self { ban, except: Vec::new() }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (key, value) = self.ban.entry();
        write!(formatter, "{key}: {value}")?;
        if !self.except.is_empty() {
            write!(formatter, ", except {}", self.except.join(", "))?;
        }
        Ok(())
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (key, value) = self.ban.entry();
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry(key, &value)?;
        if !self.except.is_empty() {
            map.serialize_entry("except", &self.except)?;
        }
        map.end()
    }
}
