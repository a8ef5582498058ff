//! A page that never stops loading, stops answering or goes blank.

mod blank;
mod frozen;
mod spinner;

use explore_sdk::{Judgement, Level, Oracle, OracleInfo, Step};

pub struct Stuck;

impl Oracle for Stuck {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("stuck", "a spinner never ends, or the page freezes or goes blank")
            .level(Level::Fail)
            .category("availability")
            .keywords(&["#stuck"])
            .settings(&["after"])
            .rules(&[frozen::RULE, spinner::RULE, blank::RULE])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        let page = step.after();
        if !page.is_drawn_by_the_app() {
            return;
        }
        judgement.checked();
        judgement.report_all(frozen::check(page));
        judgement.report_all(spinner::check(step, page).or_else(|| blank::check(step, page)));
    }
}
