//! Carries out the way to a record, outside any step.

use crate::guard::Refusal;
use crate::knowledge::forms::Progress;
use crate::knowledge::records::{Walk, attempt_key};
use crate::model::probe::Trail;
use crate::transport::Failure;
use crate::transport::driver::Wait;
use crate::transport::session::Session;
use anyhow::Result;
use std::collections::HashSet;

pub enum Arrival {
    Arrived,
    /// With the reason.
    Stuck(String),
}

/// Takes the actions that `next` asks for, for the record with this number.
pub async fn walk(session: &mut Session, number: usize, next: impl Fn(&Walk) -> Progress) -> Result<Arrival> {
    let (records, mut trail) = (session.guard.records(), Trail::starting_on(session.page.clone(), "", "use"));
    let (mut missed, mut refusal) = (HashSet::new(), None);
    loop {
        let progress = {
            let records = &records.read();
            next(&Walk { records, record: &records.all()[number], trail: &trail, start: 0, missed: &missed })
        };
        let step = match progress {
            Progress::Act(step) => step,
            Progress::Done(_) => return Ok(Arrival::Arrived),
            Progress::Stuck(obstacle) => return Ok(Arrival::Stuck(refusal.unwrap_or_else(|| obstacle.to_string()))),
        };
        let key = attempt_key(trail.last(), &step.on(trail.last()));
        match session.make(&step, Wait::Usual).await? {
            Ok(turn) => trail.push(turn, session.page.clone()),
            Err(failure) if !missed.insert(key) => return Ok(Arrival::Stuck(failure.to_string())),
            Err(failure) => {
                trail = trail.seen_again_as(&session.page);
                refusal = refusal.or(match failure {
                    // The control may be that of its parent, so no line that would allow it is offered.
                    Failure::Refused { what, refusal: Refusal::NotOurs(_) } => {
                        Some(format!("did not {what}: it may be about a stored record"))
                    }
                    Failure::Refused { .. } => Some(failure.to_string()),
                    _ => None,
                });
            }
        }
    }
}
