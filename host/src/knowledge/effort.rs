//! What a run's actions have been spent on. Time would be the truer measure, but one seed must give one path.

use crate::model::action::Action;
use crate::model::probe::Trail;

/// It counts the actions in the browser that are not entries, since those take next to no time.
#[derive(Default)]
pub struct Effort {
    in_long_probes: usize,
    in_all_probes: usize,
    pub in_getting_back: usize,
    /// The steps that were one action.
    pub short_steps: usize,
}

impl Effort {
    pub fn note_step(&mut self, trail: &Trail) {
        self.note_actions(trail.actions().filter(|it| Self::counts(it)).count(), trail.is_long);
        self.short_steps += usize::from(trail.turns.len() == 1 && trail.actions().all(Self::counts));
    }

    pub fn note_actions(&mut self, count: usize, is_long: bool) {
        self.in_all_probes += count;
        self.in_long_probes += if is_long { count } else { 0 };
    }

    pub fn counts(action: &Action) -> bool {
        action.request.is_none() && !action.verb.is_entry()
    }

    /// Each share is of at least `patience` actions more, so that the first few say little.
    pub fn share_of_long_probes(&self, patience: usize) -> f64 {
        self.share_of(self.in_long_probes, patience)
    }

    pub fn share_of_getting_back(&self, patience: usize) -> f64 {
        self.share_of(self.in_getting_back, patience)
    }

    fn share_of(&self, actions: usize, patience: usize) -> f64 {
        actions as f64 / (self.in_all_probes + self.in_getting_back + patience) as f64
    }
}
