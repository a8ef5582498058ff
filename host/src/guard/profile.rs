//! The profile of the run's own account, which it may change if it puts the old values back.

use super::control::Control;
use crate::model::action::Action;
use crate::model::http::MASK;
use crate::model::page::{Form, NodeId, Observation};
use crate::model::role::Role;

/// A snapshot keeps no more of a value, so a longer one could not be put back.
const LONGEST_VALUE: usize = 2000;

/// A profile form as it was before the run touched it.
#[derive(Clone)]
pub struct Profile {
    pub role: Role,
    pub url: String,
    /// For each field, the action that gives it its old value.
    values: Vec<Action>,
    pub submit: Action,
}

impl Profile {
    /// The actions that would put back what a page shows differently. `None` if it lacks one of the fields.
    pub fn differences(&self, page: &Observation) -> Option<Vec<Action>> {
        page.differences_from(&self.values)
    }
}

#[derive(Default)]
pub struct Profiles {
    noted: Vec<Profile>,
    has_changed: bool,
    /// A change could not be put back, so no more are made.
    pub is_closed: bool,
}

impl Profiles {
    /// Before the first action on the form.
    pub fn note(&mut self, page: &Observation, form: &Form) {
        if page.identity == Role::Anonymous {
            return;
        }
        let Some(submit) = form.submit.map(|id| Action::click(page.locator(id))) else { return };
        if !self.noted.iter().any(|it| (it.role, it.url.as_str(), &it.submit) == (page.identity, page.url(), &submit)) {
            let values = form.fields.iter().filter_map(|id| page.setter(*id)).collect();
            self.noted.push(Profile { role: page.identity, url: page.url().into(), values, submit });
        }
    }

    /// Before the run emptied it.
    pub fn had_a_value(&self, field: &Control) -> bool {
        let target = Some(field.page.locator(field.id));
        let blank = field.page.blank_option(field.id).unwrap_or_default();
        self.noted
            .iter()
            .flat_map(|it| &it.values)
            .any(|old| old.target == target && !["", blank].contains(&old.value.as_str()))
    }

    pub fn note_change(&mut self) {
        self.has_changed = true;
    }

    pub fn changed(&self) -> Vec<Profile> {
        if self.has_changed { self.noted.clone() } else { Vec::new() }
    }

    pub fn note_restored(&mut self) {
        self.has_changed = false;
    }
}

/// Whether a page is about the signed-in account itself: its address names no record, and it shows the login name.
pub fn is_own_account(page: &Observation, usernames: &[String]) -> bool {
    let last = page.route.trim_end_matches('/').trim_end_matches("/edit").rsplit(['/', '#']).next().unwrap_or_default();
    let is_its_address =
        ["account", "settings"].iter().any(|it| page.lexicon.concepts(last).contains(*it)) || last == "me";
    let is_the_name = |text: &str| usernames.iter().any(|name| name.eq_ignore_ascii_case(text));
    let shows_the_name = || {
        // A banner shows it on every page, so only what follows the first heading counts.
        let content = page.ids().skip_while(|id| page.node(*id).role != "heading");
        content
            .filter(|id| matches!(page.region(*id), "main" | ""))
            .map(|id| page.node(id))
            .any(|node| node.value.as_deref().is_some_and(is_the_name) || node.text.split_whitespace().any(is_the_name))
    };
    is_its_address && !page.url().contains('?') && page.is_about("account") && shows_the_name()
}

/// Whether a form holds that account's details, all of which can be put back.
pub fn is_profile(page: &Observation, form: &Form, usernames: &[String]) -> bool {
    let can_be_put_back = |id: &NodeId| {
        let (node, value) = (page.node(*id), page.node(*id).value.as_deref().unwrap_or_default());
        !matches!(node.input_type(), "password" | "file")
            && node.attribute("multiple").is_none()
            // What these show is not all that they hold, or cannot be typed again.
            && (value.is_empty() || matches!(node.widget(), "" | "choice"))
            && value.len() < LONGEST_VALUE
            && !value.contains(MASK)
    };
    let is_personal =
        |id: &NodeId| page.is_about_any(*id, &["person-name", "first-name", "last-name", "phone", "address"]);
    let saves = form.submit.is_some_and(|id| !page.is_about_any(id, &["add", "delete", "send"]));
    saves
        && form.fields.iter().any(is_personal)
        && form.fields.iter().all(can_be_put_back)
        && is_own_account(page, usernames)
}
