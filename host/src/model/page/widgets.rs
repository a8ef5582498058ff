//! What the driver says of fields that are more than their tag.

use super::{Node, NodeId, Observation, States};
use crate::model::action::Action;

impl Node {
    /// `choice`, `choices`, `tags`, `date` or `editor`, where its tag and type do not say it.
    pub fn widget(&self) -> &str {
        self.attribute("widget").unwrap_or_default()
    }

    /// The visible words that label a field which has no name of its own.
    pub fn caption(&self) -> Option<&str> {
        self.attribute("caption")
    }

    /// Whether its value is picked from a list.
    pub fn is_a_choice(&self) -> bool {
        self.tag == "select" || matches!(self.widget(), "choice" | "choices")
    }

    /// Whether its value is a text that it holds, and not an option or a day that it shows.
    pub fn takes_text(&self) -> bool {
        let is_typed = matches!(self.tag.as_str(), "input" | "textarea");
        let only_shows = match self.widget() {
            "choice" | "choices" => !is_typed || self.attribute("chosen").is_some(),
            "date" => !is_typed,
            _ => self.tag == "select" || (self.role == "slider" && !is_typed),
        };
        self.is(States::FIELD) && self.value.is_some() && !only_shows && self.input_type() != "file"
    }
}

impl Observation {
    /// Where a drag that was recorded on this page ends.
    pub fn destination_of(&self, action: &Action) -> Option<NodeId> {
        self.find(action.to.as_ref()?.description()?)
    }

    /// What selects the option whose value is empty. An empty text would select the first real one.
    pub fn blank_option(&self, select: NodeId) -> Option<&str> {
        let mut options = self.subtree(select).map(|id| self.node(id));
        let blank = options.find(|node| node.tag == "option" && !node.has_value())?;
        Some(if blank.name.is_empty() { " " } else { &blank.name })
    }
}
