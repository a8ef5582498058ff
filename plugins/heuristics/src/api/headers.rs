//! Sends a wrong or missing Content-Type or Accept.

use explore_sdk::{Lens, LensInfo, Operation, Page, Probe, Script, ScriptResult};

pub struct Headers;

impl Lens for Headers {
    fn describe(&self) -> LensInfo {
        super::heuristic("api-headers", "clients send the right headers")
            .oracles(&["status-semantics", "content-type", "http-error"])
            .expects(&["rejected"])
    }

    fn propose_requests(&self, _: &Page, operation: &Operation) -> Vec<Probe> {
        let probe = match operation.json_body() {
            _ if operation.manages_sessions() => None,
            Some(_) => Some(operation.probe("content-type", "send the wrong Content-Type", "it expects JSON", 0.25)),
            None => operation
                .is_read()
                .then(|| operation.probe("accept", "send another Accept", "it has only been asked for JSON", 0.08)),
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
