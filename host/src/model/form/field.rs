//! A field, as far as it says what it takes.

use crate::model::lexicon::{Concepts, Lexicon};
use crate::model::page::{Form, Node, NodeId, Observation, States, without_digits};

pub const ADDRESS: &str = "the address";

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    Text,
    LongText,
    Email,
    Phone,
    Url,
    Password,
    Number,
    Date,
    Time,
    Tags,
    Choice,
    Choices,
    Toggle,
    Radio,
    File,
    /// It always has a value, as a slider or a colour does.
    Preset,
}

impl Kind {
    pub fn is_typed(self) -> bool {
        !matches!(self, Self::Choice | Self::Choices | Self::Toggle | Self::Radio | Self::File | Self::Preset)
    }
}

pub struct Field<'a> {
    pub id: NodeId,
    pub node: &'a Node,
    /// Names it within its form, also after the page was drawn or loaded again.
    pub key: String,
    pub label: String,
    pub kind: Kind,
    pub topics: Concepts,
    /// The options of a select that could be chosen instead of the current one. Other lists are unknown until opened.
    pub options: Option<Vec<String>>,
    /// How many fields of its kind come before it. An end must be later than its start.
    pub rank: usize,
}

impl<'a> Field<'a> {
    pub fn new(node: &'a Node, label: String, mut topics: Concepts, lexicon: &Lexicon) -> Self {
        topics.extend(lexicon.concepts(&label));
        let name = node.attribute("name").filter(|it| !it.is_empty());
        let key = name.map_or_else(|| without_digits(&label), Into::into);
        Self { id: 0, node, key, kind: kind_of(node, &topics, lexicon), label, topics, options: None, rank: 0 }
    }

    pub fn is_about(&self, concepts: &[&str]) -> bool {
        concepts.iter().any(|concept| self.topics.contains(*concept))
    }

    /// An attribute that is not empty.
    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|it| !it.is_empty())
    }

    pub fn text(&self) -> &'a str {
        self.node.value.as_deref().unwrap_or_default().trim()
    }

    pub fn is_required(&self) -> bool {
        self.node.is(States::REQUIRED)
    }

    pub fn is_usable(&self) -> bool {
        self.node.is_reachable() && !self.node.states.intersects(States::DISABLED | States::READ_ONLY | States::COVERED)
    }

    /// A mask shows its slots, as in `(___) ___-____`, while it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.text().is_empty() || (self.text().contains('_') && !self.text().contains(char::is_alphanumeric))
    }

    /// How many fields of its form have its name and come before it.
    pub fn namesakes(&self) -> usize {
        self.key.split_once('\n').and_then(|(_, count)| count.parse().ok()).unwrap_or(0)
    }

    /// Whether its text names another record, so that a made-up one is wrong or links ours to a stranger's.
    pub fn is_a_reference(&self) -> bool {
        let name = self.attribute("name").unwrap_or_default().trim_end_matches(['[', ']']);
        self.kind.is_typed() && ["_id", "_ids", "Id"].iter().any(|it| name.ends_with(it))
    }

    /// What its mark is asked for under. An address that is asked for twice must be the same both times.
    pub fn mark_name(&self) -> &str {
        if self.kind == Kind::Email && (self.rank == 0 || self.is_about(&["confirm"])) { ADDRESS } else { &self.key }
    }

    pub fn suggests(&self) -> bool {
        self.node.role == "combobox" || ["list", "aria-autocomplete"].iter().any(|it| self.attribute(it).is_some())
    }
}

fn kind_of(node: &Node, topics: &Concepts, lexicon: &Lexicon) -> Kind {
    let is_about = |concept: &str| topics.contains(concept);
    let shows_an_address = || {
        let hints = ["placeholder", "pattern"].into_iter().filter_map(|it| node.attribute(it));
        hints.into_iter().any(|it| it.contains('@') && it.contains('.'))
    };
    let is_styled_as_a_date = || lexicon.concepts(node.attribute("class").unwrap_or_default()).contains("date");
    match (node.attribute("widget").unwrap_or_default(), node.role.as_str(), node.input_type()) {
        // One that can be typed into may keep any text, and the driver picks an option if it does not.
        ("choice", ..) if !node.takes_text() => Kind::Choice,
        ("choices", ..) => Kind::Choices,
        ("tags", ..) => Kind::Tags,
        ("editor", ..) => Kind::LongText,
        ("date", ..) | (.., "date" | "datetime-local" | "month" | "week") => Kind::Date,
        _ if node.tag == "select" && node.attribute("multiple").is_some() => Kind::Choices,
        _ if node.tag == "select" => Kind::Choice,
        (_, "checkbox" | "switch", _) => Kind::Toggle,
        (_, "radio", _) => Kind::Radio,
        (_, "slider", _) | (.., "color") => Kind::Preset,
        (.., "file") => Kind::File,
        (.., "password") => Kind::Password,
        (.., "email") => Kind::Email,
        (.., "tel") => Kind::Phone,
        (.., "url") => Kind::Url,
        (.., "time") => Kind::Time,
        (_, "spinbutton", _) => Kind::Number,
        _ if node.tag != "input" => Kind::LongText,
        _ if is_about("email") || shows_an_address() => Kind::Email,
        _ if is_about("phone") => Kind::Phone,
        _ if is_about("website") => Kind::Url,
        _ if is_about("expiry") && !is_styled_as_a_date() => Kind::Text,
        _ if is_about("date") || is_about("birth-date") || is_styled_as_a_date() => Kind::Date,
        _ if ["quantity", "price", "amount"].into_iter().any(is_about) => Kind::Number,
        _ => Kind::Text,
    }
}

impl Observation {
    /// The radios of one group share a key.
    pub fn fields_of(&self, form: &Form) -> Vec<Field<'_>> {
        let mut fields: Vec<Field> = Vec::new();
        for id in form.fields.iter().copied() {
            let mut field = Field::new(self.node(id), self.label(id), self.topics_of(id).clone(), &self.lexicon);
            let namesakes = fields.iter().filter(|it| it.key.split('\n').next() == Some(&field.key)).count();
            if namesakes > 0 && field.kind != Kind::Radio {
                field.key = format!("{}\n{namesakes}", field.key);
            }
            let rank = fields.iter().filter(|it| it.kind == field.kind).count();
            let options = (self.node(id).tag == "select").then(|| self.other_options(id));
            fields.push(Field { id, rank, options, ..field });
        }
        fields
    }

    fn other_options(&self, select: NodeId) -> Vec<String> {
        let is_offered = |id: &NodeId| {
            let node = self.node(*id);
            node.tag == "option" && node.has_value() && !node.states.intersects(States::SELECTED | States::DISABLED)
        };
        let harmless =
            self.subtree(select).filter(is_offered).filter(|id| !self.is_about_any(*id, &["error", "delete"]));
        harmless.map(|id| self.node(id).name.clone()).filter(|name| !name.is_empty()).collect()
    }

    /// The form of this page that has most of the fields of a form on another.
    pub fn same_form(&self, other: &Self, form: &Form) -> Option<&Form> {
        let theirs = other.fields_of(form);
        let button = |page: &Self, form: &Form| form.submit.map(|id| without_digits(&page.label(id)));
        let likeness = |own: &Form| {
            let fields = self.fields_of(own);
            let shared = theirs.iter().filter(|it| fields.iter().any(|field| field.key == it.key)).count();
            let is_in_place = self.snapshot.document == other.snapshot.document
                && self.node(own.container).handle == other.node(form.container).handle;
            (shared * 2 >= theirs.len()).then(|| (shared, is_in_place, button(self, own) == button(other, form)))
        };
        self.forms().iter().filter_map(|own| Some((likeness(own)?, own))).max_by_key(|it| it.0).map(|it| it.1)
    }
}
