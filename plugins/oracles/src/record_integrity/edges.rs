//! A field keeps ordinary values, and not one that is cleared, unticked, zero, fractional, long, in another script,
//! or holds `& < ' "`.

use super::{Case, Save};
use explore_sdk::{Field, Rule, Verdict, numbers};

pub const RULE: Rule = Rule::new(
    "kept-at-the-edges",
    "a field also reads back when it is empty, zero, fractional, long or full of odd characters",
);

/// For a value that did not come back. `None` if nothing says that its oddness is the cause.
pub fn check(case: &Case, save: &Save, field: &Field, read: &str, is_old: bool) -> Option<Verdict> {
    let is_rounded = || {
        let (written, read) = (*numbers(&field.value).first()?, *numbers(read).first()?);
        Some(written.scale() > 0 && (written - read).abs() < 1.into())
    };
    let has_its_mark = field.mark().is_some_and(|mark| read.to_lowercase().contains(&mark));
    let fault = match (field.kind.as_str(), field.value.as_str()) {
        ("toggle", "off") if !save.is_a_create => "cannot be unticked",
        (_, "") => "cannot be cleared",
        ("number", "0") => "does not keep a zero",
        ("number" | "text", _) if field.mark().is_none() && !is_old && is_rounded() == Some(true) => {
            "loses its fraction"
        }
        _ if !has_its_mark => return None,
        _ => text_fault(&field.value, read),
    };
    let verdict = case.verdict_on(RULE, save, field, format!("\"{}\" {fault}", field.label), read);
    Some(verdict.fingerprint(format!("{} {} {fault}", case.place(), field.label)))
}

fn text_fault(written: &str, read: &str) -> &'static str {
    let foreign = |text: &str| String::from_iter(text.to_lowercase().chars().filter(|c| !c.is_ascii()));
    if written.to_lowercase().starts_with(read.to_lowercase().trim_end_matches(['.', '…']).trim_end()) {
        "is cut off with no warning"
    } else if foreign(written) != foreign(read) && !is_escaped(read) {
        "garbles letters of other scripts"
    } else {
        "garbles & < ' or \""
    }
}

/// Whether a text shows the escapes that a browser or a database should have undone.
pub fn is_escaped(text: &str) -> bool {
    ["&amp;", "&lt;", "&quot;", "&#", "\\'", "\\\"", "''d''"].iter().any(|it| text.contains(it))
}
