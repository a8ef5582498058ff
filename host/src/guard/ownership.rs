//! What this run made, and may therefore delete.

use crate::model::action::{Action, Verb};
use crate::model::call::created_id;
use crate::model::http::Request;
use crate::model::page::{Form, Node, NodeId, Observation};
use std::collections::HashSet;
use url::Url;

/// Shorter text could be in anyone's record.
const SHORTEST_MARK: usize = 6;

#[derive(Default)]
pub struct Ownership {
    /// Free text that was typed into a blank form.
    typed: Vec<String>,
    /// Everything that was typed where no stored text stood.
    entered: HashSet<String>,
    /// The names of things put into a cart, which are ours there and nowhere else.
    picked: Vec<String>,
    /// The URLs of resources that our writes created.
    created: Vec<String>,
    /// The writes that pages made for us, as `METHOD URL`.
    written: HashSet<String>,
}

impl Ownership {
    pub fn note_action(&mut self, page: &Observation, action: &Action, target: NodeId) {
        if page.is_about_any(target, &["add-to-cart"]) {
            self.picked.push(page.item_of(target).map_or_else(|| page.heading().into(), |item| page.title_of(item)));
        }
        if action.verb == Verb::Fill && self.is_new_mark(page, target, &action.value) {
            self.typed.push(action.value.clone());
        }
        if action.verb == Verb::Fill && !self.holds_stored_text(page.node(target)) {
            self.entered.insert(action.value.clone());
        }
    }

    /// A short value is more likely a default than a record's.
    fn holds_stored_text(&self, field: &Node) -> bool {
        field.takes_text() && field.value.as_ref().is_some_and(|text| text.len() > 2 && !self.entered.contains(text))
    }

    /// Whether a control belongs to a form for a new record: the page says so, and all its text is the run's.
    pub fn is_drafting(&self, page: &Observation, control: NodeId) -> bool {
        let is_blank = |form: &Form| !form.fields.iter().any(|id| self.holds_stored_text(page.node(*id)));
        page.is_about("add") && !page.is_about("edit") && page.form_of(control).is_some_and(is_blank)
    }

    /// A city or a search term is not ours alone, and neither is a note added to someone's record.
    fn is_new_mark(&self, page: &Observation, field: NodeId, text: &str) -> bool {
        let is_free_text =
            page.topics_of(field).iter().all(|it| matches!(it.as_str(), "person-name" | "email" | "add" | "complete"));
        let is_stored = |id: &NodeId| {
            let node = page.node(*id);
            node.takes_text()
                && node
                    .attribute("value")
                    .is_some_and(|value| value.len() > 2 && !self.typed.iter().any(|it| it == value))
        };
        is_free_text
            && text.len() >= SHORTEST_MARK
            && !page.node(field).has_value()
            && page.form_of(field).is_none_or(|form| !form.fields.iter().any(is_stored))
            && !page.lines(None).iter().any(|line| line.text.contains(text))
    }

    pub fn note_response(&mut self, request: &Request) {
        let url = request.url.split('?').next().unwrap_or_default().trim_end_matches('/');
        self.created.extend(created_id(request).map(|id| format!("{url}/{id}")));
        if request.is_call() && request.is_write() && request.succeeded() {
            self.written.insert(format!("{} {url}", request.method));
        }
    }

    pub fn was_written_by_a_page(&self, method: &str, url: &Url) -> bool {
        self.written.contains(&format!("{method} {}", url[..url::Position::AfterPath].trim_end_matches('/')))
    }

    /// Whether a control acts on a row, a dialog or a page that shows something of ours.
    pub fn covers_control(&self, page: &Observation, control: NodeId) -> bool {
        let dialog = page.lineage(control).find(|id| matches!(page.node(*id).role.as_str(), "dialog" | "alertdialog"));
        let subject = page.item_of(control).or(dialog).map_or_else(|| page.heading().into(), |id| page.text(id, 400));
        let is_in_a_cart = page.item_of(control).is_some() && (dialog.is_some() || page.needs_a_cart());
        let is_shown = |name: &String| !name.is_empty() && subject.contains(name.as_str());
        self.typed.iter().any(is_shown) || (is_in_a_cart && self.picked.iter().any(is_shown))
    }

    pub fn covers_url(&self, url: &Url) -> bool {
        let is_under = |own: &String| {
            url.as_str().strip_prefix(own.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?']))
        };
        self.created.iter().any(is_under)
    }
}
