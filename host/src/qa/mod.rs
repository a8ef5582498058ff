//! Steps that someone else chooses: an agent one at a time, or a QA plan in a row. The formats are aqua's.

mod assertion;
mod body;
mod home;
mod http;
mod http_checks;
mod pilot;
mod plans;
mod scenario;
mod step;

pub use assertion::Checked;
pub use home::Home;
pub use http::{Exchange, HttpRequest};
pub use pilot::{Bench, Pilot, open_plan};
pub use plans::QaPlan;
pub use scenario::{Ending, Scenario, Status, StepResult};
