//! A page as an agent reads it: only what is visible, with a selector on each control that matches nothing else.

use crate::model::page::{Node, NodeId, Observation, States};
use serde_json::Value;
use std::collections::HashMap;

const CONTAINERS: &[&str] =
    &["nav", "main", "header", "footer", "aside", "form", "dialog", "table", "tr", "li", "fieldset"];
const SHOWN_ATTRIBUTES: &[&str] =
    &["type", "name", "href", "placeholder", "aria-label", "alt", "role", "widget", "caption", "drags", "drops"];
const NAMING_ATTRIBUTES: &[&str] = &["data-testid", "data-test", "data-cy", "data-qa", "id", "name"];
const SHOWN_STATES: &[(&str, States)] = &[
    ("disabled", States::DISABLED),
    ("required", States::REQUIRED),
    ("checked", States::CHECKED),
    ("invalid", States::INVALID),
    ("covered", States::COVERED),
];
const MOST_OPTIONS: usize = 20;
/// A menu that takes more comes after the content, which a reply that is cut must still have.
const LONG_MENU: usize = 1000;

/// One frame of a page.
pub struct Outline<'p> {
    page: &'p Observation,
    root: NodeId,
    /// The nodes that each selector matches.
    matches: HashMap<String, Vec<NodeId>>,
}

impl<'p> Outline<'p> {
    /// `frame` is the handle of a frame's element.
    pub fn of(page: &'p Observation, frame: Option<u32>) -> Self {
        let root = page.ids().find(|id| Some(page.node(*id).handle) == frame).map_or(0, |owner| owner + 1);
        let mut outline = Self { page, root, matches: HashMap::new() };
        for id in outline.nodes() {
            let node = page.node(id);
            let classes = node
                .attribute("class")
                .unwrap_or_default()
                .split_whitespace()
                .skip(1)
                .map(|class| format!("{}.{class}", node.tag));
            for selector in selectors_for(node).into_iter().chain(classes) {
                outline.matches.entry(selector).or_default().push(id);
            }
        }
        outline
    }

    fn nodes(&self) -> Vec<NodeId> {
        let (page, end) = (self.page, if self.page.has(self.root) { self.page.subtree(self.root).end } else { 0 });
        let next = |id: &NodeId| {
            Some(if page.node(*id).tag == "iframe" { page.subtree(*id).end } else { id + 1 }).filter(|id| *id < end)
        };
        std::iter::successors(Some(self.root).filter(|id| *id < end), next).collect()
    }

    pub fn selector(&self, id: NodeId) -> String {
        let candidates = selectors_for(self.page.node(id));
        let matches = |selector: &String| self.matches.get(selector).map_or(&[][..], Vec::as_slice);
        let Some(best) = candidates.iter().min_by_key(|it| matches(it).len()) else { return String::new() };
        match matches(best) {
            [_] => best.clone(),
            several => format!("{best} >> nth={}", several.iter().position(|it| *it == id).unwrap_or(0)),
        }
    }

    /// The controls that a selector which missed may have meant.
    pub fn nearest(&self, missed: &str, most: usize) -> Vec<String> {
        let gist = |text: &str| {
            text.to_lowercase()
                .replace("role=", "")
                .replace("name=", "")
                .replace("text=", "")
                .replace(|c: char| !c.is_alphanumeric(), "")
        };
        let wanted = gist(missed);
        let closeness = |id: NodeId| {
            let texts = selectors_for(self.page.node(id)).into_iter().chain([self.page.label(id)]);
            texts.map(|text| strsim::sorensen_dice(&gist(&text), &wanted)).fold(0.0, f64::max)
        };
        let is_a_control = |id: &NodeId| self.page.node(*id).is(States::CONTROL) && self.page.node(*id).is_reachable();
        let mut ranked: Vec<_> = self.nodes().into_iter().filter(is_a_control).map(|id| (closeness(id), id)).collect();
        ranked.sort_by(|first, second| second.0.total_cmp(&first.0));
        ranked
            .into_iter()
            .take(most)
            .map(|(_, id)| format!("{}  ({})", self.selector(id), self.page.label(id)))
            .collect()
    }

    /// Of the whole frame, or of the element with a handle.
    pub fn text(&self, within: Option<u32>) -> String {
        let mut text = String::new();
        let start = self.page.ids().find(|id| Some(self.page.node(*id).handle) == within).unwrap_or(self.root);
        if !self.page.has(start) {
            return text;
        }
        let parts = self.parts_out_of_turn(start);
        let write_all = |parts: &[(NodeId, bool)], is_first: bool, text: &mut String| {
            parts.iter().filter(|it| it.1 == is_first).for_each(|it| self.write(it.0, 0, &[], text));
        };
        write_all(&parts, true, &mut text);
        self.write(start, 0, &Vec::from_iter(parts.iter().map(|it| it.0)), &mut text);
        write_all(&parts, false, &mut text);
        text
    }

    /// The open dialogs, which come first, and the long menus. Each says whether it is a dialog.
    fn parts_out_of_turn(&self, start: NodeId) -> Vec<(NodeId, bool)> {
        let (page, all) = (self.page, self.page.subtree(start));
        let first = |is_it: &dyn Fn(&Node) -> bool| {
            all.clone().find(|id| is_it(page.node(*id)) && page.node(*id).is_reachable())
        };
        let (main, heading) = (first(&|it| it.role == "main"), first(&|it| it.tag == "h1"));
        let (mut parts, mut id) = (Vec::new(), start + 1);
        while id < all.end {
            let (node, inside) = (page.node(id), page.subtree(id));
            let is_apart = match main {
                Some(main) if inside.contains(&main) => false,
                Some(main) if !page.subtree(main).contains(&id) => true,
                _ => {
                    matches!(node.role.as_str(), "navigation" | "banner" | "complementary")
                        || heading.is_some_and(|it| inside.end <= it)
                }
            };
            let is_long = || {
                let mut text = String::new();
                self.write(id, 0, &[], &mut text);
                text.len() > LONG_MENU
            };
            let is_a_dialog = node.is_a_dialog() && node.is(States::VISIBLE);
            parts.extend((is_a_dialog || (is_apart && is_long())).then_some((id, is_a_dialog)));
            id = if is_a_dialog || is_apart || node.tag == "iframe" { inside.end } else { id + 1 };
        }
        parts
    }

    fn write(&self, id: NodeId, depth: usize, left_out: &[NodeId], text: &mut String) {
        let (page, node) = (self.page, self.page.node(id));
        let line = |text: &mut String, content: &str| {
            if !content.trim().is_empty() {
                *text += &format!("{:depth$}{}\n", "", content.trim());
            }
        };
        let stands_out =
            |it: NodeId| is_operated(page.node(it)) || matches!(page.node(it).tag.as_str(), "iframe" | "img");
        let is_a_leaf = matches!(node.tag.as_str(), "select" | "iframe")
            || !page.subtree(id).skip(1).any(|it| stands_out(it) && page.node(it).tag != "img");
        let is_kept = stands_out(id)
            || CONTAINERS.contains(&node.tag.as_str())
            || matches!(node.role.as_str(), "heading" | "alert" | "status" | "dialog");
        let is_one_line = is_a_leaf
            && (stands_out(id)
                || node.tag == "tr"
                || page.children(id).all(|it| page.node(it).is(States::INLINE) && !stands_out(it)));
        match (is_kept, is_one_line) {
            _ if left_out.contains(&id) => {}
            _ if !page.subtree(id).take(3).any(|it| page.node(it).is_reachable())
                || (is_a_leaf && !stands_out(id) && node.tag == "li" && page.text(id, 1).is_empty()) => {}
            (true, true) if matches!(node.tag.as_str(), "input" | "img") => line(text, &self.opening(id)),
            (true, true) => line(text, &format!("{}{}</{}>", self.opening(id), self.content(id), node.tag)),
            (false, true) => line(text, &self.content(id)),
            (_, false) => {
                let inner = depth + usize::from(is_kept);
                line(text, &if is_kept { self.opening(id) + &escaped(&node.text) } else { escaped(&node.text) });
                for child in page.children(id) {
                    self.write(child, inner, left_out, text);
                    line(text, &escaped(&page.node(child).tail));
                }
                line(text, &if is_kept { format!("</{}>", node.tag) } else { String::new() });
            }
        }
    }

    fn opening(&self, id: NodeId) -> String {
        let node = self.page.node(id);
        let mut parts = vec![node.tag.clone()];
        let attributes = SHOWN_ATTRIBUTES.iter().filter_map(|name| Some((*name, node.attribute(name)?)));
        let label = Some(("label", node.name.as_str()))
            .filter(|_| node.tag == "input" || node.is(States::FIELD))
            .filter(|(_, name)| attributes.clone().all(|(_, value)| value != *name));
        let pairs = attributes
            .chain(label)
            .chain(node.value.as_deref().map(|value| ("value", value)))
            .filter(|(_, value)| !value.is_empty());
        parts.extend(
            pairs.map(|(name, value)| {
                format!("{name}=\"{}\"", escaped(&format!("{value:.120}")).replace('"', "&quot;"))
            }),
        );
        parts.extend(SHOWN_STATES.iter().filter(|(_, state)| node.is(*state)).map(|(name, _)| name.to_string()));
        parts.extend((is_operated(node) || node.tag == "iframe").then(|| format!("selector='{}'", self.selector(id))));
        format!("<{}>", parts.join(" "))
    }

    fn content(&self, id: NodeId) -> String {
        let page = self.page;
        let options = page
            .subtree(id)
            .filter(|it| page.node(*it).tag == "option")
            .take(MOST_OPTIONS)
            .map(|it| page.node(it).name.clone());
        let parts = match page.node(id).tag.as_str() {
            "select" => options.collect(),
            "iframe" => Vec::new(),
            _ => Vec::from_iter(page.lines(Some(id)).into_iter().map(|line| line.text)),
        };
        escaped(&parts.join(" | "))
    }
}

fn is_operated(node: &Node) -> bool {
    node.is(States::CONTROL) || node.tag == "input" || node.attribute("drags").or(node.attribute("drops")).is_some()
}

/// The most stable first.
fn selectors_for(node: &Node) -> Vec<String> {
    // A selector is shown between apostrophes, and must not look like a tag.
    let is_plain = |text: &&str| {
        !text.is_empty()
            && text.len() < 80
            && !text.contains(['\'', '<', '\n'])
            && !text.contains(crate::model::http::MASK)
    };
    let is_a_word = |text: &str| {
        text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    let by_attribute = |name: &&str| {
        let value = node.attribute(name).filter(is_plain)?;
        let is_generated = value.contains(':') || value.matches(|c: char| c.is_ascii_digit()).count() > 3;
        match *name {
            "id" | "name" if is_generated => None,
            "id" if is_a_word(value) => Some(format!("#{value}")),
            "name" | "href" => Some(format!("{}[{name}={}]", node.tag, Value::from(value))),
            _ => Some(format!("[{name}={}]", Value::from(value))),
        }
    };
    let name =
        Some(node.name.as_str()).filter(|name| is_plain(name) && !node.role.is_empty() && node.is(States::VISIBLE));
    let by_role = name.map(|name| format!("role={}[name={}s]", node.role, Value::from(name)));
    let by_class = is_a_word(node.first_class()).then(|| format!("{}.{}", node.tag, node.first_class()));
    NAMING_ATTRIBUTES
        .iter()
        .filter_map(by_attribute)
        .chain(by_role)
        .chain(by_attribute(&"href"))
        .chain(by_class)
        .chain([node.tag.clone()])
        .collect()
}

fn escaped(text: &str) -> String {
    text.replace('<', "&lt;").replace('\n', " ")
}
