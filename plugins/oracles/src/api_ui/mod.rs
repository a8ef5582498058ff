//! A page that says something other than what its server answered.

mod false_error;
mod false_success;
mod silent_failure;
mod swapped_values;

use explore_sdk::{Answer, Judgement, Level, Oracle, OracleInfo, Rule, Step, Turn, Verdict};

pub struct ApiUi;

impl Oracle for ApiUi {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("api-ui", "the page shows another outcome, or other values, than the server answered")
            .level(Level::Fail)
            .category("consistency")
            .keywords(&["#interface & #api", "#interface & #status-code"])
            .rules(&[false_success::RULE, silent_failure::RULE, false_error::RULE, swapped_values::RULE])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for turn in step.turns().filter(|turn| turn.target.is_some() && turn.after.is_drawn_by_the_app()) {
            let writes = turn.writes();
            if !writes.is_empty() && writes.iter().all(|it| it.request.kind != "document") {
                judgement.checked();
                let verdict = false_success::check(&turn, &writes)
                    .or_else(|| silent_failure::check(&turn, &writes))
                    .or_else(|| false_error::check(&turn, &writes));
                judgement.report_on(turn.after, verdict);
            }
        }
        for page in step.results().iter().filter(|page| page.is_drawn_by_the_app()) {
            let is_a_record = |it: &Answer| it.is_ok() && !it.is_write() && !it.is_direct() && it.content().is_object();
            for answer in page.answers().into_iter().filter(is_a_record) {
                judgement.checked();
                judgement.report_on(page, swapped_values::check(page, &answer));
            }
        }
    }
}

/// The last write, if all of them failed.
fn failed_write(writes: &[Answer]) -> Option<&Answer> {
    let is_offline = |it: &Answer| it.request.failure.as_ref().is_some_and(|failure| failure.contains("DISCONNECTED"));
    writes.last().filter(|_| writes.iter().all(|it| it.status >= 400 || is_offline(it)))
}

fn verdict(rule: Rule, turn: &Turn, write: &Answer, title: String, expected: &str, actual: String) -> Verdict {
    rule.verdict(title, expected, actual)
        .fingerprint(format!("{} {} {expected}", turn.before.route(), write.name()))
        .evidence(
            write
                .request
                .failure
                .as_ref()
                .map_or_else(|| write.summary(), |failure| format!("{} failed: {failure}", write.name())),
        )
}
