//! Every write of an action failed, and nothing on the page changed.

use super::{failed_write, verdict};
use explore_sdk::{Answer, Rule, Strength, Tone, Turn, Verdict};

pub const RULE: Rule = Rule::new("silent-failure", "the page says so when a write fails");

pub fn check(turn: &Turn, writes: &[Answer]) -> Option<Verdict> {
    let write = failed_write(writes).filter(|it| it.status >= 400)?;
    let is_silent = turn.notice(Tone::Success).is_none()
        && turn.after.changes().iter().all(|it| it == "focus")
        && turn.after.events().iter().all(|it| it.kind != "dialog");
    let title = format!("{} fails with {}, and the page says nothing", write.name(), write.status);
    let verdict = verdict(RULE, turn, write, title, "a message", "the page stayed as it was".into());
    is_silent.then(|| verdict.strength(Strength::MODERATE.lowered()))
}
