//! Which fields of a form still need a value, and what else it may be waiting for.

use crate::model::form::{Field, Kind};
use crate::model::page::{Form, NodeId, Observation, States};

/// A form may add an empty row whenever its last one is filled in.
const MOST_ROWS: usize = 2;

/// How much of a form is filled in.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Extent {
    All,
    /// What it may need. Where no field is marked as required, any may be.
    Required,
    /// Only what the app then asks for.
    None,
}

pub fn may_be_needed(field: &Field, all: &[Field]) -> bool {
    field.is_required() || !all.iter().any(Field::is_required)
}

/// Whether a field has no value, and one who fills in the form would give it one.
pub fn is_blank(field: &Field, all: &[Field]) -> bool {
    let is_ticked = |it: &Field| it.node.is(States::CHECKED);
    // A code that is made up is only ever wrong, and a search box only helps with another field.
    let is_better_empty = field.is_about(&["language"])
        || field.is_a_reference()
        || (field.namesakes() >= MOST_ROWS && !field.node.name.is_empty())
        || (field.is_about(&["discount"]) && field.kind == Kind::Text && all.len() > 1)
        || (field.is_about(&["search", "filter"]) && all.iter().any(Field::is_required));
    match field.kind {
        _ if is_better_empty && !field.is_required() => false,
        Kind::Toggle => !is_ticked(field) && (field.is_required() || field.is_about(&["consent"])),
        Kind::Radio => !all.iter().any(|it| it.key == field.key && is_ticked(it)),
        Kind::Choices => field.is_empty() && field.is_required(),
        Kind::Preset => false,
        _ => field.is_empty(),
    }
}

/// Whether a form that is refused for no stated reason may be waiting for this field.
pub fn is_left_out(field: &Field, all: &[Field]) -> bool {
    let is_first_of_none = || {
        let mut toggles = all.iter().filter(|it| it.kind == Kind::Toggle);
        toggles.clone().all(|it| !it.node.is(States::CHECKED)) && toggles.next().is_some_and(|it| it.id == field.id)
    };
    match field.kind {
        Kind::Toggle => is_first_of_none() && !field.is_about(&["delete", "clear"]),
        Kind::Choices | Kind::Choice | Kind::Date | Kind::Tags => field.is_empty(),
        Kind::Number => field.text().parse() == Ok(0.0),
        _ => is_blank(field, all),
    }
}

/// One of each row of plain buttons that stands for a choice, such as stars, sizes or times of day.
pub fn choice_buttons(page: &Observation, form: &Form) -> Vec<NodeId> {
    const ACTING: &[&str] = &["add", "back", "cancel", "clear", "decrease", "delete", "increase", "proceed", "save"];
    let is_plain = |id: &NodeId| {
        let node = page.node(*id);
        let submits = page.node(form.container).tag == "form" && node.tag == "button" && node.input_type() != "button";
        node.is(States::CONTROL | States::VISIBLE)
            && !node.states.intersects(States::FIELD | States::DISABLED | States::COVERED)
            && node.href.is_none()
            && !matches!(node.role.as_str(), "tab" | "menuitem")
            && !submits
            && Some(*id) != form.submit
            && !page.is_about_any(*id, ACTING)
    };
    let choice_in = |parent: NodeId| {
        let buttons: Vec<_> = page.children(parent).filter(is_plain).collect();
        let is_chosen = |id: &NodeId| page.node(*id).states.intersects(States::CHECKED | States::SELECTED);
        // A dropdown with no roles keeps its value in a hidden input. Once it is open, its options are such a row.
        let opens_a_list =
            || parent != form.container && page.children(parent).any(|id| page.node(id).input_type() == "hidden");
        // All but one of the choices may be taken.
        let is_the_last_one =
            |id: &NodeId| page.node(*id).name.contains(char::is_numeric) && page.topics_of(*id).is_empty();
        ((buttons.len() > 1 || buttons.iter().any(is_the_last_one) || (!buttons.is_empty() && opens_a_list()))
            && !buttons.iter().any(is_chosen))
        .then(|| buttons[buttons.len() / 2])
    };
    page.subtree(form.container).filter(|id| page.node(*id).role != "toolbar").filter_map(choice_in).collect()
}
