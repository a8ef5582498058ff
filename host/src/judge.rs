//! Judges a stored run again, with no browser. The run's own files are only read.

use crate::charter::{Draft, Source};
use crate::plan::Plan;
use crate::plugin::{Catalog, Request};
use crate::policy::Policy;
use crate::probe::Verdict;
use crate::store::log::{DropCause, Dropped};
use crate::store::{self, Recording, StoredRun};
use crate::triage::{Finding, Findings, Reproduction, Sighting};
use crate::yaml;
use anyhow::Result;
use serde::Serialize;
use std::path::{Path, PathBuf};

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
    let plan = plan_of(&run, policy, plugins, &mut warnings)?;
    warnings.extend(plan.warnings());
    let mut panel = plan.panel(run.seed);
    let mut findings = Findings::new(&plan);
    for file in &run.recordings {
        let recording = Recording::read(file, &plan.lexicon)?;
        let Recording { step, trail, at_rest, excuse, .. } = &recording;
        for page in trail.results() {
            panel.knowledge.write().learn(Some(trail.first()), page);
        }
        let mut verdicts = panel.judge(trail);
        findings.sift(&mut verdicts, trail, *step, excuse.as_deref());
        let trail = at_rest.as_ref().map_or_else(|| trail.clone(), |page| trail.reread_as(page));
        if at_rest.is_some() && !verdicts.is_empty() {
            let mut holding = panel.judge_again(&trail, &verdicts);
            findings.drop_those_gone(&verdicts, &holding, *step);
            findings.sift(&mut holding, &trail, *step, None);
            verdicts = holding;
        }
        for verdict in verdicts {
            let Some(reproduction) = reproduction_of(&verdict, &run, &recording) else {
                findings.drop_unrepeated(&verdict, *step);
                continue;
            };
            let repro = recording.lead_in.iter().chain(trail.actions()).cloned().collect();
            attach(findings.file(Sighting::new(verdict, &trail, *step, repro, reproduction)), &run, file);
        }
    }
    for sighting in findings.sift_conclusions(panel.conclude().0) {
        attach(findings.file(sighting), &run, &run.folder.join(store::RECORDINGS));
    }
    warnings.extend(panel.take_notices());

    let name = Path::new(&plan.policy.name).file_stem().unwrap_or_default().display().to_string();
    let (folder, _) = store::claim_folder(&run.folder.join("judgements"), "", &store::slug(&name))?;
    let (findings, dropped_hypotheses) = findings.into_parts();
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

fn plan_of(run: &StoredRun, policy: Option<&Path>, plugins: &[PathBuf], warnings: &mut Vec<String>) -> Result<Plan> {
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
    let mut flags = Draft::from_value(run.basis.charter.clone())?;
    [&mut flags.tours, &mut flags.heuristics]
        .into_iter()
        .for_each(|ids| ids.retain(|id| catalog.lenses.contains_key(id)));
    Plan::new(Source { flags, ..Source::default() }.resolve()?, policy, catalog)
}

/// What the run itself learnt by rechecking a suspicion. `None` if it did not show again.
fn reproduction_of(verdict: &Verdict, run: &StoredRun, recording: &Recording) -> Option<Reproduction> {
    let was_unrepeated = |it: &Dropped| it.fingerprint == verdict.fingerprint && it.cause == DropCause::NotRepeated;
    let is_mid_entry =
        recording.at_rest.is_none() && recording.trail.actions().last().is_some_and(|it| it.verb.is_entry());
    match run.finding(&verdict.fingerprint) {
        Some(finding) => Some(finding.reproduction()),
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
    finding.charter.clone_from(&run.charter);
    finding.evidence = vec![recording.display().to_string()];
    if let Some(original) = run.finding(&finding.fingerprint) {
        finding.evidence.clone_from(&original.evidence);
        finding.repro.clone_from(&original.repro);
        finding.probe.clone_from(&original.probe);
    }
}
