//! Values that a form will accept, and the marks in them.

use crate::Element;
use crate::bindings::explore::plugin::{forms, reading};

/// A value that fits a field's type, purpose and limits, or that the charter gives. Free text asks for a [`mark`].
/// An e-mail address or a phone number reaches nobody, even where the field would take no other.
pub fn plausible_value(field: &Element) -> String {
    forms::plausible_value(field)
}

/// Asks the host for a mark: nine letters that no other record, field or run has, by which the run knows what it made.
/// Put it anywhere in a text to type or to send. Within one probe, one `name` stands for one mark.
pub fn mark(name: &str) -> String {
    reading::mark(name)
}

/// The first mark in a text, whether some run has typed it or it is still asked for.
pub fn mark_in(text: &str) -> Option<String> {
    let may_have_one = text.contains("zq") || text.contains("ZQ") || text.contains("Zq");
    may_have_one.then(|| reading::mark_in(text))?
}
