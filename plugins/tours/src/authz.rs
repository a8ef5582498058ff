//! Asks for each page and each operation as its owner, as another user, and as nobody.

use explore_sdk::{
    Action, Element, Lens, LensInfo, OncePer, Operation, Page, Priority, Probe, Script, ScriptResult, is_personal,
};

const PERSONAL: &[&str] = &["order", "account", "billing", "favourites", "correspondence", "private"];

pub struct Authz;

impl Lens for Authz {
    fn describe(&self) -> LensInfo {
        super::chosen_tour("authz", "the server checks whose each resource is")
            .for_pages_and_the_api()
            .keywords(&["access-control"])
            .oracles(&["access-control"])
            .expects(&["private", "foreign", "untouched"])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let mut probes = page.access_probes(Priority::VERY_HIGH.lowered());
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
        probes.extend(page.usable_controls().into_iter().filter(leads_to_personal_data).map(|link| {
            let probe =
                Probe::new(&link, format!("open \"{}\"", link.label), "it leads to what belongs to this account");
            let priority = if is_locked(&link) { Priority::HIGH.raised() } else { Priority::LOW.raised() };
            probe.act(Action::click(&link)).once_per(OncePer::App).priority(priority)
        }));
        probes
    }

    fn propose_requests(&self, page: &Page, _: &Operation) -> Vec<Probe> {
        page.access_probes(Priority::VERY_HIGH.lowered())
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        script.probe_access()
    }
}
