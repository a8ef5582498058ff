//! A page shows two fields of a record from the API, each under the other's label.

use explore_sdk::{Answer, Fact, Page, Rule, Strength, Verdict, gist};

pub const RULE: Rule = Rule::new("swapped-values", "a value is shown under its own label");

/// Two labelled values, each of which is what the response gives for the other.
pub fn check(page: &Page, answer: &Answer) -> Option<Verdict> {
    let data = answer.facts();
    let misplaced = |shown: Fact| {
        let named: Vec<_> = data.iter().filter(|it| shown.is_named_like(it)).collect();
        let is_wrong =
            shown.value.len() > 1 && !named.is_empty() && named.iter().all(|it| gist(&it.value) != gist(&shown.value));
        is_wrong.then_some((shown, named))
    };
    let wrong: Vec<_> = page.facts().into_iter().filter_map(misplaced).collect();
    let due_elsewhere = |shown: &Fact, due: &[&Fact]| due.iter().any(|it| it.value == shown.value);
    let (one, other) = wrong.iter().find_map(|(one, its_due)| {
        let is_its_pair = |(other, due): &&(Fact, Vec<&Fact>)| due_elsewhere(one, due) && due_elsewhere(other, its_due);
        Some((one, &wrong.iter().find(is_its_pair)?.0))
    })?;
    let both =
        |first: &Fact, second: &Fact| format!("{}: {}, {}: {}", one.label, first.value, other.label, second.value);
    let verdict = RULE.verdict(
        format!("\"{}\" and \"{}\" are swapped on {}", one.label, other.label, page.route()),
        both(other, one),
        both(one, other),
    );
    let verdict = verdict.evidence(answer.summary()).strength(Strength::CERTAIN.lowered());
    Some(one.element.iter().fold(verdict, Verdict::at))
}
