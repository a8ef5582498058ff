//! Where a page shows a record: as a row, as its subject, or in a form. Its marks tell, in any language.

use super::View;
use crate::model::mark::marks_in;
use crate::model::page::{Form, NodeId, Observation, States};
use indexmap::{IndexMap, IndexSet};

/// A box with more lines than this is a part of the page, and no card.
const LARGEST_CARD: usize = 16;
/// What developers call a message that passes, or the way to a page.
const PASSING: &[&str] = &["alert", "breadcrumb", "breadcrumbs", "flash", "snackbar", "toast", "toaster", "toastify"];

type Marks = IndexSet<String>;

impl Observation {
    /// Each mark in the visible text, with the node that holds it.
    pub fn marks_shown(&self) -> &[(NodeId, String)] {
        self.derived.marks.get_or_init(|| {
            let texts = self.snapshot.nodes.iter().enumerate();
            let texts = texts.flat_map(|(id, node)| [(Some(id), &node.text), (node.parent, &node.tail)]);
            let is_text = |id: &NodeId| {
                self.node(*id).is(States::VISIBLE) && !self.lineage(*id).any(|it| self.node(it).is(States::FIELD))
            };
            let found = texts.filter(|(_, text)| text.len() > 8);
            let found = found.flat_map(|(id, text)| marks_in(text).filter_map(move |mark| Some((id?, mark))));
            found.filter(|(id, _)| is_text(id)).collect()
        })
    }

    /// The nodes of the content that show one of the marks, other than in a message or a menu.
    fn showing(&self, marks: &Marks) -> impl Iterator<Item = NodeId> {
        let shown = self.marks_shown().iter().filter(|(_, mark)| marks.contains(mark));
        shown.map(|(id, _)| *id).filter(|id| self.is_content(*id) && !self.is_passing(*id))
    }

    pub fn is_content(&self, id: NodeId) -> bool {
        let is_beside = |id: NodeId| {
            let node = self.node(id);
            matches!(node.role.as_str(), "complementary" | "listbox" | "tooltip")
                || (node.tag == "footer" && node.parent == Some(0))
        };
        matches!(self.region(id), "main" | "" | "dialog") && !self.lineage(id).any(is_beside)
    }

    /// The bar above a record or a list may have its menu and its buttons.
    pub fn is_beside_the_content(&self, id: NodeId) -> bool {
        self.is_content(id)
            || (self.region(id) != "contentinfo" && self.lineage(id).any(|it| self.node(it).role == "main"))
    }

    fn is_passing(&self, id: NodeId) -> bool {
        let is_a_message = |id: NodeId| {
            let node = self.node(id);
            let classes = || node.attribute("class").unwrap_or_default().split_whitespace();
            let is_styled_so = classes().any(|class| {
                matches!(class, "success" | "notice" | "notification" | "messages")
                    || class.split(['-', '_']).any(|part| PASSING.contains(&part.to_lowercase().as_str()))
            });
            matches!(node.role.as_str(), "alert" | "status")
                || ((is_styled_so || node.attribute("aria-live").is_some()) && self.lines(Some(id)).len() <= 4)
        };
        self.lineage(id).take(6).take_while(|id| self.node(*id).role != "row").any(is_a_message)
    }

    /// Each view that this page has of a record, with its element.
    pub fn views_of(&self, marks: &Marks) -> Vec<(View, NodeId)> {
        let key = String::from_iter(marks.iter().map(String::as_str));
        self.derived.views.lock().entry(key).or_insert_with(|| self.find_views(marks)).clone()
    }

    fn find_views(&self, marks: &Marks) -> Vec<(View, NodeId)> {
        let rows = self.rows_of(marks).into_iter().map(|row| (View::List, row));
        let form = self.form_holding(marks).map(|form| (View::Form, form.container));
        self.part_about(marks).map(|part| (View::Page, part)).into_iter().chain(rows).chain(form).collect()
    }

    pub fn form_holding(&self, marks: &Marks) -> Option<&Form> {
        let holds_one = |id: &NodeId| {
            let node = self.node(*id);
            let has_one = || marks_in(node.value.as_deref().unwrap_or_default()).any(|mark| marks.contains(&mark));
            node.takes_text()
                && !node.is_a_choice()
                && !node.states.intersects(States::COVERED | States::READ_ONLY)
                && has_one()
        };
        self.forms().iter().find(|form| form.fields.iter().any(holds_one) && !self.is_a_search(form))
    }

    /// The dialog or the page whose subject is the record.
    pub fn part_about(&self, marks: &Marks) -> Option<NodeId> {
        let has_one = |text: &str| marks_in(text).any(|mark| marks.contains(&mark));
        let loose: Vec<_> = self.showing(marks).filter(|id| self.row_around(*id, marks).is_none()).collect();
        let is_a_dialog = |id: &NodeId| self.region(*id) == "dialog";
        if let Some(dialog) = loose.iter().find_map(|id| self.lineage(*id).filter(is_a_dialog).last()) {
            return Some(dialog);
        }
        let is_searched_for = self.url().split_once('?').is_some_and(|(_, query)| has_one(query));
        let is_in_the_heading = loose.iter().any(|id| self.lineage(*id).any(|it| self.node(it).name == self.heading()));
        let in_the_path = marks_in(self.url().split('?').next().unwrap_or_default()).last();
        let is_at_its_address =
            in_the_path.is_some_and(|mark| marks.contains(&mark) && self.marks_shown().iter().any(|it| it.1 == mark));
        let is_named =
            has_one(&self.snapshot.title) || is_at_its_address || (is_in_the_heading && has_one(self.heading()));
        let is_anothers = marks_in(self.heading()).next().is_some() && !has_one(self.heading());
        let is_of_one_record = (self.route.contains("{id}") || super::RecordId::last_in(self.url()).is_some())
            && loose.iter().any(|id| self.lone_card_around(*id).is_none());
        (!is_searched_for && (is_named || (is_of_one_record && !is_anothers))).then_some(0)
    }

    /// The rows or cards of one list that show the record, those with its newest marks first.
    pub fn rows_of(&self, marks: &Marks) -> Vec<NodeId> {
        if self.showing(marks).next().is_none() || self.part_about(marks) == Some(0) {
            return Vec::new();
        }
        let rows =
            self.showing(marks).filter_map(|id| self.row_around(id, marks).or_else(|| self.lone_card_around(id)));
        let rows: IndexSet<_> = rows.collect();
        let mut lists: IndexMap<_, Vec<_>> = IndexMap::new();
        for row in rows.iter().filter(|row| self.lineage(**row).skip(1).all(|it| !rows.contains(&it))) {
            lists.entry(self.node(*row).parent).or_default().push(*row);
        }
        let ages = |row: NodeId| {
            let within = self.marks_shown().iter().filter(move |(id, _)| self.subtree(row).contains(id));
            within.filter_map(|(_, mark)| marks.get_index_of(mark))
        };
        let weight =
            |row: NodeId| (self.node(row).role == "row", ages(row).count(), self.controls(self.subtree(row)).count());
        let mut best = lists.into_values().rev().max_by_key(|rows| weight(rows[0])).unwrap_or_default();
        best.sort_by_key(|row| std::cmp::Reverse(ages(*row).max()));
        best
    }

    /// The parts of a card may look alike too, so this is the smallest item with its controls and all its marks.
    fn row_around(&self, node: NodeId, marks: &Marks) -> Option<NodeId> {
        let items = || std::iter::successors(self.item_of(node), |item| self.item_of(self.node(*item).parent?));
        let mut row = items().find(|it| self.node(*it).role == "row").or(items().next())?;
        let own_marks = |item: NodeId| {
            let within = self.marks_shown().iter().filter(|(id, _)| self.subtree(item).contains(id));
            within.map(|(_, mark)| mark).filter(|mark| marks.contains(*mark)).collect::<IndexSet<_>>().len()
        };
        let is_bare = |item: NodeId| self.controls(self.subtree(item)).next().is_none();
        let first = row;
        for outer in items().filter(|it| *it < first && self.node(first).role != "row") {
            let adds_something = (is_bare(row) && !is_bare(outer)) || own_marks(outer) > own_marks(row);
            if adds_something && self.lines(Some(outer)).len() <= LARGEST_CARD {
                row = outer;
            }
        }
        // A label with its value looks like a row.
        let is_a_pair = matches!(&self.lines(Some(row))[..], [label, _] if marks_in(&label.text).next().is_none())
            && (is_bare(row) || self.children(row).next().is_some_and(|it| self.node(it).tag == "th"))
            && self.lineage(row).all(|it| self.node(it).tag != "table" || self.header_of(it).is_none());
        (!is_a_pair).then_some(row)
    }

    /// The only card of a list has no sibling to be told by. It starts with the record's name, and has a control.
    pub fn lone_card_around(&self, node: NodeId) -> Option<NodeId> {
        let has_a_control = |id: &NodeId| self.controls(self.subtree(*id)).any(|it| !self.subtree(it).contains(&node));
        let is_a_card = |id: &NodeId| {
            let is_layout = |it: NodeId| matches!(self.node(it).tag.as_str(), "h1" | "main" | "body" | "table");
            let is_typed_into = |it: NodeId| self.node(it).takes_text() && self.node(it).is_reachable();
            self.lines(Some(*id)).len() <= LARGEST_CARD
                && !self.subtree(*id).any(|it| is_layout(it) || is_typed_into(it))
                && marks_in(&self.title_of(*id)).next().is_some()
                && self.region(*id) != "dialog"
        };
        let with_controls = self.lineage(node).take(6).find(has_a_control);
        let as_a_link = || self.lineage(node).take(6).find(|id| self.node(*id).is(States::CONTROL));
        with_controls.filter(is_a_card).or_else(|| as_a_link().filter(is_a_card))
    }

    /// Whether a button is alone in a box whose siblings mostly offer something else: one of a page's settings, and not
    /// one of a list of other records.
    pub fn is_a_setting(&self, button: NodeId, item: NodeId) -> bool {
        let node = self.node(button);
        let verb = |id: NodeId| self.node(id).name.split(' ').next();
        let siblings = self.siblings_of(item);
        let alike = siblings.iter().filter(|it| self.controls(self.subtree(**it)).any(|id| verb(id) == verb(button)));
        node.href.is_none()
            && node.name.trim().contains(' ')
            && self.node(item).role.is_empty()
            && self.controls(self.subtree(item)).all(|id| id == button)
            && alike.count() * 2 < siblings.len()
    }

    /// The other rows or cards of a row's list.
    pub fn siblings_of(&self, row: NodeId) -> Vec<NodeId> {
        let group = self.groups().iter().find(|group| group.members.contains(&row));
        let members = group.into_iter().flat_map(|group| &group.members).copied();
        members.filter(|id| *id != row && !self.is_a_header(*id)).collect()
    }
}
