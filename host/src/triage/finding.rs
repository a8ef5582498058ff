//! A finding, as it is written to its file.

use crate::action::Action;
use crate::page::Identity;
use crate::probe::Expectation;
use serde::{Deserialize, Serialize};

/// From the most to the least important.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Fail,
    Anomaly,
    Inconclusive,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Conclusion {
    Bug,
    NeedsSpec,
    Inconclusive,
}

/// One term of the sum that a finding's confidence is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Factor {
    pub name: String,
    pub value: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub format: u32,
    pub id: String,
    pub title: String,
    pub status: Status,
    pub oracle: String,
    pub oracle_detail: String,
    #[serde(rename = "where")]
    pub place: String,
    pub expected: String,
    pub actual: String,
    /// What the oracle saw.
    pub facts: Vec<String>,
    /// Files.
    pub evidence: Vec<String>,
    pub confidence: f64,
    pub factors: Vec<Factor>,
    pub verdict: Conclusion,
    pub category: String,
    pub fingerprint: String,
    pub occurrences: usize,
    /// The step that first showed it; 0 for the first look at the app.
    pub step: usize,
    /// The times that it showed, of the times that its actions were carried out.
    pub reproduced: String,
    pub identity: Identity,
    pub repro: Vec<Action>,
    pub probe: ProbeRecord,
    pub session: String,
    pub charter: String,
}

/// What an oracle needs, beside `repro`, to judge a replay as it judged the step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ProbeRecord {
    pub lens: String,
    pub intent: String,
    /// How many of the last actions of `repro` are the probe's. Those before them lead to its page.
    pub actions: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expectations: Vec<Expectation>,
}
