//! In a checklist, a filter such as "Active" or "Completed" lists an entry that is in the other state.

use super::List;
use explore_sdk::{Element, Rule, States, Verdict, mentions};

pub const RULE: Rule = Rule::new("state", "a filter for done or open entries lists only those");

pub fn check(list: &List) -> Option<Verdict> {
    let wants_done = mentions(list.choice, "complete");
    let is_misplaced = |entry: &&Element| {
        list.page
            .controls_in(entry)
            .iter()
            .find(|it| it.is_toggle())
            .is_some_and(|it| it.is(States::CHECKED) != wants_done)
    };
    let is_a_checklist = list.page.lines().iter().any(|line| line.text.len() < 30 && mentions(&line.text, "remaining"));
    let entry = list
        .entries
        .iter()
        .find(is_misplaced)
        .filter(|_| is_a_checklist && (wants_done || mentions(list.choice, "active")))?;
    let title = format!("\"{}\" lists an entry that is {}", list.choice, if wants_done { "not done" } else { "done" });
    Some(
        list.verdict(
            RULE,
            title,
            format!("only entries that are {}", list.choice.to_lowercase()),
            format!("\"{}\"", entry.text),
        )
        .at(entry),
    )
}
