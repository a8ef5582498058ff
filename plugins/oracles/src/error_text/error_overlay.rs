//! A development server covers the page with an error and its stack or source frame.
//!
//! A page may be about such errors, as a log viewer is. So the layer must lie over the app, and must have come unasked.

use explore_sdk::{Element, Page, Rule, States, Strength, TextLine, Verdict, find_all};

pub const RULE: Rule = Rule::new("error-overlay", "no error with a stack or a source frame covers the page");

/// A place in a source file as the common tools write it, or two numbered lines of one.
const SOURCE: &str = concat!(
    r#"\w\.[a-z]{1,6}(?:\?\S*)?(?::\d+:\d+| \(\d+:\d+\)|\(\d+,\d+\)|:\d+\)|", line \d+)"#,
    r"|\./\S+\.[a-z]{1,6} \d+:\d+|\b\d+ ?[|│] .*\b\d+ ?[|│]|^> ?\d+ ?[|│]",
);
const FAULT: &str = r"(?i)error|exception|fail|cannot|could ?n.t|unexpected|not found|not defined|traceback|panic";
/// An overlay opens with its message.
const OPENING_LINES: usize = 8;
const MOST_LINES_READ: usize = 100;

pub fn check(page: &Page, lines: &[TextLine]) -> Option<Verdict> {
    if !came_unasked(page) {
        return None;
    }
    let may_name_a_source = |line: &&TextLine| {
        line.text.contains(|c: char| c.is_ascii_digit())
            && (line.text.contains(['|', '│']) || (line.text.contains('.') && line.text.contains([':', '(', '"'])))
    };
    // An overlay is added at the end of the document.
    let candidates = lines.iter().rev().filter(may_name_a_source).take(MOST_LINES_READ);
    candidates.filter(|line| matches(SOURCE, &line.text)).find_map(|source| {
        let element = page.element(source.element)?;
        let around = [element.clone()].into_iter().chain(page.ancestors(&element));
        let layer = around.filter(|it| fills_the_window(page, it)).find(|it| lies_over_the_app(page, it, lines))?;
        let opening = lines.iter().filter(|line| layer.contains(line.element)).take(OPENING_LINES);
        let faults: Vec<_> = opening.filter(|line| matches(FAULT, &line.text)).collect();
        // A heading such as "Build Error" is the same for every error.
        let message = &faults.iter().find(|line| line.text.split(' ').count() > 3).or(faults.first())?.text;
        let verdict = RULE.verdict(
            format!("An error overlay covers the page: \"{message:.100}\""),
            "the app's own page",
            format!("{message:.300}"),
        );
        let evidence = format!("a layer over {} reads \"{:.300}\"", page.url(), source.text);
        let fingerprint = format!("overlay {:.100}", message.replace(|c: char| c.is_ascii_digit(), ""));
        Some(
            verdict
                .fingerprint(fingerprint)
                .evidence(evidence)
                .strength(Strength::CERTAIN)
                .needs_no_actions()
                .at(&layer),
        )
    })
}

fn matches(pattern: &str, text: &str) -> bool {
    find_all(pattern, text).is_ok_and(|found| !found.is_empty())
}

/// With the page, or with a fault. A dialog that a click opens shows what the user asked for.
fn came_unasked(page: &Page) -> bool {
    page.index() == 0
        || page.requests().iter().any(|it| it.kind == "document" || it.status >= Some(500))
        || page.events().iter().any(|it| matches!(it.kind.as_str(), "exception" | "console-error"))
}

/// Within the width of a scroll bar. What is taller than the window is content.
fn fills_the_window(page: &Page, element: &Element) -> bool {
    let (width, height) = page.viewport();
    let fits = |side: i32, window: u32| side.abs_diff(window as i32) <= 20;
    element.tag != "body" && fits(element.rect.width, width) && fits(element.rect.height, height)
}

fn lies_over_the_app(page: &Page, layer: &Element, lines: &[TextLine]) -> bool {
    let is_beside = |it: &Element| !layer.contains(it.id) && !it.contains(layer.id);
    let overlaps = |it: &Element| {
        let (one, other) = (&it.rect, &layer.rect);
        let meets = |start: i32, size: i32, other_start: i32, other_size: i32| {
            size > 1 && start < other_start + other_size && other_start < start + size
        };
        meets(one.x, one.width, other.x, other.width) && meets(one.y, one.height, other.y, other.height)
    };
    let mut outside = lines.iter().filter(|it| !layer.contains(it.element)).filter_map(|it| page.element(it.element));
    let hides_something = outside.any(|it| is_beside(&it) && overlaps(&it))
        || page.controls().iter().any(|it| is_beside(it) && it.is(States::COVERED));
    // An app that could not start has left the element empty that it is drawn in.
    let has_an_empty_root =
        || page.select("body > *").iter().any(|it| it.id < layer.id && is_beside(it) && it.text.is_empty());
    let url = page.url();
    let origin: String = url.split_inclusive('/').take(3).collect();
    let is_the_apps = |it: &Element| it.takes_text() || it.href.as_ref().is_some_and(|href| href.starts_with(&origin));
    (hides_something || has_an_empty_root()) && !page.controls_in(layer).iter().any(is_the_apps)
}
