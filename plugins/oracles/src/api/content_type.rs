//! A body that is not what its Content-Type says.

use super::{calls, verdict_on};
use explore_sdk::{Answer, Judgement, Level, Oracle, OracleInfo, Rule, Step, Strength, Verdict};

const RULE: Rule = Rule::new("matches-body", "a body is what its Content-Type says");

pub struct ContentType;

impl Oracle for ContentType {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("content-type", "a body is not what its Content-Type says")
            .level(Level::Fail)
            .category("api")
            .keywords(&["#content-type"])
            .rules(&[RULE])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for answer in calls(step).iter().map(Answer::as_sent).filter(|it| !it.text.trim().is_empty()) {
            judgement.checked();
            judgement.report_all(mismatch(answer));
        }
    }
}

fn mismatch(answer: &Answer) -> Option<Verdict> {
    let declared = answer.header("content-type").split(';').next().unwrap_or_default();
    let is_json = answer.json.is_object() || answer.json.is_array();
    // A stored file is served as plain text whatever it holds, and a long body is recorded only in part.
    let (body, strength) = match declared {
        "" | "text/html" if is_json => ("JSON", Strength::MODERATE),
        "application/json" if answer.text.trim_start().starts_with('<') => ("markup", Strength::STRONG.lowered()),
        _ => return None,
    };
    let declared = if declared.is_empty() { "no type" } else { declared };
    let title = format!("{} sends {body} as {declared}", answer.name());
    let verdict = verdict_on(answer, RULE, title, &format!("a type for {body}"), declared.into());
    Some(verdict.fingerprint(format!("{body} as {declared}")).strength(strength))
}
