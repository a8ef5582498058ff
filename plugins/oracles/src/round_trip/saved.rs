//! A form was saved, and a field has another value when its page is opened again.
//!
//! It counts only if the value was sent or the save was confirmed, and nothing refused it.

use explore_sdk::{Answer, Expectation, Page, Rule, States, Step, Strength, Tone, Verdict, gist};

pub const RULE: Rule = Rule::new("saved", "what is saved comes back");

pub fn check(step: &Step, claim: &Expectation, filled: &Page, reopened: &Page) -> Option<Verdict> {
    let field = filled.element(claim.target?)?;
    let saving = step.turns().nth(filled.index() as usize)?;
    let writes = saving.writes();
    let was_refused = saving.notice(Tone::Error).is_some()
        || !writes.iter().all(Answer::is_accepted)
        || saving.after.requests().iter().any(|it| it.blocked && it.first_party)
        || saving.after.controls().iter().any(|it| it.is(States::INVALID) || it.is(States::COVERED));
    let now = reopened.counterpart(filled, &field).filter(|_| !was_refused && reopened.url() == filled.url())?;
    let was = step.before().counterpart(filled, &field)?;
    let was_sent = writes.iter().any(|write| gist(&write.sent).contains(&gist(field.content())));
    // A server-rendered edit page shows a refusal itself, and moves on only when it has saved.
    let moved_on = filled.is_about("edit") && saving.moves() && !saving.after.shows(field.content());
    let is_confirmed = (moved_on && !now.content().is_empty()) || saving.notice(Tone::Success).is_some();
    let is_in_the_address = |text: &str| filled.url().split(['/', '=', '&', '?']).any(|part| gist(part) == gist(text));
    let strength = match (was_sent, is_confirmed) {
        _ if gist(now.content()).ends_with(&gist(field.content())) => return None,
        // It is listed now, and the field waits for the next entry.
        _ if now.content().is_empty() && reopened.shows(field.content()) && !filled.shows(field.content()) => {
            return None;
        }
        // The record was renamed, and its old address leads to a blank form.
        _ if now.content().is_empty() && !was.content().is_empty() && is_in_the_address(was.content()) => return None,
        (false, false) => return None,
        (true, true) if now.content() == was.content() || now.content().is_empty() => Strength::STRONG.raised(),
        // It may be a form for a new record, or an app that keeps nothing.
        _ => Strength::MODERATE,
    };
    let verdict = RULE.verdict(
        format!("\"{}\" loses what was saved", field.label),
        format!("\"{}\"", field.content()),
        format!("\"{}\"", now.content()),
    );
    let verdict = verdict.fingerprint(format!("{} {}", filled.route(), field.label));
    Some(
        writes
            .iter()
            .map(Answer::summary)
            .fold(verdict, Verdict::evidence)
            .evidence(format!("{} was opened again", reopened.url()))
            .strength(strength)
            .at(&now),
    )
}
