//! The app's API: its contract, its endpoints, and a normal request for each.

mod contract;
mod endpoints;
mod ids;
mod sample;
mod schema;

pub use contract::Contract;
pub use endpoints::{Endpoint, Endpoints, Readiness};
pub use schema::Violation;
