//! Marks: nine letters in each text that the run types, by which it knows its own records again.
//!
//! A mark is `zq`, four letters for the run and three for the field of the record. It has only consonants, so it is no
//! word, fits fields that take no digits, and survives a change of case and slugging. A plugin asks for one by writing
//! `aaaa` for the run.

use regex::{Captures, Regex};
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

const LETTERS: &[u8] = b"bcdfghjklmnpqrstvwxz";
const PLACEHOLDER_START: &str = "zqaaaa";
pub const PLACEHOLDER: &str = "zqaaaabbb";

static MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("(?i-u)zq(?:aaaa|[b-df-hj-np-tv-xz]{4})([b-df-hj-np-tv-xz]{3})").expect("the pattern is fixed")
});

/// In lower case.
pub fn marks_in(text: &str) -> impl Iterator<Item = String> {
    MARK.find_iter(text).map(|found| found.as_str().to_lowercase())
}

/// As it is spelt there.
pub fn first_mark_in(text: &str) -> Option<&str> {
    MARK.find(text).map(|found| found.as_str())
}

/// Equal for texts that differ only in their marks.
pub fn without_marks(text: &str) -> Cow<'_, str> {
    MARK.replace_all(text, PLACEHOLDER)
}

pub fn with_marks_replaced(text: &str, mark: &str) -> String {
    MARK.replace_all(text, mark).into()
}

/// Equal in two runs that take the same steps.
pub fn without_run(text: &str) -> Cow<'_, str> {
    MARK.replace_all(text, format!("{PLACEHOLDER_START}$1"))
}

/// Asks for a mark. One `name` stands for one mark within a probe.
pub fn placeholder_for(name: &str) -> String {
    let hash = name.bytes().fold(0_usize, |hash, byte| (hash * 31 + usize::from(byte)) % LETTERS.len().pow(3));
    let letters = [400, 20, 1].map(|place| char::from(LETTERS[hash / place % LETTERS.len()]));
    PLACEHOLDER_START.chars().chain(letters).collect()
}

/// A text that was typed, as it would be asked for again: with the placeholder for `name` in place of its marks.
pub fn as_asked_for(text: &str, name: &str) -> String {
    let placeholder = |found: &Captures| match placeholder_for(name) {
        it if found[0].starts_with("ZQ") => it.to_uppercase(),
        it => it,
    };
    MARK.replace_all(text, placeholder).into()
}

pub fn is_placeholder(mark: &str) -> bool {
    mark.starts_with(PLACEHOLDER_START)
}

/// Makes marks that no other run has, in alphabetical order.
pub struct Minter(u64);

impl Minter {
    pub fn new(random: u64) -> Self {
        let per_run = (LETTERS.len() as u64).pow(3);
        Self(random / per_run * per_run)
    }

    pub fn mint(&mut self) -> String {
        let base = LETTERS.len() as u64;
        let letters = (0..7).rev().map(|place| char::from(LETTERS[(self.0 / base.pow(place) % base) as usize]));
        let mark = "zq".chars().chain(letters).collect();
        self.0 = self.0.wrapping_add(1);
        mark
    }
}

/// Which mark stands for which, within one probe or one replay.
#[derive(Default)]
pub struct Substitution(HashMap<String, String>);

impl Substitution {
    /// Gives a fresh mark to each of these that has none yet, and returns the fresh ones.
    pub fn add(&mut self, marks: impl IntoIterator<Item = String>, mut mint: impl FnMut() -> String) -> Vec<String> {
        let mut minted = Vec::new();
        for mark in marks {
            self.0.entry(mark).or_insert_with(|| minted.push_mut(mint()).clone());
        }
        minted
    }

    pub fn apply(&self, text: &str) -> String {
        let replacement = |found: &Captures| match self.0.get(&found[0].to_lowercase()) {
            Some(mark) if found[0].starts_with("ZQ") => mark.to_uppercase(),
            mark => mark.map_or(&found[0], |it| it).into(),
        };
        MARK.replace_all(text, replacement).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_is_found_after_a_change_of_case_and_slugging() {
        let mark = Minter::new(987_654_321).mint();
        for text in [format!("Sample {mark}"), format!("/tags/sample-{mark}-2"), mark.to_uppercase()] {
            assert_eq!(Vec::from_iter(marks_in(&text)), [mark.as_str()]);
        }
        assert_eq!(marks_in("Sample Tester, Mozquito").count(), 0);
    }

    #[test]
    fn marks_differ_between_fields_and_runs_but_compare_alike() {
        let (mut one, mut other) = (Minter::new(1 << 20), Minter::new(1 << 24));
        let (first, second, theirs) = (one.mint(), one.mint(), other.mint());
        assert!(first < second && first != theirs && !is_placeholder(&first));
        assert_eq!(without_run(&first), without_run(&theirs));
        assert_ne!(without_run(&first), without_run(&second));
        assert_eq!(without_marks(&first), without_marks(&second));
    }

    #[test]
    fn one_placeholder_gets_one_mark() {
        let (mut minter, mut marks) = (Minter::new(0), Substitution::default());
        let text = "zqaaaabbb zqaaaaccc zqaaaabbb";
        assert_eq!(marks.add(marks_in(text), || minter.mint()), ["zqbbbbbbb", "zqbbbbbbc"]);
        assert_eq!(marks.apply(text), "zqbbbbbbb zqbbbbbbc zqbbbbbbb");
    }
}
