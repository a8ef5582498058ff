//! Opens what belongs to someone as somebody else.

use explore_sdk::{
    Action, Expectation, Lens, LensInfo, OncePer, Page, Priority, Probe, Script, ScriptResult, is_personal,
};

pub struct Privilege;

impl Lens for Privilege {
    fn describe(&self) -> LensInfo {
        LensInfo::heuristic("privilege", "only the right people look")
            .keywords(&["access-control"])
            .companions(&["feature"])
            .oracles(&["access-control"])
            .expects(&["private", "foreign"])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        if !is_personal(page) || page.identity() == "anonymous" {
            return Vec::new();
        }
        let mut probes =
            page.access_probes(if page.route().contains('{') { Priority::NORMAL } else { Priority::LOW.lowered() });
        if let Some(control) = page.control_about("sign-out") {
            let reason = format!("the page belongs to its user, and offers \"{}\"", control.label);
            let probe = Probe::of_page("sign out, then go back", reason).citing(&control).scripted("back");
            probes.push(probe.once_per(OncePer::App).provoking().priority(Priority::VERY_LOW.raised()));
        }
        probes
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        if script.plan() != "back" {
            return script.probe_access();
        }
        let owners = script.page();
        let page = script.act(Action::new("sign-out", Some(&script.cited(1)?), ""))?;
        if page.control_about("sign-out").is_some() || page.url() == owners.url() {
            return Err("the click did not lead out of the session".into());
        }
        script.act(Action::back())?;
        script.expect(Expectation::new("private", "Back after signing out shows nothing private").by_convention());
        Ok(())
    }
}
