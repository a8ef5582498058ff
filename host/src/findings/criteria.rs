//! What a verdict counts as under one charter and one policy.

use crate::config::charter::Charter;
use crate::config::policy::{Level, Policy};
use crate::model::lexicon::Lexicon;
use crate::plugin::{Catalog, Oracle};
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use url::Url;

/// A line of the charter's `oracles`, and the loaded oracles that it selects.
#[derive(Clone, Debug, Serialize)]
pub struct OracleLine {
    pub text: String,
    pub matched: Vec<String>,
}

/// What a hit by one oracle or rule counts as.
#[derive(Clone, Copy, Debug)]
pub struct Severity {
    pub level: Level,
    /// The policy, the charter or a chosen lens asked for it.
    pub is_named: bool,
}

impl Severity {
    fn set_by_the_policy(level: Level) -> Self {
        Self { level, is_named: level == Level::Fail }
    }
}

pub struct Criteria {
    pub policy: Policy,
    pub oracle_lines: Vec<OracleLine>,
    /// By the id of each loaded oracle.
    pub oracles: IndexMap<String, Severity>,
    /// The area of each oracle's findings.
    areas: IndexMap<String, String>,
    /// Where a verdict on the whole run is placed.
    pub(super) target: Url,
}

impl Criteria {
    /// `lenses` are those that run.
    pub fn new(charter: &Charter, policy: Policy, catalog: &Catalog, lenses: &[String], lexicon: &Lexicon) -> Self {
        let oracle_lines: Vec<_> = charter.oracles.iter().map(|text| match_oracles(text, catalog, lexicon)).collect();
        let chosen = charter.tours.iter().chain(&charter.heuristics).filter(|id| lenses.contains(id));
        let by_lenses = chosen.flat_map(|id| &catalog.lenses[id].info.oracles);
        let named: IndexSet<_> = oracle_lines.iter().flat_map(|line| &line.matched).chain(by_lenses).collect();
        let severity = |Oracle { info, .. }: &Oracle| match (policy.level(&info.id), info.default_level) {
            (Some(level), _) => Severity::set_by_the_policy(level),
            (None, _) if named.contains(&info.id) => Severity { level: Level::Fail, is_named: true },
            (None, Level::Fail) if !charter.oracles.is_empty() => Severity { level: Level::Anomaly, is_named: false },
            (None, level) => Severity { level, is_named: false },
        };
        Self {
            oracles: catalog.oracles.iter().map(|(id, oracle)| (id.clone(), severity(oracle))).collect(),
            areas: catalog.oracles.iter().map(|(id, oracle)| (id.clone(), oracle.info.category.clone())).collect(),
            target: charter.target.clone(),
            oracle_lines,
            policy,
        }
    }

    /// The policy's entry for a rule wins over all that is said of its oracle. `None` if the oracle is not loaded.
    pub fn severity(&self, oracle: &str, rule: &str) -> Option<Severity> {
        let of_the_oracle = *self.oracles.get(oracle)?;
        Some(self.policy.own_level(rule).map_or(of_the_oracle, Severity::set_by_the_policy))
    }

    pub fn is_off(&self, oracle: &str, rule: &str) -> bool {
        self.severity(oracle, rule).is_some_and(|it| it.level == Level::Off)
    }

    /// Whether an oracle is asked at all.
    pub fn runs(&self, Oracle { info, .. }: &Oracle) -> bool {
        !self.is_off(&info.id, &info.id) || info.rules.iter().any(|rule| !self.is_off(&info.id, &rule.id))
    }

    pub(super) fn area(&self, oracle: &str) -> &str {
        self.areas.get(oracle).map_or("functional", String::as_str)
    }
}

fn match_oracles(text: &str, catalog: &Catalog, lexicon: &Lexicon) -> OracleLine {
    let is_named = |oracle: &&Oracle| {
        let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_');
        // An id that is an ordinary word, such as "rules", counts only alone.
        let has_id =
            text == oracle.info.id || (oracle.info.id.contains('-') && words.any(|word| word == oracle.info.id));
        has_id
            || (!catalog.oracles.contains_key(text)
                && oracle.info.keywords.iter().any(|keyword| lexicon.matches(text, keyword)))
    };
    OracleLine {
        text: text.into(),
        matched: catalog.oracles.values().filter(is_named).map(|it| it.info.id.clone()).collect(),
    }
}
