//! Sends a wrong or missing Content-Type or Accept.

use explore_sdk::{Lens, LensInfo, Operation, Page, Priority, Probe, Script, ScriptResult};

/// Few servers get `Accept` wrong, so this comes after even the lowest level.
const ACCEPT_PRIORITY: Priority = Priority::new(0.08);

pub struct Headers;

impl Lens for Headers {
    fn describe(&self) -> LensInfo {
        super::heuristic("api-headers", "clients send the right headers")
            .oracles(&["status-semantics", "content-type", "http-error"])
            .expects(&["rejected"])
    }

    fn propose_requests(&self, _: &Page, operation: &Operation) -> Vec<Probe> {
        let probe = match operation.json_body() {
            _ if operation.manages_sessions() || operation.is_a_named_call() => None,
            Some(_) if !operation.sends_json() => None,
            Some(_) => Some(operation.probe(
                "content-type",
                "send the wrong Content-Type",
                "it expects JSON",
                Priority::VERY_LOW.raised(),
            )),
            None => operation.is_read().then(|| {
                operation.probe("accept", "send another Accept", "it has only been asked for JSON", ACCEPT_PRIORITY)
            }),
        };
        probe.map(Probe::provoking).into_iter().collect()
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        let (operation, _) = script.working_baseline()?;
        let header = script.plan();
        for value in ["text/plain", ""] {
            script.send(operation.normal().header(header, value))?;
        }
        if header == "content-type" {
            script.send(operation.normal().body("{\"sample\":"))?;
            script.expect(super::rejection("a body that is not valid JSON is refused").by_convention());
        }
        Ok(())
    }
}
