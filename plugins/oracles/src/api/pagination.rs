//! Pages of a list that repeat or lose an entry.

use super::verdict_on;
use explore_sdk::{Answer, Judgement, Level, Oracle, OracleInfo, Page, Step, Value, Verdict};

pub struct Pagination;

impl Oracle for Pagination {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("pagination", "the pages of a list repeat or lose an entry")
            .level(Level::Fail)
            .category("api")
            .keywords(&["#pagination"])
            .judges(&["paged"])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for (_, start, end) in step.claims(&["paged"]) {
            let walk = step.pages().iter().filter(|it| (start.index() + 1..=end.index()).contains(&it.index()));
            let mut pages: Vec<_> = walk.filter_map(Page::answer).take_while(Answer::is_ok).collect();
            // A server may answer past the end with the last page, or take no notice of paging at all.
            pages.dedup_by(|next, previous| entries(next) == entries(previous));
            if pages.len() > 1 {
                judgement.checked();
                judgement.report_all(repeated(&pages).or_else(|| miscounted(&pages)));
            }
        }
    }
}

fn entries(page: &Answer) -> &[Value] {
    page.content().as_array().map_or(&[], Vec::as_slice)
}

fn repeated(pages: &[Answer]) -> Option<Verdict> {
    pages.windows(2).find_map(|pair| {
        let id = entries(&pair[1]).iter().find(|it| entries(&pair[0]).contains(it))?.get("id")?;
        let is_back_at_the_start = entries(&pair[1]) == entries(&pages[0]);
        let title = format!("{} gives one entry on two pages", pair[1].name());
        let actual = format!("entry {id} is on {} and on {}", pair[0].request.url, pair[1].request.url);
        (!is_back_at_the_start)
            .then(|| verdict_on(&pair[1], "no entry is on two pages", title, "each entry once", actual))
    })
}

fn miscounted(pages: &[Answer]) -> Option<Verdict> {
    let first = pages.last().filter(|last| entries(last).is_empty()).and(pages.first())?;
    let declared = ["/total", "/meta/total", "/total_count", "/totalCount", "/count"]
        .iter()
        .find_map(|at| first.json.pointer(at)?.as_u64());
    let declared = declared.or_else(|| first.header("x-total-count").parse().ok())?;
    let counted = pages.iter().map(|page| entries(page).len() as u64).sum::<u64>();
    let title = format!("The pages of {} do not add up to its total", first.name());
    let verdict = verdict_on(
        first,
        "the pages hold what the total says",
        title,
        &format!("{declared} entries"),
        format!("{counted} entries"),
    );
    (counted != declared && declared != entries(first).len() as u64).then(|| verdict.strength(0.6))
}
