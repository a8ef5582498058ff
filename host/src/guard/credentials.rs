//! The run never changes its account's password, login name or e-mail address, whatever `writes` says.

use super::control::Control;
use super::forms::Content;
use super::operation::{Operation, segments, words_of};
use super::{Guard, State, profile};
use crate::config::charter::Writes;
use crate::model::action::Verb;
use crate::model::page::{Form, NodeId, Observation};
use crate::model::role::Role;

const LOGIN_NAMES: &[&str] = &["email", "username"];
/// Words of a path that is about whoever is signed in.
const OWN_ACCOUNT: &[&str] = &["account", "me", "my", "profile", "self", "settings", "user"];

impl Guard {
    pub(super) fn touches_credentials(&self, state: &State, control: &Control) -> bool {
        let Control { page, id, .. } = *control;
        if page.identity == Role::Anonymous {
            return false;
        }
        let node = page.node(id);
        let holds_the_login = |id: &NodeId| page.node(*id).value.as_deref().is_some_and(|it| self.is_login_name(it));
        let is_of_the_account = |form: &Form| {
            let is_its_page = || page.is_about("account") || page.is_about("settings") || page.is_about("sign-in");
            let is_blank = state.entries.content_of_form(page, form, &state.ownership) != Content::Stored;
            let makes_a_user = is_blank && page.is_about("add") && !is_only_a_login(page, form);
            form.fields.iter().any(holds_the_login)
                || profile::is_own_account(page, &self.bounds.usernames)
                || (is_its_page() && !makes_a_user)
        };
        // In any language, a lone e-mail field may be the account's new address.
        let may_be_a_new_login = |form: &Form| {
            let has_another_purpose =
                form.submit.is_some_and(|id| page.is_about_any(id, &["subscribe", "send", "search"]));
            is_only_a_login(page, form) && !has_another_purpose && self.bounds.writes != Writes::Any
        };
        let is_guarded = control.form.is_some_and(|form| is_of_the_account(form) || may_be_a_new_login(form));
        // A checkout or a contact form starts with the account's address too, and changes nothing of the account.
        let is_a_copy = page.needs_a_cart() || page.is_about("contact");
        let renames = control.action.verb == Verb::Fill
            && !is_a_copy
            && (holds_the_login(&id) || (is_a_login_field(page, id) && is_guarded));
        let has_a_password =
            control.form.is_some_and(|form| form.fields.iter().any(|id| page.node(*id).input_type() == "password"));
        let manages = node.href.is_none() && control.is_about(&["password", "credential"]);
        let sends_one = control.form.is_some_and(|form| form.submit == Some(id) && is_only_a_login(page, form));
        renames || (sends_one && is_guarded && !is_a_copy) || manages || has_a_password
    }

    /// For a request that no control vouches for.
    pub(super) fn changes_credentials(&self, state: &State, operation: &Operation) -> bool {
        let names_us = segments(&operation.url).any(|it| OWN_ACCOUNT.contains(&it) || self.is_login_name(it));
        let is_of_a_user = operation.url.path().contains("users/") && !state.ownership.has_all_named_by(operation);
        let is_about =
            |key: &str, concepts: &[&str]| concepts.iter().any(|it| self.lexicon.concepts(key).contains(*it));
        let sets = |(key, value): &(String, String)| {
            let is_a_login = is_about(key, LOGIN_NAMES) || words_of(key) == ["login"];
            (is_about(key, &["password"]) && !value.is_empty()) || (is_a_login && !self.is_login_name(value))
        };
        let is_aimed_at_them = operation.is_about(LOGIN_NAMES) || operation.fields.iter().any(sets);
        let registers = operation.is_about(&["register", "sign-in"]);
        operation.is_about(&["password", "credential"])
            || (!registers
                && is_aimed_at_them
                && (names_us || is_of_a_user || state.endpoints.is_the_profile(operation)))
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
