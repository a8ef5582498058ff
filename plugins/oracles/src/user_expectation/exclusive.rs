//! A slot was booked, and the app takes a second booking of it.
//!
//! A calendar may allow that, and a class has many seats. So it convicts only if the app refused the very same slot,
//! and then took one that lies within it.

use super::Offence;
use super::refused::is_objected_to;
use explore_sdk::{Expectation, Rule, States, Step, Strength, Tone, Turn, mark_in};

pub const RULE: Rule = Rule::new("exclusive", "a slot that is taken cannot be booked again");

pub fn check(step: &Step, claim: &Expectation, turn: &Turn) -> Option<Offence> {
    if is_objected_to(turn) {
        return None;
    }
    let is_confirmed = is_listed(step, turn) || turn.notice(Tone::Success).is_some();
    let button = turn.target.as_ref()?;
    let has_closed = !turn.after.counterpart(turn.before, button).is_some_and(|it| it.is(States::VISIBLE));
    // A refusal may close the form too, but says something that the first booking did not.
    let was_said = |text: &str| step.pages()[..turn.after.index() as usize].iter().any(|page| page.shows(text));
    if !(is_confirmed || has_closed && turn.notices().iter().all(|it| was_said(&it.text))) {
        return None;
    }
    let earlier = step.claims(&["exclusive"]).into_iter().filter(|(_, _, page)| page.index() < turn.after.index());
    let refusal = earlier.filter_map(|(_, _, page)| step.turn_to(page)).find(|it| is_turned_down(step, it));
    Some(match refusal.filter(|_| is_confirmed) {
        Some(_) => (format!("{} was taken, although the whole slot was refused", claim.value), Strength::STRONG),
        None => (format!("{} was booked twice", claim.value), Strength::WEAK),
    })
}

/// Whether a text that was typed for this booking has just come up in a list.
fn is_listed(step: &Step, turn: &Turn) -> bool {
    let mut marks = step.turns().take(turn.after.index() as usize).filter_map(|it| mark_in(&it.action.value));
    marks.any(|mark| !turn.after.items_showing(&mark).is_empty() && !turn.before.shows(&mark))
}

/// By the app's own decision, and not by our bounds, a limit on requests or a failure.
fn is_turned_down(step: &Step, turn: &Turn) -> bool {
    let is_a_decision = turn.after.requests().iter().all(|it| it.status.is_some_and(|it| it < 500 && it != 429));
    is_a_decision && !is_listed(step, turn) && turn.notice(Tone::Success).is_none() && !turn.notices().is_empty()
}
