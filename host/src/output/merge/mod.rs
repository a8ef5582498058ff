//! Joins the sessions of a charter's shards into one. Their own files are only read.

mod ending;

use crate::config::charter::Source;
use crate::engine::plan::Plan;
use crate::engine::{Outcome, unless_untested};
use crate::findings::store::journal;
use crate::findings::store::log::{Dropped, Ending, Step};
use crate::findings::store::{self, Earlier, Index, Recording, Store, StoredRun};
use crate::findings::{Finding, Findings};
use crate::model::shard::Shard;
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

/// At least one, and all of one charter.
pub struct Shards(BTreeMap<Shard, StoredRun>);

impl Shards {
    /// Each folder is a session, or an output folder with the sessions of shards in it.
    pub fn find(folders: &[PathBuf]) -> Result<Self> {
        let mut runs = Vec::new();
        for folder in folders {
            let held = store::sessions_in(folder).into_iter().filter(|(basis, _)| basis.shard.is_some());
            let sessions: Vec<_> = held.map(|(_, session)| session).collect();
            let is_an_output = folder.join("sessions").is_dir();
            ensure!(
                !is_an_output || !sessions.is_empty(),
                "{} has no session that was run with --shard",
                folder.display()
            );
            for session in if is_an_output { sessions } else { vec![folder.clone()] } {
                runs.push(StoredRun::open(&session)?);
            }
        }
        runs.sort_by_key(|run| run.basis.started_ms);
        let with_shard = |run: StoredRun| {
            let shard =
                run.basis.shard.with_context(|| format!("{} was not run with --shard", run.folder.display()))?;
            anyhow::Ok((shard, run))
        };
        let shards: Vec<_> = runs.into_iter().map(with_shard).collect::<Result<_>>()?;
        let splits = shards.iter().map(|(shard, run)| format!("`{}` in {} shards", run.basis.name, shard.count));
        let splits = Vec::from_iter(BTreeSet::from_iter(splits));
        ensure!(splits.len() == 1, "these are of different runs: {}; name the sessions of one", splits.join(" and "));
        Ok(Self(shards.into_iter().collect()))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Shard, &StoredRun)> {
        self.0.iter()
    }

    fn first(&self) -> (&Shard, &StoredRun) {
        self.0.first_key_value().expect("`find` refuses none")
    }

    /// How many steps another shard had taken too.
    pub fn steps_in_common(&self) -> usize {
        let keys: Vec<_> = self.0.values().flat_map(|run| &run.steps).map(|step| &step.key).collect();
        keys.len() - HashSet::<_>::from_iter(&keys).len()
    }

    pub fn plan(&self, plugins: &[PathBuf], warnings: &mut Vec<String>) -> Result<Plan> {
        let (_, run) = self.first();
        let mut plan = Plan::of_stored_run(run, Source::default(), None, plugins, warnings)?;
        plan.charter.name.clone_from(&run.basis.name);
        Ok(plan)
    }

    pub fn merge(&self, plan: &Plan, output: &Path) -> Result<(Outcome, Store)> {
        let sessions: Vec<_> = self.0.values().map(|run| run.folder.as_path()).collect();
        let earlier = Earlier { index: Index::read(output)?.before(&sessions), ..Earlier::default() };
        let mut store = Store::create_whole_of(output, self.first().1)?;
        let (mut findings, knowledge) = (Findings::new(&plan.criteria, &earlier), plan.plugin_set(0).knowledge);
        let (mut steps, mut dropped_hypotheses) = (0, Vec::<Dropped>::new());
        let mut records = 0;
        for run in self.0.values() {
            // Step 0 is the first look at the app.
            let renumbered = |step: usize| if step == 0 { 0 } else { step + steps };
            let mut ids = HashMap::new();
            for finding in &run.findings {
                let moved = Finding { step: renumbered(finding.step), ..finding.clone() };
                ids.insert(&finding.id, findings.adopt(moved, |kept| store.add_evidence(kept, &run.shots(finding)))?);
            }
            for step in &run.steps {
                let leads_to = step.leads_to.iter().filter_map(|id| ids.get(id).cloned()).collect();
                store.append_step(&Step { n: renumbered(step.n), leads_to, ..step.clone() })?;
            }
            for file in &run.recordings {
                let mut recording = Recording::read(file, &plan.lexicon)?;
                recording.step = renumbered(recording.step);
                knowledge.write().learn(&recording.trail);
                store.log_traffic(&recording)?;
                store.record(&recording)?;
            }
            for dropped in &run.dropped {
                if !dropped_hypotheses
                    .iter()
                    .any(|it| (&it.fingerprint, it.cause) == (&dropped.fingerprint, dropped.cause))
                {
                    dropped_hypotheses.push(Dropped { step: renumbered(dropped.step), ..dropped.clone() });
                }
            }
            records = journal::copy(&run.folder, &store.session, records)?;
            steps += run.steps.len();
        }
        findings.false_positives.note_matches(&dropped_hypotheses);
        let unmatched = findings.false_positives.unmatched();
        let (findings, states) = (findings.take_parts().0, knowledge.read().state_count());
        let coverage = self.coverage();
        let ending = Ending {
            dropped_hypotheses,
            stop_reason: unless_untested(self.stop_reason(), steps, &coverage),
            coverage,
            records: self.0.values().flat_map(|run| run.records.clone()).collect(),
            tables: self.tables().into_iter().chain(unmatched).collect(),
        };
        store.finish(&plan.criteria, &findings, &ending)?;
        Ok((Outcome { steps, states, has_started: steps + states > 0, findings, ending, comparison: None }, store))
    }
}
