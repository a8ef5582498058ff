//! How much a probe bears on the goal, by the goal's own words and by where following them has led.

use crate::config::focus::{Focus, Subject};
use crate::knowledge::memory::is_about_a_made_record;
use crate::model::lexicon::Normal;
use crate::model::page::Observation;
use crate::model::probe::{Probe, Trail};

/// A control and its page each say how close a probe is to the goal. These weigh the two.
const STRONGER_SIGN: f64 = 0.8;
const WEAKER_SIGN: f64 = 0.2;
/// For doing what the goal asks, or sending a form, where the goal's subject is.
const WANTED_ACT: f64 = 0.45;
/// A record of ours is the only kind that may be changed, with a goal or without.
const OWN_RECORD: f64 = 0.3;
const MOST_WORDS: usize = 60;

#[derive(Default)]
pub struct Leads {
    /// The marks of the records that the goal is about, and the names of the records that a form needs first.
    words: Vec<Normal>,
    /// The address on which the latest step stayed, with that step's relevance.
    latest: Option<(String, f64)>,
}

impl Leads {
    pub fn note_step(&mut self, trail: &Trail, relevance: f64) {
        let only_opens = trail.last().url() == trail.first().url() && trail.turns.len() == 1;
        self.latest = only_opens.then(|| (trail.last().url().into(), relevance));
        if relevance >= 1.0 && trail.intent == "use" {
            self.words.extend(trail.actions().flat_map(|it| &it.marks).map(|mark| Normal::of(mark)));
            self.words.truncate(MOST_WORDS);
        }
    }

    /// Makes the words of a label count like the goal's, and returns them.
    pub fn want(&mut self, label: &str) -> Vec<Normal> {
        let words = Vec::from_iter(Normal::of(label).words());
        self.words.splice(..0, words.iter().cloned());
        words
    }

    pub fn relevance(&self, focus: &Focus, subject: &Subject) -> f64 {
        if self.words.iter().any(|word| subject.says(word)) { 1.0 } else { focus.relevance(subject) }
    }

    pub fn of_probe(&self, focus: &Focus, page: &Observation, probe: &Probe, subject: &Subject, of_page: f64) -> f64 {
        let (target, own) = (probe.target(), self.relevance(focus, subject));
        let is_content = matches!(page.region(target), "main" | "" | "dialog");
        let is_ours = probe.intent == "use" && is_about_a_made_record(page, target);
        let is_in_a_wanted_row = || {
            let text = page.item_of(target).map(|row| Normal::of(&page.text(row, 300))).unwrap_or_default();
            self.words.iter().any(|word| text.contains(word))
        };
        let around = if is_ours && is_in_a_wanted_row() { 1.0 } else { of_page };
        let acts = probe.intent == "use" && (focus.is_wanted_act(subject) || probe.form_sent(page).is_some());
        // A link or a menu leads away, so the page that it is on says nothing for it.
        let stays = is_content && (probe.destination(page).is_none() || acts || is_ours);
        let relevance =
            if stays { own.max(around) * STRONGER_SIGN + own.min(around) * WEAKER_SIGN } else { own * STRONGER_SIGN };
        let changes = page.is_about_any(target, &["edit"]) || probe.topics.iter().any(|it| it == "edit");
        relevance
            + WANTED_ACT * f64::from(acts && relevance >= STRONGER_SIGN)
            + OWN_RECORD * f64::from(is_ours && changes)
    }

    /// A form that a step has just opened is what that step was for.
    pub fn of_a_new_probe(&self, page: &Observation, probe: &Probe) -> f64 {
        let latest = self.latest.as_ref().filter(|(url, _)| url == page.url() && probe.form_sent(page).is_some());
        latest.map_or(0.0, |(_, relevance)| *relevance)
    }
}
