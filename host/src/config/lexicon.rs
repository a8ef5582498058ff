//! The bundled lexicon, and a project's additions to it.

use super::yaml;
use crate::model::flow::Flow;
use crate::model::lexicon::{Entries, Lexicon};
use anyhow::{Context, Result};
use std::sync::{Arc, LazyLock};

pub fn builtin() -> Arc<Lexicon> {
    static BUILTIN: LazyLock<Arc<Lexicon>> =
        LazyLock::new(|| build(&Entries::new()).expect("a test loads the bundled lexicon"));
    BUILTIN.clone()
}

pub fn extended(additions: &Entries, flows: Vec<Flow>) -> Result<Arc<Lexicon>> {
    let mut lexicon = if additions.is_empty() { builtin() } else { build(additions)? };
    Arc::make_mut(&mut lexicon).flows = flows;
    Ok(lexicon)
}

fn build(additions: &Entries) -> Result<Arc<Lexicon>> {
    let bundled = yaml::from_str(include_str!("words.yaml")).context("the bundled lexicon")?;
    Ok(Lexicon::new(bundled, additions)?.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::lexicon::{Kind, Normal};

    fn concepts(text: &str) -> Vec<String> {
        builtin().concepts(text).into_iter().collect()
    }

    #[test]
    fn three_languages_give_one_concept() {
        for text in ["My Preferences", "設定", "设置", "ＳＥＴＴＩＮＧＳ", "nav-settings"] {
            assert_eq!(concepts(text), ["settings"], "{text}");
        }
    }

    #[test]
    fn the_longest_phrase_wins_and_words_match_whole() {
        assert_eq!(concepts("endSession"), ["sign-out"]);
        assert_eq!(concepts("訂單確認頁"), ["confirmation"]);
        assert!(concepts("newton").is_empty());
        assert_eq!(concepts("deleting"), ["delete"]);
    }

    #[test]
    fn exact_words_count_only_alone() {
        assert_eq!(concepts(" + "), ["increase"]);
        assert!(concepts("C++").is_empty());
    }

    #[test]
    fn a_project_adds_words_and_concepts() {
        let additions =
            yaml::from_str("settings: {words: Einstellungen}\nloan: {kind: place, words: [loan, 借閱]}").unwrap();
        let lexicon = extended(&additions, Vec::new()).unwrap();
        assert_eq!(Vec::from_iter(lexicon.concepts("Einstellungen, preferences, 借閱")), ["loan", "settings"]);
        assert_eq!(lexicon.kind("loan"), Kind::Place);
    }

    #[test]
    fn words_outside_the_lexicon_are_kept_for_literal_matching() {
        let words = builtin().unknown_words("編輯 the Books page");
        assert_eq!(words.iter().map(ToString::to_string).collect::<Vec<_>>(), ["book"]);
        assert!(Normal::of("/library/book/3/").contains(&words[0]));
    }
}
