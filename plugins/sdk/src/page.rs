//! A page at one moment.

use crate::bindings::explore::plugin::page::Observation;
use crate::bindings::explore::plugin::reading;
use crate::{Element, ElementId, Event, Form, Group, Operation, Request, States, TextLine, run};
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Clone)]
enum Source<'a> {
    Lent(&'a Observation),
    Owned(Rc<Observation>),
}

/// A read-only view of a page. Each query copies only its answer out of the host.
#[derive(Clone)]
pub struct Page<'a> {
    source: Source<'a>,
    index: u32,
    controls: Rc<OnceCell<Vec<Element>>>,
    entries: Rc<OnceCell<Vec<Element>>>,
    lines: Rc<OnceCell<Vec<TextLine>>>,
}

impl<'a> Page<'a> {
    pub(crate) fn lent(observation: &'a Observation) -> Self {
        Self::new(Source::Lent(observation), 0)
    }

    pub(crate) fn owned(observation: Observation, index: u32) -> Self {
        Self::new(Source::Owned(Rc::new(observation)), index)
    }

    fn new(source: Source<'a>, index: u32) -> Self {
        Self { source, index, controls: Rc::default(), entries: Rc::default(), lines: Rc::default() }
    }

    pub(crate) fn raw(&self) -> &Observation {
        match &self.source {
            Source::Lent(observation) => observation,
            Source::Owned(observation) => observation,
        }
    }

    /// Its position in the step: 0 before the first action.
    pub fn index(&self) -> u32 {
        self.index
    }

    pub fn url(&self) -> String {
        self.raw().url()
    }

    /// The path with ids replaced: `/products/{id}`.
    pub fn route(&self) -> String {
        self.raw().route()
    }

    pub fn title(&self) -> String {
        self.raw().title()
    }

    /// `anonymous`, `as` or `other`.
    pub fn identity(&self) -> String {
        self.raw().identity()
    }

    /// Equal for pages that differ only in their data.
    pub fn state(&self) -> String {
        self.raw().state()
    }

    /// Whether its address, headings or form labels mention a lexicon concept.
    pub fn is_about(&self, concept: &str) -> bool {
        self.is_about_any(&[concept])
    }

    pub fn viewport(&self) -> (u32, u32) {
        self.raw().viewport()
    }

    /// False if the page was still busy when the wait ran out.
    pub fn is_settled(&self) -> bool {
        self.raw().settled()
    }

    pub fn element(&self, id: ElementId) -> Option<Element> {
        self.raw().element(id)
    }

    /// The elements around one, nearest first.
    pub fn ancestors(&self, element: &Element) -> impl Iterator<Item = Element> {
        std::iter::successors(self.parent(element), |current| self.parent(current))
    }

    pub fn parent(&self, element: &Element) -> Option<Element> {
        self.element(element.parent?)
    }

    /// The elements that match a CSS selector, hidden ones too.
    ///
    /// # Panics
    /// If the selector is not valid CSS.
    #[track_caller]
    pub fn select(&self, css: &str) -> Vec<Element> {
        self.query(css, None)
    }

    /// As [`Page::select`], among the descendants of an element.
    #[track_caller]
    pub fn select_in(&self, container: &Element, css: &str) -> Vec<Element> {
        self.query(css, Some(container.id))
    }

    /// As [`Page::select`], for a selector that comes from a user.
    pub fn try_select(&self, css: &str) -> Result<Vec<Element>, String> {
        self.raw().select(css, None)
    }

    #[track_caller]
    fn query(&self, css: &str, within: Option<ElementId>) -> Vec<Element> {
        match self.raw().select(css, within) {
            Ok(elements) => elements,
            Err(problem) => panic!("{problem}"),
        }
    }

    /// The controls that are visible or appear on hover, disabled ones too.
    pub fn controls(&self) -> Vec<Element> {
        self.cached_controls().to_vec()
    }

    pub(crate) fn cached_controls(&self) -> &[Element] {
        self.controls.get_or_init(|| self.raw().controls(None))
    }

    /// The controls that hold a value.
    pub fn fields(&self) -> Vec<Element> {
        self.controls_with(States::FIELD, &[])
    }

    /// The controls about any of some lexicon concepts.
    pub fn controls_about(&self, concepts: &[&str]) -> Vec<Element> {
        if concepts.is_empty() { Vec::new() } else { self.controls_with(States::empty(), concepts) }
    }

    fn controls_with(&self, states: States, concepts: &[&str]) -> Vec<Element> {
        let is_wanted =
            |it: &&Element| it.states.contains(states) && (concepts.is_empty() || it.is_about_any(concepts));
        match self.controls.get() {
            Some(all) => all.iter().filter(is_wanted).cloned().collect(),
            None => self.raw().controls_with(states, &Vec::from_iter(concepts.iter().map(ToString::to_string))),
        }
    }

    pub fn controls_in(&self, container: &Element) -> Vec<Element> {
        self.raw().controls(Some(container.id))
    }

    /// The controls that a user could operate now.
    pub fn usable_controls(&self) -> Vec<Element> {
        self.cached_controls().iter().filter(|it| it.is_usable()).cloned().collect()
    }

    /// The first usable control with a role and, whatever its case, a name.
    pub fn find(&self, role: &str, name: &str) -> Option<Element> {
        self.usable_controls().into_iter().find(|it| it.role == role && it.name.eq_ignore_ascii_case(name))
    }

    /// The first usable control about a lexicon concept.
    pub fn control_about(&self, concept: &str) -> Option<Element> {
        self.controls_about(&[concept]).into_iter().find(Element::is_usable)
    }

    pub fn lines(&self) -> Vec<TextLine> {
        self.cached_lines().to_vec()
    }

    pub fn lines_in(&self, container: &Element) -> Vec<TextLine> {
        self.raw().lines(Some(container.id))
    }

    pub fn shows(&self, text: &str) -> bool {
        self.cached_lines().iter().any(|line| line.text.contains(text))
    }

    fn cached_lines(&self) -> &[TextLine] {
        self.lines.get_or_init(|| self.raw().lines(None))
    }

    /// The elements that match a CSS selector and are visible.
    #[track_caller]
    pub fn visible(&self, css: &str) -> Vec<Element> {
        self.select(&format!(":is({css}):visible"))
    }

    /// Set where this stands for an operation of the API.
    pub fn operation(&self) -> Option<Operation> {
        self.raw().operation()
    }

    /// Whether it is a page of the app: not an operation, and not the browser's own error page.
    pub fn is_drawn_by_the_app(&self) -> bool {
        self.url().starts_with("http") && self.operation().is_none()
    }

    pub fn is_about_any(&self, concepts: &[&str]) -> bool {
        self.topics().iter().any(|topic| concepts.contains(&topic.as_str()))
    }

    /// The lexicon concepts of its address, headings and form labels.
    pub fn topics(&self) -> Vec<String> {
        self.raw().topics()
    }

    /// The members of [`Page::main_list`].
    pub fn entries(&self) -> Vec<Element> {
        let members = || self.main_list().into_iter().flat_map(|list| list.members);
        self.entries.get_or_init(|| members().filter_map(|id| self.element(id)).collect()).clone()
    }

    /// The text of the highest-ranking visible heading outside the banner.
    pub fn heading(&self) -> Option<String> {
        let headings = self.select("h1, h2, h3").into_iter();
        let shown = headings.filter(|it| it.is(States::VISIBLE) && it.region != "banner" && !it.text.is_empty());
        shown.min_by_key(|it| it.tag.clone()).map(|it| it.text)
    }

    pub fn forms(&self) -> Vec<Form> {
        self.raw().forms()
    }

    pub fn groups(&self) -> Vec<Group> {
        self.raw().groups()
    }

    /// The group with the most content outside menus and forms: the list that the page is about.
    pub fn main_list(&self) -> Option<Group> {
        reading::main_list(self.raw())
    }

    /// The nearest row, card or list item around an element.
    pub fn item_of(&self, element: &Element) -> Option<Element> {
        self.element(self.raw().item_of(element.id)?)
    }

    /// The visible rows, cards and list items that hold a text, innermost only.
    pub fn items_showing(&self, text: &str) -> Vec<Element> {
        let lines = self.lines().into_iter().filter(|line| line.text.contains(text));
        let mut items: Vec<_> = lines.filter_map(|line| self.raw().item_of(line.element)).collect();
        items.dedup();
        items.into_iter().filter_map(|id| self.element(id)).collect()
    }

    /// A computed style, such as `color`, of a control or an element with text.
    pub fn style(&self, element: &Element, property: &str) -> Option<String> {
        self.styles(element.id).into_iter().find(|(name, _)| name == property).map(|(_, value)| value)
    }

    pub fn styles(&self, id: ElementId) -> Vec<(String, String)> {
        self.raw().styles(id)
    }

    /// The element of this page that stands where `element` stood on `other`.
    pub fn counterpart(&self, other: &Page, element: &Element) -> Option<Element> {
        self.raw().counterpart(other.raw(), element.id)
    }

    /// The requests made since the page before this one.
    pub fn requests(&self) -> Vec<Request> {
        self.raw().requests()
    }

    /// By position in [`Page::requests`].
    pub fn request_body(&self, index: usize) -> Option<String> {
        self.raw().request_body(u32::try_from(index).ok()?)
    }

    /// By position in [`Page::requests`].
    pub fn response_body(&self, index: usize) -> Option<String> {
        self.raw().response_body(u32::try_from(index).ok()?)
    }

    /// Exceptions, console lines, dialogs and the like since the page before this one.
    pub fn events(&self) -> Vec<Event> {
        self.raw().events()
    }

    pub fn storage_keys(&self) -> Vec<String> {
        self.raw().storage_keys()
    }

    /// What changed since the page before: `document`, `url`, `dom`, `value`, `storage`, `scroll`, `focus`, `style`.
    pub fn changes(&self) -> Vec<String> {
        self.raw().changes()
    }
}

/// The first item, the last, and one between that the run's seed picks: bugs hide in the odd members of a group.
pub fn sample<T>(mut items: Vec<T>) -> Vec<T> {
    if items.len() <= 3 {
        return items;
    }
    let between = 1 + (run::seed() % (items.len() as u64 - 2)) as usize;
    let last = items.len() - 1;
    items.swap(1, between);
    items.swap(2, last);
    items.truncate(3);
    items
}
