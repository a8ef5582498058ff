//! Has each role make records and find its functions, and every other role try them.

mod api;
mod fields;
mod functions;
mod links;
mod record;
mod trial;
mod views;
mod writes;

use crate::records::ways;
use explore_sdk::{
    Action, Element, Lens, LensInfo, OncePer, Operation, Page, Priority, Probe, Script, ScriptResult, is_personal, run,
};

const PERSONAL: &[&str] = &["order", "account", "billing", "favourites", "correspondence", "private"];
/// The role that explores makes each kind of record first, since a lower one may not be able to edit or delete it.
const AFTER_THE_EXPLORER: f32 = 0.6;

pub struct Authz;

impl Lens for Authz {
    fn describe(&self) -> LensInfo {
        super::chosen_tour("authz", "the server checks whose each resource is")
            .for_pages_and_the_api()
            .for_every_role()
            .settings(&["access"])
            .keywords(&["access-control"])
            .oracles(&["access-control"])
            .expects(&["private", "foreign", "untouched", "role-reads", "role-writes", "role-opens", "role-sets"])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let mut probes = page.access_probes(Priority::HIGH);
        if page.identity() != "anonymous" {
            // What is at hand comes before the way to a form, and that well before the way to a list.
            let ways = ways::probes(page).into_iter().map(|it| Probe { priority: it.priority.powi(2) * 0.8, ..it });
            let share = if is_the_explorers_too(page) { AFTER_THE_EXPLORER } else { 1.0 };
            let to_records = record::probes(page).into_iter().chain(ways);
            probes.extend(to_records.map(|it| Probe { priority: it.priority * share, ..it }));
            probes.extend(functions::probes(page).into_iter().chain(links::to_its_own_things(page)));
        }
        let is_in_a_personal_list = |link: &Element| {
            is_personal(page) && page.item_of(link).is_some() && matches!(link.region.as_str(), "main" | "")
        };
        let locks = page.visible("[class*=-lock], [class^=lock]");
        let is_locked = |link: &Element| {
            locks.iter().any(|lock| page.item_of(link).unwrap_or_else(|| link.clone()).contains(lock.id))
        };
        let leads_to_personal_data = |it: &Element| {
            it.href.is_some() && (it.is_about_any(PERSONAL) || is_locked(it) || is_in_a_personal_list(it))
        };
        let links =
            if page.identity() == "as" || page.identity() == "anonymous" { page.usable_controls() } else { Vec::new() };
        probes.extend(links.into_iter().filter(leads_to_personal_data).map(|link| {
            let probe =
                Probe::new(&link, format!("open \"{}\"", link.label), "it leads to what belongs to this account");
            let priority = if is_locked(&link) { Priority::HIGH.raised() } else { Priority::LOW.raised() };
            probe.act(Action::click(&link)).once_per(OncePer::App).priority(priority)
        }));
        probes
    }

    fn propose_requests(&self, page: &Page, operation: &Operation) -> Vec<Probe> {
        let of_roles = if page.identity() == "anonymous" { Vec::new() } else { api::probes(operation) };
        page.access_probes(Priority::HIGH).into_iter().chain(of_roles).collect()
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        match script.plan().split_once(' ').unwrap_or((script.plan(), "")) {
            (record::PLAN, _) => record::run(script),
            (functions::WITHHELD | functions::OFFERED, _) => functions::run(script),
            (functions::OF_THE_POLICY, _) => functions::run_for_the_policy(script),
            (api::RECORD, owner) => api::follow_a_record(script, owner),
            (api::FUNCTION, _) => api::read_as_each_role(script),
            _ => script.probe_access(),
        }
    }
}

/// For a further role's page, unless the role that explores has been refused it.
fn is_the_explorers_too(page: &Page) -> bool {
    let is_refused = |(role, status): &(String, u16)| role == "as" && !(200..300).contains(status);
    page.identity() != "as" && !run::statuses(&page.url()).iter().any(is_refused)
}
