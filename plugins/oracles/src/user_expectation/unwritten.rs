//! A form was cancelled, and the page sent what was typed to the server all the same.

use super::Offence;
use explore_sdk::{Answer, Rule, Step, Strength, Turn, gist};

pub const RULE: Rule = Rule::new("unwritten", "cancelling saves nothing");

/// An app may keep a draft, so this is weak.
pub fn check(step: &Step, cancelling: &Turn) -> Option<Offence> {
    let typed: Vec<_> = step.turns().filter(|it| it.action.kind == "fill").map(|it| gist(&it.action.value)).collect();
    let has_our_text = |write: &Answer| typed.iter().any(|text| text.len() > 3 && gist(&write.sent).contains(text));
    let write = cancelling
        .writes()
        .into_iter()
        .find(|it| it.request.kind != "document" && it.is_accepted() && has_our_text(it))?;
    Some((write.summary(), Strength::MODERATE))
}
