//! The pages that a run visited, as a tree of how each was first reached.

use crate::findings::store::log::Step;
use crate::model::page::route_of;
use indexmap::IndexMap;
use serde::Serialize;

/// Where a page stands in the drawing, in rows and columns.
#[derive(Clone, Default, Serialize)]
pub struct MapNode {
    route: String,
    row: usize,
    column: usize,
    /// The row of the page that it was first reached from.
    parent_row: Option<usize>,
    steps: usize,
    findings: Vec<String>,
    #[serde(skip)]
    parent: Option<usize>,
}

pub fn draw(steps: &[Step]) -> Vec<MapNode> {
    let mut nodes: IndexMap<String, MapNode> = IndexMap::new();
    for step in steps.iter().filter(|step| !step.ends_at.is_empty()) {
        let mut reach = |url: &str, parent| {
            let entry = nodes.entry(route_of(url));
            let (index, route) = (entry.index(), entry.key().clone());
            entry.or_insert(MapNode { route, parent, ..MapNode::default() });
            index
        };
        let from = reach(&step.place, None);
        let to = reach(&step.ends_at, Some(from));
        nodes[from].steps += 1;
        let new: Vec<_> =
            step.leads_to.iter().filter(|id| nodes.values().all(|it| !it.findings.contains(id))).cloned().collect();
        nodes[to].findings.extend(new);
    }
    let mut drawn: Vec<MapNode> = Vec::new();
    let children = |parent| Vec::from_iter((0..nodes.len()).rev().filter(|index| nodes[*index].parent == parent));
    let mut pending: Vec<_> = children(None).into_iter().map(|index| (index, None)).collect();
    while let Some((index, parent_row)) = pending.pop() {
        let (row, column) = (drawn.len(), parent_row.map_or(0, |row: usize| drawn[row].column + 1));
        drawn.push(MapNode { row, column, parent_row, ..nodes[index].clone() });
        pending.extend(children(Some(index)).into_iter().map(|child| (child, Some(row))));
    }
    drawn
}
