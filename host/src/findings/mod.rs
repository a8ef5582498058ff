//! From verdicts to findings, and the files that a run keeps them in.

pub mod comparison;
mod confidence;
mod criteria;
mod finding;
mod gate;
pub mod rejudge;
mod repro;
pub mod store;
mod triage;

use confidence::Grounds;
pub use confidence::Reproduction;
pub use criteria::{Criteria, OracleLine};
pub use finding::{Category, Conclusion, Factor, Finding, Instance, Mark, State, Status, Symptom};
use gate::Gate;
pub use repro::Repro;
pub use triage::{Findings, Screenshots, Sighting};
