//! A script throws, and nothing catches it. This counts even in a step that provokes an error.

use super::ScriptError;
use explore_sdk::{Rule, Strength, Verdict};

pub const RULE: Rule = Rule::new("uncaught", "no script throws an uncaught error");

pub fn check(error: &ScriptError) -> Option<Verdict> {
    (error.event.kind == "exception").then(|| error.verdict(RULE, "Uncaught error", Strength::CERTAIN.lowered()))
}
