//! Finds the list in which a step added, deleted or edited one entry, and the numbers that stand outside it.

use explore_sdk::{Decimal, Element, Page, States, Step, Turn, gist, numbers};
use std::cell::LazyCell;

/// How many actions before the end a change may have begun: a click, a confirmation, and closing a message.
const LONGEST_CHANGE: usize = 3;
const LONGEST_LIST: usize = 100;
/// A number in a longer text is part of a sentence.
const LONGEST_LABEL: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Added,
    Deleted,
    Edited,
    /// A filter or a search left only some of them.
    Narrowed,
}

pub struct Change<'s, 'a> {
    pub kind: Kind,
    /// The entry that it is about: on the earlier page if it was deleted, and else on the later.
    pub entry: Element,
    pub earlier: List<'s, 'a>,
    pub later: List<'s, 'a>,
}

pub struct List<'s, 'a> {
    pub page: &'s Page<'a>,
    pub entries: Vec<Element>,
}

/// A line with one number, and the words that go with it.
pub struct Tally {
    pub value: Decimal,
    pub element: Element,
    /// The line, or the small box around it if the line has no word.
    pub text: String,
}

/// A pager or a move to another list is no such change.
pub fn read<'s, 'a>(step: &'s Step<'a>) -> Vec<Change<'s, 'a>> {
    let (later, pages) = (step.after(), step.pages());
    let is_cut_short = step.results().iter().flat_map(Page::requests).any(|it| it.blocked && it.first_party);
    if pages.len() < 2 || !later.is_settled() || is_cut_short {
        return Vec::new();
    }
    let now = LazyCell::new(|| lists(later));
    let changes_since = |earlier: &'s Page<'a>| {
        let compare = |was: &Vec<Element>| {
            let (kind, entry, is) = now.iter().find_map(|is| difference(was, is).map(|it| (it.0, it.1, is)))?;
            let is_ours = step.turns().any(|turn| caused(&turn, kind, entry, earlier));
            (is_ours && siblings(later, is) - is.len() == siblings(earlier, was) - was.len()).then(|| Change {
                kind,
                entry: entry.clone(),
                earlier: List { page: earlier, entries: was.clone() },
                later: List { page: later, entries: is.clone() },
            })
        };
        lists(earlier).iter().filter(|it| it.len() > 1).filter_map(compare).collect::<Vec<_>>()
    };
    let recent = pages[1..pages.len() - 1].iter().rev().take(LONGEST_CHANGE);
    let candidates = recent.chain([step.before()]).filter(|it| it.is_settled() && it.url() == later.url());
    candidates.map(changes_since).find(|it| !it.is_empty()).unwrap_or_else(|| Vec::from_iter(narrowing(step)))
}

fn narrowing<'s, 'a>(step: &'s Step<'a>) -> Option<Change<'s, 'a>> {
    let (earlier, later) = (step.before(), step.after());
    let only_reads = step.answers().iter().all(|it| !it.is_write())
        && step.turns().all(|it| it.target.is_none_or(|it| !it.is_about("delete")));
    let length = |page: &Page| page.main_list().map_or(0, |it| it.members.len());
    if !only_reads
        || earlier.route() != later.route()
        || length(later) >= length(earlier)
        || earlier.has_a_pager()
        || later.has_a_pager()
    {
        return None;
    }
    let (was, is) = (earlier.entries(), later.entries());
    let lacking = |these: &[Element], those: &[Element]| {
        these.iter().find(|entry| those.iter().all(|it| it.text != entry.text)).cloned()
    };
    let entry = lacking(&was, &is).filter(|_| !is.is_empty() && lacking(&is, &was).is_none())?;
    Some(Change {
        kind: Kind::Narrowed,
        entry,
        earlier: List { page: earlier, entries: was },
        later: List { page: later, entries: is },
    })
}

pub fn lists(page: &Page) -> Vec<Vec<Element>> {
    let is_data = |it: &Element| it.tag != "tr" || !page.select_in(it, "td").is_empty();
    let groups = page.groups().into_iter().filter(|group| group.members.len() <= LONGEST_LIST);
    let entries = groups.map(|group| Vec::from_iter(group.members.iter().filter_map(|id| page.element(*id))));
    entries.map(|all| Vec::from_iter(all.into_iter().filter(is_data))).filter(|it| !it.is_empty()).collect()
}

/// An entry that only changed its shape leaves its group, but not its container.
fn siblings(page: &Page, entries: &[Element]) -> usize {
    let shown = page.parent(&entries[0]).map(|list| page.select_in(&list, &format!("{}:visible", entries[0].tag)));
    shown.into_iter().flatten().filter(|it| it.parent == entries[0].parent).count().max(entries.len())
}

fn difference<'e>(was: &'e [Element], is: &'e [Element]) -> Option<(Kind, &'e Element)> {
    let lacking = |these: &'e [Element], those: &[Element]| {
        Vec::from_iter(these.iter().filter(|entry| those.iter().all(|it| it.text != entry.text)))
    };
    if was.len().abs_diff(is.len()) > 1 || was[0].tag != is[0].tag {
        return None;
    }
    match (&lacking(was, is)[..], &lacking(is, was)[..]) {
        ([], [new]) if is.len() > was.len() => Some((Kind::Added, new)),
        ([gone], []) if is.len() < was.len() => Some((Kind::Deleted, gone)),
        ([_], [edited]) if is.len() == was.len() => Some((Kind::Edited, edited)),
        _ => None,
    }
}

fn caused(turn: &Turn, kind: Kind, entry: &Element, earlier: &Page) -> bool {
    let Some(target) = &turn.target else { return false };
    let typed = &turn.action.value;
    match kind {
        Kind::Added => {
            turn.action.kind == "fill"
                && !target.is_about_any(&["search", "filter"])
                && typed.contains(char::is_alphabetic)
                && gist(&entry.text).contains(&gist(typed))
                && earlier.items_showing(typed).is_empty()
        }
        Kind::Deleted => {
            let deletes = target.is_about("delete") || turn.writes().iter().any(|it| it.request.method == "DELETE");
            let is_in_it = turn.before.ancestors(target).any(|it| it.tag == entry.tag && it.text == entry.text);
            deletes && (is_in_it || matches!(target.role.as_str(), "menuitem") || target.region == "dialog")
        }
        Kind::Edited | Kind::Narrowed => !target.is_about_any(&["search", "filter", "sort", "more", "pagination"]),
    }
}

impl List<'_, '_> {
    pub fn tallies(&self) -> Vec<Tally> {
        let is_outside = |id| self.entries.iter().all(|entry| !entry.contains(id));
        let lines = self.page.lines().into_iter();
        let short =
            lines.filter(|line| line.text.len() <= LONGEST_LABEL && !line.struck_out && is_outside(line.element));
        let tallies = short.filter_map(|line| {
            let [value] = numbers(&line.text)[..] else { return None };
            let element = self.page.element(line.element).filter(|it| !it.is(States::VOLATILE))?;
            let mut texts = [line.text].into_iter().chain(self.page.ancestors(&element).take(3).map(|it| it.text));
            let text = texts.find(|it| it.contains(char::is_alphabetic)).filter(|it| it.len() <= LONGEST_LABEL)?;
            Some(Tally { value, element: element.clone(), text })
        });
        tallies.collect()
    }
}

impl Tally {
    pub fn words(&self) -> String {
        self.text.chars().filter(|c| c.is_alphabetic()).collect()
    }

    /// The same tally among those of another page, unless several have its words.
    pub fn among<'t>(&self, others: &'t [Self]) -> Option<&'t Self> {
        let mut alike = others.iter().filter(|it| it.words() == self.words());
        alike.next().filter(|_| alike.next().is_none())
    }
}

impl Change<'_, '_> {
    pub fn describe(&self) -> String {
        let verb = match self.kind {
            Kind::Added => "added",
            Kind::Deleted => "deleted",
            Kind::Edited => "changed",
            Kind::Narrowed => "filtered out",
        };
        format!("\"{:.80}\" was {verb} at {}", self.entry.text, self.later.page.url())
    }
}
