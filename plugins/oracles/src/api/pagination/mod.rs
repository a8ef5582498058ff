//! Pages of a list that repeat or lose an entry.

mod no_repeats;
mod total;

use explore_sdk::{Answer, Judgement, Level, Oracle, OracleInfo, Page, Step, Value};

pub struct Pagination;

impl Oracle for Pagination {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("pagination", "the pages of a list repeat or lose an entry")
            .level(Level::Fail)
            .category("api")
            .keywords(&["#pagination"])
            .judges(&["paged"])
            .rules(&[no_repeats::RULE, total::RULE])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for (_, start, end) in step.claims(&["paged"]) {
            let walk = step.pages().iter().filter(|it| (start.index() + 1..=end.index()).contains(&it.index()));
            let mut pages: Vec<_> = walk.filter_map(Page::answer).take_while(Answer::is_ok).collect();
            // A server may answer past the end with the last page, or take no notice of paging at all.
            pages.dedup_by(|next, previous| entries(next) == entries(previous));
            if pages.len() > 1 {
                judgement.checked();
                judgement.report_all(no_repeats::check(&pages).or_else(|| total::check(&pages)));
            }
        }
    }
}

fn entries(page: &Answer) -> &[Value] {
    page.content().as_array().map_or(&[], Vec::as_slice)
}
