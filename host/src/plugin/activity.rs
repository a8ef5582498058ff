//! What one lens or oracle was asked in a run, and what it said.

use crate::model::verdict::{Judgement, Verdict};
use indexmap::{IndexMap, IndexSet};

const MOST_ROUTES: usize = 50;
const MOST_LOG_LINES: usize = 500;
const LONGEST_LOG_LINE: usize = 500;
const MOST_VERDICTS: usize = 1000;
const MOST_RULES: usize = 1000;

#[derive(Clone, Default)]
pub struct Activity {
    /// How many pages a lens was shown, or steps an oracle.
    pub asked: usize,
    pub routes: IndexSet<String>,
    /// Each line, with how often it came.
    pub log: IndexMap<String, usize>,
    /// In how many steps each rule had something to check, by its short id or its name.
    pub applied: IndexMap<String, usize>,
    /// It says which of its rules apply, so one that it has not named never did.
    pub names_its_rules: bool,
    /// The rules that its settings define.
    pub defined: IndexSet<String>,
    /// Those of them that could not be evaluated in some step, each with the reason.
    pub failed: IndexMap<String, String>,
    /// By fingerprint: the first verdict, its route, and how many there were.
    pub verdicts: IndexMap<String, (Verdict, String, usize)>,
}

impl Activity {
    pub(super) fn note_question(&mut self, route: &str) {
        self.asked += 1;
        if self.routes.len() < MOST_ROUTES && !self.routes.contains(route) {
            self.routes.insert(route.into());
        }
    }

    pub(super) fn log(&mut self, line: &str) {
        let line = format!("{line:.LONGEST_LOG_LINE$}");
        if self.log.len() < MOST_LOG_LINES || self.log.contains_key(&line) {
            *self.log.entry(line).or_default() += 1;
        }
    }

    pub(super) fn note_judgement(&mut self, judgement: &Judgement, route: &str) {
        let noted = |key| judgement.notes.iter().filter(move |it| it.0 == key).map(|it| it.1.clone());
        let broken = judgement.verdicts.iter().filter_map(|it| Some(it.rule_id.split_once('/')?.1.to_string()));
        for rule in IndexSet::<_>::from_iter(noted("rule-applied").chain(broken)) {
            if self.applied.len() < MOST_RULES || self.applied.contains_key(&rule) {
                *self.applied.entry(rule).or_default() += 1;
            }
        }
        self.names_its_rules |= noted("rule-applied").next().is_some();
        self.defined.extend(noted("rule-defined").take(MOST_RULES - self.defined.len()));
        for note in noted("rule-failed").take(MOST_RULES - self.failed.len()) {
            self.failed.extend(note.split_once('\t').map(|(rule, why)| (rule.into(), why.into())));
        }
        for verdict in &judgement.verdicts {
            if self.verdicts.len() < MOST_VERDICTS || self.verdicts.contains_key(&verdict.fingerprint) {
                let first = || (verdict.clone(), route.into(), 0);
                self.verdicts.entry(verdict.fingerprint.clone()).or_insert_with(first).2 += 1;
            }
        }
    }
}
