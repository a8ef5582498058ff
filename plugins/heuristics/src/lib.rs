//! The built-in heuristics.

mod api;
mod double_booking;
mod illegal_transition;
mod interruption;
mod inverse;
mod narrowing;
mod privilege;
mod repeat;
mod staleness;
mod state_combination;

explore_sdk::plugin!(lenses: [
    inverse::Inverse,
    illegal_transition::IllegalTransition,
    state_combination::StateCombination,
    repeat::Repeat,
    privilege::Privilege,
    staleness::Staleness,
    interruption::Interruption,
    narrowing::Narrowing,
    double_booking::DoubleBooking,
    api::Method,
    api::ForeignAccess,
    api::Fields,
    api::Types,
    api::Overexposure,
    api::TokenLifecycle,
    api::Headers,
    api::Ordering,
]);
