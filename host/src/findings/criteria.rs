//! What a verdict counts as under one charter and one policy.

use super::Finding;
use crate::config::charter::Charter;
use crate::config::policy::{EVERY_ORACLE, Level, LevelEntry, Policy};
use crate::model::lexicon::Lexicon;
use crate::model::role::{Role, RoleNames};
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
    /// By the id of each loaded oracle: what holds where the policy is silent, and why.
    pub oracles: IndexMap<String, (Severity, &'static str)>,
    role_names: RoleNames,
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
        let severity = |Oracle { info, .. }: &Oracle| match info.default_level {
            _ if named.contains(&info.id) => {
                (Severity { level: Level::Fail, is_named: true }, "the charter names it or its lens")
            }
            Level::Fail if !charter.oracles.is_empty() => {
                (Severity { level: Level::Anomaly, is_named: false }, "the charter names other oracles")
            }
            level => (Severity { level, is_named: false }, "its default"),
        };
        Self {
            oracles: catalog.oracles.iter().map(|(id, oracle)| (id.clone(), severity(oracle))).collect(),
            areas: catalog.oracles.iter().map(|(id, oracle)| (id.clone(), oracle.info.category.clone())).collect(),
            target: charter.target.clone(),
            role_names: charter.role_names.clone(),
            oracle_lines,
            policy,
        }
    }

    /// On one page and for one role. `None` if the oracle is not loaded.
    pub fn severity(&self, oracle: &str, rule: &str, place: &str, identity: Role) -> Option<Severity> {
        let unset = self.oracles.get(oracle)?.0;
        Some(self.entry_at(oracle, rule, place, identity).map_or(unset, |it| Severity::set_by_the_policy(it.level)))
    }

    /// With where it came from.
    pub(super) fn level_of(&self, finding: &Finding) -> Option<(Level, &str)> {
        let (unset, why) = self.oracles.get(&finding.oracle)?;
        let entry = self.entry_at(&finding.oracle, &finding.rule, &finding.place, finding.identity);
        Some(entry.map_or((unset.level, why), |it| (it.level, &it.from)))
    }

    fn entry_at(&self, oracle: &str, rule: &str, place: &str, identity: Role) -> Option<&LevelEntry> {
        let is_there = |it: &LevelEntry| {
            it.patterns.is_empty()
                || Url::parse(place).is_ok_and(|url| it.patterns.iter().any(|it| it.matches("GET", &url)))
        };
        let fits = |it: &&LevelEntry| {
            let is_for_it = it.roles.is_empty() || it.roles.iter().any(|role| self.is_role(*role, identity));
            it.is_about(oracle, rule) && is_for_it && is_there(it)
        };
        self.policy.levels.iter().rfind(fits)
    }

    /// The policy may call the role that explores `as`, or by its name in the charter.
    pub fn is_role(&self, named: Role, identity: Role) -> bool {
        named == identity.account()
            || self.role_names.get(&identity.account()).is_some_and(|it| *it == named.to_string())
    }

    /// The policy's entries that hold somewhere, the general one first.
    fn entries_for(&self, oracle: &str, rule: &str) -> Vec<&LevelEntry> {
        let mut entries: Vec<_> = self.policy.levels.iter().filter(|it| it.is_about(oracle, rule)).collect();
        entries.split_off(entries.iter().rposition(|it| it.is_general()).unwrap_or(0))
    }

    /// All that it has on any page and for any role, the general one first.
    pub fn severities(&self, oracle: &str, rule: &str) -> Vec<Severity> {
        let (Some(unset), entries) = (self.oracles.get(oracle), self.entries_for(oracle, rule)) else {
            return Vec::new();
        };
        let unset = (!entries.iter().any(|it| it.is_general())).then_some(unset.0);
        unset.into_iter().chain(entries.iter().map(|it| Severity::set_by_the_policy(it.level))).collect()
    }

    pub fn is_off_everywhere(&self, oracle: &str, rule: &str) -> bool {
        self.severities(oracle, rule).iter().all(|it| it.level == Level::Off)
    }

    /// Whether an oracle is asked at all.
    pub fn runs(&self, Oracle { info, .. }: &Oracle) -> bool {
        [&info.id].into_iter().chain(info.rules.iter().map(|it| &it.id)).any(|id| !self.is_off_everywhere(&info.id, id))
    }

    /// Each oracle's level and where it came from, then what differs for its rules, and for some pages or roles.
    pub fn levels(&self) -> Vec<LevelEntry> {
        let mut lines = Vec::new();
        for (id, (unset, why)) in &self.oracles {
            let general = self.entries_for(id, id).into_iter().find(|it| it.is_general());
            lines.push(
                general.map_or(LevelEntry::new(id, unset.level, why), |it| LevelEntry::new(id, it.level, &it.from)),
            );
            let own = self.policy.levels.iter().filter(|it| it.id.split('/').next() == Some(id));
            let holds = |it: &&LevelEntry| self.entries_for(id, &it.id).iter().any(|held| std::ptr::eq(*held, *it));
            lines.extend(own.filter(|it| it.id != *id || !it.is_general()).filter(holds).cloned());
        }
        lines.extend(self.policy.levels.iter().filter(|it| it.id == EVERY_ORACLE && !it.is_general()).cloned());
        lines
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
