//! Every write of an action failed, and the page shows a success message.

use super::{failed_write, verdict};
use explore_sdk::{Answer, Rule, Strength, Tone, Turn, Verdict};

pub const RULE: Rule = Rule::new("false-success", "the page reports no success for a write that failed");

pub fn check(turn: &Turn, writes: &[Answer]) -> Option<Verdict> {
    let (write, notice) = (failed_write(writes)?, turn.notice(Tone::Success)?);
    // The app may have stored it, to send it later.
    let is_in_doubt = turn.after.changes().iter().any(|it| it == "storage") || turn.notice(Tone::Error).is_some();
    let title = format!("The page says \"{}\" although {} failed", notice.text, write.name());
    let verdict = verdict(RULE, turn, write, title, "an error message", notice.text);
    (!is_in_doubt).then(|| notice.element.iter().fold(verdict, Verdict::at).strength(Strength::CERTAIN.lowered()))
}
