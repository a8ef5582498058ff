//! CSS selectors over a recorded page.

use super::{Node, NodeId, Observation, Snapshot, States};
use html5ever::{Attribute, LocalName, QualName, ns};
use parking_lot::Mutex;
use scraper::node::{Element, Text};
use scraper::{ElementRef, Html, Selector};

/// Live state has no attribute of its own, so these pseudo-classes are rewritten to ones that we add.
const LIVE_STATES: &[(&str, Holds)] = &[
    ("visible", |node, _| node.is(States::VISIBLE)),
    ("checked", |node, _| node.is(States::CHECKED)),
    ("disabled", |node, _| node.is(States::DISABLED)),
    ("focus", |node, _| node.is(States::FOCUSED)),
    ("clipped", |_, style| style.contains("clipped:")),
];

/// Of a node and its style.
type Holds = fn(&Node, &str) -> bool;

pub(in crate::model) struct Document {
    html: Html,
    /// By our node id.
    elements: Vec<ego_tree::NodeId>,
}

impl Document {
    fn new(snapshot: &Snapshot) -> Self {
        let mut html = Html::new_document();
        let root = html.tree.root_mut().append(element(&Node { tag: "html".into(), ..Node::default() }, "")).id();
        let mut elements: Vec<ego_tree::NodeId> = Vec::with_capacity(snapshot.nodes.len());
        for node in &snapshot.nodes {
            let mut parent =
                html.tree.get_mut(node.parent.map_or(root, |id| elements[id])).expect("added before its children");
            let mut added = parent.append(element(node, snapshot.style_of(node)));
            if !node.text.is_empty() {
                added.append(scraper::Node::Text(Text { text: node.text.as_str().into() }));
            }
            elements.push(added.id());
        }
        Self { html, elements }
    }
}

fn element(node: &Node, style: &str) -> scraper::Node {
    let attribute = |name: &str, value: &str| Attribute {
        name: QualName::new(None, ns!(), LocalName::from(name)),
        value: value.into(),
    };
    let live = LIVE_STATES
        .iter()
        .filter(|(_, holds)| holds(node, style))
        .map(|(name, _)| attribute(&format!("live-{name}"), ""));
    let attributes = node.attributes.iter().map(|(name, value)| attribute(name, value)).chain(live).collect();
    scraper::Node::Element(Element::new(QualName::new(None, ns!(html), LocalName::from(node.tag.as_str())), attributes))
}

impl Observation {
    /// The nodes that match, among the descendants of `within` or in the whole page.
    pub fn select(&self, css: &str, within: Option<NodeId>) -> Result<Vec<NodeId>, String> {
        let rewritten = LIVE_STATES
            .iter()
            .fold(css.to_string(), |css, (name, _)| css.replace(&format!(":{name}"), &format!("[live-{name}]")));
        let selector =
            Selector::parse(&rewritten).map_err(|_| format!("`{css}` is not a CSS selector that can be used here"))?;
        let document = self.derived.document.get_or_init(|| Mutex::new(Document::new(&self.snapshot))).lock();
        let matches = |id: &NodeId| {
            document
                .html
                .tree
                .get(document.elements[*id])
                .and_then(ElementRef::wrap)
                .is_some_and(|it| selector.matches(&it))
        };
        Ok(within.map_or(self.ids(), |id| id + 1..self.subtree(id).end).filter(matches).collect())
    }
}
