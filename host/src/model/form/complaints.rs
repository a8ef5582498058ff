//! What an app says is wrong with a form, and which field it means. Looks and position tell, in any language.

use super::field::{Field, Kind};
use super::gist;
use crate::model::mark::marks_in;
use crate::model::page::{Form, Line, NodeId, Observation, States};
use serde_json::Value;
use std::collections::HashSet;

/// What developers call the style of an error.
const ERROR_STYLES: &[&str] = &["error", "invalid", "danger", "destructive", "negative"];
const LONGEST_MESSAGE: usize = 300;
/// How far above a message its style, and how far above it its field, may be.
const REACH: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Complaint {
    /// The key of the field that it is about.
    pub field: Option<String>,
    pub message: String,
}

/// Reads a form on the page that answered it.
pub struct Complaints<'a> {
    page: &'a Observation,
    container: NodeId,
    fields: Vec<Field<'a>>,
    /// The lines that the form did not start with.
    pub news: Vec<Line>,
}

impl<'a> Complaints<'a> {
    /// `start` is the page before anything was entered, whose lines are no complaints.
    pub fn on(page: &'a Observation, form: Option<&Form>, start: Option<&Observation>) -> Self {
        let known: HashSet<_> = start.into_iter().flat_map(|it| it.lines(None)).map(|line| line.text).collect();
        let is_a_message = |line: &Line| {
            let is_a_value = |id: NodeId| page.node(id).states.intersects(States::FIELD | States::VOLATILE);
            line.text.matches(char::is_alphabetic).count() > 1
                && line.text.chars().count() < LONGEST_MESSAGE
                && !page.lineage(line.node).any(is_a_value)
        };
        let news = page.lines(None).into_iter().filter(|it| !known.contains(&it.text) && is_a_message(it)).collect();
        let fields = form.map(|form| page.fields_of(form)).unwrap_or_default();
        Self { page, container: form.map_or(0, |it| it.container), fields, news }
    }

    /// What the browser, the server or the page's styles mark as an error.
    pub fn certain(&self) -> Vec<Complaint> {
        let mut all = Vec::new();
        // A page may also ask the browser about its fields for reasons of its own.
        let was_sent =
            self.page.changed("document") || self.page.snapshot.requests.iter().any(|it| it.own && it.is_write());
        for event in &self.page.snapshot.events {
            match event.kind.as_str() {
                "invalid-field" if !was_sent => all.extend(self.of_the_browser(&event.text)),
                "dialog" if event.source == "alert" && !self.says_success(&event.text) => {
                    all.extend(self.about_fields_in(&event.text, None));
                }
                _ => {}
            }
        }
        let lines = self.news.iter().filter(|line| self.looks_like_an_error(line));
        all.extend(lines.flat_map(|line| self.about_fields_in(&line.text, Some(line.node))));
        let refused = self.page.snapshot.requests.iter().filter(|it| it.own && it.is_write() && it.status >= Some(400));
        refused.filter_map(|it| it.response_json()).for_each(|body| self.in_json(&body, None, &mut all));
        for field in self.fields.iter().filter(|it| it.node.is(States::INVALID)) {
            if all.iter().all(|it| it.field.as_ref() != Some(&field.key)) {
                let beside =
                    self.news.iter().find(|line| self.field_at(line.node).is_some_and(|it| it.key == field.key));
                all.push(about(field, beside.map_or("it is marked as invalid", |line| &line.text)));
            }
        }
        all
    }

    /// What a plain line says of a field, unless it only repeats the field's value.
    pub fn possible(&self, line: &Line) -> Vec<Complaint> {
        let mut all = self.about_fields_in(&line.text, Some(line.node));
        let is_a_result = |field: &Field| gist(&line.text).ends_with(&gist(field.text())) && !field.is_empty();
        let field_of = |it: &Complaint| self.fields.iter().find(|field| Some(&field.key) == it.field.as_ref());
        all.retain(|it| {
            field_of(it).is_some_and(|field| !is_a_result(field) && gist(&field.label) != gist(&line.text))
        });
        if self.says_success(&line.text) { Vec::new() } else { all }
    }

    pub fn says_success(&self, text: &str) -> bool {
        let concepts = self.page.lexicon.concepts(text);
        let says = |wanted: &[&str]| wanted.iter().any(|it| concepts.contains(*it));
        says(&["success", "stored"]) && !says(&["failure", "error", "negation", "already"])
    }

    /// The event's text is the field's name or id, and the browser's message.
    fn of_the_browser(&self, text: &str) -> Vec<Complaint> {
        let (name, message) = text.split_once(": ").unwrap_or_default();
        let is_named = |field: &&Field| ["name", "id"].iter().any(|it| field.attribute(it) == Some(name));
        let is_marked = |field: &&Field| name.is_empty() && field.node.is(States::INVALID);
        match self.fields.iter().find(is_named).or_else(|| self.fields.iter().find(is_marked)) {
            Some(field) => vec![about(field, message)],
            None => vec![Complaint { field: None, message: text.trim_start_matches(": ").into() }],
        }
    }

    /// Errors come under a field's name, as in `{"errors": {"title": […]}}`, or beside it, as in `{"loc": ["title"]}`.
    fn in_json(&self, value: &Value, around: Option<&Field>, all: &mut Vec<Complaint>) {
        let named = |name: &str| {
            let is_it =
                |own: &str| !name.is_empty() && (gist(own) == gist(name) || own.ends_with(&format!("[{name}]")));
            self.fields.iter().find(|it| is_it(&it.key) || is_it(&it.label) || it.attribute("id").is_some_and(is_it))
        };
        match value {
            Value::Object(object) => {
                let last_text =
                    |it: &Value| it.as_array().and_then(|it| it.last()).unwrap_or(it).as_str().and_then(named);
                let beside = object.values().find_map(last_text).or(around);
                for (key, inner) in object {
                    // Every error has a `title` or a `message` of its own.
                    let is_a_field = !inner.is_string()
                        || !["title", "message", "detail", "type", "status", "code"].contains(&key.as_str());
                    self.in_json(inner, named(key).filter(|_| is_a_field).or(beside), all);
                }
            }
            Value::Array(path) if path.last().and_then(Value::as_str).and_then(named).is_some() => {}
            Value::Array(items) => items.iter().for_each(|item| self.in_json(item, around, all)),
            Value::String(text) if named(text).is_none() && text.chars().count() < LONGEST_MESSAGE => match around {
                Some(field) => all.push(about(field, text)),
                None if text.contains(' ') => all.extend(self.about_fields_in(text, None)),
                None => {}
            },
            _ => {}
        }
    }

    /// One complaint for each field that a message is about, or else one about no field.
    fn about_fields_in(&self, message: &str, node: Option<NodeId>) -> Vec<Complaint> {
        let (said, concepts) = (gist(message), self.page.lexicon.concepts(message));
        let names = |field: &Field| {
            let label = field.label.split(['(', '（', ':']).next().unwrap_or_default();
            [gist(label), gist(&field.key)]
                .into_iter()
                .filter(|it| it.len() > 2 && said.contains(it))
                .max_by_key(String::len)
        };
        let named: Vec<_> = self.fields.iter().filter_map(|field| Some((field, names(field)?))).collect();
        // "Start date" also holds the label "Date".
        let is_part = |name: &String| named.iter().any(|(_, other)| other != name && other.contains(name));
        let by_name = || named.iter().filter(|(_, name)| !is_part(name)).map(|(field, _)| *field).collect();
        let by_value =
            || Vec::from_iter(self.fields.iter().filter(|it| marks_in(it.text()).any(|mark| said.contains(&mark))));
        let by_kind = || {
            let kinds = [
                ("email", Kind::Email),
                ("phone", Kind::Phone),
                ("date", Kind::Date),
                ("website", Kind::Url),
                ("password", Kind::Password),
            ];
            let is_meant =
                |field: &&Field| kinds.iter().any(|(concept, kind)| field.kind == *kind && concepts.contains(*concept));
            Vec::from_iter(self.fields.iter().filter(is_meant))
        };
        let by_place = || Vec::from_iter(node.and_then(|id| self.field_at(id)));
        match [by_place(), by_value(), by_name(), by_kind()].into_iter().find(|fields: &Vec<_>| !fields.is_empty()) {
            Some(fields) => fields.into_iter().map(|field| about(field, message)).collect(),
            None => vec![Complaint { field: None, message: message.into() }],
        }
    }

    /// The field that refers to a node, that shares a wrapper with it alone, or that it directly follows.
    fn field_at(&self, node: NodeId) -> Option<&Field<'a>> {
        let page = self.page;
        let around = || page.lineage(node).take(REACH);
        let refers = |field: &&Field| {
            let ids = ["aria-errormessage", "aria-describedby"].into_iter().filter_map(|it| field.attribute(it));
            ids.flat_map(str::split_whitespace).any(|id| around().any(|it| page.node(it).attribute("id") == Some(id)))
        };
        let within = |wrapper: NodeId| self.fields.iter().filter(move |it| page.subtree(wrapper).contains(&it.id));
        let beside = || {
            let wrapper = around().take_while(|id| *id >= self.container).find(|id| within(*id).next().is_some())?;
            let first = within(wrapper).next()?;
            if within(wrapper).all(|it| it.key == first.key) {
                return Some(first);
            }
            // After the last field, a message is as likely about the whole form.
            let above = within(wrapper).rfind(|it| it.id < node).filter(|_| within(wrapper).any(|it| it.id > node))?;
            let part = page.lineage(node).find(|id| page.node(*id).parent == Some(wrapper))?;
            let stands_alone =
                page.lines(Some(part)).iter().all(|line| self.news.iter().any(|it| it.node == line.node));
            (stands_alone && (above.id..part).all(|id| page.node(id).tag != "label")).then_some(above)
        };
        self.fields.iter().find(refers).or_else(beside)
    }

    fn looks_like_an_error(&self, line: &Line) -> bool {
        let page = self.page;
        let around = || page.lineage(line.node).take(REACH).map(|id| page.node(id));
        let mut styles = around()
            .flat_map(|it| [it.attribute("class"), it.attribute("id")])
            .flatten()
            .flat_map(str::split_whitespace);
        // A class such as `hover:text-danger` is for another state.
        let is_styled = styles
            .any(|it| !it.contains([':', '[']) && ERROR_STYLES.iter().any(|style| it.to_lowercase().contains(style)));
        let is_announced =
            around().any(|it| matches!(it.role.as_str(), "alert" | "status") || it.attribute("aria-live").is_some());
        let says_failure = || page.lexicon.concepts(&line.text).iter().any(|it| it == "failure" || it == "error");
        let is_red = || page.subtree(line.node).any(|id| is_drawn_red(page.snapshot.style_of(page.node(id))));
        let is_in_the_form = self.container > 0 && page.subtree(self.container).contains(&line.node);
        let is_a_button = page
            .subtree(line.node)
            .chain(page.lineage(line.node))
            .any(|id| page.node(id).role == "button" && page.text(id, LONGEST_MESSAGE) == line.text);
        let is_data = page.item_of(line.node).is_some_and(|item| page.lines(Some(item)).len() > 2)
            && !is_announced
            && !is_in_the_form;
        let is_marked = is_styled || ((is_announced || is_in_the_form) && (says_failure() || is_red()));
        is_marked && !is_a_button && !is_data && !self.says_success(&line.text)
    }
}

fn about(field: &Field, message: &str) -> Complaint {
    Complaint { field: Some(field.key.clone()), message: message.into() }
}

/// Whether a text or what is behind it is red.
fn is_drawn_red(style: &str) -> bool {
    let colours = style.split(';').filter_map(|it| it.strip_prefix("color:").or_else(|| it.strip_prefix("backdrop:")));
    colours.filter_map(|it| it.split_once('(')).any(|(space, numbers)| {
        let numbers: Vec<f32> = numbers.split([',', ' ', ')']).filter_map(|it| it.parse().ok()).collect();
        match (space, numbers.as_slice()) {
            ("rgb" | "rgba", [red, green, blue, ..]) => {
                *red > 120.0 && green.max(*blue) < red / 2.0 && (green - blue).abs() < 60.0
            }
            ("oklch", [_, chroma, hue, ..]) => *chroma > 0.12 && (10.0..35.0).contains(hue),
            _ => false,
        }
    })
}
