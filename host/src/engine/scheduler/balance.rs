//! Shifts the scores when too much of a run goes into getting back, or into the long probes of a few forms.

use crate::config::charter::Charter;
use crate::knowledge::effort::Effort;
use crate::model::page::Observation;
use crate::model::probe::Probe;

/// A shift grows from nothing to a whole point as a share of the run's actions passes through one of these.
const SHARE_OF_GETTING_BACK: (f64, f64) = (0.05, 0.2);
const SHARE_OF_LONG_PROBES: (f64, f64) = (0.45, 0.7);
const PATIENCE_WITH_GETTING_BACK: usize = 10;
const PATIENCE_WITH_LONG_PROBES: usize = 30;
/// A first look costs few actions and a whole step, so only one in this many of the allowed steps may go to them.
const STEPS_PER_FIRST_LOOK: usize = 3;
/// That of a plain link. A look at what its lens ranks lower, such as a footer's link, gains less.
const ORDINARY_PRIORITY: f64 = 0.5;
/// For a probe that is at hand, and after which the page must be opened again for its others.
const LAST_ON_ITS_PAGE: f64 = 0.5;

/// What the charter says of how a run is to be spent.
pub(super) struct Budget {
    first_looks: usize,
    has_a_goal: bool,
}

#[derive(Default)]
pub(super) struct Balance {
    staying: f64,
    breadth: f64,
    /// What the goal names still waits, so only that may gain.
    is_focused: bool,
}

/// How much of each shift one probe may get.
#[derive(Default)]
pub(super) struct Weights {
    when_at_hand: f64,
    as_a_first_look: f64,
}

impl Budget {
    pub fn of(charter: &Charter) -> Self {
        let has_a_goal = !charter.goal.is_empty() || !charter.scope.is_empty();
        Self { first_looks: charter.max_steps / STEPS_PER_FIRST_LOOK, has_a_goal }
    }
}

impl Balance {
    pub fn of(effort: &Effort, budget: &Budget, is_goal_waiting: impl Fn() -> bool) -> Self {
        let shift = |share: f64, (from, to): (f64, f64)| ((share - from) / (to - from)).clamp(0.0, 1.0);
        let has_steps_left = effort.short_steps < budget.first_looks;
        Self {
            staying: shift(effort.share_of_getting_back(PATIENCE_WITH_GETTING_BACK), SHARE_OF_GETTING_BACK),
            breadth: shift(effort.share_of_long_probes(PATIENCE_WITH_LONG_PROBES), SHARE_OF_LONG_PROBES)
                * f64::from(has_steps_left),
            is_focused: budget.has_a_goal && is_goal_waiting(),
        }
    }

    /// `is_new` if the probe's route, or else its control, has never been tried.
    pub fn gain(&self, weights: &Weights, relevance: f64, is_at_hand: bool, is_new: bool) -> f64 {
        let gain = self.staying * weights.when_at_hand * f64::from(is_at_hand)
            + self.breadth * weights.as_a_first_look * f64::from(is_new);
        gain * if self.is_focused { relevance.min(1.0) } else { 1.0 }
    }
}

impl Weights {
    /// `goes_on` if the probe follows a link or sends a form.
    pub fn of(page: &Observation, probe: &Probe, goes_on: bool) -> Self {
        let is_harmless = probe.intent == "use" && !page.is_about_any(probe.target(), &["delete"]);
        let leaves = probe.is_long || goes_on;
        // What a lens names as one of a kind ranks high already.
        let is_a_look = is_harmless && probe.is_one_move() && probe.once_as.is_none();
        Self {
            when_at_hand: if is_harmless && !leaves { 1.0 } else { LAST_ON_ITS_PAGE },
            as_a_first_look: match () {
                () if is_a_look => (probe.priority / ORDINARY_PRIORITY).min(1.0).powi(2),
                // A form or a list that has just been opened is not left for a look elsewhere.
                () => f64::from(probe.is_long && probe.intent == "use"),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINK: Weights = Weights { when_at_hand: LAST_ON_ITS_PAGE, as_a_first_look: 1.0 };

    #[test]
    fn a_first_look_gains_while_long_probes_have_most_of_the_actions() {
        let budget = Budget { first_looks: 100, has_a_goal: true };
        let gain = |effort: &Effort, is_goal_waiting| {
            Balance::of(effort, &budget, || is_goal_waiting).gain(&LINK, 0.0, false, true)
        };
        let mut effort = Effort::default();
        effort.note_actions(20, true);
        assert_eq!(gain(&effort, false), 0.0, "one long probe says little");
        effort.note_actions(80, true);
        assert_eq!((gain(&effort, false), gain(&effort, true)), (1.0, 0.0));
        effort.short_steps = 100;
        assert_eq!(gain(&effort, false), 0.0, "the other steps are kept for the rest");
        effort.short_steps = 0;
        effort.note_actions(100, false);
        assert_eq!(gain(&effort, false), 0.0);
    }
}
