//! What a form's fields take, and how the app answered when the form was sent.

mod changes;
mod complaints;
mod field;
mod locale;
mod outcome;
mod pattern;

mod texts;
mod values;

pub use changes::{Change, without_edges};
pub use complaints::{Complaint, Complaints};
pub use field::{Field, Kind};
pub use outcome::{Outcome, Submission};
pub use pattern::Pattern;
pub use values::{Entry, Values};

/// Only the letters and digits, in lower case, so that two spellings of one text are equal.
pub fn gist(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
