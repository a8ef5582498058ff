//! A click that landed and did nothing.

mod confirmed;
mod has_effect;

use explore_sdk::{Judgement, Oracle, OracleInfo, Step};

pub struct DeadControl;

impl Oracle for DeadControl {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("dead-control", "a click lands on a button or link and nothing at all happens")
            .keywords(&["#dead-control", "#control & #works"])
            .rules(&[has_effect::RULE, confirmed::RULE])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for turn in step.turns().filter(|turn| turn.action.kind == "click") {
            has_effect::check(&turn, judgement);
            judgement.report_on(turn.after, confirmed::check(&turn));
        }
    }
}
