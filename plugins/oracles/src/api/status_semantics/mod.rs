//! A status code that says something other than what happened.

mod forbidden;
mod matches_body;
mod not_found;
mod rejected;

use super::{calls, verdict_on};
use explore_sdk::{Answer, Expectation, Judgement, Level, Oracle, OracleInfo, Rule, Step, Strength, Verdict};

pub struct StatusSemantics;

impl Oracle for StatusSemantics {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("status-semantics", "a status code says something other than what happened")
            .level(Level::Fail)
            .category("api")
            .keywords(&["#status-code & !#interface"])
            .judges(&["rejected", "absent"])
            .rules(&[matches_body::RULE, rejected::RULE, not_found::RULE, forbidden::RULE])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for answer in calls(step) {
            judgement.checked();
            judgement.report_all(matches_body::check(&answer));
            if answer.identity == "as" && !step.provokes() {
                forbidden::note(&answer, judgement);
            }
        }
        for (claim, _, page) in step.claims(&["rejected", "absent"]) {
            let accepted = page.answer().filter(|it| it.is_ok() && !it.reports_an_error());
            let verdict = if claim.kind == "absent" { not_found::verdict } else { rejected::verdict };
            judgement.report_all(accepted.map(|answer| verdict(&claim, &answer)));
        }
    }

    fn conclude(&self, judgement: &mut Judgement) {
        judgement.report_all(forbidden::check());
    }
}

fn wrongly_accepted(rule: Rule, claim: &Expectation, answer: &Answer, title: String, expected: &str) -> Verdict {
    let verdict = verdict_on(answer, rule, title, expected, answer.status.to_string());
    verdict.fingerprint(rule.description).strength(if claim.is_convention() {
        Strength::WEAK
    } else {
        Strength::MODERATE
    })
}
