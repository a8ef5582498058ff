//! The built-in tours.

mod authz;
mod back_alley;
mod configuration;
mod contract;
mod data;
mod error;
mod feature;
mod money;
mod records;

use explore_sdk::LensInfo;

explore_sdk::plugin!(lenses: [
    feature::Feature,
    records::Records,
    data::Data,
    error::Error,
    configuration::Configuration,
    money::Money,
    back_alley::BackAlley,
    contract::Contract,
    authz::Authz,
]);

/// A tour that runs when it is asked for, with the feature tour to bring it to its pages.
fn chosen_tour(id: &str, assumption: &str) -> LensInfo {
    LensInfo::tour(id, assumption).on_request().companions(&["feature"])
}
