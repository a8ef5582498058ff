//! What a page or a control is about, in the lexicon's concepts.

use super::{NodeId, Observation, States};
use crate::model::lexicon::Concepts;

/// Attributes in which developers name a thing, the most deliberate first.
const NAMING_ATTRIBUTES: &[&str] = &["data-testid", "data-test", "data-cy", "data-qa", "name", "formcontrolname", "id"];

impl Observation {
    /// The words that say where the user is: the address, the title, headings and form labels.
    pub fn signposts(&self) -> Vec<String> {
        let is_signpost = |id: &NodeId| {
            let node = self.node(*id);
            let says_where = node.role == "heading" || node.tag == "legend" || node.is(States::FIELD);
            let is_content = || matches!(self.region(*id), "main" | "" | "dialog") && self.item_of(*id).is_none();
            node.is(States::VISIBLE) && (node.attribute("aria-current") == Some("step") || (says_where && is_content()))
        };
        let words = |id| match (self.node(id).name.as_str(), self.node(id).caption()) {
            ("", None) => self.text(id, 80),
            ("", Some(words)) | (words, _) => words.into(),
        };
        [super::decoded(&self.route).into(), self.snapshot.title.clone()]
            .into_iter()
            .chain(self.ids().filter(is_signpost).map(words))
            .collect()
    }

    pub fn topics(&self) -> &Concepts {
        self.derived.topics.get_or_init(|| {
            let named = self.signposts().into_iter().flat_map(|text| self.lexicon.concepts(&text));
            let lines = self.lines(None).into_iter().filter(|line| line.text.len() < 200).take(400);
            named.chain(lines.flat_map(|line| self.lexicon.signs(&line.text))).collect()
        })
    }

    pub fn is_about(&self, concept: &str) -> bool {
        self.topics().contains(concept)
    }

    /// What a control or an option is about. Classes are noisy, so they count only when it has no words of its own.
    pub fn topics_of(&self, id: NodeId) -> &Concepts {
        self.derived.control_topics[id].get_or_init(|| {
            let node = self.node(id);
            if !node.is(States::CONTROL) && node.tag != "option" {
                return Concepts::new();
            }
            let is_wordless = node.name.chars().filter(|c| c.is_alphabetic()).count() < 2;
            let mut texts = vec![node.name.clone()];
            texts.extend(
                node.href.iter().flat_map(|href| operations_in(href).into_iter().chain([last_named_segment(href)])),
            );
            texts.extend(node.attribute("value").filter(|_| node.tag == "button").map(Into::into));
            if node.is(States::FIELD) || is_wordless {
                let naming = NAMING_ATTRIBUTES.iter().chain(&["placeholder", "autocomplete", "title"]);
                texts.extend(naming.filter_map(|name| node.attribute(name)).map(Into::into));
                texts.extend(self.column_heading(id));
                // The words beside a row's checkbox are its record's.
                texts.extend(
                    node.caption().filter(|_| node.value.is_some() || self.item_of(id).is_none()).map(Into::into),
                );
                texts.extend((node.input_type() == "search").then(|| "search".into()));
            }
            if is_wordless {
                let icons = self
                    .subtree(id)
                    .flat_map(|it| ["class", "data-icon", "data-testid"].map(|name| self.node(it).attribute(name)));
                // Utility classes, such as `transition-all` and `hover:underline`, only say how it looks.
                let says_what_it_is = |class: &&str| !class.contains(':') && !class.starts_with("transition-");
                let names = icons.flatten().map(|it| Vec::from_iter(it.split(' ').filter(says_what_it_is)).join(" "));
                texts.extend(names.map(|name| name.replace(|c: char| c.is_ascii_digit(), " ")));
            }
            let mut topics: Concepts = texts.iter().flat_map(|text| self.lexicon.concepts(text)).collect();
            // "Created" and "Updated" head a column, and do nothing of the kind.
            if node.name.contains("ed") {
                let verbs =
                    texts.iter().map(|it| Vec::from_iter(it.split(' ').filter(|word| !word.ends_with("ed"))).join(" "));
                let said: Concepts = verbs.flat_map(|text| self.lexicon.concepts(&text)).collect();
                topics.retain(|it| !matches!(it.as_str(), "add" | "edit" | "save") || said.contains(it));
            }
            // A cross closes a dialog, but removes a row.
            if is_wordless && topics.contains("cancel") && self.item_of(id).is_some() {
                topics.insert("delete".into());
            }
            let has_a_price = |item| self.text(item, 300).contains(['$', '€', '£', '¥', '￥', '円', '元']);
            if self.lexicon.concepts(&node.name).iter().eq(["add"])
                && self.lexicon.unknown_words(&node.name).is_empty()
                && self.item_of(id).is_some_and(has_a_price)
            {
                topics.insert("add-to-cart".into());
            }
            topics
        })
    }

    /// The attribute by which the app's developers know a node, as `name=value`.
    pub fn hint(&self, id: NodeId) -> String {
        let node = self.node(id);
        let is_stable = |value: &&str| !value.is_empty() && !value.contains(|c: char| c.is_ascii_digit() || c == ':');
        let named = NAMING_ATTRIBUTES.iter().find_map(|name| Some((*name, node.attribute(name).filter(is_stable)?)));
        let class = || Some(("class", Some(node.first_class()).filter(is_stable)?));
        named.or_else(class).map(|(name, value)| format!("{name}={value}")).unwrap_or_default()
    }

    /// What to call a node in a sentence.
    pub fn label(&self, id: NodeId) -> String {
        let node = self.node(id);
        let icon = || self.subtree(id).skip(1).find_map(|it| self.node(it).attribute("class")?.split(' ').next_back());
        let named = || Some(self.hint(id)).filter(|hint| !hint.starts_with("class="));
        let is_a_count =
            !node.name.is_empty() && node.href.is_none() && node.name.bytes().all(|byte| byte.is_ascii_digit());
        let counted = || Some(format!("{} ({})", is_a_count.then(|| self.topics_of(id).first())??, node.name));
        // Plugins get the label of every element, so each is worked out only if those before it are empty.
        let sources: [&dyn Fn() -> Option<String>; 7] = [
            &counted,
            &|| node.caption().map(|caption| caption.trim_matches([' ', '*', ':', '：']).into()),
            &|| Some(node.name.clone()),
            &|| Some(self.text(id, 60)),
            &named,
            &|| icon().map(Into::into),
            &|| Some(self.hint(id)),
        ];
        let label = sources.into_iter().filter_map(|source| source()).find(|text| !text.is_empty());
        label.map_or_else(|| node.tag.clone(), |text| strip_attribute_name(&text, node.name.is_empty()))
    }

    fn column_heading(&self, id: NodeId) -> Option<String> {
        let cell = self.lineage(id).find(|it| self.node(*it).tag == "td")?;
        let column = self.children(self.node(cell).parent?).position(|it| it == cell)?;
        let table = self.lineage(cell).find(|it| self.node(*it).tag == "table")?;
        let header = self.subtree(table).find(|it| self.node(*it).tag == "tr")?;
        self.children(header).nth(column).filter(|it| self.node(*it).tag == "th").map(|it| self.text(it, 40))
    }
}

fn strip_attribute_name(text: &str, may_be_hint: bool) -> String {
    let value = text.split_once('=').filter(|(name, _)| may_be_hint && !name.contains(' ')).map_or(text, |(_, it)| it);
    value.chars().take(60).collect()
}

/// The words with which a link's query names an operation: `action=delete`, `remove=3`.
fn operations_in(href: &str) -> Vec<String> {
    const SELECTORS: &[&str] =
        &["action", "cmd", "do", "intent", "method", "mode", "op", "operation", "submit", "task"];
    let operation = |(key, value): (String, String)| match key.trim_start_matches('_').to_lowercase() {
        name if SELECTORS.contains(&name.as_str()) => Some(value),
        name => matches!(name.as_str(), "delete" | "remove").then_some(name),
    };
    let query = href.split_once('?').map_or("", |(_, query)| query);
    url::form_urlencoded::parse(query.as_bytes()).into_owned().filter_map(operation).collect()
}

/// The end of a path in words: "products" for a list, and "products id" for one of them.
fn last_named_segment(href: &str) -> String {
    let route = super::decoded(&super::route_of(href)).into_owned();
    let mut segments = route.rsplit(['/', '#']).filter(|it| !it.is_empty());
    match segments.next() {
        Some("{id}") => format!("{} id", segments.find(|it| *it != "{id}").unwrap_or_default()),
        last => last.unwrap_or_default().into(),
    }
}
