//! Fields that are submitted together, whether or not a `<form>` holds them.

use super::{NodeId, Observation, States};
use indexmap::IndexMap;

/// Buttons in a form that do something other than submit it.
const NOT_SUBMITTING: &[&str] = &["back", "cancel", "clear", "delete", "increase", "decrease", "sign-out"];
const SUBMITTING: &[&str] = &[
    "add",
    "add-to-cart",
    "apply",
    "confirm",
    "place-order",
    "proceed",
    "register",
    "save",
    "search",
    "send",
    "sign-in",
    "checkout",
];
/// How far above a field with no `<form>` its button may be.
const WIDEST_REACH: usize = 5;

#[derive(Clone, Debug)]
pub struct Form {
    pub container: NodeId,
    pub fields: Vec<NodeId>,
    pub submit: Option<NodeId>,
}

impl Observation {
    pub fn forms(&self) -> &[Form] {
        self.derived.forms.get_or_init(|| {
            let mut by_container: IndexMap<NodeId, Vec<NodeId>> = IndexMap::new();
            for field in self.controls(self.ids()).filter(|id| self.node(*id).is(States::FIELD)) {
                by_container.entry(self.container_of(field)).or_default().push(field);
            }
            let form = |(container, fields): (NodeId, Vec<NodeId>)| Form {
                container,
                submit: self.submit_of(container, &fields),
                fields,
            };
            by_container.into_iter().map(form).collect()
        })
    }

    /// The form that a control belongs to.
    pub fn form_of(&self, id: NodeId) -> Option<&Form> {
        let innermost_first =
            self.lineage(id).flat_map(|around| self.forms().iter().find(|form| form.container == around));
        self.forms().iter().find(|form| form.submit == Some(id)).or(innermost_first.into_iter().next())
    }

    fn container_of(&self, field: NodeId) -> NodeId {
        if let Some(form) = self.lineage(field).find(|id| self.node(*id).tag == "form") {
            return form;
        }
        // A field in a row belongs with nothing outside that row.
        let item = self.item_of(field).unwrap_or(0);
        let mut near = self.lineage(field).take(WIDEST_REACH + 1).take_while(|id| *id >= item);
        near.find(|id| self.loose_buttons(*id).any(|it| it > field && self.is_about_any(it, SUBMITTING)))
            .unwrap_or(field)
    }

    fn submit_of(&self, container: NodeId, fields: &[NodeId]) -> Option<NodeId> {
        let is_form = self.node(container).tag == "form";
        let is_declared = |id: &NodeId| {
            let node = self.node(*id);
            is_form && (node.input_type() == "submit" || (node.tag == "button" && node.input_type().is_empty()))
        };
        let by_words = |id: &NodeId| self.is_about_any(*id, SUBMITTING);
        let all: Vec<_> =
            if is_form { self.buttons(container).collect() } else { self.loose_buttons(container).collect() };
        let best = |is_wanted: &dyn Fn(&NodeId) -> bool| {
            all.iter().copied().filter(is_wanted).min_by_key(|id| *id < fields[0])
        };
        best(&|id| is_declared(id) && (self.node(*id).input_type() == "submit" || by_words(id)))
            .or_else(|| best(&is_declared))
            .or_else(|| best(&by_words))
            .or_else(|| self.button_after(container).filter(|_| is_form))
    }

    /// A wizard often keeps its Next button just outside the form.
    fn button_after(&self, form: NodeId) -> Option<NodeId> {
        let around = self.lineage(form).skip(1).take(2);
        around
            .flat_map(|it| self.loose_buttons(it))
            .find(|it| *it > form && self.is_about_any(*it, &["proceed", "place-order"]))
    }

    fn buttons(&self, within: NodeId) -> impl Iterator<Item = NodeId> {
        self.controls(self.subtree(within)).filter(|id| {
            !self.node(*id).is(States::FIELD)
                && self.node(*id).href.is_none()
                && !self.is_about_any(*id, NOT_SUBMITTING)
        })
    }

    /// The buttons within a node that belong to no `<form>`, and to no row of a list inside it.
    fn loose_buttons(&self, within: NodeId) -> impl Iterator<Item = NodeId> {
        let is_loose = move |id: &NodeId| {
            self.item_of(*id).is_none_or(|item| item <= within)
                && self.lineage(*id).all(|it| self.node(it).tag != "form")
        };
        self.buttons(within).filter(is_loose)
    }

    pub fn is_about_any(&self, id: NodeId, concepts: &[&str]) -> bool {
        concepts.iter().any(|concept| self.topics_of(id).contains(*concept))
    }
}
