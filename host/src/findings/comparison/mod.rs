//! What a new build does otherwise than its base: `comparison.yaml` in the new build's session.

pub mod accepted;
mod base;
pub mod differences;

pub use base::{Base, BaseStep, check_base};

use super::Finding;
use super::store::{self, FORMAT};
use crate::config::yaml;
use crate::model::page::digest;
use anyhow::Result;
use differences::Difference;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const FILE: &str = "comparison.yaml";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Comparison {
    format: u32,
    pub base_session: PathBuf,
    pub base_target: String,
    pub base_steps: usize,
    /// Those of the base's steps that were carried out on the new build, as far as it let them.
    pub compared_steps: usize,
    /// These two are ids of the new build's findings.
    pub regressions: Vec<String>,
    pub persisting: Vec<String>,
    /// The base's findings, whose actions no longer show them.
    pub fixed: Vec<Finding>,
    pub changes: Vec<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// It can no longer be done.
    Step,
    /// It has another name or place.
    Control,
    Status,
    Outcome,
    Value,
    List,
    /// Of an answer in JSON.
    Field,
    Access,
}

/// A difference in behaviour that has shown again in a replay.
#[derive(Clone, Serialize, Deserialize)]
pub struct Change {
    /// The same in every comparison that finds it.
    pub id: String,
    pub kind: Kind,
    pub title: String,
    #[serde(rename = "where")]
    pub place: String,
    pub base: String,
    pub head: String,
    pub accepted: bool,
    /// The step that first showed it, in each session.
    pub step: usize,
    pub base_step: usize,
    pub actions: Vec<String>,
}

impl Change {
    pub fn id_of(difference: &Difference) -> String {
        format!("C-{}", digest(&format!("{} {}", difference.cause, difference.detail), 8))
    }

    /// `build` is `base` or `head`.
    pub fn picture(&self, session: &Path, build: &str) -> PathBuf {
        store::evidence_folder(session).join(format!("{}-{build}.png", self.id))
    }
}

impl Comparison {
    pub fn with(base: &store::StoredRun) -> Self {
        Self {
            format: FORMAT,
            base_session: base.folder.clone(),
            base_target: base.header.target.clone(),
            base_steps: base.steps.len(),
            ..Self::default()
        }
    }

    pub fn read(session: &Path) -> Result<Option<Self>> {
        Some(session.join(FILE)).filter(|it| it.exists()).map(|it| store::read(&it)).transpose()
    }

    pub fn write(&self, session: &Path) -> Result<()> {
        store::write_whole(&session.join(FILE), yaml::to_string(self)?.as_bytes())
    }

    pub fn unaccepted(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|it| !it.accepted)
    }
}
