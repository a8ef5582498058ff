//! The narrow interface between the loop and whatever shows it pages.

use crate::action::Action;
use crate::page::{Node, Snapshot};
use anyhow::Result;
use async_trait::async_trait;

#[async_trait]
pub trait Driver: Sync {
    /// A tab with cookies and storage of its own, which are discarded when it is dropped.
    async fn open(&self) -> Result<Box<dyn Tab>>;
}

/// An error from any method means that the tab is no longer usable.
#[async_trait]
pub trait Tab: Send + Sync {
    /// `target` is a node of the latest snapshot.
    async fn perform(&mut self, action: &Action, target: Option<&Node>) -> Result<Landing>;

    /// Waits for the end state, then reads the page and all that happened since the last snapshot.
    async fn observe(&mut self, patience: Patience) -> Result<Snapshot>;

    /// A PNG of the viewport.
    async fn screenshot(&mut self, outlined: Option<&Node>) -> Result<Vec<u8>>;
}

pub enum Landing {
    Landed,
    /// The input did not reach its target, for this reason.
    Missed(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Patience {
    Usual,
    /// Also waits out slow timers, before a suspicion is believed.
    AtRest,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Viewport {
    /// 1280×720
    #[default]
    Pc,
    /// 375×667
    Mobile,
}

impl Viewport {
    pub fn size(self) -> (i64, i64) {
        match self {
            Self::Pc => (1280, 720),
            Self::Mobile => (375, 667),
        }
    }
}
