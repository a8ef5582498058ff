//! Errors of one API that do not share a shape.

use super::calls;
use explore_sdk::{Judgement, Oracle, OracleInfo, Rule, Step, Strength, Verdict, run};
use std::collections::{BTreeMap, BTreeSet};

const RULE: Rule = Rule::new("one-shape", "errors share one envelope");

const SHAPES: &str = "shapes";

pub struct ErrorEnvelope;

impl Oracle for ErrorEnvelope {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("error-envelope", "the errors of one API come in different shapes")
            .category("api")
            .keywords(&["#envelope"])
            .rules(&[RULE])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for answer in calls(step).iter().filter(|it| it.status >= 400 && !it.is_a_named_call()) {
            let Some(fields) = answer.json.as_object().filter(|it| !it.is_empty()) else { continue };
            let keys: Vec<_> = fields.keys().map(String::as_str).collect();
            judgement.checked();
            judgement.note(SHAPES, format!("{}\n{} ({})", keys.join(", "), answer.name(), answer.status));
        }
    }

    fn conclude(&self, judgement: &mut Judgement) {
        let notes = run::notes(SHAPES);
        let mut users: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (shape, user) in notes.iter().filter_map(|note| note.split_once('\n')) {
            users.entry(shape).or_default().insert(user);
        }
        let Some((usual, _)) = users.iter().max_by_key(|(_, users)| users.len()) else { return };
        // An envelope may have optional fields.
        let is_outlier = |shape: &str| shape.split(", ").all(|key| usual.split(", ").all(|it| it != key));
        let shown = |shape: &str| {
            format!("{{{shape}}} from {}", Vec::from_iter(users[shape].iter().copied().take(3)).join(", "))
        };
        let outliers: Vec<_> = users.keys().filter(|shape| is_outlier(shape)).map(|shape| shown(shape)).collect();
        if let Some(first) = outliers.first() {
            let verdict = RULE.verdict("Errors come in different shapes", shown(usual), first);
            judgement.report(outliers.iter().take(8).fold(verdict, Verdict::evidence).strength(Strength::MODERATE));
        }
    }
}
