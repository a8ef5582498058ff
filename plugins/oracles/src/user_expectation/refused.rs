//! A form goes through with input that a lens made invalid on purpose, or with a required step left out.

use super::Offence;
use explore_sdk::{Answer, Expectation, Page, Rule, States, Strength, Tone, Turn, gist};

pub const RULE: Rule = Rule::new("refused", "wrong input is refused");

pub fn check(claim: &Expectation, earlier: &Page, turn: &Turn) -> Option<Offence> {
    let writes = turn.writes();
    let success = turn.notice(Tone::Success).map(|notice| format!("the page says \"{}\"", notice.text));
    let field = claim.target.and_then(|id| earlier.element(id));
    match field {
        _ if is_objected_to(turn) => None,
        None if turn.after.is_about("confirmation") && !turn.before.is_about("confirmation") => {
            Some(("the page confirms an order".into(), Strength::STRONG))
        }
        None => Some((success?, Strength::MODERATE)),
        Some(field) if claim.value.is_empty() => {
            let is_left = !turn.after.counterpart(earlier, &field).is_some_and(|it| it.is(States::VISIBLE));
            let advances = turn.target.as_ref().is_some_and(|it| it.is_about_any(&["proceed", "place-order"]));
            let moved_on = (is_left && advances && turn.after.route() == turn.before.route())
                .then(|| ("the next step opened".into(), Strength::STRONG));
            moved_on.or_else(|| {
                Some((success?, if writes.is_empty() { Strength::MODERATE } else { Strength::STRONG.lowered() }))
            })
        }
        // An app may put a proper value in place of ours, so only one that comes back shows that it was taken.
        Some(field) => {
            let key = field.attribute("name").map_or_else(|| gist(&field.label), gist);
            let keeps_it =
                |write: &&Answer| write.facts().iter().any(|it| gist(&it.label) == key && it.value == claim.value);
            let was_sent = |write: &Answer| write.sent.contains(claim.value.trim());
            let kept = writes.iter().find(keeps_it).map(|write| (write.summary(), Strength::STRONG));
            kept.or_else(|| Some((success.filter(|_| writes.iter().all(was_sent))?, Strength::MODERATE)))
        }
    }
}

pub fn is_objected_to(turn: &Turn) -> bool {
    turn.notice(Tone::Error).is_some()
        || !turn.writes().iter().all(Answer::is_accepted)
        || turn.after.requests().iter().any(|it| it.blocked && it.first_party)
        || turn.after.events().iter().any(|event| event.kind == "invalid-field")
        || turn.after.controls().iter().any(|it| it.is(States::INVALID))
}
