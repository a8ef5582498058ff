//! A response that differs from the OpenAPI or Swagger file.

mod nullable;
mod required;
mod undeclared;
mod value;

use super::{calls, verdict_on};
use explore_sdk::{Answer, Judgement, Level, Oracle, OracleInfo, Rule, Step, Strength, Verdict, Violation};

pub struct Contract;

impl Oracle for Contract {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("contract", "a response differs from the contract; off when there is none")
            .level(Level::Fail)
            .category("api")
            .keywords(&["#contract"])
            .judges(&["only-declared"])
            .rules(&[value::RULE, required::RULE, nullable::RULE, undeclared::RULE])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        let is_strict = !step.claims(&["only-declared"]).is_empty();
        for answer in calls(step).iter().filter(|it| !(it.is_ok() && it.reports_an_error())) {
            let Some(found) = step.pages()[answer.page as usize].violations(answer) else { continue };
            judgement.checked();
            judgement.report_all(value::check(answer, &found));
            judgement.report_all(required::check(answer, &found));
            judgement.report_all(nullable::check(answer, &found));
            if is_strict {
                judgement.report_all(undeclared::check(answer, &found));
            }
        }
    }
}

/// The violations of one kind in one answer. There is at least one.
struct Differences<'a> {
    answer: &'a Answer,
    violations: Vec<&'a Violation>,
}

impl<'a> Differences<'a> {
    fn of_kind(kind: &str, answer: &'a Answer, all: &'a [Violation]) -> Option<Self> {
        let violations: Vec<_> = all.iter().filter(|it| it.kind == kind).collect();
        (!violations.is_empty()).then_some(Self { answer, violations })
    }

    /// One wrong field shows in every operation that returns its record, so that and the field are the fingerprint.
    fn verdict_per_field(&self, rule: Rule) -> Verdict {
        let Violation { kind, path, .. } = self.violations[0];
        let (field, strength) = match path.rsplit('/').next() {
            // A list in an envelope that the contract leaves out is more likely the contract's fault.
            None | Some("" | "*") => ("whole", Strength::MODERATE),
            Some(field) => (field, Strength::STRONG.lowered()),
        };
        let name = self.answer.name();
        let is_a_noun =
            |it: &&str| !it.is_empty() && !it.contains(['{', '*']) && !["data", "items", "results"].contains(it);
        let record = path.rsplit('/').skip(1).chain(name.rsplit('/')).find(is_a_noun).unwrap_or_default();
        self.verdict(rule).fingerprint(format!("{kind} {} {field}", record.trim_end_matches('s'))).strength(strength)
    }

    /// One finding for the rule, however many fields and operations break it.
    fn weak_verdict(&self, rule: Rule) -> Verdict {
        self.verdict(rule).fingerprint(rule.description).strength(Strength::WEAK)
    }

    fn verdict(&self, rule: Rule) -> Verdict {
        let first = self.violations[0];
        let path = if first.path.is_empty() { "/" } else { &first.path };
        let title = format!("{} differs from its contract at {path}", self.answer.name());
        let verdict = verdict_on(self.answer, rule, title, rule.description, first.message.clone());
        self.violations.iter().take(8).map(|it| format!("{}: {}", it.path, it.message)).fold(verdict, Verdict::evidence)
    }
}
