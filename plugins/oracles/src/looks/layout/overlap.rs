//! Two neighbouring buttons overlap. One that is positioned outside the normal flow is taken to do so on purpose.

use super::TOLERANCE;
use crate::looks::violation;
use explore_sdk::{Element, Page, Rect, Rule, States, Verdict};

pub const RULE: Rule = Rule::new("overlap", "controls do not overlap");

pub fn check(page: &Page) -> Option<Verdict> {
    let is_in_the_flow =
        |it: &Element| page.style(it, "position").is_none_or(|position| position == "static" || position == "relative");
    let buttons: Vec<_> = page
        .controls()
        .into_iter()
        .filter(|it| it.tag == "button" && it.is(States::VISIBLE) && !it.is(States::COVERED))
        .take(200)
        .collect();
    // Those that are far apart in the document are on different layers, such as a menu over the page.
    let are_neighbours = |one: &Element, other: &Element| {
        page.ancestors(one).take(2).any(|it| page.ancestors(other).take(2).any(|its| its.id == it.id))
    };
    buttons.iter().enumerate().find_map(|(at, one)| {
        let collides = |other: &&Element| {
            shared(&one.rect, &other.rect).is_some()
                && are_neighbours(one, other)
                && is_in_the_flow(one)
                && is_in_the_flow(other)
        };
        let other = buttons[at + 1..].iter().take(6).find(collides)?;
        let (width, height) = shared(&one.rect, &other.rect)?;
        let title = format!("\"{}\" overlaps \"{}\"", other.label, one.label);
        Some(violation(RULE, page, other, title, format!("they share {width} × {height} px")))
    })
}

fn shared(one: &Rect, other: &Rect) -> Option<(i32, i32)> {
    let width = (one.x + one.width).min(other.x + other.width) - one.x.max(other.x);
    let height = (one.y + one.height).min(other.y + other.height) - one.y.max(other.y);
    (width > TOLERANCE && height > TOLERANCE).then_some((width, height))
}
