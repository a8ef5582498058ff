//! The run never changes its account's password, login name or e-mail address, whatever `writes` says.

use super::control::Control;
use super::forms::Content;
use super::operation::{Operation, segments};
use super::subject::is_a_cart;
use super::{Guard, Login, State, profile};
use crate::config::charter::Writes;
use crate::model::action::Verb;
use crate::model::page::{Form, NodeId, Observation};
use crate::model::role::Role;
use crate::model::written::words_of;

const LOGIN_NAMES: &[&str] = &["email", "username"];
/// Words of a path that is about whoever is signed in.
const OWN_ACCOUNT: &[&str] = &["account", "me", "my", "profile", "self", "settings", "user"];

const SIGNING_IN: &[&str] =
    &["auth", "authenticate", "callback", "login", "oauth", "saml", "session", "signin", "sso", "token"];

impl Guard {
    pub(super) fn touches_credentials(&self, state: &State, control: &Control) -> bool {
        let Control { page, id, .. } = *control;
        if page.identity == Role::Anonymous {
            return false;
        }
        let node = page.node(id);
        let holds_the_login = |id: &NodeId| page.node(*id).value.as_deref().is_some_and(|it| self.is_login_name(it));
        let makes_a_user = |form: &Form| {
            let is_blank = state.entries.content_of_form(page, form, &state.ownership()) != Content::Stored;
            is_blank && page.is_about("add") && !is_only_a_login(page, form)
        };
        let is_of_the_account = |form: &Form| {
            let is_its_page = || page.is_about("account") || page.is_about("settings") || page.is_about("sign-in");
            form.fields.iter().any(holds_the_login)
                || profile::is_own_account(page, &self.bounds.usernames)
                || (is_its_page() && !makes_a_user(form))
        };
        // In any language, a lone e-mail field may be the account's new address.
        let may_be_a_new_login = |form: &Form| {
            let has_another_purpose =
                form.submit.is_some_and(|id| page.is_about_any(id, &["subscribe", "send", "search"]));
            is_only_a_login(page, form) && !has_another_purpose && self.bounds.writes != Writes::Any
        };
        let is_guarded = control.form.is_some_and(|form| is_of_the_account(form) || may_be_a_new_login(form));
        // A checkout or a contact form starts with the account's address too, and changes nothing of the account.
        let is_a_copy = is_a_cart(page) || page.is_about("contact");
        let renames = control.action.verb == Verb::Fill
            && !is_a_copy
            && (holds_the_login(&id) || (is_a_login_field(page, id) && is_guarded));
        let takes_a_password = |form: &Form| {
            let has_one = form.fields.iter().any(|id| page.node(*id).input_type() == "password");
            has_one && !(self.bounds.writes == Writes::Any && makes_a_user(form))
        };
        let has_a_password = control.form.is_some_and(takes_a_password);
        let manages = node.href.is_none() && !node.takes_text() && control.is_about(self.guarded_concepts());
        let sends_one = control.form.is_some_and(|form| form.submit == Some(id) && is_only_a_login(page, form));
        renames || (sends_one && is_guarded && !is_a_copy) || manages || has_a_password
    }

    /// For a request that no control vouches for.
    pub(super) fn changes_credentials(&self, state: &State, operation: &Operation) -> bool {
        let names_us = segments(&operation.url).any(|it| OWN_ACCOUNT.contains(&it) || self.is_login_name(it));
        let is_an_account = |word: &String| word == "user" || OWN_ACCOUNT.contains(&word.as_str());
        let is_a_call_on_one = operation.says_that_it_changes()
            && words_of(operation.url.fragment().unwrap_or_default()).iter().any(is_an_account);
        let is_of_a_user = is_a_call_on_one
            || (operation.url.path().contains("users/") && !operation.names_only_what_is_in(&state.ownership()));
        let is_about =
            |key: &str, concepts: &[&str]| concepts.iter().any(|it| self.lexicon.concepts(key).contains(*it));
        let sets = |(key, value): &(String, String)| {
            let is_a_login = is_about(key, LOGIN_NAMES) || words_of(key) == ["login"];
            (is_about(key, &["password"]) && !value.is_empty()) || (is_a_login && !self.is_login_name(value))
        };
        let is_aimed_at_them = operation.is_about(LOGIN_NAMES) || operation.fields.iter().any(sets);
        let registers = operation.is_about(&["register", "sign-in"]);
        operation.is_about(self.guarded_concepts())
            || (!registers
                && is_aimed_at_them
                && (names_us || is_of_a_user || state.endpoints.is_the_profile(operation)))
    }

    /// Tokens and second factors are the tester's to risk.
    fn guarded_concepts(&self) -> &[&str] {
        if self.bounds.writes == Writes::Any { &["password"] } else { &["password", "credential"] }
    }

    /// Whether a write is part of signing in, which every `writes` allows.
    pub(super) fn signs_in(&self, operation: &Operation) -> bool {
        let is_named_so = || words_of(operation.url.as_str()).iter().any(|word| SIGNING_IN.contains(&word.as_str()));
        let names_the_account = || operation.fields.iter().any(|(_, value)| self.is_login_name(value));
        let login = self.doing.lock().login;
        operation.is_open_ended()
            && !operation.says_that_it_changes()
            && match login {
                Login::NotBegun => false,
                Login::Sending => true,
                Login::Sent => is_named_so() || names_the_account(),
            }
    }

    fn is_login_name(&self, text: &str) -> bool {
        self.bounds.usernames.iter().any(|name| name.eq_ignore_ascii_case(text.trim()))
    }
}

fn is_a_login_field(page: &Observation, field: NodeId) -> bool {
    page.node(field).input_type() == "email" || page.is_about_any(field, &["email", "username", "sign-in"])
}

fn is_only_a_login(page: &Observation, form: &Form) -> bool {
    form.fields.iter().all(|id| is_a_login_field(page, *id) || page.node(*id).input_type() == "password")
}
