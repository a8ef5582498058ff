//! The app's API: its contract, its endpoints, and a normal request for each.

mod contract;
mod endpoints;
mod ids;
mod made;
mod normal;
mod readiness;
mod sample;
mod schema;

pub use contract::{Bundle, Contract, INTROSPECTION};
pub use endpoints::{Endpoint, Endpoints};
pub use readiness::Readiness;
