//! The records that the run has made: how pages show them, and the actions that make, find and remove one.

use crate::bindings::explore::plugin::reading;
use crate::bindings::explore::plugin::records::{self, Progress};
use crate::{Element, Field, Page, Record, Script, ScriptResult, Step, mark_in};

#[derive(Clone, Copy, PartialEq)]
pub enum View {
    /// A row or a card among its siblings.
    List,
    /// A page or a dialog of its own.
    Page,
    /// A form that holds its values.
    Form,
}

impl View {
    pub fn name(self) -> &'static str {
        match self {
            Self::List => "list",
            Self::Page => "page",
            Self::Form => "form",
        }
    }
}

/// Which values [`Script::write_record`] enters.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    /// For a blank form: values that differ from its defaults and from each other.
    Distinct,
    /// The same, with values as for `Edges`.
    DistinctEdges,
    /// As `Distinct`, but an optional choice stays empty, since it may share the record: a parent, or an assignee.
    DistinctAlone,
    /// Other ordinary values. A text gets a new mark.
    Plain,
    /// Long texts with `& < ' "` and other scripts, and fractions.
    Edges,
    /// Cleared, unticked or zero, where the field allows it.
    Empty,
}

/// How an attempt ended. The script may go on either way.
pub enum Attempt<T> {
    Done(T),
    /// With the reason.
    Stuck(String),
}

impl<T> Attempt<T> {
    pub fn done(self) -> Option<T> {
        if let Self::Done(it) = self { Some(it) } else { None }
    }

    /// Gives up on the probe if it is stuck.
    pub fn or_give_up(self) -> ScriptResult<T> {
        match self {
            Self::Done(it) => Ok(it),
            Self::Stuck(reason) => Err(reason.as_str().into()),
        }
    }
}

/// A form that was filled in and sent.
#[derive(Clone)]
pub struct Write<'a> {
    /// Before the first entry.
    pub opened: Page<'a>,
    /// Just before it was sent.
    pub sent: Page<'a>,
    /// What it held on those two pages.
    pub old: Vec<Field>,
    pub fields: Vec<Field>,
}

impl Write<'_> {
    pub fn old_value(&self, field: &Field) -> Option<&Field> {
        self.old.iter().find(|it| it.key == field.key)
    }

    /// The first mark that this write has typed, which names the record from now on.
    pub fn mark(&self) -> String {
        let is_new = |mark: &String| self.old.iter().all(|it| !it.value.contains(mark));
        let newest =
            |it: &Field| it.value.match_indices("zq").filter_map(|(at, _)| mark_in(&it.value[at..])).find(is_new);
        self.changed().filter(|it| it.is_text()).find_map(newest).unwrap_or_default()
    }

    /// The fields that were given another value.
    pub fn changed(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|it| self.old_value(it).map_or(!it.value.is_empty(), |old| old.value != it.value))
    }
}

impl Record {
    /// Every record that the run has made or changed.
    pub fn all() -> Vec<Self> {
        records::all()
    }

    /// The record that a text has a mark of.
    pub fn named_in(text: &str) -> Option<Self> {
        records::named_in(text)
    }

    /// The best address at which a view of it was seen: `list`, `page`, `form` or `api`.
    pub fn address(&self, view: &str) -> Option<&str> {
        self.sightings.iter().find(|it| it.view == view).map(|it| it.url.as_str())
    }
}

impl Field {
    pub fn is_text(&self) -> bool {
        matches!(self.kind.as_str(), "text" | "long-text" | "email" | "url")
    }

    /// Whether another reading is this value. An app may trim, change case, make a slug, add to a text and format for
    /// its locale. `None` where the two cannot be compared.
    pub fn agrees_with(&self, read: &str) -> Option<bool> {
        reading::agrees(&self.kind, &self.value, read)
    }

    /// Whether it holds one of `& < "`, which an app must escape.
    pub fn has_odd_characters(&self) -> bool {
        self.value.contains(['&', '<', '"'])
    }

    /// The mark that was typed into it. One in a choice is another record's.
    pub fn mark(&self) -> Option<String> {
        mark_in(&self.value).filter(|_| self.is_text()).map(|it| it.to_lowercase())
    }

    /// The field of another form that stands for it.
    pub fn counterpart<'f>(&self, others: &'f [Self]) -> Option<&'f Self> {
        let mut namesakes = others.iter().filter(|it| it.label == self.label && it.kind == self.kind);
        let by_label = namesakes.next().filter(|_| namesakes.next().is_none());
        // A form that only renames may call the field something else.
        let start =
            self.mark().and_then(|mark| self.value.to_lowercase().split_inclusive(&mark).next().map(String::from));
        let by_mark =
            || others.iter().find(|it| start.as_ref().is_some_and(|start| it.value.to_lowercase().starts_with(start)));
        others.iter().find(|it| it.key == self.key).or(by_label).or_else(by_mark)
    }
}

impl Page<'_> {
    /// The run's records of which it has a mark.
    pub fn records(&self) -> Vec<Record> {
        records::on_page(self.raw())
    }

    /// What a form holds that should read back. `member` is the form, one of its fields or its button.
    pub fn fields_of(&self, member: &Element) -> Vec<Field> {
        records::fields(self.raw(), member.id)
    }

    /// The elements that are one view of the record with the marks in a text. The row with its newest marks is first.
    pub fn views_of(&self, marks: &str, view: View) -> Vec<Element> {
        let sightings = records::sightings(self.raw(), marks).into_iter();
        sightings.filter(|it| it.view == view.name()).filter_map(|it| self.element(it.element?)).collect()
    }

    pub fn view_of(&self, marks: &str, view: View) -> Option<Element> {
        self.views_of(marks, view).into_iter().next()
    }

    /// Whether it has a row, a page or a form of the record with the marks in a text.
    pub fn shows_record(&self, marks: &str) -> bool {
        !records::sightings(self.raw(), marks).is_empty()
    }

    /// The other rows or cards of a row's list.
    pub fn siblings_of(&self, row: &Element) -> Vec<Element> {
        records::siblings(self.raw(), row.id).into_iter().filter_map(|id| self.element(id)).collect()
    }

    /// What a row shows in the column of a field, or a part of the page beside its label.
    pub fn shown_as(&self, within: &Element, label: &str) -> Option<(Element, String)> {
        records::shown_as(self.raw(), within.id, label).and_then(|(id, text)| Some((self.element(id)?, text)))
    }

    /// The control that shows the next page of a list.
    pub fn next_page(&self) -> Option<Element> {
        self.element(records::next_page(self.raw())?)
    }

    /// The field that searches what the page lists.
    pub fn search_box(&self) -> Option<Element> {
        self.element(records::search_box(self.raw())?)
    }

    /// All the text within an element, which `Element::text` cuts off.
    pub fn text_of(&self, element: &Element) -> String {
        Vec::from_iter(self.lines_in(element).into_iter().map(|line| line.text)).join(" ")
    }
}

impl<'a> Step<'a> {
    /// The form that was opened on one page and sent on another.
    pub fn write(&self, opened: u32, sent: u32) -> Option<Write<'a>> {
        let targets = || (opened..=sent).filter_map(|at| Some((self.pages().get(at as usize)?, self.target_at(at)?)));
        let fields = |(page, member): (&Page, Element)| page.fields_of(&member);
        let (opened, sent) = (self.pages().get(opened as usize)?.clone(), self.pages().get(sent as usize)?.clone());
        let last = targets().next_back().and_then(|(page, it)| Some((&sent, sent.counterpart(page, &it)?)))?;
        Some(Write { old: fields(targets().next()?), fields: fields(last), opened: opened.clone(), sent: sent.clone() })
    }

    /// `accepted`, `refused`, or `failed` for the bounds or a server error.
    pub fn outcome_of(&self, write: &Write) -> String {
        records::outcome(self.raw, write.opened.index(), write.sent.index())
    }
}

impl<'a> Script<'a> {
    /// Gives other values to the fields with some keys, or to all with none, and sends the form until it is taken.
    pub fn write_record(
        &mut self,
        member: &Element,
        change: Change,
        keys: &[String],
    ) -> ScriptResult<Attempt<Write<'a>>> {
        let change = match change {
            Change::Distinct => "distinct",
            Change::DistinctEdges => "distinct-edges",
            Change::DistinctAlone => "distinct-alone",
            Change::Plain => "plain",
            Change::Edges => "edges",
            Change::Empty => "empty",
        };
        let opened = self.page().index();
        Ok(match self.attempt(records::write(self.step().raw, opened, member.id, change, keys))? {
            Attempt::Done(after) => self
                .step()
                .write(opened, after.index() - 1)
                .map_or(Attempt::Stuck("the form left the page".into()), Attempt::Done),
            Attempt::Stuck(reason) => Attempt::Stuck(reason),
        })
    }

    /// Goes to a view of the record with a mark, from where the script is.
    pub fn open_record(&mut self, mark: &str, view: View) -> ScriptResult<Attempt<Page<'a>>> {
        self.attempt(records::open(self.step().raw, self.page().index(), mark, view.name(), false))
    }

    /// The same after a load, so that what shows is what the app has stored. A record that a load would lose gets none.
    pub fn open_record_afresh(&mut self, mark: &str, view: View) -> ScriptResult<Attempt<Page<'a>>> {
        self.attempt(records::open(self.step().raw, self.page().index(), mark, view.name(), true))
    }

    /// Presses what deletes the record with a mark, and confirms.
    pub fn remove_record(&mut self, mark: &str) -> ScriptResult<Attempt<Page<'a>>> {
        self.attempt(records::remove(self.step().raw, self.page().index(), mark))
    }

    /// Makes a fresh record of the same kind as the one with a mark.
    pub fn make_another(&mut self, mark: &str) -> ScriptResult<Attempt<Page<'a>>> {
        self.attempt(records::make_another(self.step().raw, self.page().index(), mark))
    }

    fn attempt(&mut self, progress: Progress) -> ScriptResult<Attempt<Page<'a>>> {
        Ok(match progress {
            Progress::Act(action) => return Err(action.into()),
            Progress::Done(position) => Attempt::Done(self.move_to(position)),
            Progress::Stuck((position, reason)) => {
                self.move_to(position);
                Attempt::Stuck(reason)
            }
        })
    }
}
