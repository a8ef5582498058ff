//! A search for a text that no entry has leaves the page as it was.
//!
//! The field may search something else, or wait for a button. So it convicts only if the field stands right above the
//! list, a real word changed nothing either, and the text was sent or there is no button that could send it.

use super::is_undisturbed;
use explore_sdk::{Element, Expectation, Page, Rule, Step, Strength, TextLine, Verdict};

pub const RULE: Rule = Rule::new("search-narrows", "a search for a text that no entry has lists no entry");

pub fn check(step: &Step, claim: &Expectation, whole: &Page, searched: &Page) -> Option<Verdict> {
    let field = whole.element(claim.target?)?;
    let (entries, nonsense) = (whole.entries(), &claim.value);
    let texts = |page: &Page| Vec::from_iter(page.lines().into_iter().map(|it| it.text));
    let is_kept = searched.counterpart(whole, &field).is_some_and(|it| it.content() == nonsense);
    let was_sent = searched.url().contains(nonsense)
        || step.answers().iter().any(|it| it.request.url.contains(nonsense) || it.sent.contains(nonsense));
    let is_ignored =
        (is_kept || was_sent) && texts(searched) == texts(whole) && step.results().iter().all(is_undisturbed);
    let first = entries.first().filter(|_| is_ignored)?;
    let between = field.end..first.id;
    let has_a_button =
        whole.beside(&field, |it| it.role == "button" && !first.contains(it.id) && it.id < first.id).is_some()
            || whole.controls().iter().any(|it| it.role == "button" && between.contains(&it.id));
    let is_settled = entries.len() > 2
        && is_right_above(whole, &field, &entries)
        && (was_sent || !has_a_button)
        && step.results().iter().all(|it| texts(it) == texts(whole));
    let verdict = RULE.verdict(
        format!("A search in \"{}\" does not narrow the list", field.label),
        format!("no entry for \"{nonsense}\""),
        format!("the same {} entries", entries.len()),
    );
    let verdict = verdict
        .fingerprint(format!("{} search is ignored", whole.route()))
        .evidence(format!("{} reads the same before and after the search", whole.url()))
        .strength(if is_settled { Strength::STRONG } else { Strength::WEAK })
        .if_it_lasts("3s");
    Some(searched.counterpart(whole, &field).iter().fold(verdict, Verdict::at))
}

/// Other text between them may be what a list with no entries says, and the entries then belong to something else.
fn is_right_above(page: &Page, field: &Element, entries: &[Element]) -> bool {
    let furniture = page.visible("a, button, label, th, [role=tab], [role=combobox], [role=columnheader]");
    let is_furniture = |line: &TextLine| {
        line.text.contains(|c: char| c.is_ascii_digit())
            || furniture.iter().any(|it| it.contains(line.element) || it.text == line.text)
    };
    let is_a_record = |it: &Element| it.tag == "tr" || !page.controls_in(it).is_empty() || it.href.is_some();
    field.region == entries[0].region
        && field.end <= entries[0].id
        && entries.iter().all(is_a_record)
        && page.lines().iter().filter(|it| (field.end..entries[0].id).contains(&it.element)).all(is_furniture)
}
