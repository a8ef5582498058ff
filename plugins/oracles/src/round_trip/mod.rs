//! What is typed stays in its field, and what is saved comes back.

mod accepted;
mod labels;
mod literal;
mod saved;
mod stored;
mod typed;

use explore_sdk::{Judgement, Level, Oracle, OracleInfo, Step};

pub struct RoundTrip;

impl Oracle for RoundTrip {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("round-trip", "what is typed leaves its field, or what is saved does not come back as it was")
            .level(Level::Fail)
            .category("data")
            .keywords(&["#persistence"])
            .judges(&["saved", "literal", "accepted", "stored"])
            .rules(&[typed::RULE, labels::RULE, saved::RULE, literal::RULE, accepted::RULE, stored::RULE])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for turn in step.turns().filter(|turn| turn.action.kind == "fill" && !step.provokes()) {
            judgement.checked();
            judgement.report_on(turn.after, typed::check(&turn));
        }
        for page in step.views() {
            judgement.report_on(page, labels::check(page));
        }
        for (claim, earlier, later) in step.claims(&["saved", "literal", "accepted", "stored"]) {
            judgement.checked();
            let verdict = match claim.kind.as_str() {
                "saved" => saved::check(step, &claim, earlier, later),
                "literal" => literal::check(&claim, earlier, later),
                "accepted" => accepted::check(&claim, earlier, later),
                _ => stored::check(earlier, later),
            };
            judgement.report_on(later, verdict);
        }
    }
}
