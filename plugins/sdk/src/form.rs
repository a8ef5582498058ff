//! Filling and submitting forms.

use crate::bindings::explore::plugin::forms;
use crate::{Action, Element, Form, Page, States};

impl Form {
    /// The form that has an element as a field or as its submit button.
    pub fn holding(page: &Page, element: &Element) -> Option<Self> {
        page.forms().into_iter().find(|form| form.has(element))
    }

    pub fn has(&self, element: &Element) -> bool {
        self.fields.iter().chain(&self.submit).any(|member| member.id == element.id)
    }

    pub fn has_password(&self) -> bool {
        self.fields.iter().any(|field| field.input_type() == "password")
    }

    /// Whether it asks for an existing account's password. The host does the signing in.
    pub fn is_sign_in(&self) -> bool {
        self.has_password() && !self.submit.as_ref().is_some_and(|submit| submit.is_about("register"))
    }

    /// Whether it only narrows down what a page lists.
    pub fn is_search(&self) -> bool {
        let mut typed = self.fields.iter().filter(|field| field.takes_text());
        let submit_searches = self.submit.as_ref().is_some_and(|submit| submit.is_about("search"));
        matches!((typed.next(), typed.next()), (Some(only), None) if submit_searches || only.is_about_any(&["search", "filter"]))
    }

    /// Its submit button, if that applies a search, a filter or an order.
    pub fn narrowing_button(&self) -> Option<&Element> {
        const NARROWING: &[&str] = &["search", "filter", "sort"];
        let only_chooses = !self.fields.iter().any(Element::takes_text);
        let narrows = |submit: &Element| {
            self.is_search()
                || submit.is_about_any(NARROWING)
                || (only_chooses && self.fields.iter().any(|field| field.is_about_any(NARROWING)))
        };
        self.submit.as_ref().filter(|it| it.is_usable() && !it.is_about_any(&["save", "add"]) && narrows(it))
    }

    /// Its submit button, if submitting it stores or sends something other than credentials.
    pub fn writing_button(&self) -> Option<&Element> {
        let is_typed_into = self.fields.iter().any(|field| field.takes_text() && field.is_usable());
        let only_asks = |submit: &Element| submit.is_about_any(&["search", "filter", "sign-in", "apply"]);
        let writes = is_typed_into && !self.has_password() && !self.is_search();
        self.submit.as_ref().filter(|submit| writes && !only_asks(submit) && !submit.is(States::COVERED))
    }

    /// Its submit button, if each submission makes a new record.
    pub fn creating_button(&self) -> Option<&Element> {
        let is_blank = self.fields.iter().any(|field| field.takes_text() && field.content().is_empty());
        let stores_in_place = |it: &Element| it.is_about_any(&["add-to-cart", "proceed", "checkout", "subscribe"]);
        self.writing_button().filter(|submit| is_blank && !stores_in_place(submit))
    }

    /// Whether the form might be refused without this field. Where none is marked as required, any might be.
    pub fn may_need(&self, field: &Element) -> bool {
        field.is(States::REQUIRED) || !self.fields.iter().any(|other| other.is(States::REQUIRED))
    }

    /// The fields that still lack a value, required ones first, each with an action that gives it a plausible one.
    pub fn blanks(&self, page: &Page) -> Vec<(Element, Action)> {
        let actions = self.fields.first().map(|it| forms::blanks(page.raw(), it.id)).unwrap_or_default();
        let with_field =
            |action: Action| Some((self.fields.iter().find(|it| Some(it.id) == action.target)?.clone(), action));
        let mut blanks: Vec<_> = actions.into_iter().filter_map(with_field).collect();
        blanks.sort_by_key(|(field, _)| !field.is(States::REQUIRED));
        blanks
    }

    /// Clicks the submit button, or presses Enter where there is none.
    pub fn submission(&self) -> Option<Action> {
        match &self.submit {
            Some(submit) => submit.is_usable().then(|| Action::click(submit)),
            None => self.fields.iter().rfind(|field| field.takes_text()).map(|field| Action::press(field, "Enter")),
        }
    }
}

impl Page<'_> {
    /// The options of a select that could be chosen instead of the current one.
    pub fn other_options(&self, select: &Element) -> Vec<Element> {
        let mut options = self.select_in(select, "option");
        options.retain(|it| !it.states.intersects(States::SELECTED | States::DISABLED) && !it.content().is_empty());
        options
    }
}
