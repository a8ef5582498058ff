//! Turns suspicions into findings, by looking again and by replaying.

mod pictures;
mod recheck;
mod repeating;
mod replay;
mod verify;

pub use pictures::Pictures;
pub use repeating::{lead_in, redirected, repeat_probe};
pub use replay::{Recurrence, Replayer};

use super::plan::Plan;
use super::shared::{RunLog, Shared};
use crate::findings::{Criteria, Finding, Repro, Reproduction};
use crate::model::action::Action;
use crate::model::probe::Trail;
use crate::model::verdict::Verdict;
use crate::plugin::PluginSet;
use crate::transport::Transport;
use crate::transport::pool::SessionPool;
use std::cell::RefMut;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

pub struct Verifier<'a> {
    criteria: &'a Criteria,
    plugin_set: Rc<PluginSet>,
    shared: Rc<Shared<'a>>,
    replayer: Replayer,
    /// A run can be cut off at any await, and these must then be listed as not rechecked.
    pub unchecked: Vec<Verdict>,
    /// On rechecking, since it was last taken.
    pub time_spent: Duration,
    /// In a comparison, how each finding of the base was reproduced, by fingerprint. That is not done again.
    pub of_the_base: Option<HashMap<String, Reproduction>>,
}

impl<'a> Verifier<'a> {
    pub fn new(criteria: &'a Criteria, plugin_set: Rc<PluginSet>, shared: Rc<Shared<'a>>) -> Self {
        Self {
            criteria,
            replayer: Replayer::new(plugin_set.clone()),
            plugin_set,
            shared,
            unchecked: Vec::new(),
            time_spent: Duration::ZERO,
            of_the_base: None,
        }
    }

    fn reproduction_on_the_base(&self, fingerprint: &str) -> Option<&Reproduction> {
        self.of_the_base.as_ref()?.get(fingerprint)
    }

    fn log(&self) -> RefMut<'_, RunLog<'a>> {
        self.shared.log.borrow_mut()
    }
}

/// Replays one finding outside any run.
pub async fn replay(plan: &Plan, transport: Transport, finding: &Finding) -> Recurrence {
    let plugin_set = plan.plugin_set(0);
    let mut pool = SessionPool::new(&plan.charter, transport, plugin_set.knowledge.clone());
    Replayer::new(plugin_set.into()).show_again(&mut pool, finding).await
}

/// With the recipes of the records that its actions name.
pub fn repro_of(pool: &SessionPool<'_>, trail: &Trail, lead_in: &[Action], whole: &[Action]) -> Repro {
    Repro::of(trail, lead_in, whole).with_recipes(&pool.transport.guard.records().read())
}
