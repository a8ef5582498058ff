//! What a control says that it does. Words only add caution: its requests are checked whatever it says.

use super::{Bounds, Refusal};
use crate::model::page::address_of;

use crate::model::action::{Action, Verb};
use crate::model::lexicon::Concepts;
use crate::model::page::{Form, Node, NodeId, Observation, States};

/// Controls whose purpose is to write.
const WRITING: &[&str] = &[
    "add-to-cart",
    "change-status",
    "delete",
    "place-order",
    "publish",
    "register",
    "save",
    "send",
    "subscribe",
    "transfer",
];

pub struct Control<'a> {
    pub page: &'a Observation,
    pub action: &'a Action,
    pub id: NodeId,
    pub form: Option<&'a Form>,
    node: &'a Node,
    topics: Concepts,
    /// The option that it chooses, or the place that it is dragged to.
    choice: String,
}

impl<'a> Control<'a> {
    pub fn new(page: &'a Observation, action: &'a Action, id: NodeId) -> Self {
        // A click on an icon is a click on its button.
        let id = page.lineage(id).find(|it| page.node(*it).is(States::CONTROL)).unwrap_or(id);
        let node = page.node(id);
        let mut topics = page.topics_of(id).clone();
        // A field named "Delete reason" deletes nothing, but a checkbox named "Delete" does.
        topics.retain(|topic| !node.takes_text() || !WRITING.contains(&topic.as_str()));
        let choice = match page.destination_of(action) {
            Some(place) => Some(page.title_of(place)).filter(|it| !it.is_empty()).unwrap_or_else(|| page.label(place)),
            None if action.verb == Verb::Select => action.value.clone(),
            None => String::new(),
        };
        topics.extend(page.lexicon.concepts(&choice));
        let form = page.form_of(id).filter(|_| node.href.is_none());
        let mut control = Self { page, action, id, node, form, topics, choice };
        if control.may_place_an_order() {
            control.topics.insert("place-order".into());
        }
        control
    }

    /// With its choice.
    pub fn name(&self) -> String {
        format!("{} {}", self.page.label(self.id), self.choice).trim_end().into()
    }

    pub fn href(&self) -> Option<&'a str> {
        self.node.href.as_deref()
    }

    pub fn check_rules(&self, bounds: &Bounds) -> Result<(), Refusal> {
        let ban_of = |name: &str| bounds.control_ban(&self.page.lexicon, name, |concept| self.is_about(&[concept]));
        // A rule may know a field with a caption by its placeholder or by its attributes.
        let other_names = || ban_of(&format!("{} {}", self.node.name, self.page.hint(self.id)));
        let ban = ban_of(&self.name()).or_else(|| self.node.caption().and_then(|_| other_names()));
        ban.map_or(Ok(()), |rule| Err(rule.into()))
    }

    /// Whether a link has a script or a method of its own, and so may do more than lead to its address.
    pub fn may_send_a_write(&self) -> bool {
        let is_a_handler = |name: &str| name == "onclick" || name.ends_with("-method") || name.starts_with("hx-");
        self.node.attributes.iter().any(|(name, _)| is_a_handler(name))
            || self.href().is_some_and(|href| address_of(href) == address_of(self.page.url()))
    }

    pub fn is_about(&self, concepts: &[&str]) -> bool {
        concepts.iter().any(|concept| self.topics.contains(*concept))
    }

    /// The last button of a checkout goes by any name, so only one that says "continue" is taken to be harmless.
    fn may_place_an_order(&self) -> bool {
        let is_button =
            self.node.href.is_none() && !self.node.is(States::FIELD) && self.page.region(self.id) != "navigation";
        let is_in_a_checkout = self.page.is_about("checkout") && self.page.item_of(self.id).is_none();
        let is_harmless =
            !self.topics.is_empty() && !self.is_about(&["confirm", "order", "payment", "complete", "send"]);
        let goes_on = self.is_about(&["proceed"]) && !self.is_about(&["confirm"]);
        is_button && is_in_a_checkout && !is_harmless && !goes_on
    }

    pub fn posts_a_form(&self) -> bool {
        let is_post =
            |id| self.page.node(id).attribute("method").is_some_and(|method| method.eq_ignore_ascii_case("post"));
        self.node.role == "button" && self.node.input_type() != "button" && self.page.lineage(self.id).any(is_post)
    }

    /// A link named "Archive" leads to one, unless it belongs to a single record.
    fn changes_a_status(&self) -> bool {
        self.is_about(&["change-status"])
            && self.node.href.as_ref().is_none_or(|href| address_of(href).contains(|c: char| c.is_ascii_digit()))
    }

    pub fn writes(&self) -> bool {
        match self.node.href {
            Some(_) => self.is_about(&["delete", "add-to-cart"]) || self.changes_a_status(),
            None => self.is_about(WRITING) || self.posts_a_form(),
        }
    }
}
