//! Makes a record of each kind with values that can be recognised, and watches where they go.

mod ages;
mod api;
mod deleting;
mod doubtful;
mod editing;
mod life;
pub(crate) mod narrowing;
mod paging;
mod sorting;
mod states;
mod stored;
mod tabs;
mod upload;
pub(crate) mod ways;
pub(crate) mod wizard;

use explore_sdk::{
    Element, Field, Form, Lens, LensInfo, Operation, Page, Priority, Probe, Record, Script, ScriptResult, mark_in,
};

const FEWEST_ROWS: usize = 3;

pub struct Records;

impl Lens for Records {
    fn describe(&self) -> LensInfo {
        LensInfo::tour("records", "what is saved is kept, shown, found and deleted as it was meant")
            .for_pages_and_the_api()
            .companions(&["feature"])
            .oracles(&["record-integrity"])
            .expects(&[
                "record-kept",
                "record-shown",
                "record-listed",
                "record-unchanged",
                "record-left-behind",
                "record-ticked",
                "record-switched",
                "record-found",
                "record-filtered",
                "record-ordered",
                "record-opened",
                "record-stays",
                "record-gone",
                "record-sensible",
                "record-read",
                "list-ordered",
                "list-paged",
                "list-continued",
                "list-counted",
            ])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let mut probes = Vec::new();
        for form in page.forms() {
            let Some(first) = first_text_of_a_new_record(page, &form) else { continue };
            let target = form.submit.as_ref().unwrap_or(&first);
            probes.extend(life::probes(page, target, &first));
            if !target.is_about("proceed") {
                probes.extend(doubtful::probes(page, &form, target, &first));
            }
        }
        if page.entries().len() >= FEWEST_ROWS {
            let route = page.route();
            let noun = ways::noun_of(&route);
            let on_the_list = sorting::probe(page, noun).into_iter().chain(paging::probes(page, noun));
            probes.extend(on_the_list.map(|it| it.long().priority(Priority::HIGHEST)));
        }
        probes.extend(upload::probe(page));
        probes.extend(stored::probe(page));
        probes.extend(ways::probes(page));
        probes
    }

    fn propose_requests(&self, _: &Page, operation: &Operation) -> Vec<Probe> {
        Vec::from_iter(api::probe(operation))
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        match script.plan() {
            life::PLAN => life::run(script),
            life::ORDINARY | life::BRIEF => life::run_with_ordinary_values(script),
            upload::PLAN => upload::run(script),
            api::PLAN => api::run(script),
            stored::PLAN => stored::run(script),
            sorting::PLAN => sorting::run(script),
            paging::COUNT => paging::count(script),
            paging::CARRY => paging::carry(script),
            _ => doubtful::run(script),
        }
    }
}

/// The first field of a blank form that would take a mark.
pub(crate) fn first_text_of_a_new_record(page: &Page, form: &Form) -> Option<Element> {
    const NO_RECORD: &[&str] = &["add-to-cart", "checkout", "place-order", "subscribe", "delete", "transfer"];
    let texts = || form.fields.iter().filter(|it| it.takes_text() && it.is_usable());
    let sends = match &form.submit {
        Some(_) if form.has_password() => page.identity() != "anonymous" && ways::adds(&page.route()),
        Some(submit) if submit.is_about("proceed") && page.is_about_any(&["cart", "checkout"]) => false,
        Some(_) => form.writing_button().is_some_and(|it| !it.is_about_any(NO_RECORD)),
        None => {
            form.fields.len() == 1 && texts().any(|it| it.tag == "input" && it.role != "combobox") && !form.is_search()
        }
    };
    let is_content = texts().next().is_some_and(|it| matches!(it.region.as_str(), "main" | "" | "dialog"));
    let only_asks = texts().next().is_some_and(|first| {
        let is_a_get = |it: Element| it.attribute("method").is_some_and(|it| it.eq_ignore_ascii_case("get"));
        first.is_about("one-time-code") || page.ancestors(first).any(is_a_get)
    });
    if !sends || !is_content || only_asks || texts().any(|it| mark_in(it.content()).is_some()) {
        return None;
    }
    let is_free = |it: &&Element| {
        matches!(it.input_type(), "" | "text" | "email" | "url")
            && !it.is_about_any(&["search", "filter", "date", "discount"])
    };
    let is_written = |it: &Element| it.content().matches(char::is_alphabetic).count() > 2;
    let says_add = form.submit.iter().any(|it| it.is_about("add")) || page.is_about("add") || ways::adds(&page.url());
    if !says_add && texts().find(is_free).is_some_and(is_written) {
        return None;
    }
    let blanks = form.blanks(page).into_iter().filter(|(_, action)| mark_in(&action.value).is_some());
    let with_a_default = texts().find(is_free).filter(|it| is_written(it) && ways::adds(&page.url())).cloned();
    blanks.map(|(field, _)| field).chain(with_a_default).min_by_key(|it| it.id)
}

/// Equal for the forms that make the same records, under any parent.
pub(crate) fn kind_of(page: &Page, first: &Element) -> String {
    format!("{} from {}", ways::noun_of(&page.route()), first.label)
}

/// The latest that the form of `member` has made.
fn latest_record_of(page: &Page, member: &Element) -> Option<Record> {
    let fields = page.fields_of(member);
    let (first, last) = fields.first().zip(fields.last())?;
    let has = |record: &Record, wanted: &dyn Fn(&Field) -> bool| record.fields.iter().any(wanted);
    let is_alike = |it: &Record| it.ours && has(it, &|it| it.key == first.key) && has(it, &|it| it.label == last.label);
    Record::all().into_iter().rfind(is_alike)
}
