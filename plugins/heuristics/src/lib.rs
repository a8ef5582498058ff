//! The built-in heuristics.

mod inverse;
mod state_combination;

explore_sdk::plugin!(lenses: [inverse::Inverse, state_combination::StateCombination]);
