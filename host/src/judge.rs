//! Judges a stored run again, with no browser. The run's own files are only read.

use crate::charter::{Draft, Source};
use crate::plan::Plan;
use crate::plugin::{Catalog, Request};
use crate::policy::Policy;
use crate::probe::Verdict;
use crate::store::log::{DropCause, Dropped};
use crate::store::{self, Earlier, Recording, StoredRun};
use crate::triage::{Finding, Findings, Repro, Reproduction, Sighting};
use crate::yaml;
use anyhow::Result;
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Serialize)]
pub struct Rejudged {
    format: u32,
    /// Where this judgement is written.
    pub folder: PathBuf,
    pub policy: String,
    pub findings: Vec<Finding>,
    pub dropped_hypotheses: Vec<Dropped>,
    pub warnings: Vec<String>,
}

/// `policy` replaces the run's own, and `plugins` load after the run's.
pub fn judge(session: &Path, policy: Option<&Path>, plugins: &[PathBuf]) -> Result<Rejudged> {
    let run = StoredRun::open(session)?;
    let mut warnings = Vec::new();
    let mut plan = plan_of(&run, Source::default(), policy, plugins, &mut warnings)?;
    plan.usernames.clone_from(&run.basis.usernames);
    warnings.extend(plan.warnings());
    let panel = plan.panel(run.header.seed);
    let nothing_earlier = Earlier::default();
    let mut findings = Findings::new(&plan, &nothing_earlier);
    for file in &run.recordings {
        let recording = Recording::read(file, &plan.lexicon)?;
        let Recording { step, trail, at_rest, excuse, .. } = &recording;
        panel.knowledge.write().learn(trail);
        let mut verdicts = panel.judge(trail);
        findings.sift(&mut verdicts, trail, *step, excuse.as_deref());
        let trail = at_rest.as_ref().map_or_else(|| trail.clone(), |page| trail.reread_as(page));
        if at_rest.is_some() && !verdicts.is_empty() {
            let mut holding = panel.judge_again(&trail, |id| verdicts.iter().any(|it| it.oracle == id));
            holding.retain(|verdict| verdicts.iter().any(|it| it.fingerprint == verdict.fingerprint));
            findings.drop_those_gone(&verdicts, &holding, *step);
            findings.sift(&mut holding, &trail, *step, None);
            verdicts = holding;
        }
        for verdict in verdicts {
            let Some(reproduction) = reproduction_of(&verdict, &run, &recording) else {
                findings.drop_unrepeated(&verdict, *step);
                continue;
            };
            let repro = Repro::of(&trail, &recording.lead_in, &recording.lead_in);
            attach(findings.file(Sighting::new(verdict, &trail, *step, repro, reproduction)), &run, file);
        }
    }
    for sighting in findings.sift_conclusions(panel.conclude().0) {
        attach(findings.file(sighting), &run, &run.folder.join(store::RECORDINGS));
    }
    warnings.extend(panel.take_notices());

    let name = Path::new(&plan.policy.name).file_stem().unwrap_or_default().display().to_string();
    let folder = store::claim_folder(&run.folder.join("judgements"), "", &store::slug(&name))?;
    let (findings, dropped_hypotheses) = findings.take_parts();
    let judged = Rejudged {
        format: store::FORMAT,
        folder,
        policy: plan.policy.name.clone(),
        findings,
        dropped_hypotheses,
        warnings,
    };
    store::write_whole(&judged.folder.join("judgement.yaml"), yaml::to_string(&judged)?.as_bytes())?;
    Ok(judged)
}

/// The plan that a run had. `source` may name its charter file, for the credentials, and flags that replace its own.
pub fn plan_of(
    run: &StoredRun,
    source: Source,
    policy: Option<&Path>,
    plugins: &[PathBuf],
    warnings: &mut Vec<String>,
) -> Result<Plan> {
    let policy = match policy {
        Some(name) => Policy::load(name)?,
        None => Policy::from_value(run.basis.policy.clone())?.named(&run.basis.policy_name),
    };
    let (present, missing): (Vec<_>, Vec<_>) = run.basis.plugins.iter().cloned().partition(|file| file.exists());
    warnings.extend(
        missing.iter().map(|file| format!("the run's plugin {} is gone; pass it with --plugin", file.display())),
    );
    let mut requests: Vec<_> = present.into_iter().map(Request::from).collect();
    requests.extend(policy.plugin_requests().chain(plugins.iter().cloned().map(Request::from)));
    let catalog = Catalog::load(&requests)?;
    let mut flags = Draft::from_value(yaml::without_empty_keys(run.basis.charter.clone()))?;
    [&mut flags.tours, &mut flags.heuristics]
        .into_iter()
        .for_each(|ids| ids.retain(|id| catalog.lenses.contains_key(id)));
    let plan = Plan::new(Source { flags: source.flags.over(flags), ..source }.resolve()?, policy, catalog)?;
    Ok(Plan { contract: run.contract()?.map(Arc::new), ..plan })
}

/// What the run itself learnt by rechecking a suspicion. `None` if it did not show again.
fn reproduction_of(verdict: &Verdict, run: &StoredRun, recording: &Recording) -> Option<Reproduction> {
    let was_unrepeated = |it: &Dropped| it.fingerprint == verdict.fingerprint && it.cause == DropCause::NotRepeated;
    let is_mid_entry =
        recording.at_rest.is_none() && recording.trail.actions().last().is_some_and(|it| it.verb.is_entry());
    match run.finding(&verdict.fingerprint) {
        Some(finding) => Some(finding.grounds().reproduction),
        None if run.dropped.iter().any(was_unrepeated) => None,
        None if is_mid_entry => {
            Some(Reproduction::Unplayable("the page was recorded with a field still in focus".into()))
        }
        None => Some(Reproduction::NotReplayed),
    }
}

/// A finding that the run also made keeps its evidence and its replayed actions. A new one has only its recording.
fn attach(finding: &mut Finding, run: &StoredRun, recording: &Path) {
    finding.session = run.folder.display().to_string();
    finding.charter.clone_from(&run.header.charter);
    finding.evidence = vec![recording.display().to_string()];
    if let Some(original) = run.finding(&finding.fingerprint) {
        finding.evidence.clone_from(&original.evidence);
        finding.repro.clone_from(&original.repro);
    }
}
