//! Plays the steps of a base on another build, and keeps the differences that show again.

mod live_base;
mod playing;
mod tally;

pub use live_base::{Doubts, check_on_the_base};
pub use playing::{Arrival, Play, Player, Renames};
pub use tally::Tally;

use super::cleanup::Cleanup;
use crate::findings::comparison::BaseStep;
use crate::findings::comparison::differences::{Difference, steady};
use crate::model::record::{Event, Left};
use crate::transport::pool::{RoleSessions, SessionPool};
use anyhow::Result;

/// Plays a step again in a fresh context, as far as some differences need. `None` if it could not be played.
pub async fn play_again(
    pool: &mut SessionPool<'_>,
    renames: &mut Renames,
    step: &BaseStep,
    pages: &[usize],
) -> Result<Option<Play>> {
    let (guard, last) = (pool.transport.guard.clone(), pages.iter().copied().max().unwrap_or(0));
    let is_there = |mark: &str| {
        let records = guard.records();
        records.read().named_in(mark).is_some_and(|it| it.left == Left::Kept && !it.did.contains(&Event::Deleted))
    };
    let step = step.afresh(last, is_there, || guard.mint_mark())?;
    let mut sessions: RoleSessions = pool.open_signed_in(step.repro.probe.identity).await?.into();
    let first_record = guard.records().read().all().len();
    let mut player = Player { pool, sessions: &mut sessions, renames, pictured: pages };
    let play = match player.arrive(&step, Arrival::Load).await? {
        Ok(start) => player.play_from(start, &step).await?.ok(),
        Err(_) => None,
    };
    pool.restore_profiles(&mut sessions).await?;
    if !step.repro.repro.iter().any(|it| it.verb.sets_conditions()) {
        Cleanup::new(pool, &mut sessions).run(first_record).await?;
    }
    sessions.active.hand_over().await;
    Ok(play)
}

impl Play {
    /// One that is random, such as the order of a list, has another value each time.
    pub fn shows(&self, wanted: &Difference) -> bool {
        self.differences.iter().any(|it| it.cause == wanted.cause && steady(&it.head) == steady(&wanted.head))
    }
}
