//! What a page tells its user after an action: toasts, alerts and messages beside fields.

use crate::bindings::explore::plugin::reading;
use crate::{Action, Element, Script, ScriptResult, Turn};

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Error,
    Success,
    Neutral,
}

pub struct Notice {
    pub text: String,
    pub tone: Tone,
    /// None for a native dialog.
    pub element: Option<Element>,
}

impl Turn<'_, '_> {
    /// The messages that the action brought up.
    pub fn notices(&self) -> Vec<Notice> {
        let notice = |reading::Notice { text, tone, element }| {
            let tone = match tone.as_str() {
                "error" => Tone::Error,
                "success" => Tone::Success,
                _ => Tone::Neutral,
            };
            Notice { text, tone, element: element.and_then(|id| self.after.element(id)) }
        };
        reading::notices(self.before.raw(), self.after.raw()).into_iter().map(notice).collect()
    }

    pub fn notice(&self, tone: Tone) -> Option<Notice> {
        self.notices().into_iter().find(|notice| notice.tone == tone)
    }
}

impl Script<'_> {
    /// Reloads a page that still shows the success of an earlier action, which would hide the same words for the next.
    pub fn clear_success_notice(&mut self) -> ScriptResult {
        let holders = self.page().visible("[role=status], [role=alert], [aria-live]");
        if holders.iter().any(|it| reading::tone(self.page().raw(), it.id) == "success") {
            self.act(Action::reload())?;
        }
        Ok(())
    }
}
