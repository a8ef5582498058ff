//! A base that is running is asked once more. What differs between two of its own plays is noise, and a bug that shows
//! there too is no regression.

use super::{Renames, play_again};
use crate::engine::Outcome;
use crate::engine::plan::Plan;
use crate::engine::verifier::{Recurrence, Replayer};
use crate::findings::Finding;
use crate::findings::comparison::differences::Difference;
use crate::findings::comparison::{Base, Comparison};
use crate::findings::store::{self, StoredRun};
use crate::model::relocation::Relocation;
use crate::transport::Transport;
use crate::transport::pool::SessionPool;
use anyhow::Result;
use std::path::Path;

/// What the run on the new build could not settle by itself.
#[derive(Default)]
pub struct Doubts {
    /// For each change in turn, the position of its recording among the base's, and what was seen.
    pub changes: Vec<(usize, Difference)>,
    /// The ids of the regressions that come from steps which the base did not take.
    pub regressions: Vec<String>,
}

/// `plan` is the base's, and `to_the_base` moves the addresses of the new build there.
pub async fn check_on_the_base(
    plan: &Plan,
    transport: Transport,
    run: &StoredRun,
    to_the_base: &Relocation,
    (outcome, session): (&mut Outcome, &Path),
) -> Result<()> {
    let Some((comparison, doubts)) = &mut outcome.comparison else { return Ok(()) };
    let plugin_set = plan.plugin_set(0);
    let mut pool = SessionPool::new(&plan.charter, transport, plugin_set.knowledge.clone());
    drop_noise(plan, &mut pool, run, comparison, doubts, session).await?;
    let mut replayer = Replayer::new(plugin_set.into());
    for finding in outcome.findings.iter().filter(|it| doubts.regressions.contains(&it.id)) {
        let moved: Finding = serde_json::from_str(&to_the_base.apply(&serde_json::to_string(finding)?))?;
        if let Recurrence::Shows(_) = replayer.show_again(&mut pool, &moved).await {
            comparison.regressions.retain(|it| *it != finding.id);
            comparison.persisting.push(finding.id.clone());
        }
    }
    Ok(())
}

async fn drop_noise(
    plan: &Plan,
    pool: &mut SessionPool<'_>,
    run: &StoredRun,
    comparison: &mut Comparison,
    doubts: &Doubts,
    session: &Path,
) -> Result<()> {
    let guard = pool.transport.guard.clone();
    let mut base = Base::new(run, &plan.charter, plan.lexicon.clone(), || guard.mint_mark())?;
    let mut noise = Vec::new();
    while let Some(step) = base.next_step()?.filter(|step| doubts.changes.iter().any(|it| it.0 >= step.position)) {
        let own: Vec<_> =
            comparison.changes.iter().zip(&doubts.changes).filter(|(_, it)| it.0 == step.position).collect();
        let pages: Vec<_> = own.iter().map(|(_, it)| it.1.page).collect();
        if pages.is_empty() {
            continue;
        }
        let Some(play) = play_again(pool, &mut Renames::new(), &step, &pages).await? else { continue };
        for (change, (_, difference)) in own {
            if play.differences.iter().any(|it| it.cause == difference.cause) {
                noise.push(change.id.clone());
            } else if let Some(picture) = play.pictures.get(&difference.page) {
                store::write_whole(&change.picture(session, "base"), picture)?;
            }
        }
    }
    comparison.changes.retain(|it| !noise.contains(&it.id));
    Ok(())
}
