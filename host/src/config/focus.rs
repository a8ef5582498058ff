//! What the charter's goal and scope are about, in terms that a page can be compared with.

use crate::config::charter::Charter;
use crate::model::lexicon::{Concepts, Kind, Lexicon, Normal};
use crate::model::page::{NodeId, Observation, address_of, decoded};
use crate::model::pattern::UrlPattern;
use anyhow::{Context, Result};
use url::Url;

/// How much a concept on the way to the goal counts, beside one that the goal names.
const NEAR: f64 = 0.8;
/// What is done to any kind of record, so that it says little of which one the goal means.
const ANY_RECORD: &[&str] = &["add", "edit", "save", "delete"];
/// The way to a new record of the goal's kind may be a menu that only says "New".
const ADDS_SOMETHING: f64 = 0.25;
const MORE_THAN_ONE_WORD: f64 = 0.25;

/// What a page or a probe is about.
#[derive(Default)]
pub struct Subject {
    concepts: Concepts,
    words: Vec<Normal>,
    url: Option<Url>,
}

impl Subject {
    pub fn of_page(page: &Observation) -> Self {
        let words = page.signposts().iter().map(|text| Normal::of(text)).collect();
        Self { concepts: page.topics().clone(), words, url: Url::parse(page.url()).ok() }
    }

    pub fn of_control(page: &Observation, id: NodeId, topics: &[String]) -> Self {
        let url = page.node(id).href.as_deref().and_then(|href| Url::parse(href).ok());
        // What its address shares with the page's says nothing of the link itself.
        let segments = |url: &str| {
            Vec::from_iter(
                address_of(url).split('?').next().unwrap_or_default().split('/').map(|it| decoded(it).into_owned()),
            )
        };
        let (here, there) = (segments(page.url()), url.as_ref().map(|it| segments(it.as_str())).unwrap_or_default());
        let shared = here.iter().zip(&there).take_while(|(one, other)| one == other).count();
        let leads_up = shared < here.len() && there[shared..].iter().all(String::is_empty);
        let path = there[if leads_up { 0 } else { shared }..].join("/");
        let fragment =
            url.as_ref().and_then(Url::fragment).filter(|it| !it.starts_with(['/', '!'])).unwrap_or_default();
        let path = format!("{path} {}", decoded(fragment));
        let words = [page.label(id), path.clone()];
        let mut concepts: Concepts = page.topics_of(id).iter().chain(topics).cloned().collect();
        // The way to a new record may have its kind or its parent after the verb.
        concepts.extend(page.lexicon.concepts(&path).into_iter().filter(|it| it == "add"));
        Self { concepts, words: words.map(|text| Normal::of(&text)).into(), url }
    }

    pub fn all_words(&self) -> Normal {
        Normal::joined(&self.words)
    }

    pub fn says(&self, word: &Normal) -> bool {
        self.words.iter().any(|text| text.contains(word))
    }
}

/// One line of prose, or a URL or glob.
#[derive(Clone, Debug)]
pub struct ScopeEntry {
    pub text: String,
    pub concepts: Concepts,
    /// Words outside the lexicon, which only the app's own wording can match.
    pub words: Vec<Normal>,
    pattern: Option<UrlPattern>,
    is_place: bool,
}

impl ScopeEntry {
    fn read(text: &str, lexicon: &Lexicon) -> Result<Self> {
        if UrlPattern::is_one(text) {
            let pattern = Some(UrlPattern::new(text).context("`scope`")?);
            return Ok(Self {
                text: text.into(),
                concepts: Concepts::new(),
                words: Vec::new(),
                pattern,
                is_place: true,
            });
        }
        let mut concepts = lexicon.concepts(text);
        concepts.retain(|concept| lexicon.kind(concept) != Kind::Grammar);
        let is_place = concepts.iter().any(|concept| lexicon.kind(concept) == Kind::Place);
        Ok(Self { text: text.into(), concepts, words: lexicon.unknown_words(text), pattern: None, is_place })
    }

    /// What was made of it, for a person.
    pub fn reading(&self) -> Vec<String> {
        let text = self.text.to_lowercase();
        // A word is kept as its stem, and shown as it was written.
        let written = |stem: String| {
            let rest = text.split_once(&stem).map_or("", |(_, rest)| rest);
            format!("\"{stem}{}\"", rest.chars().take_while(char::is_ascii_alphabetic).collect::<String>())
        };
        let words = self.words.iter().map(|word| written(word.to_string()));
        self.concepts.iter().cloned().chain(words).chain(self.pattern.iter().map(|_| "URL pattern".into())).collect()
    }

    pub fn is_checkable(&self) -> bool {
        !self.reading().is_empty()
    }

    /// How much of it a step showed, from 0 to 1: a place by the page alone, anything else also by what was done.
    pub fn reached_by(&self, page: &Subject, act: &Subject, lexicon: &Lexicon) -> f64 {
        if let Some(pattern) = &self.pattern {
            return f64::from(page.url.as_ref().is_some_and(|url| pattern.matches("GET", url)));
        }
        let concepts = self.concepts.iter().map(|concept| match lexicon.kind(concept) {
            Kind::Place => page.concepts.contains(concept),
            Kind::Act => act.concepts.contains(concept),
            _ => page.concepts.contains(concept) || act.concepts.contains(concept),
        });
        // Beside a known place, or in a script that the app may not use, a stray word is only a description.
        let is_needed = |word: &&Normal| self.concepts.is_empty() || !(self.is_place || word.is_unspaced());
        let terms: Vec<_> =
            concepts.chain(self.words.iter().filter(is_needed).map(|it| page.says(it) || act.says(it))).collect();
        terms.iter().filter(|is_met| **is_met).count() as f64 / terms.len().max(1) as f64
    }

    pub fn is_touched_by(&self, subject: &Subject) -> bool {
        !self.concepts.is_disjoint(&subject.concepts) || self.is_named_by(subject)
    }

    fn is_named_by(&self, subject: &Subject) -> bool {
        let is_at_url = |pattern: &UrlPattern| subject.url.as_ref().is_some_and(|url| pattern.matches("GET", url));
        self.words.iter().any(|word| subject.says(word)) || self.pattern.iter().any(is_at_url)
    }
}

#[derive(Clone, Debug)]
pub struct Focus {
    pub goal: ScopeEntry,
    pub scope: Vec<ScopeEntry>,
    /// The things that they name, what they want done, and what leads to either.
    things: Concepts,
    acts: Concepts,
    near: Concepts,
}

impl Focus {
    pub fn new(charter: &Charter, lexicon: &Lexicon) -> Result<Self> {
        let mut goal = ScopeEntry::read(&format!("{} ", charter.goal), lexicon)?;
        goal.words.extend(plain_objects(&charter.goal, lexicon));
        let scope: Vec<_> = charter.scope.iter().map(|text| ScopeEntry::read(text, lexicon)).collect::<Result<_>>()?;
        let named = scope.iter().chain([&goal]).flat_map(|entry| &entry.concepts);
        let (mut acts, things): (Concepts, Concepts) = named.cloned().partition(|it| ANY_RECORD.contains(&it.as_str()));
        let near = things.iter().flat_map(|concept| lexicon.near(concept)).cloned().collect();
        acts.extend(Vec::from_iter(acts.iter().flat_map(|concept| lexicon.near(concept)).cloned()));
        Ok(Self { goal, scope, things, acts, near })
    }

    /// By the app's own words, which tell one entry of a list from the rest.
    pub fn is_named_in(&self, text: &str) -> bool {
        let subject = Subject { words: vec![Normal::of(text)], ..Subject::default() };
        self.scope.iter().chain([&self.goal]).any(|entry| entry.is_named_by(&subject))
    }

    pub fn wants_a_record_made_or_changed(&self) -> bool {
        !self.acts.is_empty()
    }

    /// Whether a control does what the goal wants done, to whatever record.
    pub fn is_wanted_act(&self, subject: &Subject) -> bool {
        !self.acts.is_disjoint(&subject.concepts)
    }

    /// 1 for what the goal or the scope names, and less for what leads there.
    pub fn relevance(&self, subject: &Subject) -> f64 {
        let entries = || self.scope.iter().chain([&self.goal]);
        let names_nothing = self.things.is_empty() && entries().all(|it| it.words.is_empty() && it.pattern.is_none());
        if !self.things.is_disjoint(&subject.concepts) || entries().any(|entry| entry.is_named_by(subject)) {
            let named = self.goal.words.iter().filter(|word| subject.says(word)).count();
            1.0 + if named > 1 { MORE_THAN_ONE_WORD } else { 0.0 }
        } else if self.is_wanted_act(subject) && names_nothing {
            1.0
        } else if self.acts.contains("add")
            && subject.concepts.contains("add")
            && self.near.is_disjoint(&subject.concepts)
        {
            ADDS_SOMETHING
        } else if self.near.is_disjoint(&subject.concepts) {
            0.0
        } else {
            NEAR
        }
    }
}

/// A word such as "page" or "user" says nothing, unless it is what is to be made or changed.
fn plain_objects(goal: &str, lexicon: &Lexicon) -> Vec<Normal> {
    let (mut objects, mut is_in_an_object) = (Vec::new(), false);
    for (phrase, concepts) in goal.split(['.', ',', ';']).flat_map(|it| lexicon.phrases(&format!("{it} and"))) {
        match concepts {
            Some(concepts) if ANY_RECORD.iter().any(|it| concepts.contains(*it)) => is_in_an_object = true,
            Some(concepts) if concepts.is_empty() && is_in_an_object => match phrase.to_string().as_str() {
                "a" | "an" | "the" | "my" => {}
                word if word.len() <= 3 || matches!(word, "with" | "that" | "into" | "about" | "through") => {
                    is_in_an_object = false
                }
                _ => objects.push(phrase),
            },
            _ => {}
        }
    }
    objects
}
