//! Which pages are only reached through an app's settings, administration or help. Their records are seldom what the
//! app is for, so they are tested after the others.

use std::collections::HashMap;

use crate::model::action::Action;
use crate::model::page::Observation;
use crate::model::probe::{Probe, Trail};

const SIDE_TOPICS: &[&str] = &["account", "admin", "help", "settings"];

#[derive(Default)]
pub struct SidePages {
    /// For each route that a step has led to, whether all such steps were on the side.
    routes: HashMap<String, bool>,
}

impl SidePages {
    pub fn note_step(&mut self, trail: &Trail, is_on_the_side: bool) {
        self.routes.entry(trail.first().route.clone()).or_default();
        *self.routes.entry(trail.last().route.clone()).or_insert(true) &=
            is_on_the_side || trail.first().route == trail.last().route;
    }

    /// `opener` is the click that brought the probe up. Only names count, since a whole app may lie under `/admin`.
    pub fn hold(&self, page: &Observation, probe: &Probe, opener: Option<&Action>) -> bool {
        let is_on_the_side = |name: &str| {
            let topics = page.lexicon.concepts(name);
            SIDE_TOPICS.iter().any(|it| topics.contains(*it))
        };
        let menu = opener.and_then(|it| it.target.as_ref()?.description());
        self.routes.get(&page.route) == Some(&true)
            || is_on_the_side(&page.node(probe.target()).name)
            || menu.is_some_and(|it| is_on_the_side(&it.name))
    }
}
