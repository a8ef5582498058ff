//! Judges what lenses say should hold. Each kind of expectation is a rule.

mod changed;
mod exclusive;
mod hides;
mod once;
mod refused;
mod removed;
mod restored;
mod shows;
mod unwritten;

use explore_sdk::{
    Element, Expectation, Judgement, Level, Oracle, OracleInfo, Page, Rule, States, Step, Strength, Verdict,
};

const COMPARISONS: &[&str] = &["restored", "changed", "shows", "hides", "removed"];
const SUBMISSIONS: &[&str] = &["refused", "once", "unwritten", "exclusive"];

pub struct UserExpectation;

impl Oracle for UserExpectation {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("user-expectation", "what any user would expect of an action does not happen")
            .level(Level::Fail)
            .keywords(&["#user-expectation", "#undo", "#duplicate & !#pagination"])
            .judges(&[COMPARISONS, SUBMISSIONS].concat())
            .rules(&[
                restored::RULE,
                changed::RULE,
                shows::RULE,
                hides::RULE,
                removed::RULE,
                refused::RULE,
                once::RULE,
                unwritten::RULE,
                exclusive::RULE,
            ])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for (claim, earlier, later) in step.claims(COMPARISONS) {
            let Some(comparison) = compare(&claim, earlier, later) else { continue };
            judgement.checked();
            if !comparison.holds {
                let verdict = broken(comparison.rule, &claim, later, &comparison.expected, comparison.actual).on(later);
                judgement.report(comparison.element.iter().fold(verdict, Verdict::at));
            }
        }
        for (claim, earlier, later) in step.claims(SUBMISSIONS) {
            judgement.checked();
            judgement.report_all(judge_submission(step, &claim, earlier, later));
        }
    }
}

struct Comparison {
    rule: Rule,
    holds: bool,
    expected: String,
    /// What was found, if it does not hold.
    actual: String,
    element: Option<Element>,
}

/// `None` where the pages do not allow a comparison.
fn compare(claim: &Expectation, earlier: &Page, later: &Page) -> Option<Comparison> {
    match claim.kind.as_str() {
        "restored" => restored::compare(claim, earlier, later),
        "changed" => changed::compare(claim, earlier, later),
        "shows" => Some(shows::compare(&claim.value, later)),
        "hides" => Some(hides::compare(&claim.value, later)),
        _ => removed::compare(&claim.value, earlier, later),
    }
}

/// What a submission did that it should not have, and how surely that is a bug.
type Offence = (String, Strength);

fn judge_submission(step: &Step, claim: &Expectation, earlier: &Page, later: &Page) -> Option<Verdict> {
    let (rule, (actual, strength)) = match claim.kind.as_str() {
        "refused" => (refused::RULE, refused::check(claim, earlier, &step.turn_to(later)?)?),
        "once" => (once::RULE, once::check(step)?),
        "exclusive" => (exclusive::RULE, exclusive::check(step, claim, &step.turn_to(later)?)?),
        _ => (unwritten::RULE, unwritten::check(step, &step.turn_to(later)?)?),
    };
    let verdict = broken(rule, claim, earlier, &claim.description, actual).on(later);
    Some(if claim.is_convention() { verdict } else { verdict.strength(strength) })
}

fn broken(rule: Rule, claim: &Expectation, page: &Page, expected: &str, actual: String) -> Verdict {
    let evidence = format!("expected {expected}, found {actual} at {}", page.url());
    let stable: String = claim.description.split('"').step_by(2).collect();
    rule.verdict(format!("Broken expectation: {}", claim.description), expected, actual)
        .rule(&claim.description)
        .fingerprint(format!("{} {stable}", page.route()))
        .evidence(evidence)
        .strength(if claim.is_convention() { Strength::WEAK } else { Strength::STRONG })
}

/// What the expectation's target read earlier, what it reads later, and the later element.
fn readings(claim: &Expectation, earlier: &Page, later: &Page) -> Option<(String, String, Element)> {
    let was = earlier.element(claim.target?)?;
    let is = later.counterpart(earlier, &was).filter(|it| !it.is(States::VOLATILE))?;
    Some((reading(earlier, &was), reading(later, &is), is))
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
