//! Words to concepts, so that a Chinese charter can steer through an English app.

mod normal;

use super::flow::Flow;
use super::written;
use aho_corasick::{AhoCorasick, MatchKind};
use anyhow::Result;
use indexmap::IndexMap;
pub use normal::Normal;
use serde::Deserialize;
use std::collections::BTreeSet;

pub type Concepts = BTreeSet<String>;
/// A project's additions, by concept.
pub type Entries = IndexMap<String, Entry>;

const FILLER: &str = "filler";

#[derive(Clone, Copy, Debug, Default, Deserialize, serde::Serialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A part of an app. Only a page can show that it was reached.
    Place,
    /// Something that a control does.
    Act,
    /// A kind of testing.
    Technique,
    /// It shapes a sentence, and says nothing of where to explore.
    Grammar,
    #[default]
    Word,
}

#[derive(Clone, Debug, Default, Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    kind: Kind,
    #[serde(deserialize_with = "written::strings")]
    words: Vec<String>,
    /// Whole texts that mean this, whatever their words mean apart.
    #[serde(deserialize_with = "written::strings")]
    exact: Vec<String>,
    /// Phrases that show, anywhere on a page, that the page is this place.
    #[serde(deserialize_with = "written::strings")]
    signs: Vec<String>,
    /// Concepts on the way to this one, which a goal about it also favours.
    #[serde(deserialize_with = "written::strings")]
    near: Vec<String>,
    #[serde(deserialize_with = "written::strings")]
    implies: Vec<String>,
}

/// Phrases, each with the concepts that it stands for. The longest phrase at a position wins.
#[derive(Clone)]
struct Phrases {
    matcher: AhoCorasick,
    meanings: IndexMap<String, Concepts>,
}

impl Phrases {
    fn new(entries: &Entries, phrases_of: fn(&Entry) -> &[String]) -> Result<Self> {
        let mut meanings: IndexMap<String, Concepts> = IndexMap::new();
        for (concept, entry) in entries {
            for phrase in phrases_of(entry).iter().map(|phrase| Normal::of(phrase)).filter(|it| !it.is_empty()) {
                meanings
                    .entry(phrase.into_string())
                    .or_default()
                    .extend(entry.implies.iter().chain([concept]).cloned());
            }
        }
        Ok(Self {
            matcher: AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(meanings.keys())?,
            meanings,
        })
    }

    fn concepts(&self, text: &Normal) -> Concepts {
        self.matcher
            .find_iter(text.as_str())
            .flat_map(|found| &self.meanings[found.pattern().as_usize()])
            .cloned()
            .collect()
    }
}

#[derive(Clone)]
pub struct Lexicon {
    /// What the loaded lenses declare, in terms of the concepts.
    pub flows: Vec<Flow>,
    entries: Entries,
    words: Phrases,
    signs: Phrases,
    exact: IndexMap<String, Concepts>,
}

impl Lexicon {
    pub fn new(mut entries: Entries, additions: &Entries) -> Result<Self> {
        for (concept, addition) in additions.clone() {
            let entry = entries.entry(concept).or_insert_with(|| Entry { kind: addition.kind, ..Entry::default() });
            entry.words.extend(addition.words);
            entry.exact.extend(addition.exact);
            entry.signs.extend(addition.signs);
            entry.near.extend(addition.near);
            entry.implies.extend(addition.implies);
        }
        let mut exact: IndexMap<String, Concepts> = IndexMap::new();
        for (concept, entry) in &entries {
            for word in &entry.exact {
                exact.entry(word.to_lowercase()).or_default().insert(concept.clone());
            }
        }
        Ok(Self {
            words: Phrases::new(&entries, |it| &it.words)?,
            signs: Phrases::new(&entries, |it| &it.signs)?,
            exact,
            entries,
            flows: Vec::new(),
        })
    }

    pub fn concepts(&self, text: &str) -> Concepts {
        let whole = text.trim_matches(|c: char| {
            c.is_whitespace() || matches!(c, '\u{fe0f}' | '*' | ':' | '/' | '›' | '»' | '→' | '>')
        });
        let mut concepts =
            self.exact.get(&whole.to_lowercase()).cloned().unwrap_or_else(|| self.words.concepts(&Normal::of(text)));
        concepts.remove(FILLER);
        concepts
    }

    /// The places that a text on a page is a sign of.
    pub fn signs(&self, text: &str) -> Concepts {
        self.signs.concepts(&Normal::of(text))
    }

    /// The words of a text that no concept covers.
    pub fn unknown_words(&self, text: &str) -> Vec<Normal> {
        let normal = Normal::of(text);
        let blanks = vec![" "; self.words.meanings.len()];
        let rest = self.words.matcher.replace_all(normal.as_str(), &blanks);
        let is_word = |word: &&str| word.chars().count() > 1 && word.contains(char::is_alphabetic);
        rest.split_whitespace().filter(is_word).map(Normal::of_stem).collect()
    }

    /// Every phrase and word of a text in order, each with its concepts if it is known. Filler has none.
    pub fn phrases(&self, text: &str) -> Vec<(Normal, Option<Concepts>)> {
        let normal = Normal::of(text);
        let unknown = |gap: &str| Vec::from_iter(gap.split_whitespace().map(|word| (Normal::of_stem(word), None)));
        let (text, mut phrases, mut end) = (normal.as_str(), Vec::new(), 0);
        for found in self.words.matcher.find_iter(text) {
            let mut concepts = self.words.meanings[found.pattern().as_usize()].clone();
            concepts.remove(FILLER);
            phrases.extend(unknown(&text[end..found.start()]));
            phrases.push((Normal::of_stem(text[found.range()].trim()), Some(concepts)));
            end = found.end();
        }
        phrases.extend(unknown(&text[end..]));
        phrases
    }

    pub fn kind(&self, concept: &str) -> Kind {
        self.entries.get(concept).map_or(Kind::Word, |entry| entry.kind)
    }

    pub fn near(&self, concept: &str) -> &[String] {
        self.entries.get(concept).map_or(&[], |entry| &entry.near)
    }

    /// Whether a text matches a plugin's keyword: a phrase, `#concept`, or several of those joined by `&`,
    /// where `!` marks one that must be absent.
    pub fn matches(&self, text: &str, keyword: &str) -> bool {
        let has = |part: &str| match part.strip_prefix('#') {
            Some(concept) => self.concepts(text).contains(concept),
            None => Normal::of(text).contains(&Normal::of(part)),
        };
        keyword.split('&').map(str::trim).all(|part| part.strip_prefix('!').map_or_else(|| has(part), |it| !has(it)))
    }
}
