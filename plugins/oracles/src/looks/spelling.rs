//! Words in headings, labels and buttons that are in no dictionary and one typo away from a word of interfaces.

use super::violation;
use explore_sdk::{Element, Judgement, Oracle, OracleInfo, Page, Rule, Step, Verdict, unknown_words};

const RULE: Rule = Rule::new("typo", "interface text is spelt correctly");

const VOCABULARY: &str = include_str!("interface-words.txt");
const INTERFACE: &str =
    "h1, h2, h3, h4, h5, h6, label, legend, button, th, dt, nav a, header a, footer a, [placeholder], [type=submit]";
const ENDINGS: &[&str] = &["s", "es", "d", "ed", "r", "er", "y"];

pub struct Spelling;

impl Oracle for Spelling {
    fn describe(&self) -> OracleInfo {
        OracleInfo::new("spelling", "a word in a heading, label or button is a near miss of an English word")
            .category("content")
            .keywords(&["#spelling"])
            .rules(&[RULE])
    }

    fn judge(&self, step: &Step, judgement: &mut Judgement) {
        for page in step.views() {
            let elements = page.visible(INTERFACE);
            let used: Vec<_> =
                elements.iter().take(300).flat_map(|it| words(wording(it)).map(move |word| (word, it))).collect();
            let unknown = unknown_words(&Vec::from_iter(used.iter().map(|(word, _)| word.clone())));
            let suspects: Vec<_> = used.iter().filter(|(word, _)| unknown.contains(word)).collect();
            // A page with many unknown words is in another language.
            if suspects.len() * 3 <= used.len() {
                judgement.checked();
                judgement.report_on(page, suspects.into_iter().filter_map(|(word, element)| typo(page, word, element)));
            }
        }
    }
}

fn wording(element: &Element) -> &str {
    element.attribute("placeholder").unwrap_or(if element.text.is_empty() { &element.name } else { &element.text })
}

/// In lower case. Those with a capital inside are names.
fn words(text: &str) -> impl Iterator<Item = String> {
    let is_plain = |word: &&str| {
        word.len() >= 4
            && word.bytes().all(|it| it.is_ascii_alphabetic())
            && word[1..].bytes().all(|it| it.is_ascii_lowercase())
    };
    text.split_whitespace()
        .map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation()))
        .filter(is_plain)
        .map(str::to_lowercase)
}

fn typo(page: &Page, word: &str, element: &Element) -> Option<Verdict> {
    let allowed = if word.len() >= 7 { 2 } else { 1 };
    let candidates = VOCABULARY
        .split_whitespace()
        .filter(|it| it[..1] == word[..1])
        .map(|it| (strsim::damerau_levenshtein(it, word), it));
    let (distance, meant) = candidates
        .min()
        .filter(|(distance, meant)| (1..=allowed).contains(distance) && word.len().max(meant.len()) > 4)?;
    let is_inflected = word.strip_prefix(meant).is_some_and(|ending| distance > 1 || ENDINGS.contains(&ending));
    // Two typos make a near miss only if they bring in no new letter.
    let is_another_word = distance > 1 && word.chars().any(|letter| !meant.contains(letter));
    let is_a_name =
        [&page.url(), element.href.as_deref().unwrap_or_default()].iter().any(|url| url.to_lowercase().contains(word));
    let title = format!("\"{word}\" looks like a misspelling of \"{meant}\"");
    let shown = element.attribute("placeholder").unwrap_or(&element.label);
    (!is_inflected && !is_another_word && !is_a_name)
        .then(|| violation(RULE, page, element, title, format!("\"{shown}\"")))
}
