//! The probes that came to nothing. None of them counts as done.

use crate::findings::store::log::{Covered, Row};
use crate::model::http::Request;
use crate::model::page::{Observation, address_of};
use crate::model::probe::Trail;
use indexmap::IndexMap;

/// By path-memory key.
#[derive(Default)]
pub struct Unfinished(IndexMap<String, Entry>);

struct Entry {
    lens: String,
    summary: String,
    reason: String,
    step: Option<usize>,
}

impl Unfinished {
    /// `step` is its number, if it became one.
    pub fn note(&mut self, key: &str, lens: &str, summary: &str, step: Option<usize>, reason: &str) {
        self.0.insert(key.into(), Entry { lens: lens.into(), summary: summary.into(), reason: reason.into(), step });
    }

    pub fn forget(&mut self, key: &str) {
        self.0.shift_remove(key);
    }

    /// How many there are of a lens, and how many of those became steps.
    pub fn of_lens(&self, lens: &str) -> (usize, usize) {
        let entries = || self.0.values().filter(|it| it.lens == lens);
        (entries().count(), entries().filter(|it| it.step.is_some()).count())
    }

    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.0.values().map(|it| Row::new("probe", &it.summary, Covered::Partial, it.detail()))
    }

    pub fn reason_for(&self, key: &str) -> Option<String> {
        self.0.get(key).map(Entry::detail)
    }
}

impl Entry {
    fn detail(&self) -> String {
        self.step.map_or_else(|| self.reason.clone(), |n| format!("step {n} {}", self.reason))
    }
}

/// Why a probe whose actions all landed tested nothing, if it did not.
pub fn obstacle_in(trail: &Trail) -> Option<String> {
    let describe = |it: &Request| format!("{} {} → {}", it.method, address_of(&it.url), it.outcome());
    trail.results().iter().find_map(|page| {
        let requests = &page.snapshot.requests;
        let stopped = requests.iter().find(|it| it.blocked && !it.is_held() && is_the_actions_own(it, page));
        let throttled = || requests.iter().find(|it| it.is_throttled() && is_the_actions_own(it, page));
        // A probe that goes offline means its page not to load.
        let no_page = || {
            let last = requests.iter().rfind(|it| it.kind == "document" && it.failure.is_some() && !it.is_held());
            last.filter(|_| !is_of_the_app(page) && !trail.actions().any(|it| it.verb.sets_conditions()))
        };
        stopped.or_else(throttled).or_else(no_page).map(|it| format!("came to nothing: {}", describe(it)))
    })
}

fn is_of_the_app(page: &Observation) -> bool {
    !page.url().starts_with("chrome-error:")
}

/// As opposed to what a page sends as it loads, or what it reports to another site on the side.
fn is_the_actions_own(request: &Request, page: &Observation) -> bool {
    if request.kind == Request::DIRECT || (request.kind == "document" && request.url == page.url()) {
        return true;
    }
    if page.changed("document") && is_of_the_app(page) {
        return false;
    }
    let did_more = page.changed("url") || page.snapshot.requests.iter().any(|it| it.own && it.succeeded());
    request.own || request.kind == "document" || (request.is_write() && !did_more && !page.changed("dom"))
}
