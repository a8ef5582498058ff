//! Which differences from the base are changes, and which of its findings are fixed.

use super::Explorer;
use crate::engine::comparing::{Renames, Tally, play_again};
use crate::findings::comparison::differences::Difference;
use crate::findings::comparison::{BaseStep, Kind};
use crate::findings::store::write_whole;
use crate::findings::{Finding, Status};
use crate::model::mark::marks_in;
use anyhow::Result;
use std::collections::HashMap;

impl Explorer<'_> {
    pub(super) fn tally(&mut self) -> &mut Tally {
        self.tally.get_or_insert_default()
    }

    /// Less those that are known, and those that a finding accounts for. `ids` are the findings of their step.
    pub(super) fn unexplained(
        &mut self,
        mut differences: Vec<Difference>,
        step: &BaseStep,
        ids: &[String],
    ) -> Vec<Difference> {
        let (shared, plugin_set) = (self.shared.clone(), self.plugin_set.clone());
        // Whether a record of ours is still there follows from the steps before, which the oracles have judged.
        let records = self.navigator.pool.transport.guard.records();
        let is_ours = |address: &str| records.read().ownership.has_address(address);
        // What was made below one has an id that no replay learns.
        let is_below_ours = |address: &str| marks_in(address).next().is_some() && !is_ours(address);
        let follows = |it: &Difference| {
            (it.base == "404" && is_ours(&it.place)) || (it.head == "404" && is_below_ours(&it.place))
        };
        differences.retain(|it| it.kind != Kind::Status || !follows(it));
        let (log, recording) = (shared.log.borrow(), &step.recording);
        let found: Vec<_> = log.findings.iter().filter(|it| ids.contains(&it.id)).collect();
        // The base may have shown one without getting to file it.
        let unknown: Vec<_> = found.iter().filter(|it| !self.tally().base_has(it)).collect();
        if !unknown.is_empty() && recording.excuse.is_none() {
            let trail = recording.at_rest.iter().fold(recording.trail.clone(), |trail, page| trail.reread_as(page));
            let verdicts = plugin_set.judge_again(&trail, |id| unknown.iter().any(|it| it.oracle == id));
            self.tally().on_the_base.extend(verdicts.into_iter().map(|it| it.fingerprint));
        }
        self.tally().sift(differences, recording.step, &found)
    }

    /// A list that is in a random order may come out the same twice, so it is played once more.
    pub(super) async fn confirm_changes(
        &mut self,
        renames: &mut Renames,
        step: &BaseStep,
        mut differences: Vec<Difference>,
    ) -> Result<()> {
        let mut pictures = HashMap::new();
        for is_the_first in [true, false] {
            let needs_it = |it: &Difference| is_the_first || it.kind == Kind::List;
            let pages: Vec<_> = differences.iter().filter(|it| needs_it(it)).map(|it| it.page).collect();
            if pages.is_empty() {
                break;
            }
            let play = play_again(&mut self.navigator.pool, renames, step, &pages).await?;
            self.navigator.is_page_stale |= self.navigator.sessions.active.catch_up().await?;
            let is_gone = |it: &mut Difference| needs_it(it) && !play.as_ref().is_some_and(|play| play.shows(it));
            differences.extract_if(.., is_gone).for_each(|it| self.tally().note_unrepeated(&it));
            pictures.extend(play.into_iter().flat_map(|it| it.pictures));
        }
        let (n, session) = (self.steps(), self.log().store.session.clone());
        for difference in differences {
            let picture = pictures.get(&difference.page);
            let change = self.tally().note_change(difference, step, n);
            picture.into_iter().try_for_each(|it| write_whole(&change.picture(&session, "head"), it))?;
        }
        Ok(())
    }

    /// A finding of the base counts as fixed only if its own actions no longer show it.
    pub(super) async fn look_for_the_rest(&mut self, findings: &[Finding]) -> Result<()> {
        for known in findings.iter().filter(|it| matches!(it.status, Status::Fail | Status::Anomaly)) {
            let is_suspected = |explorer: &Self| explorer.log().findings.has_suspected(&known.fingerprint);
            let Some(repro) = known.repro.with_and_without_setup().pop().filter(|_| !is_suspected(self)) else {
                continue;
            };
            if self.revisit(&Finding { repro, ..known.clone() }).await? && !is_suspected(self) {
                self.tally().note_fixed(&known.fingerprint);
            }
        }
        Ok(())
    }
}
