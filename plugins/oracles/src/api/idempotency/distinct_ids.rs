//! Two different records that are created at the same moment get the same id.

use crate::api::verdict_on;
use explore_sdk::{Answer, Page, Rule, Step, Verdict};

pub const RULE: Rule = Rule::new("distinct-ids", "each record has an id of its own");

pub fn check(step: &Step, page: &Page) -> Option<Verdict> {
    // An id that is the same as before is that of a container, such as a cart.
    let before = step.turn_to(page)?.before.answer()?.id()?;
    let made: Vec<_> =
        page.answers().into_iter().filter(|it| it.is_ok() && it.id().is_some_and(|id| id != before)).collect();
    let duplicate_of = |one: &Answer| made.iter().find(|other| other.id() == one.id() && other.sent != one.sent);
    let (one, other) = made.iter().find_map(|one| Some((one, duplicate_of(one)?)))?;
    let title = format!("{} gives one id to two records that are made at once", one.name());
    let actual = format!("both got {}", one.id()?);
    Some(verdict_on(one, RULE, title, "two ids", actual).evidence(other.summary()))
}
