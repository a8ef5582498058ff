//! A snapshot with its structure worked out.

use super::css::Document;
use super::{Form, Group, Node, NodeId, Snapshot, States, digest, route_of};
use crate::model::http::Request;
use crate::model::lexicon::{Concepts, Lexicon};
use crate::model::record::View;
use crate::model::role::Role;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub struct Observation {
    pub snapshot: Snapshot,
    pub identity: Role,
    pub lexicon: Arc<Lexicon>,
    pub route: String,
    /// For each node, the position after its last descendant.
    ends: Vec<NodeId>,
    pub(in crate::model) derived: Derived,
}

/// Worked out on first use, since most observations are only passed through.
#[derive(Default)]
pub(in crate::model) struct Derived {
    pub state: OnceLock<String>,
    pub topics: OnceLock<Concepts>,
    pub control_topics: Vec<OnceLock<Concepts>>,
    pub titles: Vec<OnceLock<String>>,
    pub wordings: Vec<OnceLock<(String, String)>>,
    pub by_name: OnceLock<HashMap<String, Vec<NodeId>>>,
    pub groups: OnceLock<(Vec<Group>, Vec<bool>)>,
    pub forms: OnceLock<Vec<Form>>,
    pub marks: OnceLock<Vec<(NodeId, String)>>,
    /// By the marks of a record.
    pub views: parking_lot::Mutex<HashMap<String, Vec<(View, NodeId)>>>,
    pub document: OnceLock<parking_lot::Mutex<Document>>,
}

impl Observation {
    pub fn new(mut snapshot: Snapshot, identity: Role, lexicon: Arc<Lexicon>) -> Self {
        let mut ends: Vec<_> = (1..=snapshot.nodes.len()).collect();
        for (id, node) in snapshot.nodes.iter_mut().enumerate().rev() {
            // The page can tamper with the script that reads it, so the tree is not taken on trust.
            node.parent = node.parent.filter(|parent| *parent < id);
            if let Some(parent) = node.parent {
                ends[parent] = ends[parent].max(ends[id]);
            }
        }
        let derived = Derived {
            control_topics: vec![OnceLock::new(); ends.len()],
            titles: vec![OnceLock::new(); ends.len()],
            wordings: vec![OnceLock::new(); ends.len()],
            ..Derived::default()
        };
        let route = snapshot.operation.as_ref().map_or_else(|| route_of(&snapshot.url), |it| it.route.clone());
        Self { route, snapshot, identity, lexicon, ends, derived }
    }

    /// The next observation of the same tab, with the changes that only a comparison shows.
    pub fn followed_by(&self, mut next: Snapshot, identity: Role) -> Self {
        let before = &self.snapshot;
        let shown = |snapshot: &Snapshot| {
            let visible = snapshot.nodes.iter().filter(|node| node.is(States::VISIBLE) && !node.is(States::ON_HOVER));
            visible.map(|node| node.handle).collect::<Vec<_>>()
        };
        let values = |snapshot: &Snapshot| -> HashMap<_, _> {
            let fields = snapshot.nodes.iter().filter(|node| node.is(States::FIELD));
            fields.map(|node| (node.handle, (node.value.clone(), node.is(States::CHECKED)))).collect()
        };
        let differences = [
            ("document", before.document != next.document),
            ("url", before.url.trim_end_matches('#') != next.url.trim_end_matches('#')),
            ("storage", before.storage != next.storage),
            ("value", values(before) != values(&next)),
            ("style", shown(before) != shown(&next)),
        ];
        next.changes.extend(differences.into_iter().filter(|(_, differs)| *differs).map(|(name, _)| name.to_string()));
        Self::new(next, identity, self.lexicon.clone())
    }

    /// This page, with the answers to direct requests as all that happened.
    pub fn answered(&self, requests: Vec<Request>, sender: Role) -> Self {
        let snapshot = Snapshot { requests, changes: Vec::new(), events: Vec::new(), ..self.snapshot.clone() };
        Self::new(snapshot, sender, self.lexicon.clone())
    }

    /// A later reading of this page, as if it had been made in this one's place.
    pub fn reread_as(&self, later: &Self) -> Self {
        let (earlier, mut merged) = (&self.snapshot, later.snapshot.clone());
        // Leaving the field is our doing, not the action's.
        merged.changes.retain(|change| change != "focus" && !earlier.changes.contains(change));
        merged.changes.extend(earlier.changes.iter().cloned());
        merged.events.splice(..0, earlier.events.iter().cloned());
        merged.requests.splice(..0, earlier.requests.iter().cloned());
        Self::new(merged, later.identity, self.lexicon.clone())
    }

    pub fn url(&self) -> &str {
        &self.snapshot.url
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.snapshot.nodes[id]
    }

    pub fn has(&self, id: NodeId) -> bool {
        id < self.ends.len()
    }

    pub fn ids(&self) -> Range<NodeId> {
        0..self.ends.len()
    }

    /// A node and its descendants.
    pub fn subtree(&self, id: NodeId) -> Range<NodeId> {
        id..self.ends[id]
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let within = move |child: NodeId| Some(child).filter(|child| *child < self.ends[id]);
        std::iter::successors(within(id + 1), move |child| within(self.ends[*child]))
    }

    /// A node and those around it, nearest first.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |id| self.node(*id).parent)
    }

    pub fn with_handle(&self, handle: u32) -> Option<NodeId> {
        self.ids().find(|id| self.node(*id).handle == handle)
    }

    pub fn controls(&self, within: Range<NodeId>) -> impl Iterator<Item = NodeId> {
        within.filter(|id| self.node(*id).is(States::CONTROL) && self.node(*id).is_reachable())
    }

    /// The controls that nothing covers and that say "cancel" or "close".
    pub fn closers(&self) -> impl Iterator<Item = NodeId> {
        let closes = |id: &NodeId| !self.node(*id).is(States::COVERED) && self.is_about_any(*id, &["cancel"]);
        self.controls(self.ids()).filter(closes)
    }

    pub fn closer_of_a_dialog(&self) -> Option<NodeId> {
        self.closers().find(|id| self.region(*id) == "dialog" && self.node(*id).is(States::VISIBLE))
    }

    /// The landmark around a node, or an empty string.
    pub fn region(&self, id: NodeId) -> &'static str {
        let landmark = |id| match self.node(id).role.as_str() {
            _ if self.node(id).is_a_dialog() => Some("dialog"),
            "contentinfo" => Some("contentinfo"),
            "navigation" | "menubar" => Some("navigation"),
            "banner" => Some("banner"),
            "main" => Some("main"),
            _ => None,
        };
        let around: Vec<_> = self.lineage(id).filter_map(landmark).collect();
        // A menu in the footer is still the footer.
        around
            .iter()
            .find(|it| matches!(**it, "dialog" | "contentinfo"))
            .or(around.first())
            .copied()
            .unwrap_or_default()
    }

    /// Equal for pages that differ only in their data: the route, the identity, and which kinds of control there are.
    pub fn state(&self) -> &str {
        self.derived.state.get_or_init(|| {
            let is_passing =
                |id: NodeId| self.lineage(id).any(|it| matches!(self.node(it).role.as_str(), "status" | "alert"));
            let usable = self.controls(self.ids()).filter(|id| !self.node(*id).is(States::COVERED) && !is_passing(*id));
            let kinds: BTreeSet<_> = usable.map(|id| self.kind_of_control(id)).collect();
            format!("{} {} #{}", self.route, self.identity, digest(&format!("{kinds:?}"), 6))
        })
    }

    fn kind_of_control(&self, id: NodeId) -> String {
        let node = self.node(id);
        let path: Vec<_> = self.lineage(id).take(4).map(|it| self.node(it).tag.as_str()).collect();
        let purpose = match self.item_of(id) {
            None if node.is(States::FIELD) || node.role == "button" => self.hint(id),
            _ => String::new(),
        };
        format!("{} {} {}", path.join("<"), node.input_type(), super::without_digits(&purpose))
    }

    /// The node of this page that stands where `id` stood on `other`.
    pub fn counterpart(&self, other: &Self, id: NodeId) -> Option<NodeId> {
        if std::ptr::eq(self, other) {
            return Some(id);
        }
        let same =
            self.with_handle(other.node(id).handle).filter(|_| self.snapshot.document == other.snapshot.document);
        same.or_else(|| self.find(&other.describe(id)))
    }

    /// The status that the page itself was answered with, if that is an error.
    pub fn error_status(&self) -> Option<u16> {
        let is_its_own = |it: &&Request| it.kind == "document" && it.url == self.url();
        self.snapshot.requests.iter().filter(is_its_own).find_map(|it| it.status.filter(|status| *status >= 400))
    }

    pub fn changed(&self, what: &str) -> bool {
        self.snapshot.changes.iter().any(|change| change == what)
    }

    /// Whether the action that led here changed the app's data, on the server or in the browser's storage.
    pub fn follows_a_write(&self) -> bool {
        let stored = self.changed("storage") && !self.changed("document");
        stored || self.snapshot.requests.iter().any(|request| request.own && request.is_write() && request.succeeded())
    }
}
