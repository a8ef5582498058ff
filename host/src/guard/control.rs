//! Whether a control may be operated, judged by what it says it does. The wire check catches what this cannot see.

use super::{Bounds, Refusal};
use crate::config::charter::Writes;
use crate::model::action::{Action, Verb};
use crate::model::lexicon::Concepts;
use crate::model::page::{Form, Node, NodeId, Observation, States};
use crate::model::role::Role;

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

/// What a control acts on.
#[derive(Clone, Copy, PartialEq)]
pub enum Record {
    /// This run made it.
    Ours,
    /// Its form has yet to make it.
    New,
    Existing,
}

pub struct Control<'a> {
    page: &'a Observation,
    action: &'a Action,
    id: NodeId,
    node: &'a Node,
    form: Option<&'a Form>,
    topics: Concepts,
    record: Record,
}

impl<'a> Control<'a> {
    pub fn new(page: &'a Observation, action: &'a Action, id: NodeId, record: Record) -> Self {
        let node = page.node(id);
        let mut topics = page.topics_of(id).clone();
        // A field named "Delete reason" deletes nothing, but a checkbox named "Delete" does.
        topics.retain(|topic| !node.takes_text() || !WRITING.contains(&topic.as_str()));
        topics.extend(page.lexicon.concepts(if action.verb == Verb::Select { &action.value } else { "" }));
        let form = page.form_of(id).filter(|_| node.href.is_none());
        let mut control = Self { page, action, id, node, form, topics, record };
        if control.may_place_an_order() {
            control.topics.insert("place-order".into());
        }
        control
    }

    pub fn check(&self, bounds: &Bounds) -> Result<(), Refusal> {
        let option = if self.action.verb == Verb::Select { self.action.value.as_str() } else { "" };
        let name = format!("{} {option}", self.page.label(self.id));
        if let Some(rule) = bounds.control_ban(&self.page.lexicon, &name, |concept| self.is_about(&[concept])) {
            return Err(rule.into());
        }
        let is_ours = self.record == Record::Ours;
        let refusal = match bounds.writes {
            Writes::None if self.writes() => Refusal::NoWrites,
            Writes::Own if self.touches_credentials() => Refusal::ChangesCredentials,
            Writes::Own if self.is_about(&["delete"]) && !is_ours => Refusal::NotOurs,
            Writes::Own if bounds.keeps_existing_data() && self.edits() && !is_ours => Refusal::ChangesExistingData,
            _ => return Ok(()),
        };
        Err(refusal)
    }

    fn is_about(&self, concepts: &[&str]) -> bool {
        concepts.iter().any(|concept| self.topics.contains(*concept))
    }

    fn has_field(&self, is_wanted: impl Fn(&Node) -> bool) -> bool {
        self.form.is_some_and(|form| form.fields.iter().any(|id| is_wanted(self.page.node(*id))))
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

    fn posts_a_form(&self) -> bool {
        let is_post =
            |id| self.page.node(id).attribute("method").is_some_and(|method| method.eq_ignore_ascii_case("post"));
        self.node.role == "button" && self.node.input_type() != "button" && self.page.lineage(self.id).any(is_post)
    }

    /// A link named "Archive" leads to one, unless it belongs to a single record.
    fn changes_a_status(&self) -> bool {
        self.is_about(&["change-status"])
            && self
                .node
                .href
                .as_ref()
                .is_none_or(|href| crate::model::page::address_of(href).contains(|c: char| c.is_ascii_digit()))
    }

    fn writes(&self) -> bool {
        match self.node.href {
            Some(_) => self.is_about(&["delete", "add-to-cart"]) || self.changes_a_status(),
            None => self.is_about(WRITING) || self.posts_a_form(),
        }
    }

    fn edits(&self) -> bool {
        let acts_on_a_row =
            self.posts_a_form() && self.page.item_of(self.id).is_some() && !self.is_about(&["add-to-cart"]);
        let overwrites = self.record != Record::New && self.is_about(&["save"]) && self.has_field(Node::has_value);
        overwrites || self.changes_a_status() || acts_on_a_row
    }

    fn touches_credentials(&self) -> bool {
        let is_saved =
            self.form.and_then(|form| form.submit).is_some_and(|id| self.page.is_about_any(id, &["edit", "save"]));
        let is_on_the_account = self.page.is_about("account") || self.page.is_about("settings");
        let renames = self.action.verb == Verb::Fill
            && self.is_about(&["email", "username"])
            && (self.node.has_value() || (is_saved && (is_on_the_account || self.is_about(&["add"]))));
        let manages = self.node.href.is_none() && self.is_about(&["password", "credential"]);
        self.page.identity != Role::Anonymous
            && (renames || manages || self.has_field(|it| it.input_type() == "password"))
    }
}
