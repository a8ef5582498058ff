//! Recognises a login form, by its words or by its shape.

use super::code;
use super::search::is_a_login_address;
use crate::model::page::{FOREIGN_FRAME, NodeId, Observation, States, route_of};

/// A page with no more controls than this offers nothing but its login form.
pub const FEW_CONTROLS: usize = 12;
/// How far above a password field with no `<form>` the rest of its form may be.
const WIDEST_REACH: usize = 8;

/// Where an account signs in.
#[derive(Clone)]
pub struct Entrance {
    pub url: String,
    form: Option<String>,
}

impl Entrance {
    pub(super) fn at(page: &Observation) -> Self {
        Self { url: page.url().into(), form: LoginForm::signature(page) }
    }

    /// A form that only looks like a login may change the account, so a session that is signed in fills in no other.
    pub fn is_on(&self, page: &Observation) -> bool {
        route_of(&self.url) == page.route || (self.form.is_some() && self.form == LoginForm::signature(page))
    }
}

#[derive(Default)]
pub struct LoginForm {
    pub(super) username: Option<NodeId>,
    pub(super) password: Option<NodeId>,
    /// The field or the boxes that say that they take a one-time code.
    pub(super) code: Vec<NodeId>,
    /// A field after the password that does not say what it takes.
    pub(super) further: Option<NodeId>,
    pub(super) submit: Option<NodeId>,
}

/// Credentials go to no other origin, so not into another site's frame either.
pub fn is_the_apps(page: &Observation, id: NodeId) -> bool {
    page.lineage(id).all(|it| page.node(it).attribute(FOREIGN_FRAME).is_none())
}

impl LoginForm {
    /// A form that asks for an existing account: for both parts, or on a page about signing in, for one of them.
    pub fn on(page: &Observation) -> Option<Self> {
        Self::find(page, is_a_login_address(page.url()))
    }

    /// `is_expected` where something else than the form says that this is a login.
    pub(super) fn find(page: &Observation, is_expected: bool) -> Option<Self> {
        let forms = page.forms().iter().filter(|form| is_the_apps(page, form.container));
        let logins = forms.filter_map(|form| {
            let is_loose = form.submit.is_none() && page.node(form.container).tag != "form";
            let password = form.fields.iter().copied().find(|id| page.node(*id).input_type() == "password");
            let around = password.filter(|_| is_loose).and_then(|id| surroundings(page, id));
            let fields = around.map_or(form.fields.clone(), |it| page.controls(page.subtree(it)).collect());
            Self::of(page, &fields, form.submit.or_else(|| button_after(page, *form.fields.last()?)), is_expected)
        });
        // A form to register may stand beside it.
        let says =
            |id: Option<NodeId>| id.is_some_and(|id| page.is_about_any(id, &["sign-in"]) || is_current(page, id));
        logins.min_by_key(|it| (it.password.is_none(), !says(it.submit) && !says(it.password)))
    }

    fn of(page: &Observation, fields: &[NodeId], submit: Option<NodeId>, is_expected: bool) -> Option<Self> {
        let mut typed = fields.to_vec();
        typed.retain(|id| page.node(*id).takes_text() && !page.node(*id).is(States::READ_ONLY));
        let has_a_password = typed.iter().any(|id| page.node(*id).input_type() == "password");
        let boxes = if has_a_password { code::boxes_on(page) } else { Vec::new() };
        let is_a_code = |id: &mut NodeId| boxes.contains(id) || code::says_that_it_takes_one(page, *id);
        let code: Vec<_> = typed.extract_if(1.min(typed.len()).., is_a_code).collect();
        let (passwords, others): (Vec<_>, Vec<_>) =
            typed.into_iter().partition(|id| page.node(*id).input_type() == "password");
        let submits = |concepts: &[&str]| submit.is_some_and(|id| page.is_about_any(id, concepts));
        let says_sign_in = submits(&["sign-in"]) || (page.is_about("sign-in") && submits(&["proceed"]));
        let is_new = |id: &NodeId| page.node(*id).attribute("autocomplete") == Some("new-password");
        let names_the_user =
            |id: &NodeId| page.is_about_any(*id, &["email", "username"]) || page.node(*id).input_type() == "email";
        let is_login = match (others.as_slice(), passwords.as_slice()) {
            ([_], [password]) => says_sign_in || !is_new(password),
            ([], [password]) => says_sign_in || (is_expected && !is_new(password)),
            ([first, second], [password]) => {
                let ends_in_a_code = first < password && password < second && is_current(page, *password);
                says_sign_in || (is_expected && !is_new(password)) || ends_in_a_code
            }
            ([only], []) if says_sign_in => names_the_user(only),
            ([only], []) => {
                let is_aside = page.region(*only) == "contentinfo" || submits(&["subscribe", "search", "send"]);
                let asks_for_nothing_else = page.forms().len() == 1 && !page.is_about_any(*only, &["search"]);
                is_expected && !is_aside && asks_for_nothing_else && !code::says_that_it_takes_one(page, *only)
            }
            _ => false,
        };
        let has_other_purpose = submits(&["register", "save", "delete", "add", "edit"]) && !submits(&["sign-in"]);
        let password = passwords.first().copied();
        let username = others.iter().find(|id| names_the_user(id)).or(others.first()).copied();
        let further = others.iter().copied().find(|id| Some(*id) != username && Some(*id) > password);
        (is_login && !has_other_purpose).then_some(Self { username, password, code, further, submit })
    }

    /// Equal for one form on any page and in any session.
    fn signature(page: &Observation) -> Option<String> {
        let Self { username, password, submit, .. } = Self::on(page)?;
        Some(format!("{:?}", [username, password, submit].map(|id| id.map(|id| page.node(id).name.clone()))))
    }

    /// Whether the page has a form that only its shape makes a login.
    pub(super) fn is_in_doubt(page: &Observation) -> bool {
        let says_so = |it: &Self| it.submit.is_some_and(|id| page.is_about_any(id, &["sign-in"]));
        Self::on(page).is_some_and(|it| !says_so(&it) && !page.is_about("sign-in") && !is_a_login_address(page.url()))
    }

    /// Whether the page is there to be signed in on, as opposed to having a login box at its side.
    pub fn bars(page: &Observation) -> bool {
        let is_all_there_is = || page.controls(page.ids()).count() <= FEW_CONTROLS;
        Self::on(page).is_some() && (page.is_about("sign-in") || is_a_login_address(page.url()) || is_all_there_is())
    }
}

fn is_current(page: &Observation, id: NodeId) -> bool {
    page.node(id).attribute("autocomplete") == Some("current-password")
}

/// What holds a password field and the field before it, where no `<form>` and no known word does.
fn surroundings(page: &Observation, password: NodeId) -> Option<NodeId> {
    let has_another = |around: &NodeId| page.controls(*around..password).any(|id| page.node(id).takes_text());
    page.lineage(password).take(WIDEST_REACH).find(has_another)
}

/// The button that sends a field, in any language: the widest of those next after it. One that shows the password or
/// helps with a forgotten one is smaller.
pub fn button_after(page: &Observation, field: NodeId) -> Option<NodeId> {
    let is_a_button = |id: &NodeId| {
        let node = page.node(*id);
        let is_named = node.name.chars().any(char::is_alphabetic) && node.rect[2] > node.rect[3];
        let has_other_purpose = page.is_about_any(*id, &["cancel", "back", "password", "sign-out"]);
        !node.is(States::FIELD) && node.href.is_none() && is_named && !has_other_purpose
    };
    let around = page.lineage(field).take(WIDEST_REACH).find(|it| page.node(*it).tag == "form");
    let around = around.or_else(|| page.lineage(field).take(WIDEST_REACH).last())?;
    let is_before_the_next_field = |id: &NodeId| !page.node(*id).takes_text() || page.node(*id).rect[2] <= 90;
    let after = page.controls(field + 1..page.subtree(around).end).take_while(is_before_the_next_field);
    after.filter(is_a_button).take(3).min_by_key(|id| -page.node(*id).rect[2])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::page::Snapshot;
    use crate::model::role::Role;

    fn form_at(path: &str, html: &str) -> Option<LoginForm> {
        let snapshot = Snapshot::from_html(&format!("http://app.test{path}").parse().unwrap(), html);
        LoginForm::on(&Observation::new(snapshot, Role::Anonymous, crate::config::lexicon::builtin()))
    }

    #[test]
    fn one_field_is_a_login_in_any_language_only_at_a_logins_address() {
        for field in ["<input name=tunnus>", "<input type=password>"] {
            let html = format!("<form>{field}<button>Jatka</button></form>");
            assert!(form_at("/kirjaudu", &html).is_some() && form_at("/asetukset", &html).is_none(), "{field}");
        }
    }

    #[test]
    fn a_code_on_the_passwords_form_is_not_taken_for_the_user_name() {
        let html =
            "<form><input name=a><input type=password><input autocomplete=one-time-code><button>Los</button></form>";
        let form = form_at("/", html).unwrap();
        assert!(form.username < form.password && form.password < form.code.first().copied());
    }
}
