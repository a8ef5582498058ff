//! Text that is typed into one field appears in another, and the first stays as it was.

use explore_sdk::{Page, Rule, Turn, Verdict};

pub const RULE: Rule = Rule::new("typed", "what is typed stays in its field");

/// A field may reformat its text, and another may mirror it.
pub fn check(turn: &Turn) -> Option<Verdict> {
    let (field, typed) = (turn.target.as_ref()?, &turn.action.value);
    let now = turn
        .after
        .counterpart(turn.before, field)
        .filter(|it| typed.len() > 3 && it.content() == field.content() && it.content() != typed)?;
    let holding =
        |page: &Page| Vec::from_iter(page.controls().into_iter().filter(|it| it.value.as_ref() == Some(typed)));
    let other = holding(turn.after).pop().filter(|_| holding(turn.before).is_empty())?;
    let title = format!("What is typed into \"{}\" lands in \"{}\"", field.label, other.label);
    let verdict = RULE.verdict(
        title,
        format!("\"{}\" holds \"{typed}\"", field.label),
        format!("it holds \"{}\"", now.content()),
    );
    Some(verdict.evidence(format!("\"{}\" holds \"{typed}\"", other.label)).at(&other))
}
