//! Judges a stored run again, with no browser. The run's own files are only read.

use super::Criteria;
use crate::config::policy::Level;
use crate::config::yaml;
use crate::findings::store::log::{DropCause, Dropped, Row};
use crate::findings::store::{self, Earlier, Index, Recording, StoredRun};
use crate::findings::{Finding, Findings, Repro, Reproduction, Sighting, Status, rule_rows};
use crate::model::verdict::{Table, Verdict};
use crate::plugin::{Catalog, PluginSet};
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
    /// Against what the run itself made of its steps.
    pub changes: Vec<Change>,
    /// Whether the rules of the policy and of its plugins applied.
    pub rules: Vec<Row>,
    pub unmatched_false_positives: Option<Table>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Change {
    pub title: String,
    pub rule: String,
    /// `None` where it is no finding.
    pub was: Option<Status>,
    pub now: Option<Status>,
    pub why: String,
}

/// `warnings` are those that came up in loading the criteria and the plugins.
pub fn judge(
    run: &StoredRun,
    catalog: &Catalog,
    criteria: &Criteria,
    plugin_set: &PluginSet,
    mut warnings: Vec<String>,
) -> Result<Rejudged> {
    let index = Index::read(store::output_of(&run.folder))?.before(&[&run.folder]);
    let earlier = Earlier { index, ..Earlier::default() };
    let mut findings = Findings::new(criteria, &earlier);
    let records = plugin_set.knowledge.read().records.clone();
    for file in &run.recordings {
        let recording = Recording::read(file, &plugin_set.lexicon)?;
        let Recording { step, trail, at_rest, excuse, .. } = &recording;
        recording.records.iter().for_each(|record| records.write().restore(record.clone()));
        plugin_set.knowledge.write().learn(trail);
        let mut verdicts = plugin_set.judge(trail);
        findings.screen(&mut verdicts, trail, *step, excuse.as_deref());
        let trail = at_rest.as_ref().map_or_else(|| trail.clone(), |page| trail.reread_as(page));
        if at_rest.is_some() && !verdicts.is_empty() {
            let mut holding = plugin_set.judge_again(&trail, |id| verdicts.iter().any(|it| it.oracle == id));
            holding.retain(|verdict| verdicts.iter().any(|it| it.fingerprint == verdict.fingerprint));
            findings.drop_those_gone(&verdicts, &holding, *step);
            findings.screen(&mut holding, &trail, *step, None);
            verdicts = holding;
        }
        for verdict in verdicts {
            let Some(reproduction) = reproduction_of(&verdict, run, &recording) else {
                findings.drop_unrepeated(&verdict, *step);
                continue;
            };
            let repro = Repro::of(&trail, &recording.lead_in, &recording.lead_in).with_recipes(&records.read());
            attach(findings.file(Sighting::new(verdict, &trail, *step, repro, reproduction)), run, file);
        }
    }
    for sighting in findings.screen_conclusions(plugin_set.conclude().0) {
        attach(findings.file(sighting), run, &run.folder.join(store::RECORDINGS));
    }
    warnings.extend(plugin_set.take_notices());

    // Every project's file has the same name.
    let file = Path::new(&criteria.policy.name);
    let of_a_project = file.parent().and_then(Path::file_name).filter(|_| file.ends_with("policy.yaml"));
    let name = of_a_project.or(file.file_stem()).unwrap_or_default().display().to_string();
    let folder = store::claim_folder(&run.folder.join("judgements"), "", &store::slug(&name))?;
    let unmatched_false_positives = findings.false_positives.unmatched();
    let (mut findings, dropped_hypotheses) = findings.take_parts();
    let mut new_ids = (run.findings.len() + 1..).map(|number| format!("F-{number:03}"));
    for finding in &mut findings {
        finding.id =
            run.finding(&finding.fingerprint).map(|it| it.id.clone()).or_else(|| new_ids.next()).unwrap_or_default();
    }
    let judged = Rejudged {
        format: store::FORMAT,
        folder,
        policy: criteria.policy.name.clone(),
        changes: changes(run, &findings, &dropped_hypotheses, criteria),
        rules: rule_rows(catalog, criteria, plugin_set),
        unmatched_false_positives,
        findings,
        dropped_hypotheses,
        warnings,
    };
    store::write_whole(&judged.folder.join("judgement.yaml"), yaml::to_string(&judged)?.as_bytes())?;
    Ok(judged)
}

fn changes(run: &StoredRun, findings: &[Finding], dropped: &[Dropped], criteria: &Criteria) -> Vec<Change> {
    let is_gone = |old: &&Finding| findings.iter().all(|it| it.fingerprint != old.fingerprint);
    let judged =
        findings.iter().map(|it| (it, Some(it.status))).chain(run.findings.iter().filter(is_gone).map(|it| (it, None)));
    let change = |(finding, now): (&Finding, Option<Status>)| {
        let was = run.finding(&finding.fingerprint).map(|it| it.status);
        let excuse = dropped.iter().find(|it| now.is_none() && it.fingerprint == finding.fingerprint);
        let why = match criteria.level_of(finding) {
            _ if let Some(excuse) = excuse => excuse.why_dropped.clone(),
            None => "its oracle is not loaded".into(),
            Some((level, _)) if now.is_none() && level != Level::Off => "its oracle no longer says so".into(),
            Some((Level::Fail, _)) if now == Some(Status::Anomaly) => {
                format!("its confidence of {} is below {}", finding.confidence, criteria.policy.min_confidence())
            }
            Some((level, from)) => format!("its level is {level} ({from})"),
        };
        (was != now).then(|| Change { title: finding.title.clone(), rule: finding.rule.clone(), was, now, why })
    };
    judged.filter_map(change).collect()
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
