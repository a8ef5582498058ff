//! Which probes are a shard's to take.
//!
//! Every shard opens each route once and carries each flow forward. What that shows is common ground, and its probes
//! are dealt out by a hash. What only a shard's own step shows, no other will see, so it keeps all of that.

use crate::knowledge::memory::{Keys, PathMemory, Tally};
use crate::model::page::{NodeId, Observation};
use crate::model::probe::{OncePer, Probe};
use crate::model::shard::Shard;
use std::collections::HashSet;

pub struct Share {
    shard: Shard,
    /// The lots that were seen on common ground.
    dealt: HashSet<String>,
    /// The keys of the probes that carry a flow forward.
    advancing: HashSet<String>,
}

impl Share {
    pub fn new(shard: Shard) -> Self {
        Self { shard, dealt: HashSet::new(), advancing: HashSet::new() }
    }

    /// Takes in all that the lenses propose for a page, tried or not.
    pub fn note(&mut self, page: &Observation, probes: &[(Keys, Probe)], is_common_ground: bool) {
        if is_common_ground {
            self.dealt.extend(probes.iter().map(|(keys, probe)| lot(page, keys, probe)));
        }
        let advances =
            |(_, probe): &&(Keys, Probe)| probe.intent == "use" && probe.cites.iter().any(|id| carries_on(page, *id));
        let best =
            probes.iter().filter(advances).rev().max_by(|one, other| one.1.priority.total_cmp(&other.1.priority));
        self.advancing.extend(best.map(|(keys, _)| keys.key.clone()));
    }

    pub fn holds(&self, page: &Observation, keys: &Keys, probe: &Probe, memory: &PathMemory) -> bool {
        let lot = lot(page, keys, probe);
        !self.dealt.contains(&lot) || self.shard.owns(&lot) || self.is_everyones(page, keys, probe, memory)
    }

    /// Whether other shards take some of the probes that this one saw.
    pub fn is_a_part(&self) -> bool {
        self.dealt.iter().any(|lot| !self.shard.owns(lot))
    }

    /// Whether every shard takes it, so that it leads to common ground.
    pub fn is_everyones(&self, page: &Observation, keys: &Keys, probe: &Probe, memory: &PathMemory) -> bool {
        let is_unseen = |url: &str| memory.count(Tally::Visit, &memory.routes.route_of(url)) == 0;
        let opens_a_route = probe.intent == "use" && probe.destination(page).is_some_and(is_unseen);
        let advances = self.advancing.contains(&keys.key) && memory.count(Tally::Family, &keys.family) == 0;
        (opens_a_route || advances) && self.dealt.contains(&lot(page, keys, probe))
    }
}

fn carries_on(page: &Observation, control: NodeId) -> bool {
    page.flow_of(control).is_some() || page.is_about_any(control, &["proceed"])
}

/// What is dealt out as one. It holds nothing that depends on the app's data, which differs between shards.
fn lot(page: &Observation, keys: &Keys, probe: &Probe) -> String {
    match probe.once_per {
        // The requests to one resource build on each other.
        _ if page.snapshot.operation.is_some() => page.route.split("/{").next().unwrap_or_default().into(),
        OncePer::App => keys.twin.clone(),
        _ => format!("{} {}", page.route, keys.twin),
    }
}
