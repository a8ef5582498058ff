//! Fields that are submitted together, whether or not a `<form>` holds them.

use super::{NodeId, Observation, States, without_digits};
use indexmap::IndexMap;

/// Buttons in a form that do something other than submit it.
const NOT_SUBMITTING: &[&str] = &["back", "cancel", "clear", "delete", "increase", "decrease", "sign-out"];
const SUBMITTING: &[&str] = &[
    "add",
    "add-to-cart",
    "apply",
    "confirm",
    "place-order",
    "proceed",
    "register",
    "save",
    "search",
    "send",
    "sign-in",
    "checkout",
];
const NARROWING: &[&str] = &["search", "filter", "sort"];
/// How far above a field with no `<form>` its button may be.
const WIDEST_REACH: usize = 8;
/// How many pixels below the last field a button may be, if only its place says that it sends the form.
const WIDEST_GAP: i32 = 250;
/// More buttons side by side than this are a choice or a menu.
const MOST_IN_A_BUTTON_ROW: usize = 3;

#[derive(Clone, Debug)]
pub struct Form {
    pub container: NodeId,
    pub fields: Vec<NodeId>,
    pub submit: Option<NodeId>,
}

/// The fields and buttons of a page, in document order.
struct Parts<'a> {
    page: &'a Observation,
    fields: Vec<NodeId>,
    buttons: Vec<NodeId>,
}

impl Observation {
    pub fn forms(&self) -> &[Form] {
        self.derived.forms.get_or_init(|| {
            let (fields, mut buttons): (Vec<_>, Vec<_>) =
                self.controls(self.ids()).partition(|id| self.node(*id).is(States::FIELD));
            buttons.retain(|id| {
                !fields.is_empty() && self.node(*id).href.is_none() && !self.is_about_any(*id, NOT_SUBMITTING)
            });
            let parts = Parts { page: self, fields, buttons };
            let mut by_container: IndexMap<NodeId, Vec<NodeId>> = IndexMap::new();
            for field in &parts.fields {
                by_container.entry(parts.container_of(*field)).or_default().push(*field);
            }
            let form = |(container, fields): (NodeId, Vec<NodeId>)| Form {
                container,
                submit: parts.submit_of(container, &fields),
                fields,
            };
            let mut forms: Vec<Form> = Vec::new();
            for form in by_container.into_iter().map(form) {
                // The parts of a loose form may lie at different depths.
                match forms.iter_mut().find(|it| it.submit.is_some() && it.submit == form.submit) {
                    Some(whole) => {
                        whole.container = whole.container.min(form.container);
                        whole.fields.extend(form.fields);
                        whole.fields.sort_unstable();
                    }
                    None => forms.push(form),
                }
            }
            forms
        })
    }

    /// The form that a control belongs to.
    pub fn form_of(&self, id: NodeId) -> Option<&Form> {
        let innermost_first =
            self.lineage(id).flat_map(|around| self.forms().iter().find(|form| form.container == around));
        let has_it = |form: &&Form| form.submit == Some(id) || form.fields.contains(&id);
        self.forms().iter().find(has_it).or(innermost_first.into_iter().next())
    }

    /// Whether a form only narrows down what its page lists.
    pub fn is_a_search(&self, form: &Form) -> bool {
        let narrows = |id: &NodeId| self.is_about_any(*id, NARROWING);
        let typed: Vec<_> = form.fields.iter().filter(|id| self.node(**id).takes_text()).collect();
        let has_the_role = self.lineage(form.container).any(|id| self.node(id).role == "search");
        let writes = form.submit.is_some_and(|id| self.is_about_any(id, &["add", "save", "delete", "edit"]));
        !writes
            && (has_the_role
                || form.submit.iter().any(narrows)
                || matches!(typed[..], [only] if narrows(only))
                || form.fields.iter().all(narrows))
    }

    pub fn is_about_any(&self, id: NodeId, concepts: &[&str]) -> bool {
        concepts.iter().any(|concept| self.topics_of(id).contains(*concept))
    }
}

impl Parts<'_> {
    fn within<'l>(&self, list: &'l [NodeId], node: NodeId) -> &'l [NodeId] {
        let range = self.page.subtree(node);
        &list[list.partition_point(|id| *id < range.start)..list.partition_point(|id| *id < range.end)]
    }

    fn container_of(&self, field: NodeId) -> NodeId {
        let page = self.page;
        if let Some(form) = page.lineage(field).find(|id| page.node(*id).tag == "form") {
            return form;
        }
        // A field in a row or a dialog belongs with nothing outside it.
        let dialog = self.dialog_of(field);
        let outermost = self.row_of(field).max(dialog).unwrap_or(0);
        let near = page.lineage(field).take(WIDEST_REACH + 1).take_while(|id| *id >= outermost);
        let has_a_button = |id: &NodeId| {
            // Beside one field of several, a button that says nothing known shows a password or looks something up.
            let is_one_of_several = page.node(*id).parent.is_some_and(|it| self.within(&self.fields, it).len() > 1);
            let only_helps = |button: NodeId| is_one_of_several && !page.is_about_any(button, SUBMITTING);
            let is_anothers =
                |button: NodeId| self.helped_field(button).is_some_and(|it| it != field || only_helps(button));
            self.loose_submits(*id).any(|it| it > field && !is_anothers(it) && self.suits(it, field))
        };
        near.chain(dialog.filter(|it| *it == outermost)).find(has_a_button).unwrap_or(field)
    }

    fn submit_of(&self, container: NodeId, fields: &[NodeId]) -> Option<NodeId> {
        let page = self.page;
        let by_words = |id: NodeId| page.is_about_any(id, SUBMITTING);
        let is_out_of_place = |id: NodeId| (id < fields[0], fields.len() > 1 && self.helped_field(id).is_some());
        if page.node(container).tag != "form" {
            let suiting = self.loose_submits(container).filter(|id| fields.iter().any(|it| self.suits(*id, *it)));
            // Of buttons that say nothing known, the main one comes last.
            let order = |id: &NodeId| (is_out_of_place(*id), !by_words(*id), if by_words(*id) { *id } else { !*id });
            return suiting.min_by_key(order);
        }
        let name = page.node(container).attribute("id");
        let linked = self.buttons.iter().filter(|id| name.is_some() && page.node(**id).attribute("form") == name);
        let is_minor = |id: NodeId| {
            !page.node(id).attribute("class").unwrap_or_default().split(' ').any(|it| {
                it.rsplit(['-', '_']).next() == Some("primary") && !it.starts_with("text-") && !it.contains(':')
            })
        };
        let rank = |id: NodeId| match (page.node(id).input_type(), page.node(id).tag.as_str()) {
            ("submit", _) => Some(0),
            ("", "button") if !self.opens_something(id) => Some(if by_words(id) || !is_minor(id) { 0 } else { 1 }),
            _ => (by_words(id) && !self.opens_something(id)).then_some(2),
        };
        let own = self.within(&self.buttons, container).iter().chain(linked);
        let best = own.filter_map(|id| Some((rank(*id)?, is_out_of_place(*id), is_minor(*id), *id))).min();
        let is_a_helper = best.is_some_and(|(rank, (_, helps), ..)| helps && rank > 0);
        let best = best.map(|(.., id)| id);
        best.filter(|_| !is_a_helper).or_else(|| self.button_after(container)).or(best)
    }

    /// A wizard or a dialog often keeps its button just outside the form.
    fn button_after(&self, form: NodeId) -> Option<NodeId> {
        let page = self.page;
        let is_after = |id: &NodeId| *id >= page.subtree(form).end && self.dialog_of(*id) == self.dialog_of(form);
        let mut near = page.lineage(form).skip(1).take(2).flat_map(|it| self.loose_submits(it));
        let in_its_dialog = || {
            let buttons = self.loose_submits(self.dialog_of(form)?).filter(is_after);
            buttons.max_by_key(|id| page.is_about_any(*id, SUBMITTING))
        };
        near.find(|it| is_after(it) && page.is_about_any(*it, &["proceed", "place-order"])).or_else(in_its_dialog)
    }

    /// The buttons within a node that might send its fields, and belong to no `<form>` or row inside it.
    fn loose_submits(&self, within: NodeId) -> impl Iterator<Item = NodeId> {
        let page = self.page;
        let has_an_unknown_verb = move |id: NodeId| {
            let node = page.node(id);
            let beside = node.parent.map_or(0, |parent| self.within(&self.buttons, parent).len());
            node.role == "button"
                && !self.opens_something(id)
                && node.name.matches(char::is_alphabetic).count() > 1
                && !page.is_about_any(id, &["filter", "sort", "more", "edit", "download", "upload", "all", "refresh"])
                && beside <= MOST_IN_A_BUTTON_ROW
                && !matches!(page.region(id), "navigation" | "banner")
        };
        self.within(&self.buttons, within).iter().copied().filter(move |id| {
            (page.is_about_any(*id, SUBMITTING) || has_an_unknown_verb(*id))
                && page
                    .node(*id)
                    .attribute("aria-expanded")
                    .is_none_or(|_| page.node(*id).attribute("aria-haspopup") == Some("dialog"))
                && self.row_of(*id).is_none_or(|row| row <= within)
                && page.lineage(*id).all(|it| page.node(it).tag != "form")
        })
    }

    fn opens_something(&self, button: NodeId) -> bool {
        ["aria-expanded", "aria-haspopup", "aria-pressed"]
            .iter()
            .any(|it| self.page.node(button).attribute(it).is_some())
    }

    /// A toolbar has a search box and filters beside a button that opens something else.
    fn suits(&self, button: NodeId, field: NodeId) -> bool {
        let page = self.page;
        let is_in_a_menu = |id| matches!(page.region(id), "navigation" | "banner");
        let is_typed = |id: &NodeId| {
            let node = page.node(*id);
            node.takes_text() && !page.is_about_any(*id, NARROWING)
        };
        // "Next" below a list is its pager, whatever filters stand above it.
        let is_an_entry = |id: NodeId| {
            page.item_of(id) == Some(id)
                && page
                    .controls(page.subtree(id))
                    .any(|it| !page.node(it).is(States::FIELD) && page.node(it).name != page.text(id, 200))
        };
        let turns_a_page = || {
            page.is_about_any(button, &["more"])
                && (field..button).any(is_an_entry)
                && self.fields.iter().all(|it| !(field..button).contains(it) || !is_typed(it))
        };
        if self.dialog_of(field) != self.dialog_of(button)
            || (is_in_a_menu(field) && !is_in_a_menu(button))
            || turns_a_page()
        {
            return false;
        } else if page.is_about_any(field, NARROWING) && page.node(field).takes_text() {
            return page.is_about_any(button, &["search", "apply"]);
        }
        let around = page.lineage(field).find(|id| page.subtree(*id).contains(&button)).unwrap_or(0);
        let (fields, says_so) = (self.within(&self.fields, around), page.is_about_any(button, SUBMITTING));
        let is_next_to_its_fields = || {
            let above = fields.iter().rfind(|id| **id < button).map_or([0; 4], |id| page.node(*id).rect);
            let is_one_part =
                page.subtree(around).all(|id| !matches!(page.node(id).role.as_str(), "banner" | "main" | "table"));
            is_one_part && page.node(button).rect[1] - (above[1] + above[3]) < WIDEST_GAP
        };
        match self.dialog_of(field) {
            Some(_) => true,
            None if says_so => !page.is_about_any(button, &["add"]) || fields.iter().any(is_typed),
            None => fields.iter().any(is_typed) && is_next_to_its_fields(),
        }
    }

    /// The field that a button shares a small wrapper with, as "Add" does with a field for tags.
    fn helped_field(&self, button: NodeId) -> Option<NodeId> {
        let mut around = self.page.lineage(button).skip(1).take(2).map(|id| self.within(&self.fields, id));
        let only = around.find(|fields| !fields.is_empty()).filter(|fields| fields.len() == 1)?[0];
        let [(_, top, _, height), (_, own_top, _, own_height)] =
            [only, button].map(|id| self.page.node(id).rect.into());
        (own_top <= top + height && top <= own_top + own_height).then_some(only)
    }

    fn dialog_of(&self, id: NodeId) -> Option<NodeId> {
        self.page.lineage(id).find(|it| self.page.node(*it).is_a_dialog())
    }

    /// The parts of a long form look alike too, but each has other fields.
    fn row_of(&self, id: NodeId) -> Option<NodeId> {
        let page = self.page;
        let item = page.item_of(id)?;
        let first_label = |id: NodeId| self.within(&self.fields, id).first().map(|it| without_digits(&page.label(*it)));
        let is_a_part = || {
            let own = first_label(item)?;
            let mut others = page.children(page.node(item).parent?).filter(|it| *it != item).filter_map(first_label);
            let is_typed_into = self.within(&self.fields, item).iter().any(|it| page.node(*it).takes_text());
            Some(is_typed_into && page.node(item).role.is_empty() && others.next()? != own)
        };
        if is_a_part() == Some(true) { self.row_of(page.node(item).parent?) } else { Some(item) }
    }
}
