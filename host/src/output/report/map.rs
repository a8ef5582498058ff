//! The pages that a run opened, as a tree of how each was first come to, and the API's endpoints with findings.

use crate::findings::store::StoredRun;
use crate::findings::store::pages::Pages;
use crate::model::page::route_of;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use std::collections::HashMap;

/// A deeper one would leave no room on a phone.
const DEEPEST: usize = 5;

#[derive(Serialize)]
pub struct Map {
    pages: Vec<Place>,
    api: Vec<Place>,
}

#[derive(Serialize)]
struct Place {
    route: String,
    depth: usize,
    /// Those that started or ended there.
    steps: usize,
    findings: Vec<String>,
}

impl Map {
    pub fn of(run: &StoredRun, pages: &Pages) -> Self {
        let mut findings: IndexMap<String, Vec<String>> = IndexMap::new();
        for finding in run.findings.iter().filter(|it| !it.repro.repro.is_empty()) {
            findings.entry(route_of(&finding.place)).or_default().push(finding.id.clone());
        }
        let mut steps: HashMap<String, usize> = HashMap::new();
        for step in &run.steps {
            let routes = [&step.place, &step.ends_at].into_iter().filter(|it| !it.is_empty()).map(|it| route_of(it));
            IndexSet::<_>::from_iter(routes).into_iter().for_each(|route| *steps.entry(route).or_default() += 1);
        }
        let mut children: HashMap<Option<&String>, Vec<&String>> = HashMap::new();
        for (at, page) in pages.all.values().enumerate().filter(|(_, it)| it.opened) {
            let parent = page
                .from
                .as_ref()
                .filter(|it| pages.all.get_full(*it).is_some_and(|(index, _, it)| index < at && it.opened));
            children.entry(parent).or_default().push(&page.route);
        }
        let below =
            |parent, depth: usize| children.get(&parent).into_iter().flatten().rev().map(move |it| (*it, depth));
        let place = |route: String, depth: usize, findings| Place {
            steps: steps.get(&route).copied().unwrap_or(0),
            route,
            depth: depth.min(DEEPEST),
            findings,
        };
        let (mut drawn, mut pending) = (Vec::new(), Vec::from_iter(below(None, 0)));
        while let Some((route, depth)) = pending.pop() {
            drawn.push(place(route.clone(), depth, findings.shift_remove(route).unwrap_or_default()));
            pending.extend(below(Some(route), depth + 1));
        }
        Self { pages: drawn, api: findings.into_iter().map(|(route, ids)| place(route, 0, ids)).collect() }
    }
}
