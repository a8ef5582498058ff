//! Acting as several roles: who they are, one role's write sent by another, and what each is shown.

use crate::bindings::explore::plugin::host::read_html;
use crate::{Action, Answer, Call, Html, Page, Request, Script, ScriptResult, gist, mark_in, path_of, run};

/// Which writes [`Script::hold_write`] holds back.
#[derive(Clone, Copy, PartialEq)]
pub enum Hold {
    /// Also a link that says that it changes something, which may only lead to a question.
    All,
    Forms,
}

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
    pub fn hold_write(
        &mut self,
        hold: Hold,
        actions: impl FnOnce(&mut Self) -> ScriptResult,
    ) -> ScriptResult<Option<Call>> {
        let start = self.act(Action::condition("hold-writes", if hold == Hold::Forms { "forms" } else { "" }))?.index()
            as usize;
        actions(self)?;
        let end = self.act(Action::condition("pass-writes", ""))?.index() as usize;
        let is_held = |it: &Request| it.blocked && it.failure.as_deref() == Some("held back");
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
        let asked = gist(&format!("{} {}", self.request.url.replace("%20", ""), self.as_sent().sent));
        let is_shown = |text: &str| {
            let is_marked_up = || {
                let has_a_word =
                    text.split(' ').any(|word| word.contains("zq") && asked.contains(word) && self.text.contains(word));
                has_a_word && self.json.is_null() && gist(&self.html().text).contains(&gist(text))
            };
            self.text.contains(text) || is_marked_up()
        };
        // All that a record has may be the name in its address. An echo of that is seldom a title.
        let is_its_own_page = || {
            let name = path_of(&self.request.url).split('?').next().and_then(mark_in).filter(|it| texts.contains(it));
            let is_named = |name: String| self.json.is_object() || self.html().title.contains(&name);
            self.is_ok() && !self.reports_an_error() && name.filter(|it| self.text.contains(it)).is_some_and(is_named)
        };
        let mut unasked = texts.lines().filter(|text| !asked.contains(&gist(text))).peekable();
        if unasked.peek().is_none() {
            is_its_own_page()
        } else {
            (200..400).contains(&self.status) && unasked.any(is_shown)
        }
    }
}
