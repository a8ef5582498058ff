//! A script calls `console.error`.
//!
//! That is the right answer to wrong input, so it counts only where the step provokes no error and the server refused
//! nothing.

use super::ScriptError;
use explore_sdk::{Rule, Step, Strength, Verdict};

pub const RULE: Rule = Rule::new("logged", "normal use logs no error");

/// Frameworks catch what a handler throws and log it.
const CRASHES: &[&str] = &["TypeError", "ReferenceError", "RangeError"];

pub fn check(step: &Step, error: &ScriptError) -> Option<Verdict> {
    // Our made-up input may be wrong, and an app may log that it was refused.
    let was_refused = || error.page.requests().iter().any(|it| matches!(it.status, Some(400 | 409 | 422 | 429)));
    if error.event.kind != "console-error" || step.provokes() || was_refused() {
        return None;
    }
    let strength = match error.message() {
        message if CRASHES.iter().any(|name| message.contains(name)) => Strength::CERTAIN.lowered(),
        message if message.starts_with("Warning:") => Strength::WEAK,
        _ => Strength::MODERATE,
    };
    Some(error.verdict(RULE, "Console error", strength))
}
