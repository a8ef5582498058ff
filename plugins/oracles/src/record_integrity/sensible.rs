//! A form takes spaces only, a reversed range, a malformed phone number or address, or a negative amount.
//!
//! The app may mean that, unless it refuses the same value in one of its forms and takes it in the other. A crash on such a
//! value is reported by the oracles for errors.

use super::{Case, Save, quoted};
use explore_sdk::{Judgement, Rule, Strength, Verdict, run};

pub const RULE: Rule = Rule::new("sensible", "a form refuses a value that makes no sense");

const BLANK: &str = "spaces only";
const REFUSES_BLANKS: &str = "refuses blanks";

/// What is required has the same meaning in every form. An amount or a range may not.
pub fn note_a_refusal(case: &Case, judgement: &mut Judgement) {
    if case.claim.get("how") == Some("refused") && case.claim.get("class") == Some(BLANK) {
        judgement.note(REFUSES_BLANKS, case.place());
    }
}

pub fn check(case: &Case, save: &Save) -> Option<Verdict> {
    let (class, keys) = (case.claim.get("class")?, case.claim.get("keys")?);
    let fields: Vec<_> = save.write.fields.iter().filter(|it| keys.split('\t').any(|key| key == it.key)).collect();
    let labels = Vec::from_iter(fields.iter().map(|it| format!("\"{}\"", it.label))).join(" and ");
    let element = save.write.sent.element(fields.first()?.element?)?;
    let was_kept = case.claim.get("read-back").is_none_or(|_| {
        case.page
            .counterpart(&save.write.sent, &element)
            .is_some_and(|it| fields[0].agrees_with(it.content()) == Some(true))
    });
    let is_needed = !fields[0].value.is_empty()
        || element.is(explore_sdk::States::REQUIRED)
        || save.write.fields.first() == Some(fields[0]);
    let is_refused_elsewhere = case.claim.get("refused-elsewhere") == Some("true");
    let has_an_effect = !save.answers.is_empty()
        || save.confirmation.is_some()
        || case.page.counterpart(&save.write.sent, &element).is_none();
    let (title, strength) = match is_refused_elsewhere {
        true if case.claim.get("read-back").is_none() => {
            (format!("A new record takes {class} in {labels}, which an edit refuses"), Strength::STRONG)
        }
        true => (format!("An edit takes {class} in {labels}, which a new record refuses"), Strength::STRONG),
        false
            if class == BLANK
                && element.is(explore_sdk::States::REQUIRED)
                && !run::notes(REFUSES_BLANKS).is_empty() =>
        {
            (format!("The form takes {class} in the required {labels}, which another form refuses"), Strength::STRONG)
        }
        false => (format!("The form takes {class} in {labels}"), Strength::WEAK),
    };
    let values = Vec::from_iter(fields.iter().map(|it| quoted(&it.value))).join(" and ");
    let verdict = case
        .verdict(RULE, title, "a refusal", format!("it was saved with {values}"))
        .fingerprint(format!("{} {class} {labels}", case.place()));
    (was_kept && has_an_effect && (is_needed || is_refused_elsewhere))
        .then(|| save.evidence().fold(verdict, Verdict::evidence).strength(strength))
}
