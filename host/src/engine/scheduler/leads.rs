//! How much a probe bears on the goal, by the goal's own words and by where following them has led.

use crate::config::charter::Writes;
use crate::config::focus::{Focus, Subject};
use crate::engine::plan::Plan;
use crate::knowledge::memory::PathMemory;
use crate::model::lexicon::Normal;
use crate::model::mark::marks_in;
use crate::model::page::Observation;
use crate::model::probe::{Probe, Trail};

/// A control and its page each say how close a probe is to the goal. These weigh the two.
const STRONGER_SIGN: f64 = 0.8;
const WEAKER_SIGN: f64 = 0.2;
/// For doing what the goal asks, or sending a form, where the goal's subject is.
const WANTED_ACT: f64 = 0.45;
/// A record of ours is the only kind that may be changed, with a goal or without.
const OWN_RECORD: f64 = 0.3;
/// For the way to change a stored record, where that is not allowed.
const ONLY_TO_LOOK_AT: f64 = 0.4;
const MOST_WORDS: usize = 60;
const MOST_STEPS_TO_THE_GOAL: usize = 30;

#[derive(Default)]
pub struct Leads {
    /// The marks of the records that the goal is about, and the names of the records that a form needs first.
    words: Vec<Normal>,
    /// The address on which the latest step stayed, with that step's relevance.
    latest: Option<(String, f64)>,
    /// Whether a record that the goal is about has been made and then changed.
    has_changed_it: bool,
    steps: usize,
}

impl Leads {
    pub fn note_step(&mut self, trail: &Trail, has_sent_a_form: bool, relevance: f64) {
        self.steps += 1;
        let only_opens = trail.last().url() == trail.first().url() && trail.turns.len() == 1;
        self.latest = only_opens.then(|| (trail.last().url().into(), relevance));
        // A text that only went into the address was searched for, not stored.
        let is_stored =
            trail.results().iter().any(|page| page.follows_a_write()) || marks_in(trail.last().url()).next().is_none();
        if relevance >= 1.0 && has_sent_a_form && is_stored {
            let held_a_mark =
                |id| trail.first().node(id).value.as_deref().is_some_and(|it| marks_in(it).next().is_some());
            self.has_changed_it |= trail.turns.first().and_then(|it| it.target).is_some_and(held_a_mark);
            self.words.extend(trail.actions().flat_map(|it| &it.marks).map(|mark| Normal::of(mark)));
            self.words.truncate(MOST_WORDS);
        }
    }

    /// Whether the goal's record is still to be made and changed, and there is hope of that.
    pub fn is_on_the_way(&self) -> bool {
        !self.has_changed_it && self.steps < MOST_STEPS_TO_THE_GOAL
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

    pub fn of_probe(
        &self,
        plan: &Plan,
        memory: &PathMemory,
        page: &Observation,
        probe: &Probe,
        subject: &Subject,
        of_page: f64,
    ) -> f64 {
        let (focus, target) = (&plan.focus, probe.target());
        let own = self.relevance(focus, subject);
        // The button of a long form may be in a bar of its own.
        let place = probe.form_sent(page).map_or(target, |form| form.fields[0]);
        let is_beside =
            page.region(place) != "dialog" && page.lineage(place).any(|id| page.node(id).role == "complementary");
        let is_content = matches!(page.region(place), "main" | "" | "dialog") && !is_beside;
        let is_ours = probe.intent == "use" && memory.is_about_our_record(page, target);
        let is_in_a_wanted_row = || {
            let text = page.item_of(target).map(|row| Normal::of(&page.text(row, 300))).unwrap_or_default();
            self.words.iter().any(|word| text.contains(word))
        };
        let around = if is_ours && is_in_a_wanted_row() { 1.0 } else { of_page };
        let is_about =
            |concept: &str| page.is_about_any(target, &[concept]) || probe.topics.iter().any(|it| it == concept);
        // The first link of a row opens its record, which is the way to change it.
        let first_link = |row| page.subtree(row).find(|id| page.node(*id).href.is_some());
        let opens_ours = is_ours
            && self.is_on_the_way()
            && focus.wants_a_record_made_or_changed()
            && page.item_of(target).and_then(first_link) == Some(target)
            && is_in_a_wanted_row();
        let changes = is_about("edit") || opens_ours;
        let is_allowed =
            is_ours || plan.bounds.writes == Writes::Any || !(changes || is_about("delete") || is_about("settings"));
        let acts = probe.intent == "use"
            && is_allowed
            && (focus.is_wanted_act(subject) || opens_ours || probe.form_sent(page).is_some());

        // The page of one kind of record also has controls that add other kinds.

        let certainty = if own >= 1.0 || probe.form_sent(page).is_some() || (is_ours && changes) { 1.0 } else { 0.5 };
        // A link or a menu leads away, so the page that it is on says nothing for it.
        let stays = is_content && (probe.destination(page).is_none() || acts || is_ours);
        let relevance =
            if stays { own.max(around) * STRONGER_SIGN + own.min(around) * WEAKER_SIGN } else { own * STRONGER_SIGN };

        relevance * if is_allowed { 1.0 } else { ONLY_TO_LOOK_AT }
            + WANTED_ACT * certainty * f64::from(acts && relevance >= STRONGER_SIGN)
            + OWN_RECORD * f64::from(is_ours && changes)
    }

    /// A form that a step has just opened is what that step was for.
    pub fn of_a_new_probe(&self, page: &Observation, probe: &Probe) -> f64 {
        let latest = self.latest.as_ref().filter(|(url, _)| url == page.url() && probe.form_sent(page).is_some());
        latest.map_or(0.0, |(_, relevance)| *relevance)
    }
}

/// How far a probe is off the way to making a record, from 0 to 1: it tests something else than plain use, or it sends a
/// form that the goal is not about.
pub fn detour_of(focus: &Focus, page: &Observation, probe: &Probe, relevance: f64) -> f64 {
    let is_one_move = probe.is_one_move();
    let is_plain_use = probe.intent == "use" && (is_one_move || probe.topics.iter().any(|it| it == "form"));
    match () {
        () if !focus.wants_a_record_made_or_changed() => 0.0,
        () if !is_plain_use || page.snapshot.operation.is_some() => 1.0,
        () if relevance < STRONGER_SIGN && !is_one_move => 0.5,
        () => 0.0,
    }
}
