//! After a click, the page, its address, its storage and the network are as they were.

use explore_sdk::{Decimal, Element, Judgement, Page, Rule, States, Stepper, Strength, Turn, Verdict, parse_number};

pub const RULE: Rule = Rule::new("has-effect", "a control that is offered does something");

/// These rightly do nothing when there is nothing to clear, apply, close or go back to.
const IDLE_BY_DESIGN: &[&str] = &["clear", "search", "filter", "refresh", "back", "cancel", "all", "top", "apply"];

pub fn check(turn: &Turn, judgement: &mut Judgement) {
    let Some(target) = turn.target.as_ref().filter(|target| promises_an_effect(turn.before, target)) else { return };
    judgement.checked();
    if had_no_effect(turn) {
        judgement.report(verdict(turn.before, target));
    }
}

fn had_no_effect(turn: &Turn) -> bool {
    let after = turn.after;
    after.is_settled() && after.changes().is_empty() && after.requests().is_empty() && after.events().is_empty()
}

fn promises_an_effect(page: &Page, target: &Element) -> bool {
    let styled_as_button =
        target.attribute("class").is_some_and(|class| class.contains("btn") || class.contains("button"));
    let is_button = matches!(target.role.as_str(), "button" | "link" | "tab" | "menuitem") || styled_as_button;
    let leads_here = target.href.as_ref().is_some_and(|href| href.split('#').next() == page.url().split('#').next());
    is_button
        && !leads_here
        && !target.states.intersects(States::SELECTED | States::DISABLED | States::FIELD)
        && !target.is_about_any(IDLE_BY_DESIGN)
        && !is_at_its_limit(page, target)
}

fn is_at_its_limit(page: &Page, button: &Element) -> bool {
    let is_its_stepper = |stepper: &Stepper| stepper.up.id == button.id || stepper.down.id == button.id;
    let Some(Stepper { count: field, .. }) = page.steppers().into_iter().find(is_its_stepper) else {
        return button.is_about("decrease");
    };
    let limit = |name| field.attribute(name).and_then(parse_number);
    let lowest = limit("min").unwrap_or(Decimal::ONE).max(Decimal::ONE);
    (button.is_about("decrease") && field.number() <= Some(lowest))
        || (button.is_about("increase") && limit("max").is_some_and(|max| field.number() >= Some(max)))
}

fn verdict(page: &Page, target: &Element) -> Verdict {
    let name: String = target.label.chars().filter(|c| !c.is_ascii_digit()).collect();
    RULE.verdict(
        format!("\"{}\" does nothing", target.label),
        format!("clicking \"{}\" has an effect", target.label),
        "the click landed, and the page, its address, its storage and the network stayed as they were",
    )
    .fingerprint(format!("{} {name}", page.route()))
    .evidence(format!("<{}> \"{}\" is enabled and was hit at {}", target.tag, target.label, page.url()))
    .strength(Strength::STRONG.lowered())
    .symptom("no-effect", "")
    .on(page)
    .at(target)
}
