//! The small values of a charter, as people write them.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// From the strictest to the loosest.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Writes {
    /// No write but logging in.
    None,
    /// Create and submit, delete only what this run made, never change credentials.
    Own,
    Any,
}

impl FromStr for Writes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "none" => Ok(Self::None),
            "own" => Ok(Self::Own),
            "any" => Ok(Self::Any),
            _ => Err("write none, own or any"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TimeLimit(pub Duration);

impl FromStr for TimeLimit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let duration =
            text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(&text.to_lowercase()));
        let is_usable = |it: &Duration| !it.is_zero() && it.as_secs() < 365 * 24 * 3600;
        duration.ok().filter(is_usable).map(Self).ok_or("write a duration such as 90s, 5m or 1h")
    }
}

/// The most actions or requests a second.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Rate(pub f64);

impl Rate {
    /// A person's pace.
    pub const HUMAN: Self = Self(1.0);
    /// The default off loopback.
    pub const POLITE: Self = Self(4.0);

    pub fn interval(self) -> Duration {
        Duration::from_secs_f64(1.0 / self.0)
    }
}

impl FromStr for Rate {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (count, unit) = text.trim_end_matches("rps").split_once('/').unwrap_or((text.trim_end_matches("rps"), "s"));
        let unit = unit.trim().to_lowercase();
        let one = if unit.starts_with(char::is_alphabetic) { "1" } else { "" };
        let period = humantime::parse_duration(&format!("{one}{unit}")).ok();
        let rate = count.trim().parse::<f64>().ok().zip(period).map(|(count, period)| count / period.as_secs_f64());
        rate.filter(|rate| (1e-4..1e6).contains(rate)).map(Self).ok_or("write a rate such as 2/s, 30/min or 1/5s")
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.0 >= 1.0 {
            write!(formatter, "{}/s", self.0)
        } else {
            write!(formatter, "{}/min", (self.0 * 60_000.0).round() / 1000.0)
        }
    }
}
