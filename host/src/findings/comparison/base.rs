//! A stored run as the steps to play on another build.

use crate::config::charter::Charter;
use crate::findings::store::log::Step;
use crate::findings::store::{Basis, Decision, Recording, RunInfo, StoredRun, journal};
use crate::findings::{Finding, Repro};
use crate::knowledge::records::Records;
use crate::model::action::{Action, Verb};
use crate::model::lexicon::Lexicon;
use crate::model::mark::Substitution;
use crate::model::probe::Turn;
use crate::model::record::{Left, Record, Storage};
use crate::model::relocation::Relocation;
use anyhow::{Result, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::iter::Enumerate;
use std::path::PathBuf;
use std::sync::Arc;
use std::vec;

/// The keys of a charter that decide which steps are taken and what counts as wrong.
const DECISIVE: [&str; 5] = ["tours", "heuristics", "oracles", "endpoints", "writes"];

/// Refuses a run whose steps would say nothing of the new build.
pub fn check_base(base: &StoredRun, head: &RunInfo) -> Result<()> {
    let (name, charter) = (base.folder.display(), head.charter);
    ensure!(
        base.basis.is_comparable,
        "{name} is too old to compare with, since its steps have no marks; explore the base again with this version"
    );
    let broke = base.stop_reason.as_ref().filter(|it| it.kind.is_a_breakdown());
    if let Some(stop) = broke {
        bail!("{name} ended as {}: {}; give a run that came to its end", stop.kind, stop.detail);
    }
    ensure!(!base.steps.is_empty(), "{name} has no steps; give a run that came to its end");
    let relocation = base.basis.relocation_to(Some(&charter.target), charter.api_base.as_ref());
    let theirs: Value = serde_json::from_str(&relocation.apply(&base.basis.charter.to_string()))?;
    let ours = Basis::of(head, &jiff::ZonedDateTime::now());
    let path = |basis: &Basis| json!(basis.address("target").map(|it| it.path().to_string()));
    let others = [
        ("goal", json!(base.header.goal), json!(charter.goal)),
        ("target path", path(&base.basis), path(&ours)),
        ("accounts", json!(Vec::from_iter(base.basis.usernames.keys())), json!(Vec::from_iter(ours.usernames.keys()))),
    ];
    let mut pairs = DECISIVE.map(|key| (key, theirs[key].clone(), ours.charter[key].clone())).into_iter().chain(others);
    match pairs.find(|(_, theirs, ours)| theirs != ours) {
        Some((key, theirs, ours)) => bail!(
            "{name} is a run of another charter: it has {key} {theirs}, and this one {ours}; \
             give the same charter and flags, or explore the base again"
        ),
        None => Ok(()),
    }
}

pub struct Base {
    /// With their addresses on the build that is played.
    pub findings: Vec<Finding>,
    recordings: Enumerate<vec::IntoIter<PathBuf>>,
    lexicon: Arc<Lexicon>,
    relocation: Relocation,
    marks: Substitution,
    records: Vec<Record>,
    /// Those that had been made by the latest step. An id may be another record's later on.
    made: Records,
}

#[derive(Clone)]
pub struct BaseStep {
    /// That of its recording among the base's.
    pub position: usize,
    /// It is no step, and only loads a page that the base has looked at.
    pub is_a_look: bool,
    pub recording: Recording,
    /// Its actions after the shortest way that leads to them, with the records that they name.
    pub repro: Repro,
}

impl Base {
    /// `charter` names the build to play it on.
    pub fn new(
        run: &StoredRun,
        charter: &Charter,
        lexicon: Arc<Lexicon>,
        mint: impl FnMut() -> String,
    ) -> Result<Self> {
        let mut stored = Records::default();
        journal::read(&run.folder)?.into_iter().for_each(|record| stored.restore(record));
        // What the run could not remove may still be there, and would pass for the new run's.
        let is_in_its_place = run.basis.address("target").is_some_and(|it| it.origin() == charter.target.origin());
        let is_left =
            |it: &&Record| is_in_its_place && it.ours && it.left == Left::Kept && it.storage == Storage::Server;
        let mut base = Self {
            findings: Vec::new(),
            recordings: run.recordings.clone().into_iter().enumerate(),
            lexicon,
            relocation: run.basis.relocation_to(Some(&charter.target), charter.api_base.as_ref()),
            marks: Substitution::default(),
            records: Vec::new(),
            made: Records::default(),
        };
        base.marks.add(stored.all().iter().filter(is_left).flat_map(|it| it.marks.clone()), mint);
        (base.findings, base.records) = (base.moved(&run.findings)?, base.moved(&stored.all().to_vec())?);
        Ok(base)
    }

    fn rewritten(&self, text: &str) -> String {
        self.marks.apply(&self.relocation.apply(text))
    }

    fn moved<T: Serialize + DeserializeOwned>(&self, value: &T) -> Result<T> {
        Ok(serde_json::from_str(&self.rewritten(&serde_json::to_string(value)?))?)
    }

    /// The next recording, which may also be a look at a page or the replay of an earlier finding.
    pub fn next_step(&mut self) -> Result<Option<BaseStep>> {
        let Some((position, file)) = self.recordings.next() else { return Ok(None) };
        let mut recording = Recording::read_rewritten(&file, &self.lexicon, |text| self.rewritten(&text))?;
        let page = recording.trail.first().clone();
        let is_a_look = recording.trail.turns.is_empty() && page.snapshot.operation.is_none();
        if is_a_look {
            recording.lead_in = vec![Action::navigate(page.url())];
            recording.trail.push(Turn { action: Action::new(Verb::Reload, None, ""), target: None }, page);
        }
        let Recording { trail, lead_in, records, .. } = &recording;
        let typed = Vec::from_iter(lead_in.iter().chain(trail.actions()).flat_map(|it| &it.marks));
        let is_known = |record: &Record| {
            record.marks.first().is_some_and(|it| typed.contains(&it))
                || records.iter().any(|it| it.number == record.number)
        };
        let count = self.records.iter().rposition(is_known).map_or(0, |at| at + 1);
        for record in self.records.iter().take(count).skip(self.made.all().len()) {
            self.made.restore(record.clone());
        }
        let arrival = lead_in.iter().rposition(|it| it.verb == Verb::Navigate);
        let leg = &lead_in[arrival.unwrap_or(lead_in.len())..];
        Ok(Some(BaseStep {
            position,
            is_a_look,
            repro: Repro::of(trail, leg, lead_in).with_recipes(&self.made),
            recording,
        }))
    }
}

impl BaseStep {
    /// `None` unless it is a step that the base has written into its log.
    pub fn as_logged_in<'r>(&self, run: &'r StoredRun) -> Option<(Decision, &'r Step)> {
        let decision = self.recording.decision.clone()?;
        let logged = run.steps.iter().find(|it| it.n == self.recording.step)?;
        Some((decision, logged))
    }

    /// Whether a fresh session needs more than its last page, as for a flow or for what the browser stores.
    fn needs_its_setup(&self) -> bool {
        let page = self.recording.trail.first();
        page.flow_shown().is_some()
            || page.snapshot.operation.is_some()
            || self.recording.records.iter().any(|it| it.storage != Storage::Server)
    }

    /// As far as one of its pages, for a fresh session. It has fresh marks, and makes the records that are not there.
    pub fn afresh(&self, page: usize, is_there: impl Fn(&str) -> bool, mint: impl FnMut() -> String) -> Result<Self> {
        let recording = Recording { trail: self.recording.trail.up_to(page), at_rest: None, ..self.recording.clone() };
        let way = if self.needs_its_setup() { &recording.lead_in } else { self.repro.lead_in() };
        let mut repro = Repro { records: self.repro.records.clone(), ..Repro::of(&recording.trail, way, way) };
        repro.skip_recipes(is_there);
        let marks = repro.fresh_marks(mint)?;
        Ok(Self {
            recording: recording.rewritten(|text| marks.apply(text))?,
            repro: serde_json::from_str(&marks.apply(&serde_json::to_string(&repro)?))?,
            ..*self
        })
    }
}
