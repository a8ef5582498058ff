//! A finding, as it is written to its file.

use super::Repro;
use crate::model::action::Verb;
use crate::model::locator::Locator;
use crate::model::probe::Trail;
use crate::model::role::Role;
use crate::model::verdict::Verdict;
use serde::{Deserialize, Serialize};

/// From the most to the least important.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Fail,
    Flaky,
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Category {
    ProductBug,
    Environment,
    TestData,
    /// The explorer's own doing.
    OperationArtifact,
    Flaky,
    KnownIssue,
    NeedsInvestigation,
}

/// What a bug does to the app's users, from the worst down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Harm {
    #[strum(to_string = "Leaks and access")]
    Leak,
    #[strum(to_string = "Lost or wrong data")]
    Data,
    #[strum(to_string = "Errors and crashes")]
    Crash,
    #[strum(to_string = "Wrong behaviour")]
    Behaviour,
    #[strum(to_string = "Wording, layout and accessibility")]
    Looks,
}

/// What the team has made of a finding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, strum::Display, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum State {
    /// It has a ticket
    Filed,
    /// It is no bug, and fails no build
    Rejected,
    /// Nobody has dealt with it
    #[default]
    Open,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Mark {
    pub state: State,
    /// The address of its ticket.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub issue: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub why: String,
}

/// One term of the sum that a finding's confidence is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Factor {
    pub name: String,
    pub value: f64,
}

/// A further sighting that differs from the first in more than its data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instance {
    pub title: String,
    #[serde(rename = "where")]
    pub place: String,
    pub identity: Role,
    pub actual: String,
}

impl Instance {
    pub(super) fn of(verdict: &Verdict, trail: &Trail) -> Self {
        // A page out of the history was drawn for whoever was signed in then.
        let mut earlier = trail.turns.iter().take(verdict.page.unwrap_or(usize::MAX));
        let is_from_the_history = earlier.next_back().is_some_and(|it| it.action.verb == Verb::Back);
        let page = if is_from_the_history { trail.first() } else { verdict.page_in(trail) };
        Self {
            title: verdict.title.clone(),
            place: verdict.place_in(trail),
            identity: page.identity,
            actual: verdict.actual.clone(),
        }
    }
}

/// What an exported test can look for with no oracle.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Symptom {
    /// `text`, `console`, `request` or `no-effect`.
    pub kind: String,
    pub value: String,
    pub target: Option<Locator>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub format: u32,
    pub id: String,
    pub title: String,
    pub status: Status,
    pub oracle: String,
    /// The stable id of the rule that was broken. Empty in a file that was written before rules had ids.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub rule: String,
    pub oracle_detail: String,
    #[serde(rename = "where")]
    pub place: String,
    pub expected: String,
    pub actual: String,
    /// What the oracle saw.
    pub facts: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Instance>,
    /// Files.
    pub evidence: Vec<String>,
    pub confidence: f64,
    pub factors: Vec<Factor>,
    pub verdict: Conclusion,
    pub category: Category,
    pub area: String,
    pub fingerprint: String,
    /// The issues index does not have its fingerprint, or has it as fixed.
    pub new: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marked: Option<Mark>,
    pub occurrences: usize,
    /// The step that first showed it; 0 for the first look at the app.
    pub step: usize,
    /// The times that it showed, of the times that its actions were carried out.
    pub reproduced: String,
    pub identity: Role,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symptom: Option<Symptom>,
    #[serde(flatten)]
    pub repro: Repro,
    pub session: String,
    pub charter: String,
}

impl Finding {
    pub fn state(&self) -> State {
        self.marked.as_ref().map_or(State::Open, |it| it.state)
    }

    /// By the area of its oracle. A plugin may name any, which counts as behaviour.
    pub fn harm(&self) -> Harm {
        match self.area.as_str() {
            "security" => Harm::Leak,
            "data" | "calculation" => Harm::Data,
            "server-error" | "script-error" | "availability" => Harm::Crash,
            "content" | "layout" | "accessibility" => Harm::Looks,
            _ => Harm::Behaviour,
        }
    }

    pub fn fails(&self) -> bool {
        self.status == Status::Fail && self.state() != State::Rejected
    }

    /// Whether it was found by direct requests, which a script can repeat.
    pub fn has_requests(&self) -> bool {
        self.repro.repro.iter().any(|action| action.request.is_some())
    }
}
