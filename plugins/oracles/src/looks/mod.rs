//! How pages look and read. Each rule is one finding with a list of places, so that these do not bury the rest.

mod accessibility;
mod layout;
mod spelling;

pub use accessibility::Accessibility;
pub use layout::Layout;
pub use spelling::Spelling;

use explore_sdk::{Element, Page, Rule, Strength, Verdict};

/// The most that one rule reports on one page.
const MOST_EACH: usize = 4;
const MOST_TEXTS: usize = 250;
const TEXT_TAGS: &str = "a, button, label, h1, h2, h3, h4, h5, h6, p, span, th, td, li, small";

/// It convicts only where its oracle is named. The rule's description is its fingerprint, so rewording one makes its
/// known findings new.
fn violation(rule: Rule, page: &Page, element: &Element, title: String, actual: String) -> Verdict {
    let evidence = format!("<{}> at {}: {actual}", element.tag, page.url());
    rule.verdict(title, rule.description, actual)
        .fingerprint(rule.description)
        .evidence(evidence)
        .strength(Strength::MODERATE)
        .needs_no_actions()
        .at(element)
}

/// Those of the elements that match `css` that have text and nothing else in them.
fn texts(page: &Page, css: &str) -> Vec<Element> {
    let mut texts = page.visible(&format!("{css}:is({TEXT_TAGS}):not(:has(*))"));
    texts.retain(|it| {
        it.text.contains(char::is_alphanumeric) && it.rect.width > 4 && it.rect.height > 4 && it.rect.x >= 0
    });
    texts.truncate(MOST_TEXTS);
    texts
}
