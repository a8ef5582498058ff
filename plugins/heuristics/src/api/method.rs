//! Calls a route by a method that it does not have.

use explore_sdk::{Call, Lens, LensInfo, Operation, Page, Priority, Probe, run};

/// A wrong method seldom finds anything, but takes one request, so it ranks just above the lowest level.
const PRIORITY: Priority = Priority::new(0.12);

pub struct Method;

impl Lens for Method {
    fn describe(&self) -> LensInfo {
        super::heuristic("api-method", "clients use the documented method")
            .oracles(&["status-semantics", "http-error"])
            .expects(&["rejected"])
    }

    fn propose_requests(&self, _: &Page, operation: &Operation) -> Vec<Probe> {
        if operation.manages_sessions() || operation.guessed || operation.is_a_named_call() {
            return Vec::new();
        }
        // One operation of a route stands for it.
        let is_known = |method: &&str| run::operation_for(method, &operation.url).is_some();
        let (known, unknown): (Vec<_>, Vec<_>) = ["GET", "POST", "PUT", "DELETE"].into_iter().partition(is_known);
        let probe = |method: &str| {
            let reason = format!("it is not known to take {method}");
            let probe = Probe::of_page(format!("send {method} instead: {}", operation.name()), reason);
            let probe = operation.is_read().then(|| operation.normal().into()).into_iter().fold(probe, Probe::act);
            let call = Call::new(method, &operation.url);
            let probe = probe.act(if matches!(method, "POST" | "PUT") { call.body("{}") } else { call }.into());
            let undeclared = super::rejection(format!("{method} is not in the contract")).by_convention();
            let probe =
                if operation.source == "contract" && method != "GET" { probe.expect(undeclared) } else { probe };
            probe.variant(method).provoking().priority(PRIORITY)
        };
        unknown.into_iter().filter(|_| known.first() == Some(&operation.method.as_str())).map(probe).collect()
    }
}
