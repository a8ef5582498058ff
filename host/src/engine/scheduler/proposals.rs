//! Every probe that the lenses have proposed, and what became of it.

use super::Scheduler;
use crate::findings::store::activity::{Entry, Fate, MOST_ENTRIES};
use crate::model::page::Observation;
use crate::model::probe::Probe;
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;
use std::hash::BuildHasher;

const MOST: usize = 50_000;
const STEPS_BETWEEN_SHORTENINGS: usize = 250;
pub const ALREADY_TRIED: &str = "it, or enough of its like, had been tried";

#[derive(Default)]
pub struct Proposals {
    /// By path-memory key, each with its lens.
    entries: IndexMap<String, (String, Entry)>,
    /// By lens, how many the frontier had no room for.
    let_go: HashMap<String, usize>,
    /// Those that are over and will only be counted, by the hash of their key, each with its position in `lenses`.
    counted: HashMap<u64, (u32, Fate)>,
    lenses: IndexSet<String>,
}

impl Proposals {
    /// What has been taken stays so. One that waits for its turn is `Outranked`.
    pub fn note(&mut self, key: &str, probe: &Probe, page: &Observation, fate: Fate, detail: impl ToString) {
        if !self.entries.contains_key(key) && self.entries.len() < MOST && !self.counted.contains_key(&self.hash(key)) {
            let (what, route) = (probe.summary.clone(), page.route.clone());
            let entry = Entry { what, route, rule: String::new(), times: 0, fate, detail: detail.to_string() };
            self.entries.insert(key.into(), (probe.lens.clone(), entry));
        }
        let Some((_, entry)) = self.entries.get_mut(key) else { return };
        entry.times += 1;
        if entry.fate != fate && entry.fate != Fate::Done {
            (entry.fate, entry.detail) = (fate, detail.to_string());
        }
    }

    pub fn let_go(&mut self, key: &str) {
        if let Some((lens, _)) = self.entries.swap_remove(key) {
            *self.let_go.entry(lens).or_default() += 1;
        }
    }

    /// How many of a lens's probes have no entry.
    pub fn counts_of(&self, lens: &str) -> impl Iterator<Item = (Fate, usize)> {
        let position = self.lenses.get_index_of(lens);
        let counted = self.counted.values().filter(move |it| Some(it.0 as usize) == position).map(|it| (it.1, 1));
        counted.chain(self.let_go.get(lens).map(|count| (Fate::Outranked, *count)))
    }

    pub fn note_step(&mut self, key: &str, number: usize) {
        if let Some((_, entry)) = self.entries.get_mut(key) {
            (entry.fate, entry.detail) = (Fate::Done, format!("step {number}"));
        } else if let Some((_, fate)) = self.counted.get_mut(&self.hash(key)) {
            *fate = Fate::Done;
        }
    }

    fn count_only(&mut self, key: &str, fate: Fate) {
        if let Some((lens, _)) = self.entries.swap_remove(key) {
            self.counted.insert(self.hash(key), (self.lenses.insert_full(lens).0 as u32, fate));
        }
    }

    fn hash(&self, key: &str) -> u64 {
        self.entries.hasher().hash_one(key)
    }
}

impl Scheduler<'_> {
    /// A session lists only so many probes of one fate, so a long run need not keep the words of the rest.
    pub(super) fn shorten_proposals(&mut self) {
        if !self.memory.steps.is_multiple_of(STEPS_BETWEEN_SHORTENINGS) {
            return;
        }
        let lenses = IndexSet::<_>::from_iter(self.proposals.entries.values().map(|it| it.0.clone()));
        for (lens, fate) in lenses.iter().flat_map(|lens| [(lens, Fate::Done), (lens, Fate::Known)]) {
            let over = self.proposals_of(lens).filter(|(_, it)| it.fate == fate).skip(MOST_ENTRIES);
            for key in Vec::from_iter(over.map(|(key, _)| key.clone())) {
                self.proposals.count_only(&key, fate);
            }
        }
    }

    /// As they stand now, each with its key.
    pub fn proposals_of(&self, lens: &str) -> impl Iterator<Item = (&String, Entry)> {
        let score_of = self.frontier.scores(&self.memory, &self.coverage, &IndexMap::new());
        self.proposals.entries.iter().filter(move |(_, it)| it.0 == lens).map(move |(key, (_, entry))| {
            let (fate, detail) = match entry.fate {
                _ if let Some(reason) = self.coverage.probes.reason_for(key) => (Fate::Unfinished, reason),
                Fate::Outranked if let Some(score) = score_of(key) => {
                    (Fate::Outranked, format!("its score was {score:.2} when the run stopped"))
                }
                Fate::Outranked if self.frontier.has_given_up_on(key) => {
                    (Fate::Dropped, "it was not offered again when the run went back to its page".into())
                }
                Fate::Outranked if self.frontier.has_postponed(key) => (Fate::Dropped, "it waited for a record".into()),
                Fate::Outranked => (Fate::Known, ALREADY_TRIED.into()),
                fate => (fate, entry.detail.clone()),
            };
            (key, Entry { fate, detail, ..entry.clone() })
        })
    }
}
