//! Calls every operation of the API as it is meant to be called.

use explore_sdk::{Call, Expectation, Lens, LensInfo, Operation, Page, Priority, Probe, Script, ScriptResult, run};

pub struct Contract;

impl Lens for Contract {
    fn describe(&self) -> LensInfo {
        LensInfo::tour("contract", "the API does what its contract says")
            .for_the_api()
            .by_default_without_pages()
            .companions(&["feature"])
            .oracles(&["contract", "status-semantics", "content-type", "sensitive-data", "http-error", "round-trip"])
            .expects(&["stored"])
    }

    fn propose_requests(&self, _: &Page, operation: &Operation) -> Vec<Probe> {
        // The host signs in, and a made-up password would count against the account.
        let is_for_the_host = operation.manages_sessions() && !operation.is_read();
        // Lists come first, since they give the ids for the rest.
        let priority = match operation.method.as_str() {
            "GET" if !operation.route.contains('{') => Priority::HIGH.lowered(),
            "GET" | "POST" => Priority::NORMAL,
            _ => Priority::LOW.raised(),
        };
        let probe =
            operation.probe("normal", "send a normal request", "no step has called it as it is described", priority);
        Vec::from_iter((!is_for_the_host && operation.source != "observed").then_some(probe))
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        let (operation, answer) = script.baseline()?;
        let written = script.page();
        let record = match operation.method.as_str() {
            "POST" if answer.created.is_some() => {
                format!("{}/{{created}}", operation.url.split('?').next().unwrap_or_default())
            }
            "PUT" | "PATCH" => operation.url,
            _ => return Ok(()),
        };
        if answer.is_ok() && run::operation_for("GET", &record).is_some() {
            script.send(Call::get(record))?;
            script.expect(Expectation::new("stored", "what is written is read back").since(&written));
        }
        Ok(())
    }
}
