//! A record that the run made or changed, and how pages show one.

pub mod agreement;
mod fields;
mod ids;
mod lists;
mod slots;
mod views;

pub use fields::FieldValue;
pub use ids::{RecordId, records_in};

use crate::model::action::Action;
use crate::model::mark::marks_in;
use crate::model::role::Role;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum View {
    /// A row or a card among its siblings.
    List,
    /// A page or a dialog of its own.
    Page,
    /// A form that holds its values.
    Form,
    Api,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Event {
    Created,
    Viewed,
    Edited,
    Deleted,
}

/// Where a write went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Storage {
    #[default]
    Server,
    Browser,
    /// Nowhere that can be seen, so a reload may lose it.
    Memory,
}

/// How the run left a record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Left {
    Removed,
    Restored,
    #[default]
    Kept,
}

/// This is also the stored form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// Its position among the records of its run.
    pub number: usize,
    /// The form or the operation that made it.
    pub kind: String,
    pub label: String,
    pub by: Role,
    /// False for one that was there before the run.
    pub ours: bool,
    pub storage: Storage,
    /// The oldest first.
    pub marks: IndexSet<String>,
    /// As they were last written.
    pub fields: Vec<FieldValue>,
    /// The number of the record on whose page it was made.
    pub parent: Option<usize>,
    /// The address at which it was made or first changed.
    pub made_at: String,
    /// The best address for each view.
    pub views: IndexMap<View, String>,
    pub ids: IndexSet<RecordId>,
    /// Addresses that may list it, the likeliest first.
    pub lists_to_try: Vec<String>,
    pub did: IndexSet<Event>,
    /// The actions that make another, from a fresh session. For a stored record, those that open its form.
    pub recipe: Vec<Action>,
    /// What fills the flow that its form uses up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub preparation: Vec<Action>,
    /// For a stored record, the actions that give its form the old values and send it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub original: Vec<Action>,
    /// One save may have made several.
    pub may_have_copies: bool,
    /// Its form was not seen through, so the app may never have stored it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_in_doubt: bool,
    pub left: Left,
    /// Why it was kept.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub why: String,
}

impl Record {
    pub fn has_mark_in(&self, text: &str) -> bool {
        marks_in(text).any(|mark| self.marks.contains(&mark))
    }

    pub fn view(&self, view: View) -> Option<&str> {
        self.views.get(&view).map(String::as_str)
    }

    /// Where a person would look for it.
    pub fn place(&self) -> &str {
        let views = [View::Page, View::Form, View::List, View::Api];
        views.into_iter().find_map(|view| self.view(view)).unwrap_or(&self.made_at)
    }
}

/// What a replay needs to make a record of its own in place of one that its actions refer to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub marks: IndexSet<String>,
    #[serde(default, skip_serializing_if = "IndexSet::is_empty")]
    pub ids: IndexSet<RecordId>,
    /// What must come first where the app has none of the run's data.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub preparation: Vec<Action>,
    pub actions: Vec<Action>,
}

impl Recipe {
    /// Whether a text names its record, by a mark or in an address.
    pub fn is_named_in(&self, text: &str) -> bool {
        marks_in(text).any(|mark| self.marks.contains(&mark)) || self.ids.iter().any(|id| id.is_in(text))
    }
}
