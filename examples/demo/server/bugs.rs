//! The switches that plant bugs, and decoys that only look like bugs.

use std::str::FromStr;

/// One behaviour that can be switched on when the shop starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bug {
    DeadStepper,
    ZeroLineTotal,
    TotalOnBlur,
    StackingCoupon,
}

impl Bug {
    pub const ALL: &[Bug] = &[Bug::DeadStepper, Bug::ZeroLineTotal, Bug::TotalOnBlur, Bug::StackingCoupon];

    /// The name used on the command line and by the pages' `isOn`.
    pub fn id(self) -> &'static str {
        match self {
            Bug::DeadStepper => "dead-stepper",
            Bug::ZeroLineTotal => "zero-line-total",
            Bug::TotalOnBlur => "total-on-blur",
            Bug::StackingCoupon => "stacking-coupon",
        }
    }

    /// What a visitor sees when the switch is on.
    pub fn description(self) -> &'static str {
        match self {
            Bug::DeadStepper => "The + and − buttons on the product page do nothing",
            Bug::ZeroLineTotal => "Every cart line shows a total of $00.00",
            Bug::TotalOnBlur => "Decoy, not a bug: the cart summary updates only when the quantity field loses focus",
            Bug::StackingCoupon => "A coupon counts again each time it is applied; only a plugin looks for this",
        }
    }
}

impl FromStr for Bug {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        Bug::ALL.iter().copied().find(|bug| bug.id() == id).ok_or_else(|| {
            let known: Vec<_> = Bug::ALL.iter().map(|bug| bug.id()).collect();
            format!("unknown bug `{id}`; the known ids are {}", known.join(", "))
        })
    }
}
