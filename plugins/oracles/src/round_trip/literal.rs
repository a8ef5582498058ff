//! Markup that was typed into a field becomes an element of a page, with its event handler.

use explore_sdk::{Expectation, Page, Rule, Strength, Verdict};

pub const RULE: Rule = Rule::new("literal", "what a user types stays text");

pub fn check(claim: &Expectation, filled: &Page, later: &Page) -> Option<Verdict> {
    let field = filled.element(claim.target?)?;
    let element = later.select("u[onclick]").pop()?;
    let verdict = RULE.verdict(
        format!("Typed markup is drawn as HTML on {}", later.route()),
        format!("the text {}", claim.value),
        "an element, with its handler",
    );
    let verdict = verdict.fingerprint(format!("markup on {}", later.route()));
    Some(
        verdict
            .evidence(format!("{} has <u onclick> after \"{}\" was submitted", later.url(), field.label))
            .strength(Strength::CERTAIN)
            .at(&element),
    )
}
