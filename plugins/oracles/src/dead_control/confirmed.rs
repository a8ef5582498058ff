//! A button answers with a message of success, and nothing else happens: no request, download or change to the page.
//!
//! An app may keep the result in memory and show it on another page, so this is weak. The button of a form is left
//! alone, since what a form saves can be read back.

use explore_sdk::{Element, Form, Page, Rule, States, Strength, Tone, Turn, Verdict};

pub const RULE: Rule = Rule::new("confirmed", "a control that reports success has done something");

const LONGEST_TOAST: usize = 200;

pub fn check(turn: &Turn) -> Option<Verdict> {
    let (before, after) = (turn.before, turn.after);
    let button = turn.target.as_ref().filter(|it| it.role == "button" && !it.is(States::FIELD))?;
    let is_quiet = after.is_settled()
        && after.requests().is_empty()
        && after.events().is_empty()
        && after.changes().iter().all(|it| !matches!(it.as_str(), "url" | "storage" | "value"));
    if !is_quiet || Form::holding(before, button).is_some() {
        return None;
    }
    let notices = turn.notices();
    let success = notices.iter().find(|it| it.tone == Tone::Success)?;
    let holder = success.element.as_ref().filter(|it| !button.contains(it.id))?;
    let now = after.counterpart(before, button)?;
    let toast = after
        .item_of(holder)
        .or_else(|| after.parent(holder).filter(|it| it.text.len() < LONGEST_TOAST && !it.contains(now.id)));
    let is_said = |id| toast.as_ref().unwrap_or(holder).contains(id);
    let rest =
        after.lines().into_iter().filter(|it| !is_said(it.element) && notices.iter().all(|said| said.text != it.text));
    let is_unchanged = rest.map(|it| it.text).eq(before.lines().into_iter().map(|it| it.text))
        && looks(after, &now) == looks(before, button);
    let verdict = RULE.verdict(
        format!("\"{}\" reports success and does nothing", button.label),
        format!("\"{}\" has an effect besides its message", button.label),
        format!("the page says \"{}\", and no request, download or other change follows", success.text),
    );
    is_unchanged.then(|| {
        verdict
            .fingerprint(format!("{} {} only confirms", before.route(), button.label))
            .evidence(format!("\"{}\" was clicked at {}", button.label, before.url()))
            .strength(Strength::WEAK)
            .at(holder)
    })
}

/// A button may show its new state by its icon alone.
fn looks(page: &Page, button: &Element) -> Vec<Vec<(String, String)>> {
    std::iter::once(button.clone()).chain(page.select_in(button, "*")).map(|it| it.attributes).collect()
}
