//! Names, labels, alt text, contrast and tab order, after WCAG 2.2 AA.

mod alt_text;
mod contrast;
mod grouping;
mod label;
mod name;
mod tab_order;

use super::MOST_EACH;
use explore_sdk::{Element, Judgement, Oracle, OracleInfo, States, Step};

pub struct Accessibility;

impl Oracle for Accessibility {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new(
            "accessibility",
            "a control has no name or label, a picture no alt text, or text too little contrast",
        )
        .category("accessibility")
        .keywords(&["#accessibility"])
        .rules(&[label::RULE, name::RULE, alt_text::RULE, tab_order::RULE, grouping::RULE, contrast::RULE])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for page in step.views() {
            judgement.checked();
            let hidden = page.select("[aria-hidden=true]");
            let is_announced =
                |it: &Element| it.is(States::VISIBLE) && hidden.iter().all(|around| !around.contains(it.id));
            let controls: Vec<_> = page.controls().into_iter().filter(is_announced).collect();
            // The browser shows a picture by itself in a page of its own making.
            let is_the_apps = |it: &Element| it.attribute("src") != Some(&page.url());
            let pictures = page.visible(alt_text::OFFENDING).into_iter().filter(is_announced).filter(is_the_apps);
            judgement.report_on(page, controls.iter().filter_map(|it| label::check(page, it)).take(2 * MOST_EACH));
            judgement.report_on(page, controls.iter().filter_map(|it| name::check(page, it)).take(MOST_EACH));
            judgement.report_on(page, pictures.take(1).map(|it| alt_text::verdict(page, &it)));
            judgement.report_on(page, controls.iter().find_map(|it| tab_order::check(page, it)));
            judgement.report_on(page, grouping::check(page, &controls));
            judgement.report_on(page, contrast::check(page));
        }
    }
}
