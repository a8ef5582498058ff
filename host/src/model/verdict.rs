//! What oracles say.

use super::page::{NodeId, Observation};
use super::probe::Trail;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

/// What is at fault, other than the app's code.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Cause {
    Environment,
    TestData,
}

/// One oracle's objection to one trail.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub oracle: String,
    pub title: String,
    /// The stable id of the rule that was broken, such as `sort-filter/order`, or else the oracle's own.
    pub rule_id: String,
    /// That rule in words.
    pub rule: String,
    pub expected: String,
    pub actual: String,
    pub evidence: Vec<String>,
    /// A hash of the oracle's id and its own fingerprint.
    pub fingerprint: String,
    pub strength: f64,
    /// A position in `Trail::pages`, if not the last.
    pub page: Option<usize>,
    pub element: Option<NodeId>,
    /// The page that it is compared with, for the first of its two pictures.
    pub earlier_page: Option<usize>,
    /// Its oracle has made sure that it rests on no request that the bounds stopped.
    pub is_despite_the_bounds: bool,
    pub cause: Option<Cause>,
    /// How long it must last before it is believed.
    pub patience: Duration,
    /// It is read off one page, whatever led there, so as an anomaly it needs no replay.
    pub is_in_plain_sight: bool,
    /// Its kind and its value.
    pub symptom: Option<(String, String)>,
}

impl Verdict {
    pub fn page_in<'t>(&self, trail: &'t Trail) -> &'t Arc<Observation> {
        self.page.and_then(|index| trail.pages.get(index)).unwrap_or(trail.last())
    }

    /// The address of its page, or of the direct request that it is about.
    pub fn place_in(&self, trail: &Trail) -> String {
        let page = self.page_in(trail);
        let request = page.snapshot.requests.first().filter(|it| it.kind == crate::model::http::Request::DIRECT);
        request.map_or(page.url(), |it| &it.url).into()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    const REFERENCE: &str = "{finding:";

    pub fn reference_to(fingerprint: &str) -> String {
        format!("{}{fingerprint}}}", Self::REFERENCE)
    }

    /// With another text for each reference to a finding, by its fingerprint.
    pub fn with_references(mut self, text_for: impl Fn(&str) -> String) -> Self {
        for cell in self.rows.iter_mut().flatten() {
            if let Some((text, fingerprint)) = cell.strip_suffix('}').and_then(|it| it.split_once(Self::REFERENCE)) {
                *cell = format!("{text}{}", text_for(fingerprint));
            }
        }
        self
    }
}

#[derive(Default)]
pub struct Judgement {
    pub checked: bool,
    pub verdicts: Vec<Verdict>,
    pub notes: Vec<(String, String)>,
    pub tables: Vec<Table>,
}
