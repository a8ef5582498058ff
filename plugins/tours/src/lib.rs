//! The built-in tours.

mod feature;

explore_sdk::plugin!(lenses: [feature::Feature]);
