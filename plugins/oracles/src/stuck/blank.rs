//! An action leaves the page with no text, control or picture, as when a component fails and takes the app with it.
//!
//! If a script threw, `console-error` reports that, and names the cause.

use explore_sdk::{Page, Rule, Step, Strength, Verdict};

pub const RULE: Rule = Rule::new("blank", "an action does not leave the page blank");

pub fn check(step: &Step, page: &Page) -> Option<Verdict> {
    if !page.is_settled() || !is_blank(page) {
        return None;
    }
    let turn = step.turns().filter(|turn| !is_blank(turn.before)).last()?;
    let target = turn.target.as_ref()?;
    let since = &step.pages()[turn.after.index() as usize..];
    let has_a_known_cause = since.iter().any(|it| {
        it.events().iter().any(|event| event.kind == "exception")
            || it.requests().iter().any(|it| it.status.is_none_or(|status| status >= 400))
    });
    // A new document may be a file, or an answer that is not meant to be seen.
    let is_loaded = since.iter().any(|it| it.requests().iter().any(|request| request.kind == "document"));
    let is_meant =
        target.is_about_any(&["sign-out", "cancel"]) || step.turns().any(|it| it.action.kind == "go-offline");
    let verdict = RULE.verdict(
        format!("\"{}\" leaves the page blank", target.label),
        "a page with something to read or to do",
        "no text, control or picture",
    );
    (!has_a_known_cause && !is_loaded && !is_meant).then(|| {
        verdict
            .fingerprint(format!("blank {}", page.route()))
            .evidence(format!("{} had {} lines of text before", turn.before.url(), turn.before.lines().len()))
            .strength(Strength::STRONG)
            .if_it_lasts("6s")
    })
}

fn is_blank(page: &Page) -> bool {
    page.lines().is_empty()
        && page.controls().is_empty()
        && page.visible("img, svg, canvas, video, iframe, embed, object, progress, [role=progressbar]").is_empty()
}
