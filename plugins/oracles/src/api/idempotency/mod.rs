//! A request that gives another result when it is repeated, and records that get one id when they race.

mod distinct_ids;
mod same_answer;

use explore_sdk::{Judgement, Level, Oracle, OracleInfo, Step};

pub struct Idempotency;

impl Oracle for Idempotency {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("idempotency", "the same request gives another result, or requests that race share an id")
            .level(Level::Fail)
            .category("api")
            .keywords(&["#idempotency"])
            .judges(&["same-answer", "distinct"])
            .rules(&[same_answer::RULE, distinct_ids::RULE])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for (claim, earlier, later) in step.claims(&["same-answer", "distinct"]) {
            judgement.checked();
            judgement.report_all(if claim.kind == "distinct" {
                distinct_ids::check(step, later)
            } else {
                same_answer::check(earlier, later)
            });
        }
    }
}
