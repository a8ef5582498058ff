//! Reads which entries of a list carry the option that was chosen as a label, and which of them are still listed.

use explore_sdk::{Element, Page, States, gist};

const SHORTEST_LIST: usize = 3;
const LONGEST_LIST: usize = 60;

pub struct Entry {
    pub element: Element,
    pub title: String,
    /// What it shows in the place where others show the chosen option.
    pub label: Option<String>,
    pub has_the_choice: bool,
    pub is_kept: bool,
}

/// The entries of the longest list of `whole` in which some are labelled with the choice and some are not.
pub fn read(whole: &Page, filtered: &Page, control: &Element, choice: &str) -> Option<Vec<Entry>> {
    let choice = Some(words(choice)).filter(|it| !it.is_empty())?;
    let mut groups = whole.groups();
    groups.retain(|it| (SHORTEST_LIST..=LONGEST_LIST).contains(&it.members.len()) && it.members[0] > control.id);
    groups.sort_by_key(|it| std::cmp::Reverse(it.members.len()));
    groups.iter().find_map(|group| {
        let members: Vec<_> = group.members.iter().filter_map(|id| whole.element(*id)).collect();
        let mentions_it = |entry: &&Element| whole.lines_in(entry).iter().any(|it| words(&it.text).contains(&choice));
        let place = members.iter().filter(mentions_it).find_map(|entry| {
            let label = labels(whole, entry).into_iter().rfind(|it| words(&it.text) == choice)?;
            Some(place_of(whole, entry, &label))
        })?;
        let titles = whole.titles_of(&members).into_iter().collect::<Option<Vec<_>>>()?;
        let read = |(element, title): (Element, String)| {
            let label = labels(whole, &element).into_iter().find(|it| place_of(whole, &element, it) == place);
            let label = label.map(|it| it.text);
            let has_the_choice = label.as_ref().is_some_and(|it| words(it) == choice);
            Entry { is_kept: filtered.shows(&title), element, title, label, has_the_choice }
        };
        let entries: Vec<_> = members.into_iter().zip(titles).map(read).collect();
        entries.iter().any(|it| !it.has_the_choice).then_some(entries)
    })
}

/// Without the count that a tab or a facet shows after its name.
pub fn words(text: &str) -> String {
    let is_a_count = |word: &&str| word.starts_with('(') && !word.contains(char::is_alphabetic);
    gist(&String::from_iter(text.split(' ').filter(|it| !is_a_count(it))))
}

/// A button says what can be done with an entry, and not what it is.
fn labels(page: &Page, entry: &Element) -> Vec<Element> {
    let mut buttons = page.controls_in(entry);
    buttons.retain(|it| it.id != entry.id && (it.role == "button" || it.is(States::FIELD)));
    let mut parts = page.select_in(entry, ":visible");
    parts
        .retain(|it| !it.text.is_empty() && it.text.len() < 40 && buttons.iter().all(|button| !button.contains(it.id)));
    parts
}

/// The way down from an entry to one of its parts, as the position of each among its siblings.
fn place_of(page: &Page, entry: &Element, part: &Element) -> Vec<usize> {
    let position = |it: Element| {
        let first = it.parent.and_then(|parent| page.element(parent + 1));
        std::iter::successors(first, |sibling| page.element(sibling.end)).take_while(|other| other.id < it.id).count()
    };
    std::iter::once(part.clone()).chain(page.ancestors(part)).take_while(|it| it.id != entry.id).map(position).collect()
}
