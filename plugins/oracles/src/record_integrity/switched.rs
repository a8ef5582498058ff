//! A button such as "Done" in a record's row wrote something, and the row is as before: at once, or after an edit.

use super::{Case, kept, nothing_else_moves};
use explore_sdk::{Page, Strength, Verdict, View};

pub fn check(case: &Case) -> Option<Vec<Verdict>> {
    let button = case.claim.get("button")?;
    let is_sound = |page: &Page| page.answers().iter().all(|it| it.is_accepted()) && super::found::is_sound(page);
    if !case.pages_from(case.earlier)[1..].iter().all(is_sound) {
        return None;
    }
    let (before, after) = (look(case, case.earlier)?, look(case, case.page)?);
    let verdict = match case.page_named("unswitched") {
        Some(first) => {
            let title = format!("An edit undoes \"{button}\"");
            let is_undone = before.controls != after.controls && look(case, first)?.controls == after.controls;
            is_undone.then(|| {
                case.verdict(nothing_else_moves::RULE, title, before.controls.join(", "), after.controls.join(", "))
            })
        }
        None => {
            let title = format!("\"{button}\" is taken, and leaves its record as it was");
            (before == after).then(|| case.verdict(kept::RULE, title, "another state after a load", "the same row"))
        }
    };
    let row = case.page.view_of(case.marks(), View::List)?;
    Some(Vec::from_iter(verdict.map(|it| it.at(&row).strength(Strength::STRONG))))
}

/// All by which a row may show its state.
#[derive(PartialEq)]
struct Look {
    /// Their names, up to the record's own.
    controls: Vec<String>,
    parts: Vec<(String, Vec<(String, String)>)>,
}

fn look(case: &Case, page: &Page) -> Option<Look> {
    let row = page.view_of(case.marks(), View::List)?;
    let buttons = page.controls_in(&row).into_iter().filter(|it| it.role == "button");
    let controls = buttons.map(|it| {
        Vec::from_iter(it.name.split(' ').take_while(|word| explore_sdk::mark_in(word).is_none()).take(3)).join(" ")
    });
    let parts = page.select_in(&row, "*").into_iter().chain([row.clone()]).map(|it| (it.text, it.attributes));
    Some(Look { controls: controls.collect(), parts: parts.collect() })
}
