//! The values that a form holds, in a shape that can be compared with another reading.

use crate::model::action::{Action, Verb};
use crate::model::form::{Field, Kind};
use crate::model::mark::marks_in;
use crate::model::page::{Form, NodeId, Observation, States};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldValue {
    /// Names it in any form of its record.
    pub key: String,
    pub label: String,
    pub kind: Kind,
    /// A tick is `on` or `off`. Choices go by their labels, one in each line.
    pub value: String,
    #[serde(skip)]
    pub node: NodeId,
}

impl FieldValue {
    /// The marks that were typed into it. One in a choice is another record's.
    pub fn marks(&self) -> impl Iterator<Item = String> {
        marks_in(if self.kind.is_typed() { &self.value } else { "" })
    }
}

impl Observation {
    /// A group of radios is one field. What does not read back is left out: passwords, files, and a pair of lists
    /// between which entries are moved.
    pub fn values_of(&self, form: &Form) -> Vec<FieldValue> {
        let fields = self.fields_of(form);
        let stands_for_its_group = |field: &&Field| {
            let mut group = fields.iter().filter(|it| it.kind == Kind::Radio && it.key == field.key);
            let ticked = group.clone().find(|it| it.node.is(States::CHECKED));
            field.kind != Kind::Radio || ticked.or(group.next()).is_some_and(|it| it.id == field.id)
        };
        // A form that the browser posts leaves out a field with no name.
        let is_posted = self.node(form.container).attribute("method").is_some_and(|it| it.eq_ignore_ascii_case("post"));
        let is_sent = |field: &Field| !is_posted || field.attribute("name").or(field.attribute("widget")).is_some();
        let is_one_of_two_lists = |field: &Field| {
            let is_a_list = |it: &Field| it.kind == Kind::Choices && it.options.is_some();
            let around = self.subtree(self.lineage(field.id).take(3).last().unwrap_or(field.id));
            is_a_list(field) && fields.iter().filter(|it| is_a_list(it) && around.contains(&it.id)).count() == 2
        };
        let readable = fields.iter().filter(|it| !matches!(it.kind, Kind::Password | Kind::File));
        let readable = readable.filter(|it| is_sent(it) && !is_one_of_two_lists(it));
        readable.filter(stands_for_its_group).map(|field| self.value_of(field)).collect()
    }

    pub fn value_of(&self, field: &Field) -> FieldValue {
        let is_ticked = field.node.is(States::CHECKED);
        let label = field.label.trim_end_matches([' ', '*', ':', '：']).to_string();
        let name = field.key.split('\n').next().unwrap_or_default();
        let (key, label, value) = match field.kind {
            // The boxes of one name may come in another order.
            Kind::Toggle => (format!("{name} {label}"), label, if is_ticked { "on" } else { "off" }.into()),
            Kind::Radio => (name.into(), self.group_label(field), if is_ticked { label } else { String::new() }),
            _ if field.node.tag == "select" => (field.key.clone(), label, self.chosen_in(field.id).join("\n")),
            Kind::Choices | Kind::Tags => (field.key.clone(), label, field.text().replace(", ", "\n")),
            _ if field.is_empty() => (field.key.clone(), label, String::new()),
            _ => (field.key.clone(), label, field.text().into()),
        };
        // Text that is typed to search a list is another record's too.
        let kind = if field.node.is_a_choice() && field.kind.is_typed() { Kind::Choice } else { field.kind };
        FieldValue { key, label, kind, value, node: field.id }
    }

    /// The action that gives a field the value that it has now.
    pub fn setter(&self, field: NodeId) -> Option<Action> {
        let node = self.node(field);
        let is_picked = node.is_a_choice() && !node.takes_text();
        let (verb, value) = match &node.value {
            _ if node.is(States::DISABLED) || node.is(States::READ_ONLY) || node.input_type() == "file" => return None,
            None => (if node.is(States::CHECKED) { Verb::Check } else { Verb::Uncheck }, ""),
            Some(value) if value.is_empty() && is_picked => (Verb::Select, self.blank_option(field)?),
            Some(value) => (if is_picked { Verb::Select } else { Verb::Fill }, value.as_str()),
        };
        Some(Action::new(verb, Some(self.locator(field)), value))
    }

    /// Those of some setters that would change a field of this page. `None` if it lacks one of the fields.
    pub fn differences_from(&self, setters: &[Action]) -> Option<Vec<Action>> {
        let mut differences = Vec::new();
        for old in setters {
            let now = self.setter(self.find(old.target.as_ref()?.description()?)?)?;
            differences.extend(((now.verb, &now.value) != (old.verb, &old.value)).then(|| old.clone()));
        }
        Some(differences)
    }

    fn chosen_in(&self, select: NodeId) -> Vec<&str> {
        let options = self.subtree(select).map(|id| self.node(id));
        options
            .filter(|it| it.tag == "option" && it.is(States::SELECTED) && it.has_value())
            .map(|it| &*it.name)
            .collect()
    }

    fn group_label(&self, radio: &Field) -> String {
        let is_a_group = |id: &NodeId| self.node(*id).tag == "fieldset" || self.node(*id).role == "radiogroup";
        let stated = self.lineage(radio.id).take(5).find(is_a_group).and_then(|group| {
            let legend = self.children(group).find(|id| self.node(*id).tag == "legend");
            legend.map(|id| self.text(id, 60)).or(self.node(group).attribute("aria-label").map(Into::into))
        });
        stated.unwrap_or_else(|| radio.key.clone())
    }
}
