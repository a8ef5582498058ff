//! Sends a request with another's token, with another's id, or with none.

use explore_sdk::{Lens, LensInfo, Operation, Page, Priority, Probe, Script, ScriptResult};

pub struct ForeignAccess;

impl Lens for ForeignAccess {
    fn describe(&self) -> LensInfo {
        super::heuristic("api-foreign-access", "clients ask only for what is theirs")
            .keywords(&["access-control"])
            .oracles(&["access-control"])
            .expects(&["private", "foreign", "untouched"])
    }

    fn propose_requests(&self, page: &Page, _: &Operation) -> Vec<Probe> {
        page.access_probes(Priority::HIGH.lowered())
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        script.probe_access()
    }
}
