//! Text in a form where a substring search finds whole words, in spaced and unspaced scripts alike.

use std::fmt;
use unicode_normalization::UnicodeNormalization;

/// Each spaced word is a lower-case stem with a space of its own on either side. Chinese and Japanese stay as written.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Normal(String);

impl Normal {
    pub fn of(text: &str) -> Self {
        let mut normal = Self::default();
        let mut word = String::new();
        let mut previous = ' ';
        for char in text.nfkc() {
            let is_spaced = char.is_alphanumeric() && !is_unspaced(char);
            // "addToCart" has three words, and "SQLi" has one.
            if !is_spaced || (char.is_uppercase() && previous.is_lowercase()) {
                normal.push_word(&mut word);
            }
            if is_spaced {
                word.extend(char.to_lowercase());
            } else if char.is_alphanumeric() {
                normal.0.push(char);
            } else if normal.0.ends_with(is_unspaced) {
                normal.0.push(' ');
            }
            previous = char;
        }
        normal.push_word(&mut word);
        normal
    }

    pub fn joined(parts: &[Self]) -> Self {
        Self(Vec::from_iter(parts.iter().map(Self::as_str)).join(" "))
    }

    /// Its words that are long enough to name something.
    pub fn words(&self) -> impl Iterator<Item = Self> {
        self.0.split_whitespace().filter(|word| word.len() > 3).map(Self::of_stem)
    }

    /// For a word that was cut out of a normal text.
    pub(super) fn of_stem(stem: &str) -> Self {
        Self(if stem.starts_with(is_unspaced) { stem.into() } else { format!(" {stem} ") })
    }

    fn push_word(&mut self, word: &mut String) {
        if !word.is_empty() {
            self.0.extend([" ", stem(word), " "]);
            word.clear();
        }
    }

    pub fn contains(&self, phrase: &Self) -> bool {
        !phrase.is_empty() && self.0.contains(&phrase.0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_unspaced(&self) -> bool {
        self.0.starts_with(is_unspaced)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn into_string(self) -> String {
        self.0
    }
}

impl fmt::Display for Normal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0.trim())
    }
}

fn is_unspaced(char: char) -> bool {
    char >= '\u{2e80}'
}

/// Enough of English inflection that "deleting", "deleted" and "deletes" meet "delete", and "entries" meets "entry".
fn stem(word: &str) -> &str {
    let singular =
        word.strip_suffix('s').filter(|rest| rest.len() >= 3 && *rest != "new" && !rest.ends_with('s')).unwrap_or(word);
    let without = |ending| singular.strip_suffix(ending).filter(|rest: &&str| rest.len() >= 4);
    ["ing", "ied", "ed", "ie", "e", "y"].into_iter().find_map(without).unwrap_or(singular)
}
