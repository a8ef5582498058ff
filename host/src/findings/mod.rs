//! From verdicts to findings, and the files that a run keeps them in.

pub mod comparison;
mod confidence;
mod criteria;
mod false_positives;
mod finding;
mod gate;
mod policy_check;
pub mod rejudge;
mod repro;
mod rules;
pub mod steps;
pub mod store;
mod triage;

use confidence::Grounds;
pub use confidence::Reproduction;
pub use criteria::{Criteria, OracleLine};
pub use finding::{Category, Conclusion, Factor, Finding, Instance, Mark, State, Status, Symptom};
use gate::Gate;
pub use policy_check::check_policy;
pub use repro::Repro;
pub use rules::rule_rows;
pub use triage::{Findings, Screenshots, Sighting};
