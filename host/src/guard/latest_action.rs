//! What the guard remembers of a worker's latest action.

use super::control::Control;
use super::subject::{Subject, row_of};
use crate::model::page::{NodeId, Observation, States};
use url::Url;

/// What the requests that follow an action are judged by.
#[derive(Default)]
pub struct LatestAction {
    pub subject: Subject,
    /// The address of its page, and the name of its control.
    pub url: String,
    pub control: String,
    /// Where it leads, if it is a plain link.
    pub link: Option<Url>,
    /// The address and the body of the form that it sent, with what that was judged by. A double click sends it twice.
    pub sent: Option<(Url, String, Subject)>,
    /// A dialog or a menu that shows next belongs to it.
    may_open_a_popup: bool,
    /// It belongs to a blank form of several steps, and is not its last button.
    is_in_a_wizard: bool,
}

impl LatestAction {
    pub fn of(control: &Control, subject: Subject) -> Self {
        let page = control.page;
        Self {
            is_in_a_wizard: match subject {
                Subject::NewRecord { .. } => control.is_about(&["proceed"]),
                Subject::NextStep => control.is_about(&["proceed"]) || control.action.verb.is_entry(),
                _ => false,
            },
            subject,
            sent: None,
            url: page.url().into(),
            control: control.name(),
            link: control.href().filter(|_| !control.may_send_a_write()).and_then(|href| Url::parse(href).ok()),
            may_open_a_popup: !has_a_popup(page)
                || (is_in_a_popup(page, control.id) && row_of(page, control.id).is_none()),
        }
    }

    /// Whether a control carries on with the blank form whose step the latest action has sent.
    pub fn is_continued_by(&self, control: &Control) -> bool {
        let Control { page, id, form, action, .. } = *control;
        let holds_a_text = |id: &NodeId| page.node(*id).takes_text() && page.node(*id).has_value();
        let goes_on = control.is_about(&["proceed", "confirm", "save", "send", "add"]) && control.href().is_none();
        self.is_in_a_wizard
            && page.is_content(id)
            && row_of(page, id).is_none()
            && form.is_none_or(|form| !form.fields.iter().any(holds_a_text))
            && (goes_on || (action.verb.is_entry() && !page.node(id).takes_text()))
    }

    /// A dialog or a menu is about whatever opened it, unless it has a row or a form of its own.
    pub fn subject_of_its_popup(&self, control: &Control) -> Option<Subject> {
        let Control { page, id, form, .. } = *control;
        let is_plain = row_of(page, id).is_none()
            && form.is_none_or(|form| !form.fields.iter().any(|id| page.node(*id).takes_text()));
        let is_ours = matches!(
            self.subject,
            Subject::OurRow(_)
                | Subject::OurPage
                | Subject::OurDialog
                | Subject::OurSelection { .. }
                | Subject::CartLine
                | Subject::Allowed
        );
        (is_ours && self.may_open_a_popup && self.url == page.url() && is_in_a_popup(page, id) && is_plain)
            .then(|| self.subject.clone())
    }
}

fn is_in_a_popup(page: &Observation, id: NodeId) -> bool {
    page.region(id) == "dialog" || page.lineage(id).any(|it| page.node(it).role == "menu")
}

fn has_a_popup(page: &Observation) -> bool {
    page.snapshot.nodes.iter().any(|node| node.is(States::VISIBLE) && node.is_a_dialog())
}
