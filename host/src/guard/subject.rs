//! Whose data an action works on, as far as its page shows.

use super::control::Control;
use super::forms::Content;
use super::{State, profile};
use crate::model::page::{Form, NodeId, Observation, States, address_of, is_id};
use crate::model::record::records_in;
use crate::model::role::Role;
use std::collections::HashSet;

/// Concepts of controls that only add.
const ADDING: &[&str] = &["add-to-cart", "place-order"];

/// What the requests that follow an action are judged by.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Subject {
    /// No control was operated, so the page sends them by itself.
    #[default]
    Page,
    Search,
    /// A form that held nothing, with the names of its fields. On the page of a record of ours, it may be for a part of
    /// that record, such as its description.
    NewRecord {
        names: Vec<String>,
        is_on_our_page: bool,
    },
    /// A further step of such a form, which may have nothing to type, or only a summary.
    NextStep,
    /// A lone, empty text at this address, which names no id: a page of a wiki that has not been written yet.
    UnwrittenPage(String),
    /// A form or a page that shows a record of ours, among other things.
    OurPage,
    /// A dialog whose form holds a record of ours, and so has no other subject.
    OurDialog,
    OurRow(Row),
    /// Rows of ours that are ticked: the value of each box, and those of the other boxes, with their names.
    OurSelection {
        ticked: HashSet<String>,
        others: HashSet<(String, String)>,
    },
    /// A line that the run put into a cart.
    CartLine,
    /// The rest of that cart, and its checkout.
    Cart,
    /// A control that is known only to add.
    Addition,
    /// A control that says that it adds, and may do so to a stored record.
    NewEntry,
    Profile,
    /// The charter's `allowed_writes` names the control.
    Allowed,
    Stored,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// The ids that belong to the other rows and to its page.
    pub others: HashSet<String>,
    /// The id of its element.
    pub anchor: String,
    /// The record whose page it is on, as `tickets/7`, if its control says that it deletes.
    pub leaves: Option<String>,
}

impl Subject {
    pub(super) fn of(control: &Control, state: &State, usernames: &[String]) -> Self {
        let Control { page, id, .. } = *control;
        let ownership = &state.ownership();
        let says_that_it_changes = control.is_about(&["delete", "edit", "change-status", "clear", "cancel"]);
        if page.is_about_any(id, ADDING) && !says_that_it_changes {
            return Self::Addition;
        }
        let row = row_of(page, id);
        let leaves = records_in(page.url()).pop().filter(|_| control.is_about(&["delete"]));
        if ownership.lone_card_of(page, id).is_some() && row.is_none() && !control.is_about(&["all", "clear"]) {
            let others = ids_of_the_page(page, state).map(Into::into).collect();
            return Self::OurRow(Row { others, leaves, ..Row::default() });
        }
        let shows_a_cart = is_a_cart(page) || page.region(id) == "dialog";
        match row {
            Some(row)
                if ownership.has_row(page, row)
                    && !is_a_choice(control, row)
                    && !control.is_about(&["all", "clear"]) =>
            {
                let anchor = page.node(row).attribute("id").unwrap_or_default().to_lowercase();
                return Self::OurRow(Row { others: ids_of_other_rows(page, row, state), anchor, leaves });
            }
            Some(row) if shows_a_cart && ownership.has_cart_line(page, row) => return Self::CartLine,
            _ => {}
        }
        let is_in_a_cart = ownership.has_cart() && is_a_cart(page) && page.region(id) != "navigation";
        // A row of a cart that we did not add is someone's, and emptying the cart would take it too.
        if is_in_a_cart
            && (row.is_none() || matches!(page.node(id).role.as_str(), "radio" | "combobox"))
            && !control.is_about(&["delete", "clear"])
        {
            return Self::Cart;
        }
        if let Some(subject) = control.form.and_then(|form| Self::of_form(control, form, state, usernames)) {
            return subject;
        }
        match row {
            _ if control.href().is_some_and(|href| ownership.has_address(href)) => Self::OurPage,
            None if let Some(selection) = selection(page, state) => selection,
            None if ownership.has_page(page) => Self::OurPage,
            Some(item) if ownership.has_address(page.url()) && page.is_a_setting(id, item) => Self::OurPage,
            _ if !control.is_about(&["add"]) || says_that_it_changes || page.node(id).is(States::FIELD) => Self::Stored,
            _ if control.is_about(&["favourites"]) => Self::Addition,
            _ => Self::NewEntry,
        }
    }

    fn of_form(control: &Control, form: &Form, state: &State, usernames: &[String]) -> Option<Self> {
        let Control { page, id, .. } = *control;
        let is_a_member = form.fields.contains(&id) || form.submit == Some(id);
        if is_a_member && page.is_a_search(form) {
            return Some(Self::Search);
        }
        // Once the session has ended, the form can still be sent as it is, but a new value could not be put back.
        let can_be_put_back = page.identity != Role::Anonymous || !control.action.verb.is_entry();
        if is_a_member && can_be_put_back && profile::is_profile(page, form, usernames) {
            return Some(Self::Profile);
        }
        let names = || form.fields.iter().filter_map(|id| page.node(*id).attribute("name")).map(Into::into).collect();
        let content = match state.entries.is_prefilled_with_its_sender(page, form, &state.ownership(), usernames) {
            true => Content::Blank,
            false => state.entries.content_of_form(page, form, &state.ownership()),
        };
        match content {
            _ if is_a_member && state.entries.is_an_unwritten_page(page, form, &state.ownership()) => {
                Some(Self::UnwrittenPage(address_of(page.url())))
            }
            Content::Blank if form.fields.contains(&id) || only_submits(control, form) => {
                Some(Self::NewRecord { names: names(), is_on_our_page: state.ownership().has_page(page) })
            }
            Content::Ours if page.region(id) == "dialog" && !control.is_about(&["all", "clear"]) => {
                Some(if row_of(page, id).is_none() { Self::OurDialog } else { Self::OurPage })
            }
            Content::Ours => Some(Self::OurPage),
            _ => None,
        }
    }
}

/// What may be written is not for a plugin to widen, so this does not follow the flows that lenses declare.
pub fn is_a_cart(page: &Observation) -> bool {
    page.is_about("cart") || page.is_about("checkout")
}

/// A comment form may have a second button that also closes the ticket. Such a button is sent under a name of its own,
/// to an address other than the page's.
fn only_submits(control: &Control, form: &Form) -> bool {
    let (page, button) = (control.page, control.page.node(control.id));
    let is_a_submit = |id: &NodeId| page.node(*id).role == "button" && page.node(*id).input_type() != "button";
    let submits = || page.controls(page.subtree(form.container)).filter(is_a_submit);
    let is_the_default =
        submits().next() == Some(control.id) && submits().all(|id| page.node(id).attribute("name").is_some());
    let action = page.node(form.container).attribute("action").unwrap_or_default();
    let posts_to_its_page = page.url().split(['?', '#']).next().is_some_and(|url| url.ends_with(action));
    let is_plain = button.attribute("formaction").is_none()
        && (button.attribute("name").is_none()
            || is_the_default
            || posts_to_its_page
            || control.is_about(&["add", "save"]));
    let is_native = page.node(form.container).tag == "form" && is_a_submit(&control.id);
    let changes = control.is_about(&["delete", "change-status", "clear", "cancel", "transfer", "refund"]);
    is_plain && !changes && (form.submit == Some(control.id) || (is_native && posts_to_its_page))
}

/// Whether a row only offers its record as a value for another: in a picker, or among the fields of a form.
fn is_a_choice(control: &Control, row: NodeId) -> bool {
    let page = control.page;
    let is_a_picker =
        |id: NodeId| matches!(page.node(id).role.as_str(), "listbox" | "menu" | "option" | "combobox" | "radiogroup");
    let is_elsewhere = |id: &NodeId| {
        page.node(*id).takes_text() && !page.subtree(row).contains(id) && !page.is_about_any(*id, &["search"])
    };
    page.lineage(row).any(is_a_picker)
        || page.form_of(row).is_some_and(|form| form.container < row && form.fields.iter().any(is_elsewhere))
}

/// The row or card that a control belongs to. An item that holds nothing else, as in a menu, is none.
pub fn row_of(page: &Observation, control: NodeId) -> Option<NodeId> {
    let rows = std::iter::successors(page.item_of(control), |item| page.item_of(page.node(*item).parent?));
    let own = page.text(control, 200);
    rows.into_iter().find(|row| page.text(*row, 200) != own)
}

fn siblings(page: &Observation, row: NodeId) -> impl Iterator<Item = NodeId> {
    page.node(row).parent.into_iter().flat_map(|parent| page.children(parent)).filter(move |it| *it != row)
}

fn ids_of_other_rows(page: &Observation, row: NodeId, state: &State) -> HashSet<String> {
    let ids_in = |row: NodeId| {
        let values = page.subtree(row).flat_map(|id| &page.node(id).attributes).filter(|(name, _)| name != "class");
        values.flat_map(|(_, value)| value.split(|c: char| !c.is_alphanumeric() && c != '-')).filter(|it| is_id(it))
    };
    let own: HashSet<_> = ids_in(row).collect();
    let others = siblings(page, row).filter(|it| !state.ownership().has_row(page, *it)).flat_map(ids_in);
    others.filter(|id| !own.contains(id)).chain(ids_of_the_page(page, state)).map(Into::into).collect()
}

/// The record that a page is about is not ours for listing one of ours.
fn ids_of_the_page<'p>(page: &'p Observation, state: &State) -> impl Iterator<Item = &'p str> + use<'p> {
    let is_ours = state.ownership().has_address(page.url());
    page.url().split(['/', '?', '=', '&', '#']).skip(3).filter(move |it| is_id(it) && !is_ours)
}

/// `None` unless some rows are ticked, and all of those are ours.
fn selection(page: &Observation, state: &State) -> Option<Subject> {
    let (mut ticked, mut others) = (HashSet::new(), HashSet::new());
    let boxes = page.controls(page.ids()).filter(|id| page.node(*id).role == "checkbox");
    for (node, row) in boxes.filter_map(|id| Some((page.node(id), page.item_of(id)?))) {
        let Some(value) = node.attribute("value").filter(|it| !it.is_empty()) else { continue };
        if !node.is(States::CHECKED) {
            others.insert((node.attribute("name").unwrap_or_default().into(), value.into()));
        } else if state.ownership().has_row(page, row) {
            ticked.insert(value.into());
        } else {
            return None;
        }
    }
    (!ticked.is_empty()).then_some(Subject::OurSelection { ticked, others })
}
