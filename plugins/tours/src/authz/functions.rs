//! Opens what one role is offered as every other role, whether or not that role is offered it.

use super::trial::Address;
use super::views::ancestors;
use crate::records::ways::segments;
use explore_sdk::{
    Element, Expectation, Page, Priority, Probe, Script, ScriptResult, Value, mark_in, mentions_any, path_of, run,
    setting, strangers_to,
};

pub const PLAN: &str = "functions";
pub const OF_THE_POLICY: &str = "policy";
/// Of the actions that a long probe has. The rest are for the siblings of what a role should not have got.
const MOST_REQUESTS: usize = 100;
const MOST_DOUBTS: usize = 4;
const MOST_SIBLINGS: usize = 3;
const MOST_ROWS_OF_A_LIST: usize = 8;
const ACTS: &[&str] = &[
    "sign-out",
    "sign-in",
    "register",
    "delete",
    "clear",
    "toggle",
    "change-status",
    "complete",
    "publish",
    "send",
    "subscribe",
    "transfer",
    "refund",
    "language",
    "add-to-cart",
    "favourites",
    "confirm",
    "cancel",
    "password",
];
/// After an id, other words may act on a stored record.
const VIEWS: &[&str] = &["edit", "settings", "download", "view"];

/// Whether a link stays in the app, and says nothing of changing something.
pub fn only_reads(page: &Page, link: &Element) -> bool {
    let (url, href) = (page.url(), link.href.as_deref().unwrap_or_default());
    let is_scripted = link.attributes.iter().any(|(name, _)| name.ends_with("-method") || name.contains("confirm"));
    let acts = link.is_about_any(ACTS) || segments(href).any(|it| mentions_any(it, ACTS));
    href.starts_with(&url[..=url.len() - path_of(&url).len()]) && !href.contains(['#', '*']) && !is_scripted && !acts
}

#[derive(Clone)]
struct Link {
    url: String,
    /// In a row with other texts, it may lead to a record and not to a function.
    is_in_a_row: bool,
}

fn is_an_id(segment: &str) -> bool {
    segment.contains(|c: char| c.is_ascii_digit())
}

fn links_on(page: &Page) -> Vec<Link> {
    let is_plain = |href: &str| {
        let ends_safely = segments(href).next_back().is_some_and(|it| is_an_id(it) || mentions_any(it, VIEWS));
        !href.contains('?') && mark_in(href).is_none() && (ends_safely || !segments(href).any(is_an_id))
    };
    let shape = |url: &str| Vec::from_iter(segments(url).map(|it| if is_an_id(it) { "" } else { it })).join("/");
    let (mut links, mut shapes): (Vec<Link>, Vec<String>) = Default::default();
    for link in page.select("a[href]") {
        let Some(url) = link.href.clone().filter(|it| is_plain(it) && !shapes.contains(&shape(it))) else { continue };
        shapes.push(shape(&url));
        if link.region == "contentinfo" || !only_reads(page, &link) {
            continue;
        }
        let is_in_a_row = page.item_of(&link).is_some_and(|it| it.tag == "tr" || page.lines_in(&it).len() > 1);
        let parent = ancestors(&url).into_iter().next();
        let rows = links.iter().filter(|it| it.is_in_a_row && ancestors(&it.url).first() == parent.as_ref());
        if !is_in_a_row || rows.count() < MOST_ROWS_OF_A_LIST {
            links.push(Link { url, is_in_a_row });
        }
    }
    links
}

pub fn probes(page: &Page) -> Vec<Probe> {
    let untried = links_on(page).iter().filter(|it| !run::has_read(&it.url)).count();
    let of_the_page = (untried > 0 && !page.url().contains('#')).then(|| {
        let summary = format!("open the links of {} as every other role", page.route());
        let probe = Probe::of_page(summary, "a role that is not offered a link may still be able to open it");
        let round = untried / (MOST_REQUESTS / (strangers_to(&page.identity()).len() + 1));
        probe.scripted(PLAN).variant(round.to_string()).once_as(format!("links of {}", page.route()))
    });
    let of_the_policy = addresses_of_the_policy(page).iter().any(|it| !run::has_read(it)).then(|| {
        let probe = Probe::of_page("open what the policy names as every role", "`access` says who may open it");
        probe.scripted(OF_THE_POLICY).once_as("addresses of the policy")
    });
    of_the_page.into_iter().chain(of_the_policy).map(|it| it.long().provoking().priority(Priority::HIGHEST)).collect()
}

fn claim(reference: &Page, page: &Page) -> Expectation {
    Expectation::new("role-opens", "a function is open only to the roles that are offered it").since(reference).at(page)
}

/// Reads each address as each role. The first role is the one that the others are compared with.
fn read<'a>(script: &mut Script<'a>, urls: &[String], roles: &[String]) -> ScriptResult<Vec<Vec<Page<'a>>>> {
    let calls = urls.iter().flat_map(|url| roles.iter().map(|role| Address::of_a_page(url, "page").call.by(role)));
    Ok(script.send_all(calls)?.chunks(roles.len()).map(<[_]>::to_vec).collect())
}

pub fn run(script: &mut Script) -> ScriptResult {
    let (start, links) = (script.start(), links_on(&script.start()));
    let roles = [vec![start.identity()], strangers_to(&start.identity())].concat();
    let untried = links.iter().map(|it| it.url.clone()).filter(|url| !run::has_read(url) && *url != start.url());
    let mut urls: Vec<_> = [start.url()].into_iter().chain(untried.take(MOST_REQUESTS / roles.len())).collect();
    let mut answers = read(script, &urls, &roles)?;

    let offers: Vec<_> =
        answers[0].iter().map(|it| it.answer().map(|it| it.html().addresses).unwrap_or_default()).collect();
    let is_withheld = |url: &String, role: usize| offers[0].contains(url) && !offers[role].contains(url);
    let is_open = |page: &Page| page.requests().first().is_some_and(|it| matches!(it.status, Some(200..300)));
    let doubter = |(url, pages): (&String, &Vec<Page>)| {
        (1..roles.len())
            .rfind(|role| is_withheld(url, *role) && is_open(&pages[*role]))
            .map(|role| (url.clone(), pages[0].answer(), role))
    };
    let mut doubts: Vec<_> = urls.iter().zip(&answers).skip(1).filter_map(doubter).collect();
    doubts.sort_by_key(|(url, _, role)| (roles[*role] == "anonymous", segments(url).any(is_an_id)));
    let mut further = Vec::new();
    for (url, owners, role) in doubts.iter().take(MOST_DOUBTS) {
        let (above, start) = (ancestors(url), format!("{}/", url.trim_end_matches('/')));
        let mut siblings: Vec<_> =
            links.iter().map(|it| it.url.clone()).filter(|it| it != url && is_withheld(it, *role)).collect();
        siblings.sort_by_key(|it| ancestors(it).first() != above.first());
        let is_a_form_below = |it: &String| {
            it.strip_prefix(&start).is_some_and(|it| !it.contains('?') && !is_an_id(it) && mentions_any(it, &["add"]))
        };
        let below = owners.as_ref().map(|it| it.html().addresses).unwrap_or_default().into_iter().find(is_a_form_below);
        for url in above.into_iter().chain(siblings.into_iter().take(MOST_SIBLINGS)).chain(below) {
            if !urls.contains(&url) && !further.contains(&url) && (further.len() + 2) * roles.len() < MOST_REQUESTS - 8
            {
                further.push(url);
            }
        }
    }
    answers.extend(read(script, &further, &roles)?);
    urls.extend(further);
    for (url, pages) in urls.iter().zip(&answers) {
        for (page, offering) in pages.iter().zip(&answers[0]).skip(1) {
            let link = links.iter().find(|it| it.url == *url);
            let place = link.map_or("", |it| if it.is_in_a_row { "row" } else { "menu" });
            script.expect(claim(&pages[0], page).with("link", place).with("offering", offering.index()));
        }
    }
    Ok(())
}

/// Those of its `access` rules that name one page, or all that is below one.
fn addresses_of_the_policy(page: &Page) -> Vec<String> {
    let (url, rules) = (page.url(), setting("access").and_then(|it| it.parse::<Value>().ok()).unwrap_or_default());
    let address = |rule: &Value| {
        let resource =
            rule["resource"].as_str().filter(|_| rule["operation"].is_null() || rule["operation"] == "open")?;
        let path = resource.trim_start_matches("GET ").trim_end_matches("/**");
        let is_one =
            path.starts_with('/') && !path.contains(['*', '{']) && !path.split('/').any(|it| mentions_any(it, ACTS));
        is_one.then(|| format!("{}{path}", &url[..url.len() - path_of(&url).len()]))
    };
    rules.as_array().into_iter().flatten().filter_map(address).collect()
}

pub fn run_for_the_policy(script: &mut Script) -> ScriptResult {
    let start = script.start();
    let roles = [vec![start.identity()], strangers_to(&start.identity())].concat();
    let mut urls = addresses_of_the_policy(&start);
    urls.retain(|it| !run::has_read(it));
    urls.truncate(MOST_REQUESTS * 2 / roles.len() - 1);
    read(script, &urls, &roles)?.iter().for_each(|pages| compare_with_the_fullest(script, pages));
    Ok(())
}

/// Nothing can be said of an address that no role gets.
pub fn compare_with_the_fullest(script: &mut Script, pages: &[Page]) {
    // A refusal may come with a status of 200, but has less to say.
    let size = |page: &&Page| page.answer().filter(|it| it.is_ok() && !it.reports_an_error()).map(|it| it.text.len());
    let Some(reference) = pages.iter().rev().filter(|it| size(it).is_some()).max_by_key(size) else { return };
    pages.iter().filter(|it| it.index() != reference.index()).for_each(|page| script.expect(claim(reference, page)));
}
