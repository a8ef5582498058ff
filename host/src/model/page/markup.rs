//! A snapshot from plain HTML, so that lenses, oracles and the loop can be tested with no browser.
//!
//! There is no layout and no script here: tags and attributes alone decide what is visible, inline or a control.
//! A `style` attribute stands for the computed style, and `rect="X Y WIDTH HEIGHT"` for the box. A `widget`
//! attribute makes any element a field.

use super::{Node, NodeId, Snapshot, States};
use regex::Regex;
use scraper::{ElementRef, Html};
use std::sync::LazyLock;
use url::Url;

static SPACES: LazyLock<Regex> = LazyLock::new(|| Regex::new("[ \t\r\n]+").expect("the pattern is fixed"));
const INLINE: &[&str] = &["a", "b", "del", "em", "i", "img", "label", "s", "small", "span", "strong", "sub", "sup"];
const ROLES: &[(&str, &[&str])] = &[
    ("banner", &["header"]),
    ("button", &["button", "summary"]),
    ("combobox", &["select"]),
    ("contentinfo", &["footer"]),
    ("dialog", &["dialog"]),
    ("heading", &["h1", "h2", "h3", "h4", "h5", "h6"]),
    ("listitem", &["li"]),
    ("main", &["main"]),
    ("navigation", &["nav"]),
    ("row", &["tr"]),
    ("textbox", &["textarea"]),
];
const ATTRIBUTE_STATES: &[(&str, States)] = &[
    ("checked", States::CHECKED),
    ("disabled", States::DISABLED),
    ("readonly", States::READ_ONLY),
    ("required", States::REQUIRED),
    ("selected", States::SELECTED),
    ("aria-current", States::SELECTED),
    ("aria-selected", States::SELECTED),
    ("onclick", States::CONTROL),
    ("aria-invalid", States::INVALID),
    ("broken", States::BROKEN),
];

impl Snapshot {
    pub fn from_html(url: &Url, html: &str) -> Self {
        let document = Html::parse_document(html);
        let named = |tag: &str| document.root_element().descendent_elements().find(|it| it.value().name() == tag);
        let title = named("title").map(words).unwrap_or_default();
        let mut snapshot =
            Self { url: url.to_string(), title, viewport: (1280, 720), settled: true, ..Self::default() };
        // Each page is a document of its own, so that its elements are matched by what they are and not by position.
        snapshot.document = super::digest(html, 8);
        if let Some(body) = named("body") {
            snapshot.add(url, body, None, States::VISIBLE);
        }
        snapshot
    }

    fn add(&mut self, url: &Url, element: ElementRef, parent: Option<NodeId>, inherited: States) {
        let id = self.nodes.len();
        let style = element.attr("style").map(|style| {
            self.styles.push(style.into());
            self.styles.len() - 1
        });
        let sides: Vec<_> =
            element.attr("rect").unwrap_or_default().split(' ').filter_map(|it| it.parse().ok()).collect();
        let rect = sides.try_into().unwrap_or_default();
        self.nodes.push(Node { handle: id as u32, parent, style, rect, ..describe(url, element, inherited) });
        let passed_on = self.nodes[id].states & (States::VISIBLE | States::STRUCK_OUT);
        let mut previous: Option<NodeId> = None;
        for child in element.children() {
            if let Some(text) = child.value().as_text() {
                let node = &mut self.nodes[previous.unwrap_or(id)];
                let slot = if previous.is_some() { &mut node.tail } else { &mut node.text };
                slot.push_str(&SPACES.replace_all(text, " "));
            } else if let Some(child) =
                ElementRef::wrap(child).filter(|it| !matches!(it.value().name(), "script" | "style"))
            {
                previous = Some(self.nodes.len());
                self.add(url, child, Some(id), passed_on);
            }
        }
    }
}

fn describe(url: &Url, element: ElementRef, mut states: States) -> Node {
    let (tag, kind) = (element.value().name(), element.attr("type").unwrap_or_default());
    let role = role_of(element);
    let is_native = matches!(tag, "input" | "select" | "textarea") && role != "button";
    let is_toggle = matches!(role, "checkbox" | "radio" | "switch");
    let is_field = is_native || is_toggle || element.attr("widget").is_some();
    let is_set = |name: &str| element.attr(name).is_some_and(|value| value != "false" || !name.starts_with("aria-"));
    states.extend(ATTRIBUTE_STATES.iter().filter(|(name, _)| is_set(name)).map(|(_, state)| *state));
    states.set(States::FIELD, is_field);
    states.set(States::INLINE, INLINE.contains(&tag));
    states.set(
        States::CONTROL,
        states.contains(States::CONTROL) || is_field || matches!(role, "button" | "link" | "tab"),
    );
    states.set(States::STRUCK_OUT, states.contains(States::STRUCK_OUT) || matches!(tag, "s" | "del"));
    states
        .set(States::VISIBLE, states.contains(States::VISIBLE) && element.attr("hidden").is_none() && kind != "hidden");
    let option_value = |option: ElementRef| option.attr("value").map_or_else(|| words(option), Into::into);
    let value = match tag {
        "option" => Some(option_value(element)),
        "select" => element
            .child_elements()
            .find(|it| it.attr("selected").is_some())
            .or(element.child_elements().next())
            .map(option_value),
        "textarea" => Some(words(element)),
        _ => (is_field && !is_toggle).then(|| option_value(element)),
    };
    let is_named = states.contains(States::CONTROL) || role == "heading" || tag == "option";
    Node {
        tag: tag.into(),
        role: role.into(),
        name: if is_named { name_of(element, is_field) } else { String::new() },
        value,
        href: element.attr("href").filter(|href| *href != "#").and_then(|href| url.join(href).ok()).map(Into::into),
        states,
        attributes: element.value().attrs().map(|(name, value)| (name.into(), value.into())).collect(),
        ..Node::default()
    }
}

fn role_of<'a>(element: ElementRef<'a>) -> &'a str {
    let tag = element.value().name();
    element.attr("role").unwrap_or_else(|| match (tag, element.attr("type").unwrap_or_default()) {
        ("a", _) if element.attr("href").is_some() => "link",
        ("input", "submit" | "button" | "reset") => "button",
        ("input", kind @ ("checkbox" | "radio")) => kind,
        ("input", "number") => "spinbutton",
        ("input", _) => "textbox",
        _ => ROLES.iter().find(|(_, tags)| tags.contains(&tag)).map_or("", |(role, _)| role),
    })
}

fn name_of(element: ElementRef, is_field: bool) -> String {
    let is_its_label = |label: &ElementRef| {
        let is_for_it = label.attr("for").is_some() && label.attr("for") == element.attr("id");
        label.value().name() == "label" && (is_for_it || label.descendent_elements().any(|it| it == element))
    };
    let own_words =
        |label: ElementRef| label.children().filter_map(|it| it.value().as_text()).map(|it| it.trim()).collect();
    let label = || element.tree().nodes().filter_map(ElementRef::wrap).find(is_its_label).map(own_words);
    let content = || Some(words(element)).filter(|text| !text.is_empty()).or(element.attr("value").map(Into::into));
    let attribute = |name| element.attr(name).map(ToString::to_string);
    attribute("aria-label")
        .or_else(|| if is_field { label() } else { content() })
        .or_else(|| attribute("placeholder"))
        .unwrap_or_default()
}

fn words(element: ElementRef) -> String {
    element.text().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}
