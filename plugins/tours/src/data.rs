//! Gives each field the values at and past its edges.

use explore_sdk::{Lens, LensInfo, OddValue, Page, Priority, Probe, Script, ScriptResult, Validity};

pub struct Data;

impl Lens for Data {
    fn describe(&self) -> LensInfo {
        super::chosen_tour("data", "users type ordinary values")
            .oracles(&["user-expectation", "round-trip", "error-text", "http-error", "console-error"])
            .expects(&["refused", "accepted", "literal"])
    }

    fn propose(&self, page: &Page) -> Vec<Probe> {
        let mut probes = Vec::new();
        // A form with a password is left alone where it could touch the run's own account.
        for form in
            page.forms().iter().filter(|it| !it.is_sign_in() && (!it.has_password() || page.identity() == "anonymous"))
        {
            for field in form.fields.iter().filter(|it| it.takes_text() && it.is_usable()) {
                probes.extend(OddValue::all_for(field).iter().map(|odd| {
                    let can_be_judged = odd.validity != Validity::Unknown || odd.class == "markup";
                    odd.probe(form, field).priority(match (can_be_judged, form.is_search()) {
                        (true, false) => Priority::NORMAL,
                        (true, true) | (false, false) => Priority::LOW.lowered(),
                        (false, true) => Priority::LOWEST,
                    })
                }));
            }
        }
        probes
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        script.submit_odd_value()
    }
}
