//! Write heuristics, tours and oracles for explore.
//!
//! Implement [`Lens`] or [`Oracle`] and name the type in [`plugin!`]. A plugin is pure: it reads a [`Page`] or a
//! [`Step`], returns probes or verdicts, and keeps nothing between calls.

mod action;
mod amount;
mod element;
mod export;
mod form;
mod lens;
mod oracle;
mod page;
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

pub use amount::{Amount, amounts, integers, numbers, parse_number};
pub use bindings::explore::plugin::host::{evaluate, find_all, setting, topics, url_matches};
pub use bindings::explore::plugin::run;
pub use bindings::explore::plugin::types::{
    Action, Element, ElementId, Event, Expectation, Form, Group, Rect, Request, States, TextLine,
};
pub use bindings::exports::explore::plugin::lens::{LensInfo, Probe};
pub use bindings::exports::explore::plugin::oracle::{Judgement, OracleInfo, Table, Verdict};
#[doc(hidden)]
pub use export::{Exports, Registry};
pub use lens::{Lens, OncePer};
pub use oracle::{Level, Oracle};
pub use page::{Page, sample};
pub use rust_decimal::Decimal;
pub use script::{Pause, Script, ScriptResult};
pub use shop::Stepper;
pub use step::{Step, Turn};
pub use values::plausible_value;

/// Whether a text mentions a lexicon concept, in any language of the lexicon.
pub fn mentions(text: &str, concept: &str) -> bool {
    topics(text).iter().any(|topic| topic == concept)
}

fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}
