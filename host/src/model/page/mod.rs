//! A recorded page, and everything that can be derived from it with no browser.

mod css;
mod facts;
mod forms;
mod groups;
mod html;
mod markup;
mod notices;
mod observation;
mod route;
mod selectors;
mod snapshot;
mod text;
mod topics;
mod widgets;

pub use forms::Form;
pub use groups::Group;
pub use html::{Document, HtmlField};
pub use observation::Observation;
pub use route::{Departure, address_of, decoded, is_id, route_of};
pub use snapshot::{FOREIGN_FRAME, Node, NodeId, PageEvent, Snapshot, States};
pub use text::Line;

use sha2::{Digest, Sha256};

/// A short hash that is the same on every machine and in every release.
pub fn digest(text: &str, length: usize) -> String {
    hex::encode(Sha256::digest(text))[..length].into()
}

/// A name without the counts in it: "Cart (3)" and "Cart (0)" are one control.
pub fn without_digits(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_ascii_digit());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
