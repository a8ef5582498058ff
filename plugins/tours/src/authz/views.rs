//! Finds every address that shows a record: its list, its page, its form, a search, an export and the calls behind them.

use super::links::only_reads;
use super::trial::Address;
use crate::records::narrowing::search_for;
use crate::records::ways::segments;
use explore_sdk::{Answer, Call, Element, Page, Script, ScriptResult, View, mentions, mentions_any, path_of};

const MOST_LINKS: usize = 7;
const MOST_OF_ONE_VIEW: usize = 4;
/// The links that may give a copy of a list. Asking for all links of a page takes long.
const COPIES: &str = "a[download], a[href*=export], a[href*=download], a[href*=csv], a[href*=pdf], a[href*=xls], a[href*=json], a[href*=xml], a[href*=atom], a[href*=rss]";

/// The addresses, the likeliest first, and the page of each view that was found.
type Found<'a> = (Vec<Address>, Vec<(View, Page<'a>)>);

/// The record's form was sent on page `sent`.
pub fn find<'a>(script: &mut Script<'a>, marks: &[String], sent: u32) -> ScriptResult<Found<'a>> {
    let list = script.open_record_afresh(&marks[0], View::List)?.done();
    let mut views = Vec::from_iter(list.clone().map(|it| (View::List, it)));
    for view in [View::Page, View::Form] {
        views.extend(script.open_record(&marks[0], view)?.done().map(|it| (view, it)));
    }

    // An index may lag behind, so no way to the record leads through a search.
    let mut search = None;
    if let Some(list) = list.as_ref().filter(|it| it.search_box().is_some()) {
        let is_there = script.page().url() == list.url() && script.page().view_of(&marks[0], View::Form).is_none();
        let page =
            if is_there { Some(script.page()) } else { script.open_record_afresh(&marks[0], View::List)?.done() };
        if page.is_some_and(|it| it.search_box().is_some()) {
            search = Some(search_for(script, &marks[0])?).filter(|it| it.shows_record(&marks[0])).map(|it| it.index());
        }
    }

    let (all_marks, mut all) = (marks.join(" "), Vec::new());
    for page in &script.step().pages()[sent as usize + 1..=script.page().index() as usize] {
        let is_a_search = search.is_some_and(|at| page.index() + 1 == at || page.index() == at);
        let of_a_search = |address: Address| match address.view {
            "list" if is_a_search && list.as_ref().is_some_and(|it| it.url() != address.url) => {
                Address { view: "search", ..address }
            }
            _ => address,
        };
        // The page that it was made on is its parent's, which other roles may have for other reasons.
        let is_of_its_parent = page.url().split(['?', '#']).next() == script.start().url().split(['?', '#']).next();
        let view = view_on(page, &all_marks).map(|view| if is_of_its_parent { "list" } else { view });
        let calls = page.answers().into_iter().filter_map(|it| of_a_call(&it, marks));
        all.extend(calls.chain(view.map(|view| Address::of_a_page(&page.url(), view))).map(of_a_search));
    }
    // A record that one list hides may be in a wider one, for all to see.
    let own: Vec<_> = all.iter().filter(|it| it.view == "page").map(|it| it.url.clone()).collect();
    all.extend(
        own.iter()
            .take(1)
            .flat_map(|url| ancestors(url))
            .map(|url| Address::of_a_page(&url, if path_of(&url) == "/" { "home" } else { "list" })),
    );
    let mut links: Vec<_> = views.iter().flat_map(|(_, page)| links_on(page, &all_marks)).collect();
    links.sort_by_key(|(_, is_a_copy)| !is_a_copy);
    all.extend(links.iter().map(|(url, _)| Address::of_a_page(url, view_at(url))));

    let mut distinct: Vec<Address> = Vec::new();
    for address in all.into_iter().filter(|it| !has_a_key(&it.url)) {
        let most = if address.view == "other" { MOST_LINKS } else { MOST_OF_ONE_VIEW };
        let is_known = distinct.iter().any(|it| it.url == address.url && it.call == address.call);
        if !is_known && distinct.iter().filter(|it| it.view == address.view).count() < most {
            distinct.push(address);
        }
    }
    distinct
        .sort_by_key(|it| ["page", "form", "list", "search", "home", "other"].iter().position(|view| *view == it.view));
    Ok((distinct, views))
}

fn view_on(page: &Page, marks: &str) -> Option<&'static str> {
    let has = |view| page.view_of(marks, view).is_some_and(|it| it.region != "dialog");
    let url = page.url();
    match () {
        () if has(View::Form) && (!has(View::List) || has_an_id(&url)) && (!has(View::Page) || edits(&url)) => {
            Some("form")
        }
        () if has(View::Page) && has_an_id(&url) => Some(if edits(&url) { "form" } else { "page" }),
        () => (has(View::List) || has(View::Page)).then_some("list"),
    }
}

/// For a link that was not followed.
fn view_at(url: &str) -> &'static str {
    match segments(url).next_back() {
        _ if !has_an_id(url) => "search",
        Some(last) if mentions(last, "edit") => "form",
        _ => "other",
    }
}

fn edits(url: &str) -> bool {
    segments(url).rev().take(2).any(|it| mentions_any(it, &["edit", "settings"]))
}

fn has_an_id(url: &str) -> bool {
    let is_one = |it: &str| it.contains("zq") || (it.contains(|c: char| c.is_ascii_digit()) && !is_a_version(it));
    let in_the_query =
        url.split(['?', '&']).skip(1).filter_map(|it| it.split_once('=')).filter(|it| it.0.ends_with("id"));
    segments(url).chain(in_the_query.map(|it| it.1)).any(is_one)
}

/// An address with its owner's key in it, as that of a feed, makes whoever has it that owner.
fn has_a_key(url: &str) -> bool {
    let is_a_key = |it: &str| {
        it.len() >= 20 && it.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') && it.contains(char::is_numeric)
    };
    url.split(['?', '&'])
        .skip(1)
        .filter_map(|it| it.split_once('='))
        .any(|(name, value)| value == "***" || (is_a_key(value) && !name.ends_with("id")))
}

fn is_a_version(segment: &str) -> bool {
    segment.strip_prefix('v').is_some_and(|it| it.parse::<f32>().is_ok())
}

/// A call of a page that has fetched the record.
fn of_a_call(answer: &Answer, marks: &[String]) -> Option<Address> {
    let has_a_mark = |text: &str| marks.iter().any(|mark| text.contains(mark));
    let whole = answer.as_sent();
    let is_a_query = whole.is_write() && whole.sent.contains("query") && !whole.sent.contains("mutation");
    if answer.request.kind == "document"
        || !answer.is_ok()
        || !has_a_mark(&answer.text)
        || (whole.is_write() && !is_a_query)
    {
        return None;
    }
    let (url, request) = (&whole.request.url, &whole.request);
    let kept = request.request_headers.iter().filter(|(name, _)| {
        matches!(name.as_str(), "accept" | "content-type" | "x-requested-with" | "hx-request" | "x-inertia")
    });
    let call = kept.fold(Call::new(&request.method, url), |call, (name, value)| call.header(name, value));
    let is_its_own =
        answer.content().as_object().is_some_and(|it| it.values().filter_map(|it| it.as_str()).any(has_a_mark));
    let view = match () {
        () if is_its_own => "page",
        () if answer.json.is_null() && has_an_id(url) => "other",
        () => "list",
    };
    Some(Address { url: url.clone(), call: if is_a_query { call.body(&whole.sent) } else { call }, view })
}

/// The links of its row or its page that lead to more of it, and those of its list that copy the list. Says which copy.
fn links_on(page: &Page, marks: &str) -> Vec<(String, bool)> {
    let (url, row) = (page.url(), page.view_of(marks, View::List));
    let is_its_page = matches!(view_on(page, marks), Some("page" | "form"));
    let id = segments(&url).rfind(|it| has_an_id(it)).filter(|_| is_its_page);
    let is_a_copy = |link: &Element| {
        let href = link.href.as_deref().unwrap_or_default();
        let is_a_file = segments(href)
            .next_back()
            .is_some_and(|it| it.contains('.') && !it.ends_with(".php") && !it.ends_with(".html"));
        is_a_file
            || link.attribute("download").is_some()
            || link.is_about("download")
            || mentions(path_of(href), "download")
    };
    let is_about_it = |link: &Element| match id {
        Some(id) => {
            link.href.as_deref().is_some_and(|href| path_of(href).split(['/', '.', '=', '?', '&']).any(|it| it == id))
        }
        None => row.as_ref().is_some_and(|row| row.contains(link.id) || is_a_copy(link)),
    };
    let mut links = match (id, &row) {
        (Some(id), _) => page.try_select(&format!("a[href*=\"{id}\"]")).unwrap_or_default(),
        (None, Some(row)) => [page.select_in(row, "a[href]"), page.select(COPIES)].concat(),
        (None, None) => Vec::new(),
    };
    // A link may carry the search that led to it.
    let has_a_search =
        |link: &Element| link.href.iter().any(|href| href.split('?').skip(1).any(|it| it.contains("zq")));
    links.retain(|it| {
        is_about_it(it) && it.region != "contentinfo" && (is_a_copy(it) || !has_a_search(it)) && only_reads(page, it)
    });
    links.iter().filter_map(|it| Some((it.href.clone()?, is_a_copy(it)))).collect()
}

/// The addresses above one, the nearest first, and the app's root last.
pub fn ancestors(url: &str) -> Vec<String> {
    let path = path_of(url).split(['?', '#']).next().unwrap_or_default();
    let (origin, end) = (&url[..url.len() - path_of(url).len()], if path.ends_with('/') { "/" } else { "" });
    let cuts = path.trim_end_matches('/').rmatch_indices('/').map(|(at, _)| at);
    cuts.map(|at| format!("{origin}{}{}", &path[..at], if at == 0 { "/" } else { end })).collect()
}
