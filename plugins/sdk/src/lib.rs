//! Write heuristics, tours and oracles for explore.
//!
//! Implement [`Lens`] or [`Oracle`] and name the type in [`plugin!`]. A plugin is pure: it reads a [`Page`] or a
//! [`Step`], returns probes or verdicts, and keeps nothing between calls.

mod access;
mod action;
mod amount;
mod answer;
mod api;
mod counts;
mod element;
mod export;
mod facts;
mod form;
mod lens;
mod notice;
mod odd;
mod oracle;
mod page;
mod records;
mod roles;
mod rule;
mod scale;
mod script;
mod shop;
mod step;
mod values;

#[doc(hidden)]
pub mod bindings {
    wit_bindgen::generate!({
        world: "plugin",
        pub_export_macro: true,
        export_macro_name: "export_bindings",
        additional_derives: [PartialEq],
    });
}

pub use access::is_personal;
pub use amount::{Amount, amounts, date_parts, integers, numbers, parse_number};
pub use answer::Answer;
pub use api::Call;
pub use bindings::explore::plugin::host::{
    Html, HtmlField, evaluate, find_all, log, setting, topics, unknown_words, url_matches,
};
pub use bindings::explore::plugin::records::{Field, KnownRecord as Record, Sighting};
pub use bindings::explore::plugin::run;
pub use bindings::explore::plugin::types::{
    Action, Element, ElementId, Event, Expectation, Form, Group, Operation, Parameter, Rect, Request, States, TextLine,
    Violation,
};
pub use bindings::exports::explore::plugin::lens::{LensInfo, Probe};
pub use bindings::exports::explore::plugin::oracle::{Judgement, OracleInfo, Table, Verdict};
pub use counts::Count;
#[doc(hidden)]
pub use export::{Exports, Registry};
pub use facts::Fact;
pub use lens::{Lens, OncePer};
pub use notice::{Notice, Tone};
pub use odd::{OddValue, Validity};
pub use oracle::{Level, Oracle};
pub use page::{Page, sample};
pub use records::{Attempt, Change, View, Write};
pub use roles::{Hold, role_name, strangers_to};
pub use rule::Rule;
pub use rust_decimal::Decimal;
pub use scale::{Priority, Strength};
pub use script::{Extent, Pause, Script, ScriptResult};
pub use serde_json::{Value, json};
pub use shop::Stepper;
pub use step::{Step, Turn};
pub use values::{mark, mark_in, plausible_value};

/// Whether a text mentions a lexicon concept, in any language of the lexicon.
pub fn mentions(text: &str, concept: &str) -> bool {
    topics(text).iter().any(|topic| topic == concept)
}

pub fn mentions_any(text: &str, concepts: &[&str]) -> bool {
    topics(text).iter().any(|topic| concepts.contains(&topic.as_str()))
}

/// Only the letters and digits, in lower case, so that two spellings of one value are equal.
pub fn gist(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// An address without its scheme and host.
pub fn path_of(url: &str) -> &str {
    url.match_indices('/').nth(2).map_or(url, |(at, _)| &url[at..])
}

fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}
