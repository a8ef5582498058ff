//! The lines of a page that may say how many entries its list has.

use crate::{Element, Page, States, integers};

/// A number in a longer text is part of a sentence.
const LONGEST_LINE: usize = 60;

/// A line such as "25 members" or "Showing 1–10 of 25".
pub struct Count {
    /// The largest of its numbers.
    pub total: u64,
    pub text: String,
    pub element: Element,
}

impl Page<'_> {
    /// Those outside its main list, its menus and its controls.
    pub fn counts(&self) -> Vec<Count> {
        let entries = self.entries();
        let holders = || entries.iter().chain(self.cached_controls());
        let mut is_held = vec![false; holders().map(|it| it.end as usize).max().unwrap_or(0)];
        holders().for_each(|it| is_held[it.id as usize..it.end as usize].fill(true));
        let is_free = |id: u32| is_held.get(id as usize) != Some(&true);
        let lines =
            self.lines().into_iter().filter(|it| it.text.chars().count() <= LONGEST_LINE && is_free(it.element));
        let counts = lines.filter_map(|line| {
            let total = integers(&line.text).into_iter().max().filter(|_| line.text.contains(char::is_alphabetic))?;
            let element = self.element(line.element).filter(|it| matches!(it.region.as_str(), "main" | ""))?;
            (!element.is(States::VOLATILE)).then_some(Count { total, text: line.text, element })
        });
        counts.collect()
    }
}
