//! Errors of one API that do not share a shape.

use super::calls;
use explore_sdk::{Answer, Judgement, Oracle, OracleInfo, Rule, Step, Strength, Verdict, run};
use std::collections::{BTreeMap, BTreeSet};

const RULE: Rule = Rule::new("one-shape", "errors share one envelope");
const CODES: Rule = Rule::new("coded", "where GraphQL resolvers refuse with a code, each of their errors has one");

const SHAPES: &str = "shapes";
const CODED: &str = "coded";
const UNCODED: &str = "uncoded";

pub struct ErrorEnvelope;

impl Oracle for ErrorEnvelope {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("error-envelope", "the errors of one API come in different shapes")
            .category("api")
            .keywords(&["#envelope"])
            .rules(&[RULE, CODES])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for answer in calls(step).iter().filter(|it| it.status >= 400) {
            if answer.is_a_named_call() {
                note_the_code(answer, judgement);
                continue;
            }
            let Some(fields) = answer.json.as_object().filter(|it| !it.is_empty()) else { continue };
            let keys: Vec<_> = fields.keys().map(String::as_str).collect();
            judgement.checked();
            judgement.note(SHAPES, format!("{}\n{} ({})", keys.join(", "), answer.name(), answer.status));
        }
    }

    fn conclude(&self, judgement: &mut Judgement) {
        for error in run::notes(UNCODED).iter().filter(|_| !run::notes(CODED).is_empty()) {
            let (name, message) = error.split_once('\n').unwrap_or_default();
            let title = format!("{name} fails with no error code, so it may have crashed");
            let verdict = CODES.verdict(title, "a code, as the API's other errors have", message);
            judgement.report(verdict.fingerprint(format!("{name} has no code")).strength(Strength::MODERATE));
        }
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

/// Only an error with a `path` is a resolver's. The others are about the document.
fn note_the_code(answer: &Answer, judgement: &mut Judgement) {
    for error in answer.json["errors"].as_array().into_iter().flatten().filter(|it| it["path"].is_array()) {
        judgement.checked();
        match (error.get("extensions"), error["message"].as_str()) {
            (Some(extensions), _) if extensions["code"].is_string() => judgement.note(CODED, ""),
            (None, Some(message)) => judgement.note(UNCODED, format!("{}\n{message:.200}", answer.name())),
            _ => {}
        }
    }
}
