//! Words to concepts, so that a Chinese charter can steer through an English app.

mod normal;

use crate::yaml;
use aho_corasick::{AhoCorasick, MatchKind};
use anyhow::{Context, Result};
use indexmap::IndexMap;
pub use normal::Normal;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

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
    #[serde(deserialize_with = "yaml::strings")]
    words: Vec<String>,
    /// Whole texts that mean this, whatever their words mean apart.
    #[serde(deserialize_with = "yaml::strings")]
    exact: Vec<String>,
    /// Phrases that show, anywhere on a page, that the page is this place.
    #[serde(deserialize_with = "yaml::strings")]
    signs: Vec<String>,
    /// Concepts on the way to this one, which a goal about it also favours.
    #[serde(deserialize_with = "yaml::strings")]
    near: Vec<String>,
    #[serde(deserialize_with = "yaml::strings")]
    implies: Vec<String>,
}

/// Phrases, each with the concepts that it stands for. The longest phrase at a position wins.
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

pub struct Lexicon {
    entries: Entries,
    words: Phrases,
    signs: Phrases,
    exact: IndexMap<String, Concepts>,
}

impl Lexicon {
    pub fn builtin() -> Arc<Self> {
        static BUILTIN: LazyLock<Arc<Lexicon>> =
            LazyLock::new(|| Arc::new(Lexicon::extended(&Entries::new()).expect("a test loads the bundled lexicon")));
        BUILTIN.clone()
    }

    pub fn extended(additions: &Entries) -> Result<Self> {
        let mut entries: Entries = yaml::from_str(include_str!("words.yaml")).context("the bundled lexicon")?;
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

#[cfg(test)]
mod tests {
    use super::*;

    fn concepts(text: &str) -> Vec<String> {
        Lexicon::builtin().concepts(text).into_iter().collect()
    }

    #[test]
    fn three_languages_give_one_concept() {
        for text in ["Shopping Carts", "購物車", "购物车", "カート", "ＣＡＲＴ", "nav-cart"] {
            assert_eq!(concepts(text), ["cart"], "{text}");
        }
    }

    #[test]
    fn the_longest_phrase_wins_and_words_match_whole() {
        assert_eq!(concepts("addToCart"), ["add-to-cart"]);
        assert_eq!(concepts("訂單確認頁"), ["confirmation"]);
        assert!(concepts("cartography").is_empty());
        assert_eq!(concepts("deleting"), ["delete"]);
    }

    #[test]
    fn exact_words_count_only_alone() {
        assert_eq!(concepts(" + "), ["increase"]);
        assert!(concepts("C++").is_empty());
    }

    #[test]
    fn a_project_adds_words_and_concepts() {
        let additions = yaml::from_str("cart: {words: Warenkorb}\nloan: {kind: place, words: [loan, 借閱]}").unwrap();
        let lexicon = Lexicon::extended(&additions).unwrap();
        assert_eq!(Vec::from_iter(lexicon.concepts("Warenkorb, basket, 借閱")), ["cart", "loan"]);
        assert_eq!(lexicon.kind("loan"), Kind::Place);
    }

    #[test]
    fn words_outside_the_lexicon_are_kept_for_literal_matching() {
        let words = Lexicon::builtin().unknown_words("編輯 the Books page");
        assert_eq!(words.iter().map(ToString::to_string).collect::<Vec<_>>(), ["book"]);
        assert!(Normal::of("/library/book/3/").contains(&words[0]));
    }
}
