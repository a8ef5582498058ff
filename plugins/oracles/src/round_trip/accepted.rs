//! A form refuses an unusual but valid value, such as a name with an umlaut.

use explore_sdk::{Answer, Expectation, Fact, Page, Rule, States, Strength, Verdict};

pub const RULE: Rule = Rule::new("accepted", "a valid value is accepted");

/// Only a refusal that names this field counts, since the other values are made up too.
pub fn check(claim: &Expectation, filled: &Page, later: &Page) -> Option<Verdict> {
    let field = filled.element(claim.target?)?;
    let fact = filled.facts().into_iter().find(|fact| fact.element.as_ref().is_some_and(|it| it.id == field.id))?;
    let names_it = |answer: &Answer| {
        matches!(answer.status, 400 | 422) && Fact::all_in(&answer.json).iter().any(|it| it.is_named_like(&fact))
    };
    let refusal = later.answers().into_iter().find(names_it).map(|answer| answer.summary());
    let marked = || {
        later
            .counterpart(filled, &field)
            .filter(|it| it.is(States::INVALID))
            .map(|_| "the field is marked as invalid".into())
    };
    let verdict = RULE.verdict(
        format!("\"{}\" refuses \"{}\"", field.label, claim.value),
        &claim.description,
        refusal.or_else(marked)?,
    );
    Some(
        verdict
            .fingerprint(format!("{} refuses a name", filled.route()))
            .evidence(format!("at {}", filled.url()))
            .strength(Strength::MODERATE.raised()),
    )
}
