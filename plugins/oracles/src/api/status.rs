//! A status code that says something other than what happened.

use super::{calls, verdict_on};
use explore_sdk::{Answer, Expectation, Judgement, Level, Oracle, OracleInfo, Step, Verdict, run};

const LET_IN: &str = "let in";
const TURNED_AWAY: &str = "turned away";

pub struct StatusSemantics;

impl Oracle for StatusSemantics {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("status-semantics", "a status code says something other than what happened")
            .level(Level::Fail)
            .category("api")
            .keywords(&["#status-code & !#interface"])
            .judges(&["rejected", "absent"])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for answer in calls(step) {
            judgement.checked();
            judgement.report_all(contradiction(&answer));
            if answer.identity == "as" && !step.provokes() {
                note_entry(&answer, judgement);
            }
        }
        for (claim, _, page) in step.claims(&["rejected", "absent"]) {
            let taken = page.answer().filter(|it| it.is_ok() && !it.reports_an_error());
            judgement.report_all(taken.map(|answer| wrongly_taken(&claim, &answer)));
        }
    }

    fn conclude(&self, judgement: &mut Judgement) {
        let (let_in, turned_away) = (run::notes(LET_IN), run::notes(TURNED_AWAY));
        let Some(working) = let_in.first() else { return };
        let Some(name) = turned_away.iter().find(|name| !let_in.contains(name)) else { return };
        let verdict = Verdict::new(format!("{name} answers a signed-in user with 401"), "403", "401")
            .rule("401 is for a missing session, and 403 for a missing right")
            .fingerprint("401 for 403");
        judgement.report(verdict.evidence(format!("the same session is accepted by {working}")).strength(0.45));
    }
}

fn note_entry(answer: &Answer, judgement: &mut Judgement) {
    let Some(operation) = answer.operation().filter(|it| it.secured && !it.manages_sessions()) else { return };
    match answer.status {
        200..300 => judgement.note(LET_IN, operation.name()),
        401 => judgement.note(TURNED_AWAY, operation.name()),
        _ => {}
    }
}

/// Some APIs answer everything with 200 on purpose, so this convicts only where the oracle is named.
fn contradiction(answer: &Answer) -> Option<Verdict> {
    let is_a_question = answer.request.url.contains("graphql") || answer.json.get("valid").is_some();
    let (body, expected) = match answer.status {
        200..300 if answer.reports_an_error() && !is_a_question => ("an error", "a 4xx or 5xx"),
        400.. if answer.json["success"] == true => ("success", "a 2xx"),
        _ => return None,
    };
    let title = format!("{} reports {body} with status {}", answer.name(), answer.status);
    let rule = "the status agrees with the body";
    Some(verdict_on(answer, rule, title, expected, answer.status.to_string()).fingerprint(rule).strength(0.55))
}

fn wrongly_taken(claim: &Expectation, answer: &Answer) -> Verdict {
    let (rule, expected, case) = match claim.kind.as_str() {
        "absent" => ("what does not exist is not found", "404", " for a record that does not exist".into()),
        _ => ("a request that is wrong is refused", "a 4xx", format!(", although {}", claim.description)),
    };
    let title = format!("{} answers {}{case}", answer.name(), answer.status);
    let verdict = verdict_on(answer, rule, title, expected, answer.status.to_string());
    verdict.fingerprint(rule).strength(if claim.is_convention() { 0.45 } else { 0.55 })
}
