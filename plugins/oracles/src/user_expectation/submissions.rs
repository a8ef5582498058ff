//! What a submission should not have done: gone through with wrong input, counted twice, or saved on a cancel.

use explore_sdk::{Answer, Expectation, Page, States, Step, Tone, Turn, Verdict, gist};

pub fn judge(step: &Step, claim: &Expectation, earlier: &Page, later: &Page) -> Option<Verdict> {
    let (actual, strength) = match claim.kind.as_str() {
        "refused" => went_through(claim, earlier, &step.turn_to(later)?)?,
        "once" => counted_twice(step)?,
        _ => saved_anyway(step, &step.turn_to(later)?)?,
    };
    let verdict = super::broken(claim, earlier, &claim.description, actual).strength(strength);
    Some(if claim.is_convention() { verdict.strength(0.45) } else { verdict }.on(later))
}

fn went_through(claim: &Expectation, earlier: &Page, turn: &Turn) -> Option<(String, f32)> {
    let writes = turn.writes();
    let is_objected_to = turn.notice(Tone::Error).is_some()
        || !writes.iter().all(Answer::is_accepted)
        || turn.after.requests().iter().any(|it| it.blocked && it.first_party)
        || turn.after.events().iter().any(|event| event.kind == "invalid-field")
        || turn.after.controls().iter().any(|it| it.is(States::INVALID));
    let success = turn.notice(Tone::Success).map(|notice| format!("the page says \"{}\"", notice.text));
    let field = claim.target.and_then(|id| earlier.element(id));
    match field {
        _ if is_objected_to => None,
        None if turn.after.is_about("confirmation") && !turn.before.is_about("confirmation") => {
            Some(("the page confirms an order".into(), 0.75))
        }
        None => Some((success?, 0.55)),
        Some(field) if claim.value.is_empty() => {
            let is_left = !turn.after.counterpart(earlier, &field).is_some_and(|it| it.is(States::VISIBLE));
            let advances = turn.target.as_ref().is_some_and(|it| it.is_about_any(&["proceed", "place-order"]));
            let moved_on = (is_left && advances && turn.after.route() == turn.before.route())
                .then(|| ("the next step opened".into(), 0.75));
            moved_on.or_else(|| Some((success?, if writes.is_empty() { 0.55 } else { 0.7 })))
        }
        // An app may put a proper value in place of ours, so only one that comes back shows that it was taken.
        Some(field) => {
            let key = field.attribute("name").map_or_else(|| gist(&field.label), gist);
            let keeps_it =
                |write: &&Answer| write.facts().iter().any(|it| gist(&it.label) == key && it.value == claim.value);
            let was_sent = |write: &Answer| write.sent.contains(claim.value.trim());
            let kept = writes.iter().find(keeps_it).map(|write| (write.summary(), 0.75));
            kept.or_else(|| Some((success.filter(|_| writes.iter().all(was_sent))?, 0.55)))
        }
    }
}

fn counted_twice(step: &Step) -> Option<(String, f32)> {
    let posts: Vec<_> =
        step.answers().into_iter().filter(|it| it.request.method == "POST" && it.is_accepted()).collect();
    let is_again =
        |first: &Answer, second: &Answer| (&first.request.url, &first.sent) == (&second.request.url, &second.sent);
    let pairs = posts
        .iter()
        .enumerate()
        .filter_map(|(at, first)| Some((first, posts[at + 1..].iter().find(|it| is_again(first, it))?)));
    let judged = pairs.filter_map(|(first, second)| match first.id().zip(second.id()) {
        Some((one, other)) => {
            (one != other).then(|| (format!("{} made two records, {one} and {other}", first.name()), 0.75))
        }
        None => (first.status == 201)
            .then(|| (format!("{} was sent twice, and answered 201 both times", first.name()), 0.55)),
    });
    judged.max_by(|one, other| f32::total_cmp(&one.1, &other.1))
}

/// An app may keep a draft, so this is weak.
fn saved_anyway(step: &Step, cancelling: &Turn) -> Option<(String, f32)> {
    let typed: Vec<_> = step.turns().filter(|it| it.action.kind == "fill").map(|it| gist(&it.action.value)).collect();
    let has_our_text = |write: &Answer| typed.iter().any(|text| text.len() > 3 && gist(&write.sent).contains(text));
    let write = cancelling
        .writes()
        .into_iter()
        .find(|it| it.request.kind != "document" && it.is_accepted() && has_our_text(it))?;
    Some((write.summary(), 0.55))
}
