//! A response that differs from the OpenAPI or Swagger file.

use super::{calls, verdict_on};
use explore_sdk::{Answer, Judgement, Level, Oracle, OracleInfo, Step, Verdict, Violation, run};

pub struct Contract;

impl Oracle for Contract {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("contract", "a response differs from the contract; off when there is none")
            .level(Level::Fail)
            .category("api")
            .keywords(&["#contract"])
            .judges(&["only-declared"])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        let is_strict = !step.claims(&["only-declared"]).is_empty();
        for answer in calls(step).iter().filter(|it| !(it.json.is_null() || (it.is_ok() && it.reports_an_error()))) {
            let request = &answer.request;
            let Some(found) = run::violations(&request.method, &request.url, answer.status, &answer.text) else {
                continue;
            };
            judgement.checked();
            for kind in
                ["mismatch", "missing", "null", "undeclared"].into_iter().filter(|it| is_strict || *it != "undeclared")
            {
                judgement.report_all(verdict(answer, &Vec::from_iter(found.iter().filter(|it| it.kind == kind))));
            }
        }
    }
}

/// Contracts are often loose about null and about further fields, so each of those is one weak finding.
fn verdict(answer: &Answer, violations: &[&Violation]) -> Option<Verdict> {
    let first = violations.first()?;
    let (rule, strength) = match first.kind.as_str() {
        "null" => ("a field is null only where the contract allows it", 0.45),
        "undeclared" => ("a response has no field that the contract lacks", 0.45),
        "missing" => ("a response has every required field", 0.7),
        _ => ("a value is of the type and range that the contract gives", 0.7),
    };
    let title = format!(
        "{} differs from its contract at {}",
        answer.name(),
        if first.path.is_empty() { "/" } else { &first.path }
    );
    let verdict = verdict_on(answer, rule, title, rule, first.message.clone());
    let verdict =
        violations.iter().take(8).map(|it| format!("{}: {}", it.path, it.message)).fold(verdict, Verdict::evidence);
    // One wrong field shows in every operation that returns its record.
    let field = first.path.rsplit('/').next().filter(|field| !matches!(*field, "" | "*"));
    Some(match field {
        _ if strength < 0.5 => verdict.fingerprint(rule).strength(strength),
        Some(field) => verdict.fingerprint(format!("{} {field}", first.kind)).strength(strength),
        // A list in an envelope that the contract leaves out is more likely the contract's fault.
        None => verdict.fingerprint(format!("{} whole", first.kind)).strength(0.55),
    })
}
