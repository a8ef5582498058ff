//! Steps that someone else chooses: an agent one at a time, or a QA plan in a row. The formats are aqua's.

mod assertion;
mod body;

mod http;
mod http_checks;
mod plans;
mod runner;
mod scenario;
mod step;

pub use assertion::Checked;

pub use http::HttpResult;
pub use plans::QaPlan;
pub use runner::{LazySession, StepRunner, open_plan};
pub use scenario::{Ending, Progress, Scenario, Status, StepResult};
