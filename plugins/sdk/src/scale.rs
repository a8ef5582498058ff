//! Named levels for the strength of a verdict and the priority of a probe.

/// How surely a verdict is a bug if it reproduces, from 0 to 1.
///
/// The levels say what the host does under the default `min_confidence` of 0.7. The host also files the stronger
/// verdicts of a step first, and rechecks a known finding when a stronger verdict for it comes.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Strength(f32);

impl Strength {
    /// 0.45: the app may well have a reason. It never convicts.
    pub const WEAK: Self = Self(0.45);
    /// 0.55: probably a bug. It convicts only where the charter or the policy names the oracle.
    pub const MODERATE: Self = Self(0.55);
    /// 0.75: a bug in all but unusual apps. It convicts by default.
    pub const STRONG: Self = Self(0.75);
    /// 0.9: a bug in any app. It convicts under a much higher `min_confidence` too.
    pub const CERTAIN: Self = Self(0.9);

    /// A value that no level and step gives.
    pub const fn new(value: f32) -> Self {
        Self(value)
    }

    /// One step (0.05) up, to outrank other verdicts of its level. A raised `WEAK` is a lowered `MODERATE`.
    pub const fn raised(self) -> Self {
        Self(stepped(self.0, 1.0))
    }

    /// One step (0.05) down. A lowered `MODERATE` or `STRONG` needs a replay to convict as its level does.
    pub const fn lowered(self) -> Self {
        Self(stepped(self.0, -1.0))
    }
}

/// How soon a probe should be tried, from 0 to 1. The host adds how relevant the probe is to the goal.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Priority(f32);

impl Priority {
    /// 0.1: for when little else is left, such as a link in the footer.
    pub const LOWEST: Self = Self(0.1);
    /// 0.2: seldom finds anything, such as a link that leads back.
    pub const VERY_LOW: Self = Self(0.2);
    /// 0.35: a variation on ordinary use, such as a double click on a submit button.
    pub const LOW: Self = Self(0.35);
    /// 0.5: ordinary use, such as a link to a new page. This is the default.
    pub const NORMAL: Self = Self(0.5);
    /// 0.65: uses a main feature, such as a form.
    pub const HIGH: Self = Self(0.65);
    /// 0.85: advances a flow, such as a checkout.
    pub const VERY_HIGH: Self = Self(0.85);
    /// 1: must be tried before a flow moves on and the chance is gone.
    pub const HIGHEST: Self = Self(1.0);

    /// A value that no level and step gives.
    pub const fn new(value: f32) -> Self {
        Self(value)
    }

    /// One step (0.05) up, to come before other probes of its level.
    pub const fn raised(self) -> Self {
        Self(stepped(self.0, 1.0))
    }

    /// One step (0.05) down, to come after other probes of its level.
    pub const fn lowered(self) -> Self {
        Self(stepped(self.0, -1.0))
    }
}

/// Counts in whole hundredths, so that no rounding error tells a stepped level from the number that it stands for.
const fn stepped(value: f32, steps: f32) -> f32 {
    ((value * 100.0).round() + steps * 5.0) / 100.0
}

impl From<f32> for Strength {
    fn from(value: f32) -> Self {
        Self(value)
    }
}

impl From<Strength> for f32 {
    fn from(strength: Strength) -> Self {
        strength.0
    }
}

impl From<f32> for Priority {
    fn from(value: f32) -> Self {
        Self(value)
    }
}

impl From<Priority> for f32 {
    fn from(priority: Priority) -> Self {
        priority.0
    }
}

#[cfg(test)]
mod tests {
    use super::{Priority, Strength};
    use crate::{Probe, Verdict};

    #[test]
    fn a_step_gives_exactly_the_number_that_it_stands_for() {
        for hundredths in (5..100).step_by(5) {
            let number = |offset: i32| format!("{}e-2", hundredths + offset).parse::<f32>().unwrap();
            assert_eq!(Priority::new(number(0)).raised(), number(5).into());
            assert_eq!(Strength::new(number(0)).lowered(), number(-5).into());
        }
    }

    #[test]
    fn a_plain_number_does_in_place_of_a_level() {
        assert_eq!(Probe::of_page("", "").priority(0.4).priority, 0.4);
        assert_eq!(Verdict::new("", "", "").strength(0.8).strength, 0.8);
    }
}
