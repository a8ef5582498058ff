//! Acting as several roles: who they are, one role's write sent by another, and what each is shown.

use crate::bindings::explore::plugin::host::read_html;
use crate::{Answer, Call, Html, Page, Script, ScriptResult, gist, run};

/// A visitor, and every role but one that has signed in.
pub fn strangers_to(identity: &str) -> Vec<String> {
    let roles = run::roles().into_iter().map(|(it, _)| it).filter(|it| run::account(it).is_some());
    ["anonymous".into()].into_iter().chain(roles).filter(|it| it != identity).collect()
}

/// What the charter calls an identity.
pub fn role_name(identity: &str) -> String {
    run::roles().into_iter().find(|(it, _)| it == identity).map_or_else(|| identity.into(), |(_, name)| name)
}

impl Call {
    /// For a write that was held back: sends one of its marks with a number after it, which tells this request's effect
    /// from another's.
    pub fn signed(self, mark_and_number: &str) -> Self {
        self.set("held", mark_and_number)
    }

    /// For a write that was held back: adds a field that its form does not have.
    pub fn field(self, name: &str, value: &str) -> Self {
        self.set(&format!("field:{name}"), value)
    }
}

impl<'a> Script<'a> {
    /// Holds back the write that some actions cause, and returns it. Whoever sends it does so with their own session and
    /// CSRF token. The page then needs loading again.
    pub fn hold_write(&mut self, actions: impl FnOnce(&mut Self) -> ScriptResult) -> ScriptResult<Option<Call>> {
        let start = self.act(crate::Action::condition("hold-writes", ""))?.index() as usize;
        actions(self)?;
        let end = self.act(crate::Action::condition("pass-writes", ""))?.index() as usize;
        let is_held = |it: &crate::Request| it.blocked && it.failure.as_deref() == Some("held back");
        let held = self.step().pages()[start..end].iter().rev().find_map(|it| it.requests().into_iter().find(is_held));
        Ok(held.map(|it| Call::new(&it.method, it.url).signed("")))
    }

    /// Returns the page that has the answer to each.
    pub fn send_all(&mut self, calls: impl IntoIterator<Item = Call>) -> ScriptResult<Vec<Page<'a>>> {
        self.act_all(calls.into_iter().map(Into::into).collect())
    }
}

impl Answer {
    pub fn html(&self) -> Html {
        read_html(&self.text, &self.request.url)
    }

    /// Whether it gives away one of a record's texts. What the request itself has may only be an echo.
    pub fn shows_any(&self, texts: &str) -> bool {
        let asked = gist(&format!("{} {}", self.request.url.replace("%20", ""), self.sent));
        let is_shown = |text: &str| {
            let is_marked_up = || {
                let has_a_word =
                    text.split(' ').any(|word| word.contains("zq") && asked.contains(word) && self.text.contains(word));
                has_a_word && self.json.is_null() && gist(&self.html().text).contains(&gist(text))
            };
            self.text.contains(text) || is_marked_up()
        };
        (200..400).contains(&self.status) && texts.lines().any(|text| !asked.contains(&gist(text)) && is_shown(text))
    }
}
