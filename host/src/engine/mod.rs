//! The loop: observe, decide, check path memory, act, wait for the end state, judge, write the step.

mod accounts;
mod cleanup;
mod comparing;
mod executor;
mod explorer;
pub mod inspection;
mod navigator;
pub mod plan;
mod scheduler;
mod shared;
#[cfg(test)]
mod tests;
mod untested;
mod verifier;
mod walking;

pub use cleanup::clean;
pub use comparing::check_on_the_base;
pub use explorer::guided::{AGENT, Guided, PendingStep};
pub use untested::unless_untested;
pub use verifier::{Recurrence, replay};

use crate::engine::plan::Plan;
use crate::findings::Finding;
use crate::findings::comparison::Comparison;
use crate::findings::store::log::{Ending, Step, Stop, StopKind};
use crate::findings::store::{Earlier, Store, StoredRun};
use crate::transport::Transport;
use anyhow::Result;
use comparing::Doubts;
use explorer::{Explorer, out_of_time};
use futures::FutureExt;
use std::time::Duration;

const TIME_TO_RESTORE: Duration = Duration::from_secs(15);
/// How long a run may go on cleaning up, unless it has a time limit. Past that it gets a quarter more.
const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(300);

/// Hears of a run's progress.
pub trait Reporter {
    fn step(&mut self, _step: &Step) {}
    fn finding(&mut self, _finding: &Finding) {}
    fn notice(&mut self, _text: &str) {}
}

/// What a run needs.
pub struct Setup<'a> {
    pub plan: &'a Plan,
    pub transport: Transport,
    pub store: &'a mut Store,
    pub reporter: &'a mut dyn Reporter,
    pub seed: u64,
    pub earlier: &'a Earlier,
    /// The session that `store` goes on with.
    pub resumed: Option<&'a StoredRun>,
    /// The run whose steps it takes, in a comparison.
    pub base: Option<&'a StoredRun>,
}

pub struct Outcome {
    pub steps: usize,
    pub states: usize,
    /// Whether the app answered at all.
    pub has_started: bool,
    pub findings: Vec<Finding>,
    pub ending: Ending,
    pub comparison: Option<(Comparison, Doubts)>,
}

impl Outcome {
    pub fn comparison(&self) -> Option<&Comparison> {
        self.comparison.as_ref().map(|it| &it.0)
    }
}

/// Explores until there is a reason to stop, or until `interrupt` completes.
pub async fn explore(setup: Setup<'_>, interrupt: impl Future<Output = ()>) -> Result<Outcome> {
    let Setup { plan, earlier, resumed, base, .. } = setup;
    let (mut lead, mut others) = (Explorer::new(setup).await?, Vec::new());
    let known_findings = if resumed.is_some() { &[][..] } else { &earlier.findings };
    let deadline = async {
        let Some(limit) = plan.charter.time_limit else { return std::future::pending().await };
        tokio::time::sleep_until(plan.started + limit).await;
        out_of_time(limit)
    };
    let interrupt = interrupt.shared();
    let cut_off = async {
        tokio::select! {
            stop = deadline => stop,
            () = interrupt.clone() => Stop::new(StopKind::Interrupted, "stopped by a signal"),
        }
    };
    tokio::pin!(cut_off);
    let broke = |error| Stop::new(StopKind::Error, format!("{error:#}"));
    let work = async {
        match base {
            Some(base) => lead.follow(base).await,
            None => lead.run(&mut others, known_findings).await,
        }
    };
    let (mut stop, is_cut_off) = tokio::select! {
        stop = Box::pin(work) => (stop.unwrap_or_else(broke), false),
        stop = &mut cut_off => (stop, true),
    };
    others.into_iter().try_for_each(|mut worker| worker.flush())?;
    if !is_cut_off && stop.kind != StopKind::Error && !lead.has_lost_the_target() {
        tokio::select! {
            verified = lead.verify() => stop = verified.map_or_else(broke, |()| stop),
            _ = cut_off => {}
        }
    }
    let time_left = |limit: Duration| limit.saturating_sub(plan.started.elapsed()) + TIME_TO_RESTORE.max(limit / 4);
    // A run that is interrupted may be resumed, and keeps its records.
    let is_interrupted = tokio::select! {
        biased;
        () = interrupt.clone() => true,
        () = lead.clean_up(plan.charter.time_limit.map_or(TIME_TO_CLEAN_UP, time_left)) => false,
    };
    if is_interrupted {
        let _ = tokio::time::timeout(TIME_TO_RESTORE, lead.restore_profiles()).await;
    }
    lead.finish(stop)
}
