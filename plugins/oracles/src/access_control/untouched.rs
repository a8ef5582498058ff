//! A stranger changes or deletes a record.
//!
//! The status of the write proves nothing: the owner's next read must show the change.

use super::{records, stranger};
use crate::api::verdict_on;
use explore_sdk::{Answer, Fact, Page, Rule, Step, Strength, Verdict};

pub const RULE: Rule = Rule::new("untouched", "only its owner changes a record");

pub fn check(step: &Step, earlier: &Page, later: &Page) -> Option<Verdict> {
    let (before, after) = (earlier.answer().filter(Answer::is_ok)?, later.answer()?);
    let write = step.turn_to(later)?.before.answer()?;
    let is_gone = matches!(after.status, 404 | 410);
    let is_theirs =
        |fact: &Fact| fact.value.len() > 3 && write.sent.contains(&fact.value) && !before.text.contains(&fact.value);
    let is_secured = write.operation().is_some_and(|it| it.secured);
    let strength = match write.identity.as_str() {
        _ if !is_gone && !after.facts().iter().any(is_theirs) => return None,
        "anonymous" if is_secured || records::owner_of(&before).is_some() => Strength::CERTAIN,
        _ if records::owner_of(&before).is_some() => Strength::STRONG,
        _ => Strength::MODERATE,
    };
    let did = if is_gone { "delete" } else { "change" };
    let title = format!("{} can {did} a record that is not theirs: {}", stranger(&write.identity), write.name());
    let verdict = verdict_on(&write, RULE, title, "a refusal", format!("the owner then got {:.200}", after.text));
    Some(verdict.evidence(before.summary()).evidence(after.summary()).strength(strength))
}
