//! All that the oracles saw of one step, stored so that it can be judged again with no browser.

use crate::knowledge::memory::Keys;
use crate::model::action::Action;
use crate::model::lexicon::Lexicon;
use crate::model::page::{NodeId, Observation, Snapshot};
use crate::model::probe::{Expectation, Trail, Turn};
use crate::model::record::Record;
use crate::model::role::Role;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

/// What path memory and coverage need of the probe behind a trail.
#[derive(Clone, Serialize, Deserialize)]
pub struct Decision {
    pub keys: Keys,
    pub target: NodeId,
    pub topics: Vec<String>,
    /// Every shard takes this step.
    #[serde(default)]
    pub ends_on_common_ground: bool,
    /// The actions that the run had spent on getting back by then.
    #[serde(default)]
    pub actions_to_get_back: usize,
    /// Why the probe does not count as done.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortfall: Option<String>,
}

#[derive(Clone)]
pub struct Recording {
    /// `None` for a look at a page, which is no step.
    pub decision: Option<Decision>,
    /// The step that it belongs to, or that it follows if it has no action.
    pub step: usize,
    /// The actions that lead to its first page.
    pub lead_in: Vec<Action>,
    pub trail: Trail,
    /// The last page, read again because of a suspicion.
    pub at_rest: Option<Arc<Observation>>,
    /// Why nothing in it is the app's fault.
    pub excuse: Option<String>,
    /// What was known of the records that its pages show.
    pub records: Vec<Record>,
}

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    format: u32,
    decision: Option<Decision>,
    step: usize,
    lens: Cow<'a, str>,
    intent: Cow<'a, str>,
    lead_in: Cow<'a, [Action]>,
    turns: Cow<'a, [Turn]>,
    expectations: Cow<'a, [Expectation]>,
    pages: Vec<Page<'a>>,
    at_rest: Option<Page<'a>>,
    excuse: Option<String>,
    #[serde(default)]
    long: bool,
    #[serde(default)]
    records: Cow<'a, [Record]>,
}

#[derive(Serialize, Deserialize)]
struct Page<'a> {
    identity: Role,
    snapshot: Cow<'a, Snapshot>,
}

impl<'a> Page<'a> {
    fn of(page: &'a Arc<Observation>) -> Self {
        Self { identity: page.identity, snapshot: Cow::Borrowed(&page.snapshot) }
    }
}

impl Recording {
    /// JSON, compressed with zstd.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(zstd::encode_all(self.to_json()?.as_bytes(), 3)?)
    }

    /// With other addresses or marks.
    pub fn rewritten(&self, rewrite: impl Fn(&str) -> String) -> Result<Self> {
        Self::from_json(&rewrite(&self.to_json()?), &self.trail.first().lexicon)
    }

    fn to_json(&self) -> Result<String> {
        let trail = &self.trail;
        let stored = Stored {
            format: super::FORMAT,
            decision: self.decision.clone(),
            step: self.step,
            lens: (&trail.lens).into(),
            intent: (&trail.intent).into(),
            lead_in: (&self.lead_in).into(),
            turns: (&trail.turns).into(),
            expectations: (&trail.expectations).into(),
            pages: trail.pages.iter().map(Page::of).collect(),
            at_rest: self.at_rest.as_ref().map(Page::of),
            excuse: self.excuse.clone(),
            long: trail.is_long,
            records: (&self.records).into(),
        };
        Ok(serde_json::to_string(&stored)?)
    }

    pub fn read(path: &Path, lexicon: &Arc<Lexicon>) -> Result<Self> {
        Self::read_rewritten(path, lexicon, |text| text)
    }

    pub fn read_rewritten(path: &Path, lexicon: &Arc<Lexicon>, rewrite: impl Fn(String) -> String) -> Result<Self> {
        let read = || Self::from_json(&rewrite(String::from_utf8(zstd::decode_all(File::open(path)?)?)?), lexicon);
        read().with_context(|| format!("cannot read the recording {}", path.display()))
    }

    fn from_json(text: &str, lexicon: &Arc<Lexicon>) -> Result<Self> {
        let stored: Stored = serde_json::from_str(text)?;
        ensure!(stored.format <= super::FORMAT, "it has format {}; upgrade explore", stored.format);
        let observe =
            |page: Page| Arc::new(Observation::new(page.snapshot.into_owned(), page.identity, lexicon.clone()));
        let pages: Vec<_> = stored.pages.into_iter().map(observe).collect();
        let fits = |(turn, page): (&Turn, &Arc<Observation>)| turn.target.is_none_or(|id| page.has(id));
        ensure!(
            pages.len() == stored.turns.len() + 1 && stored.turns.iter().zip(&pages).all(fits),
            "its pages do not fit its actions"
        );
        let trail = Trail {
            lens: stored.lens.into(),
            intent: stored.intent.into(),
            turns: stored.turns.into(),
            pages,
            expectations: stored.expectations.into(),
            is_long: stored.long,
        };
        Ok(Self {
            decision: stored.decision.filter(|it| trail.first().has(it.target)),
            step: stored.step,
            lead_in: stored.lead_in.into(),
            trail,
            at_rest: stored.at_rest.map(observe),
            excuse: stored.excuse,
            records: stored.records.into(),
        })
    }
}
