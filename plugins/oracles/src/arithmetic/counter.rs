//! A line such as "4 products" or "2 items left" gives another number than the list has.
//!
//! A list that is paged or may be filtered is left alone.

use super::counter_verdict;
use explore_sdk::{Element, Judgement, Page, Rule, States, TextLine, mentions};

pub const RULE: Rule = Rule::new("counter", "a counter counts its list");

/// A counter further off than this more likely counts something else.
const MOST_OFF: usize = 2;

pub fn check(page: &Page, lines: &[TextLine], judgement: &mut Judgement) {
    for line in lines.iter().filter(|line| line.text.len() < 30 && line.text.starts_with(|c: char| c.is_ascii_digit()))
    {
        let words: Vec<_> = line.text.trim_end_matches(['.', '!']).split(' ').collect();
        let ([count, noun] | [count, noun, _]) = words[..] else { continue };
        let (Ok(count), Some(element)) = (count.parse(), page.element(line.element)) else { continue };
        if !mentions(noun, "entry") || is_in_a_card(page, &element) {
            continue;
        }
        judgement.checked();
        let counted = match words.get(2) {
            Some(word) if mentions(word, "remaining") => open_entries(page, count),
            None | Some(&"found") => listed(page, count),
            Some(_) => None,
        };
        judgement.report_all(
            counted.map(|counted| counter_verdict(RULE, page, &element, &line.text, format!("{counted} in the list"))),
        );
    }
}

/// A card counts something of its own. The last one that a filter has left is no item, but still a link.
fn is_in_a_card(page: &Page, element: &Element) -> bool {
    page.item_of(element).is_some()
        || element.is(States::CONTROL)
        || page.ancestors(element).any(|it| it.href.is_some() || it.tag == "article")
}

/// The number of entries that are not ticked, if it is another than the counter's.
fn open_entries(page: &Page, count: usize) -> Option<usize> {
    let toggle = |entry: &Element| page.controls_in(entry).into_iter().find(Element::is_toggle);
    let toggles: Vec<_> = page.entries().iter().map(toggle).collect::<Option<_>>()?;
    let open = toggles.iter().filter(|it| !it.is(States::CHECKED)).count();
    // With no open entry in sight, a filter may be hiding them.
    (open > 0 && open != count).then_some(open)
}

/// The length of the main list, if it is the whole list and the counter is near it but wrong.
fn listed(page: &Page, count: usize) -> Option<usize> {
    let length = page.main_list()?.members.len();
    let is_in_part = page.is_about_any(&["cart", "checkout", "order"])
        || page.controls().iter().any(|it| it.is_about_any(&["more", "pagination"]) || it.name == "2");
    let has_a_header = |id: &u32| page.element(*id).is_some_and(|row| !page.select_in(&row, "th").is_empty());
    let counts_another = page
        .groups()
        .iter()
        .any(|it| it.members.len() == count || (it.members.len() == count + 1 && has_a_header(&it.members[0])));
    (!is_in_part && !counts_another && length > MOST_OFF && length.abs_diff(count) <= MOST_OFF).then_some(length)
}
