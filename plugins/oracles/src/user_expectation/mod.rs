//! Judges what lenses say should hold.

mod submissions;

use explore_sdk::{
    Element, Expectation, Judgement, Level, Oracle, OracleInfo, Page, States, Step, Verdict, mentions_any,
};

const COMPARISONS: &[&str] = &["restored", "changed", "shows", "hides", "removed"];
const SUBMISSIONS: &[&str] = &["refused", "once", "unwritten"];

pub struct UserExpectation;

impl Oracle for UserExpectation {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("user-expectation", "what any user would expect of an action does not happen")
            .level(Level::Fail)
            .keywords(&["#user-expectation", "#undo", "#duplicate & !#pagination"])
            .judges(&[COMPARISONS, SUBMISSIONS].concat())
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for (claim, earlier, later) in step.claims(COMPARISONS) {
            let Some(check) = Check::of(&claim, earlier, later) else { continue };
            judgement.checked();
            if !check.holds {
                let verdict = broken(&claim, later, &check.expected, check.actual).on(later);
                judgement.report(check.element.iter().fold(verdict, Verdict::at));
            }
        }
        for (claim, earlier, later) in step.claims(SUBMISSIONS) {
            judgement.checked();
            judgement.report_all(submissions::judge(step, &claim, earlier, later));
        }
    }
}

fn broken(claim: &Expectation, page: &Page, expected: &str, actual: String) -> Verdict {
    let evidence = format!("expected {expected}, found {actual} at {}", page.url());
    let stable: String = claim.description.split('"').step_by(2).collect();
    Verdict::new(format!("Broken expectation: {}", claim.description), expected, actual)
        .rule(&claim.description)
        .fingerprint(format!("{} {stable}", page.route()))
        .evidence(evidence)
        .strength(if claim.is_convention() { 0.45 } else { 0.75 })
}

struct Check {
    holds: bool,
    expected: String,
    actual: String,
    element: Option<Element>,
}

impl Check {
    /// `None` where the pages do not allow a comparison.
    fn of(expectation: &Expectation, earlier: &Page, later: &Page) -> Option<Self> {
        let text = &expectation.value;
        match expectation.kind.as_str() {
            kind @ ("restored" | "changed") => {
                let was = earlier.element(expectation.target?)?;
                let is = later.counterpart(earlier, &was).filter(|it| !it.is(States::VOLATILE))?;
                let (before, after) = (reading(earlier, &was), reading(later, &is));
                let holds = (before == after) == (kind == "restored");
                let expected = if kind == "restored" { before } else { format!("anything but {before}") };
                Some(Self { holds, expected, actual: after, element: Some(is) })
            }
            kind @ ("shows" | "hides") => {
                let says = |shown| format!("\"{text}\" is {}", if shown { "shown" } else { "not shown" });
                let (wanted, shown) = (kind == "shows", later.shows(text));
                Some(Self { holds: wanted == shown, expected: says(wanted), actual: says(shown), element: None })
            }
            "removed" => Self::removed(text, earlier, later),
            _ => None,
        }
    }

    fn removed(text: &str, earlier: &Page, later: &Page) -> Option<Self> {
        // A removed product may come back as a suggestion, which has no control to remove it.
        let entries = |page: &Page| {
            let mut items = page.items_showing(text);
            items.retain(|item| page.controls_in(item).iter().any(|control| control.is_about("delete")));
            items
        };
        let (before, after) = (entries(earlier), entries(later));
        // One of several may have gone, or the entry may be marked as removed.
        let unchanged = before.iter().map(|item| reading(earlier, item)).eq(after.iter().map(|it| reading(later, it)));
        // An entry with the same text may have come into view in its place.
        let size = |page: &Page, items: &[Element]| page.parent(items.first()?).map(|list| list.end - list.id);
        let unchanged = unchanged && size(later, &after) >= size(earlier, &before);
        (!before.is_empty() && earlier.route() == later.route()).then(|| Self {
            holds: !unchanged || is_held_up(earlier, later),
            expected: format!("\"{text}\" is no longer listed"),
            actual: format!("\"{text}\" is still listed"),
            element: after.into_iter().next(),
        })
    }
}

/// A dialog or a popover may still be asking, or the app may wait for an undo, or say why it refuses.
fn is_held_up(earlier: &Page, later: &Page) -> bool {
    let answers = |page: &Page| page.controls().iter().filter(|it| it.is_about_any(&["confirm", "cancel"])).count();
    let explains = |text: &str| mentions_any(text, &["undo", "failure", "negation"]) && !earlier.shows(text);
    later.controls().iter().any(|control| control.is(States::COVERED))
        || answers(later) > answers(earlier)
        || later.lines().iter().any(|line| explains(&line.text))
}

/// What a user reads off an element. The lines of a list count in any order.
fn reading(page: &Page, element: &Element) -> String {
    if element.is_toggle() || element.role == "radio" || element.attribute("aria-pressed").is_some() {
        return if element.is(States::CHECKED) { "on" } else { "off" }.into();
    }
    if let Some(value) = &element.value {
        return format!("\"{value}\"");
    }
    let mut parts: Vec<_> = page.lines_in(element).into_iter().map(|line| line.text).collect();
    parts.extend(page.controls_in(element).into_iter().filter_map(|control| control.value));
    parts.sort();
    format!("\"{}\"", if parts.is_empty() { element.text.clone() } else { parts.join(" | ") })
}
