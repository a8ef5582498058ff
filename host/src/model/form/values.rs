//! What to enter into a field, within the limits that it states.

use super::field::{Field, Kind};
use super::locale::{Locale, date_format_in};
use super::pattern::Pattern;
use super::texts::may_reach_someone;
use crate::model::action::Verb;
use crate::model::lexicon::Lexicon;
use crate::model::mark::{as_asked_for, marks_in, placeholder_for};
use crate::model::page::States;
use indexmap::IndexSet;
use jiff::civil::Date;

/// The kinds of file that the browser can make up.
const EXTENSIONS: &[&str] = &["png", "jpg", "pdf", "csv", "txt", "json", "xml", "svg", "gif", "webp", "zip"];
const MOST_OPTIONS: usize = 3;

/// One way to give a field a value. Its text may ask for a mark.
#[derive(Clone, Debug)]
pub struct Entry {
    pub verb: Verb,
    pub value: String,
}

impl Entry {
    pub fn new(verb: Verb, value: impl Into<String>) -> Self {
        Self { verb, value: value.into() }
    }

    pub fn clears(&self) -> bool {
        self.verb == Verb::Fill && self.value.is_empty()
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.verb == other.verb && as_asked_for(&self.value, "") == as_asked_for(&other.value, "")
    }
}

/// Makes values for the fields of one page.
pub struct Values<'a> {
    pub(super) locale: Locale<'a>,
    pub(super) lexicon: &'a Lexicon,
    pub(super) today: Date,
}

impl<'a> Values<'a> {
    /// `language` is a tag such as `de-AT`, or empty.
    pub fn new(language: &'a str, lexicon: &'a Lexicon, today: Date) -> Self {
        Self { locale: Locale(language), lexicon, today }
    }

    /// The likeliest first. `message` is what the app said of the field's last value, if anything.
    pub fn entries_for(&self, field: &Field, message: &str) -> Vec<Entry> {
        match field.kind {
            Kind::Toggle if field.node.is(States::CHECKED) => vec![Entry::new(Verb::Uncheck, "")],
            Kind::Toggle | Kind::Radio => vec![Entry::new(Verb::Check, "")],
            Kind::Choice | Kind::Choices => match &field.options {
                Some(options) => options.iter().take(MOST_OPTIONS).map(|it| Entry::new(Verb::Select, it)).collect(),
                None => vec![Entry::new(Verb::Select, "")],
            },
            Kind::File => file_names(field, message).map(|name| Entry::new(Verb::Upload, name)).collect(),
            Kind::Preset => Vec::from_iter((field.node.role == "slider").then(|| Entry::new(Verb::Press, "PageUp"))),
            _ => {
                let texts = within_limits(field, self.texts_for(field, message));
                let mut entries: Vec<_> = texts.into_iter().map(|text| Entry::new(Verb::Fill, text)).collect();
                if field.suggests() {
                    entries.insert(usize::from(message.is_empty()), Entry::new(Verb::Select, ""));
                }
                entries
            }
        }
    }

    /// The entry for a value that a charter gives. An ISO date takes the format that the field or its message spells out.
    pub fn given(field: &Field, value: &str, message: &str) -> Entry {
        let hints = [message, &field.label, field.attribute("placeholder").unwrap_or_default()].join(" ");
        let is_plain_text = matches!(field.node.input_type(), "" | "text") && field.node.widget().is_empty();
        if let (Ok(day), Some(format), true) = (value.parse::<Date>(), date_format_in(&hints), is_plain_text) {
            return Entry::new(Verb::Fill, day.strftime(&format).to_string());
        }
        let verb = match field.kind {
            Kind::Toggle if matches!(value.to_lowercase().as_str(), "false" | "no" | "off" | "0") => Verb::Uncheck,
            Kind::Toggle | Kind::Radio => Verb::Check,
            Kind::Choice | Kind::Choices => Verb::Select,
            Kind::File => Verb::Upload,
            _ => Verb::Fill,
        };
        Entry::new(verb, if matches!(verb, Verb::Check | Verb::Uncheck) { "" } else { value })
    }
}

/// Never empty: where nothing fits, the app is left to refuse the first.
fn within_limits(field: &Field, texts: Vec<String>) -> IndexSet<String> {
    let length = |name| field.attribute(name).and_then(|it| it.parse::<usize>().ok());
    let (least, most) = (length("minlength").unwrap_or(0).min(2000), length("maxlength").unwrap_or(usize::MAX));
    let pattern = field.attribute("pattern").and_then(Pattern::new);
    let fits = |text: &String| {
        (least..=most).contains(&text.chars().count()) && pattern.as_ref().is_none_or(|it| it.takes(text))
    };
    let is_free = !matches!(field.kind, Kind::Email | Kind::Phone | Kind::Url);
    let resized = |text: &String| match marks_in(text).next().filter(|_| is_free && !may_reach_someone(text)) {
        None => text.clone(),
        Some(mark) if text.chars().count() > most => mark.chars().take(most).collect(),
        Some(_) => text.chars().chain(std::iter::repeat('x')).take(text.chars().count().max(least)).collect(),
    };
    let mut fitting: IndexSet<_> = texts.iter().map(resized).filter(fits).collect();
    let samples = pattern.iter().filter(|_| is_free).flat_map(Pattern::samples);
    fitting.extend(samples.filter(|it| !it.is_empty() && !may_reach_someone(it)).filter(fits).take(MOST_OPTIONS));
    if fitting.is_empty() { texts.into_iter().take(1).collect() } else { fitting }
}

/// By `accept`, or else by what the label or the app's message names.
fn file_names(field: &Field, message: &str) -> impl Iterator<Item = String> {
    let of_type = |accepted: &str| -> Vec<&str> {
        let is_of_it = |extension: &&str| {
            let mime = mime_guess::from_ext(extension).first_or_octet_stream();
            accepted == mime.essence_str() || accepted.strip_suffix("/*") == Some(mime.type_().as_str())
        };
        let known: Vec<_> = EXTENSIONS.iter().copied().filter(is_of_it).collect();
        if known.is_empty() { mime_guess::get_mime_extensions_str(accepted).unwrap_or_default().into() } else { known }
    };
    let accept = field.attribute("accept").unwrap_or_default().to_lowercase();
    let accepted = accept.split(',').map(str::trim).filter(|it| !it.is_empty());
    let mut extensions: Vec<_> =
        accepted.flat_map(|it| it.strip_prefix('.').map_or_else(|| of_type(it), |it| vec![it])).collect();
    extensions.sort_by_key(|it| !EXTENSIONS.contains(it));
    if extensions.is_empty() {
        let said = format!("{message} {}", field.label).to_lowercase();
        extensions = EXTENSIONS.into();
        extensions.sort_by_key(|it| !said.contains(it));
    }
    let mark = placeholder_for(&field.key);
    Vec::from_iter(extensions.into_iter().map(|it| format!("sample-{mark}.{it}"))).into_iter()
}
