//! The heuristics of the API. Each sends a normal request first, and then changes one thing about it.

mod fields;
mod foreign_access;
mod headers;
mod method;
mod ordering;
mod overexposure;
mod token_lifecycle;
mod types;

pub use fields::Fields;
pub use foreign_access::ForeignAccess;
pub use headers::Headers;
pub use method::Method;
pub use ordering::Ordering;
pub use overexposure::Overexposure;
pub use token_lifecycle::TokenLifecycle;
pub use types::Types;

use explore_sdk::{Expectation, LensInfo};

fn heuristic(id: &str, assumption: &str) -> LensInfo {
    LensInfo::heuristic(id, assumption).for_the_api().companions(&["feature"])
}

/// The latest request is the client's mistake, and gets a 4xx.
fn rejection(description: impl Into<String>) -> Expectation {
    Expectation::new("rejected", description)
}
