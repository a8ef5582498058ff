//! Questions to ask of an element.

use crate::{Element, ElementId, States, parse_number};
use rust_decimal::Decimal;

impl Element {
    pub fn is(&self, states: States) -> bool {
        self.states.contains(states)
    }

    /// Whether a user could operate it now.
    pub fn is_usable(&self) -> bool {
        self.states.intersects(States::VISIBLE | States::ON_HOVER)
            && !self.states.intersects(States::DISABLED | States::READ_ONLY | States::COVERED)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The `type` attribute, or an empty string.
    pub fn input_type(&self) -> &str {
        self.attribute("type").unwrap_or_default()
    }

    pub fn is_about(&self, concept: &str) -> bool {
        self.topics.iter().any(|topic| topic == concept)
    }

    pub fn is_about_any(&self, concepts: &[&str]) -> bool {
        concepts.iter().any(|concept| self.is_about(concept))
    }

    /// Whether `id` is this element or one within it.
    pub fn contains(&self, id: ElementId) -> bool {
        (self.id..self.end).contains(&id)
    }

    /// The value of a field, or else the text.
    pub fn content(&self) -> &str {
        self.value.as_deref().unwrap_or(&self.text)
    }

    pub fn number(&self) -> Option<Decimal> {
        parse_number(self.content().trim())
    }

    pub fn is_toggle(&self) -> bool {
        matches!(self.role.as_str(), "checkbox" | "switch")
    }

    /// Whether its value is picked from a list: a select, or a combobox that keeps nothing else.
    pub fn is_choice(&self) -> bool {
        self.tag == "select" || matches!(self.attribute("widget"), Some("choice" | "choices"))
    }

    /// Whether text is typed into it.
    pub fn takes_text(&self) -> bool {
        self.is(States::FIELD)
            && !self.is_choice()
            && !matches!(self.role.as_str(), "radio" | "slider")
            && !self.is_toggle()
            && !matches!(self.input_type(), "file" | "color")
    }

    /// Whether it is a field that says how many of something are wanted.
    pub fn is_quantity(&self) -> bool {
        self.is(States::FIELD) && self.is_about("quantity") && self.number().is_some()
    }
}
