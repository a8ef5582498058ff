//! What a driver records of a page. This is also the stored form.

use crate::model::http::Request;
use crate::model::operation::Operation;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An attribute that a driver gives to the element of a frame from another site.
pub const FOREIGN_FRAME: &str = "foreign-frame";

/// A position in `Snapshot::nodes`.
pub type NodeId = usize;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    pub url: String,
    pub title: String,
    /// Differs for every document that a tab loads.
    pub document: String,
    pub viewport: (u32, u32),
    /// The body and its descendants, in document order.
    pub nodes: Vec<Node>,
    /// Each is `property:value;…`, shared by the nodes that look alike.
    pub styles: Vec<String>,
    /// Each key with a digest of its value.
    pub storage: Vec<(String, u32)>,
    pub settled: bool,
    /// Where it is in the tree of frames, before it is joined to its page.
    #[serde(skip_serializing)]
    pub frame_position: String,
    /// The addresses that the page asks for again and again by itself.
    #[serde(skip_serializing)]
    pub polled: Vec<String>,
    /// The page has reloaded itself because of its server, and so has lost what was done on it.
    #[serde(skip)]
    pub was_reloaded: bool,
    /// These three cover the time since the snapshot before.
    pub changes: Vec<String>,
    pub events: Vec<PageEvent>,
    pub requests: Vec<Request>,
    /// Set where this stands for an operation of the API and not for a page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operation: Option<Operation>,
}

impl Snapshot {
    pub fn style_of(&self, node: &Node) -> &str {
        node.style.and_then(|index| self.styles.get(index)).map_or("", String::as_str)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Node {
    /// Names the same element in every snapshot of one document.
    pub handle: u32,
    pub parent: Option<NodeId>,
    pub tag: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub role: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The text before its first child.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// The text after it, up to its next sibling.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub href: Option<String>,
    pub states: States,
    pub rect: [i32; 4],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attributes: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub style: Option<usize>,
}

impl Node {
    pub fn is(&self, states: States) -> bool {
        self.states.contains(states)
    }

    /// Visible, or shown when its container is hovered.
    pub fn is_reachable(&self) -> bool {
        self.states.intersects(States::VISIBLE | States::ON_HOVER)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn input_type(&self) -> &str {
        self.attribute("type").unwrap_or_default()
    }

    pub fn first_class(&self) -> &str {
        self.attribute("class").and_then(|classes| classes.split_whitespace().next()).unwrap_or_default()
    }

    pub fn is_a_dialog(&self) -> bool {
        matches!(self.role.as_str(), "dialog" | "alertdialog")
            || self.attribute("class").is_some_and(|classes| classes.split_whitespace().any(|it| it == "modal"))
    }

    pub fn has_value(&self) -> bool {
        self.value.as_ref().is_some_and(|value| !value.is_empty())
    }
}

bitflags::bitflags! {
    /// The in-page script sets these bits. The first sixteen are the plugin interface's `states`, in order.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct States: u32 {
        const VISIBLE = 1;
        const CONTROL = 1 << 1;
        const FIELD = 1 << 2;
        const DISABLED = 1 << 3;
        const READ_ONLY = 1 << 4;
        const REQUIRED = 1 << 5;
        const CHECKED = 1 << 6;
        const SELECTED = 1 << 7;
        const EXPANDED = 1 << 8;
        const FOCUSED = 1 << 9;
        const INVALID = 1 << 10;
        const COVERED = 1 << 11;
        const ON_HOVER = 1 << 12;
        const DOUBLE_CLICK = 1 << 13;
        const VOLATILE = 1 << 14;
        const BROKEN = 1 << 15;
        const INLINE = 1 << 16;
        const STRUCK_OUT = 1 << 17;
    }
}

impl Serialize for States {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.bits().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for States {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u32::deserialize(deserializer).map(Self::from_bits_truncate)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PageEvent {
    pub kind: String,
    pub text: String,
    pub source: String,
}

impl PageEvent {
    /// The kind of an event that says what a reading left out. That is the host's doing, and not the page's.
    pub const CUT: &str = "cut";

    pub fn is_a_cut(&self) -> bool {
        self.kind == Self::CUT
    }
}
