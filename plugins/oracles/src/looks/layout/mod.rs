//! Controls that overlap, text that is cut off, a page wider than a phone, and one sibling out of line.

mod clipped;
mod overflow;
mod overlap;
mod siblings;

use explore_sdk::{Judgement, Oracle, OracleInfo, Page, Step};

/// Borders and shadows may overlap by this many pixels.
const TOLERANCE: i32 = 8;

pub struct Layout;

impl Oracle for Layout {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new(
            "layout",
            "controls overlap, text is cut off, a page overflows a phone, or one sibling is out of line",
        )
        .category("layout")
        .keywords(&["#layout"])
        .rules(&[overlap::RULE, overflow::RULE, clipped::RULE, siblings::RULE])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        // A page whose styles did not load is not laid out as it is meant to be.
        let is_styled = |page: &&Page| {
            page.is_settled() && page.requests().iter().all(|it| it.kind != "stylesheet" || it.failure.is_none())
        };
        for page in step.views().into_iter().filter(is_styled) {
            judgement.checked();
            judgement.report_on(page, overlap::check(page));
            judgement.report_on(page, overflow::check(page));
            judgement.report_on(page, clipped::check(page));
            judgement.report_on(page, siblings::check(page));
        }
    }
}
