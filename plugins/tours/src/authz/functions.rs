//! Opens what one role is offered as every other role, whether or not that role is offered it.

use super::links::{ACTS, Link, is_a_plain_read, is_an_id, links_on};
use super::trial::Address;
use super::views::ancestors;
use crate::records::ways::segments;
use explore_sdk::{
    Action, Expectation, Page, Priority, Probe, Script, ScriptResult, Value, mentions_any, path_of, run, setting,
    strangers_to,
};

pub const WITHHELD: &str = "withheld";
pub const OFFERED: &str = "offered";
pub const OF_THE_POLICY: &str = "policy";
/// A quarter of the actions that a long probe has: for the other roles, for the one that is offered the links, for the
/// pages above them, and for their siblings.
const MOST_REQUESTS: usize = 46;
const MOST_DOUBTS: usize = 5;
const MOST_SIBLINGS: usize = 3;

fn has_tried(url: &str, role: &str) -> bool {
    run::statuses(url).iter().any(|it| it.0 == role)
}

pub fn everyone(page: &Page) -> Vec<String> {
    [vec![page.identity()], strangers_to(&page.identity())].concat()
}

pub fn probes(page: &Page) -> Vec<Probe> {
    let (links, roles, route) = (links_on(page), everyone(page), page.route());
    let statuses: Vec<_> = links.iter().map(|it| run::statuses(&it.url)).collect();
    let of_the_page = |plan: &str, summary: &str, reason: &str, left: usize| {
        let probe = Probe::of_page(format!("{summary}: {route}"), reason).scripted(plan).long().provoking();
        let probe = probe
            .variant((left / MOST_REQUESTS).to_string())
            .once_as(format!("{plan} links of {route} for {}", roles[0]));
        (left > 0 && !page.url().contains('#')).then_some(probe)
    };
    let withheld = of_the_page(
        WITHHELD,
        "open its links as the roles that are not offered them",
        "a role that is not offered a link may still be able to open it",
        statuses.iter().filter(|it| it.is_empty()).count() * (roles.len() - 1),
    );
    let offered = of_the_page(
        OFFERED,
        "open its links as every role",
        "the matrix lacks what some roles get of them",
        statuses.iter().map(|it| roles.len().saturating_sub(it.len())).sum(),
    );
    let of_the_policy =
        addresses_of_the_policy(page).iter().any(|it| run::statuses(it).len() < roles.len()).then(|| {
            let probe = Probe::of_page("open what the policy names as every role", "`access` says who may open it");
            probe.scripted(OF_THE_POLICY).once_as("addresses of the policy").long().provoking()
        });
    let is_reserved = |(link, statuses): &(&Link, &Vec<(String, u16)>)| {
        let is_refused =
            |(role, status): &(String, u16)| role != "anonymous" && matches!(status, 300..=399 | 401 | 403);
        statuses.iter().any(is_refused)
            && statuses.contains(&(page.identity(), 200))
            && !segments(&link.url).any(is_an_id)
    };
    let reserved = links.iter().zip(&statuses).filter(is_reserved).map(|(Link { element, url, .. }, _)| {
        let probe = Probe::new(
            element,
            format!("open \"{}\"", element.label),
            "another role is refused it, and may be let in further on",
        );
        // The deeper it is, the less lies behind it.
        let depth = segments(url).filter(|it| it.len() > 1).count();
        probe.act(Action::navigate(url)).once_as(path_of(url)).priority(if depth == 1 {
            Priority::HIGH.raised()
        } else {
            Priority::NORMAL
        })
    });
    let rest = if setting("access").is_some() { Priority::VERY_HIGH } else { Priority::LOW.raised() };
    let first = withheld.into_iter().chain(of_the_policy).map(|it| it.priority(Priority::HIGHEST));
    first.chain(offered.map(|it| it.priority(rest))).chain(reserved).collect()
}

fn claim(reference: &Page, page: &Page) -> Expectation {
    Expectation::new("role-opens", "a function is open only to the roles that are offered it").since(reference).at(page)
}

/// The addresses that a probe has read, each with the role and the page that has the answer.
#[derive(Default)]
struct Answers<'a>(Vec<(String, String, Page<'a>)>);

impl<'a> Answers<'a> {
    fn to(&self, url: &str, role: &str) -> Option<&Page<'a>> {
        self.0.iter().find(|it| it.0 == url && it.1 == role).map(|it| &it.2)
    }

    fn read<'w>(
        &mut self,
        script: &mut Script<'a>,
        wanted: impl IntoIterator<Item = (&'w String, &'w String)>,
    ) -> ScriptResult {
        let mut new = Vec::new();
        for pair in wanted {
            new.extend(
                (self.to(pair.0, pair.1).is_none() && !new.contains(&pair) && new.len() < MOST_REQUESTS)
                    .then_some(pair),
            );
        }
        let pages = script.send_all(new.iter().map(|(url, role)| Address::of_a_page(url, "page").call.by(role)))?;
        self.0.extend(new.into_iter().zip(pages).map(|((url, role), page)| (url.clone(), role.clone(), page)));
        Ok(())
    }

    fn addresses_in(&self, url: &str, role: &str) -> Vec<String> {
        self.to(url, role).and_then(Page::answer).map(|it| it.html().addresses).unwrap_or_default()
    }
}

fn is_open(page: &Page) -> bool {
    page.requests().first().is_some_and(|it| matches!(it.status, Some(200..300)))
}

pub fn run(script: &mut Script) -> ScriptResult {
    let (start, mut answers) = (script.start(), Answers::default());
    let (here, roles) = (start.url(), everyone(&start));
    let (owner, visitor, strangers) = (&roles[0], &roles[1], &roles[1..]);
    answers.read(script, roles.iter().map(|role| (&here, role)))?;
    let offers: Vec<_> = roles.iter().map(|role| answers.addresses_in(&here, role)).collect();
    let is_withheld = |url: &String, role: &String| {
        offers[0].contains(url) && roles.iter().zip(&offers).any(|(it, offers)| it == role && !offers.contains(url))
    };
    let (links, is_for_all) = (links_on(&start), script.plan() == OFFERED);
    let pairs = links
        .iter()
        .filter(|it| offers[0].contains(&it.url))
        .flat_map(|link| strangers.iter().map(|role| (&link.url, role)));
    answers
        .read(script, pairs.filter(|(url, role)| (is_for_all || is_withheld(url, role)) && !has_tried(url, role)))?;
    let tried = answers.0.clone();
    let matter = tried.iter().filter(|(_, role, page)| is_for_all || role != visitor || is_open(page));
    answers.read(script, matter.map(|(url, ..)| (url, owner)))?;

    let mut doubts: Vec<_> = tried.iter().filter(|(url, role, page)| is_withheld(url, role) && is_open(page)).collect();
    // A role may have its own way there, from where it starts or from a page above.
    let above: Vec<_> = doubts.iter().map(|(url, role, _)| (ancestors(url), role)).collect();
    let roots = above.iter().flat_map(|(above, role)| above.last().map(|root| [(root, *role), (root, owner)]));
    answers.read(
        script,
        roots.flatten().chain(above.iter().flat_map(|(above, role)| above.iter().map(|it| (it, *role)))),
    )?;
    doubts.retain(|(url, role, _)| {
        ancestors(url).iter().all(|it| answers.to(it, role).is_some() && !answers.addresses_in(it, role).contains(url))
    });
    doubts.sort_by_key(|(url, role, _)| (role == visitor, segments(url).any(is_an_id)));
    doubts.truncate(MOST_DOUBTS);
    let around = |(url, role, page): &&(String, String, Page)| {
        let above = ancestors(url);
        let mut siblings: Vec<_> =
            links.iter().map(|it| it.url.clone()).filter(|it| it != url && is_withheld(it, role)).collect();
        siblings.sort_by_key(|it| ancestors(it).first() != above.first());
        let section = above.first().filter(|_| above.len() > 1).unwrap_or(url).trim_end_matches('/').to_string() + "/";
        let known = answers.addresses_in(&here, role);
        let mut onward = page.answer().map(|it| it.html().addresses).unwrap_or_default();
        onward.retain(|it| it != url && it.starts_with(&section) && !known.contains(it) && is_a_plain_read(it));
        onward.sort_by_key(|it| !it.starts_with(url.as_str()));
        onward.dedup();
        let others = above
            .into_iter()
            .chain(siblings.into_iter().take(MOST_SIBLINGS))
            .chain(onward.into_iter().take(MOST_SIBLINGS));
        Vec::from_iter(
            others
                .flat_map(|it| [(it.clone(), role.clone()), (it, owner.clone())])
                .chain([(url.clone(), visitor.clone())]),
        )
    };
    let further: Vec<_> = doubts.iter().flat_map(around).collect();
    answers.read(script, further.iter().map(|(url, role)| (url, role)))?;

    for (url, role, page) in answers.0.iter().filter(|it| it.1 != *owner) {
        let Some((reference, offering)) = answers.to(url, owner).zip(answers.to(&here, role)) else { continue };
        let place = links.iter().find(|it| it.url == *url).map(|it| it.place_on(&start)).unwrap_or_default();
        let is_examined = doubts.iter().any(|it| it.0 == *url && it.1 == *role);
        script.expect(
            claim(reference, page).with("link", place).with("offering", offering.index()).with("examined", is_examined),
        );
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
    let (urls, roles) = (addresses_of_the_policy(&script.start()), everyone(&script.start()));
    for url in urls.iter().filter(|it| run::statuses(it).len() < roles.len()).take(4 * MOST_REQUESTS / roles.len()) {
        let pages = script.send_all(roles.iter().map(|role| Address::of_a_page(url, "page").call.by(role)))?;
        compare_with_the_fullest(script, &pages);
    }
    Ok(())
}

/// Nothing can be said of an address that no role gets.
pub fn compare_with_the_fullest(script: &mut Script, pages: &[Page]) {
    // A refusal may come with a status of 200, but has less to say.
    let size = |page: &&Page| page.answer().filter(|it| it.is_ok() && !it.reports_an_error()).map(|it| it.text.len());
    let Some(reference) = pages.iter().rev().filter(|it| size(it).is_some()).max_by_key(size) else { return };
    pages.iter().filter(|it| it.index() != reference.index()).for_each(|page| script.expect(claim(reference, page)));
}
