//! Reads a record for what the server gives away besides.

use explore_sdk::{Expectation, Lens, LensInfo, Operation, Page, Priority, Probe, Script, ScriptResult, is_personal};

pub struct Overexposure;

impl Lens for Overexposure {
    fn describe(&self) -> LensInfo {
        super::heuristic("api-overexposure", "a response holds only what its client needs")
            .oracles(&["sensitive-data", "contract"])
            .expects(&["only-declared"])
    }

    fn propose_requests(&self, page: &Page, operation: &Operation) -> Vec<Probe> {
        let (reason, priority) = if is_personal(page) {
            ("it returns what belongs to someone", Priority::LOW.raised())
        } else {
            ("no page shows all that it returns", Priority::LOWEST)
        };
        let is_unread = operation.source != "observed" && operation.is_read() && !operation.manages_sessions();
        Vec::from_iter(
            is_unread.then(|| operation.probe("read", "look for fields beyond the contract", reason, priority)),
        )
    }

    fn script(&self, script: &mut Script) -> ScriptResult {
        script.baseline()?;
        script.expect(Expectation::new("only-declared", "a response has no field that the contract lacks"));
        Ok(())
    }
}
