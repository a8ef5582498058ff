//! Values that differ from those that a field has, so that it shows whether they were kept.

use super::field::{Field, Kind};
use super::texts::is_narrow;
use super::values::{Entry, Values};
use crate::model::action::Verb;
use crate::model::mark::{marks_in, placeholder_for, with_marks_replaced};
use crate::model::page::States;
use jiff::Span;
use jiff::civil::Date;

/// No word of these is in the lexicon, since a record's name shows in headings and links.
const ODD_TEXT: &str = "a & b < c 'd' \"e\" Fuß Ж 山川";
const FILLER: &str = " lorem ipsum dolor";
const MOST_WORDS_TO_THE_MARK: usize = 2;
const LONGEST_CODE: usize = 3;
const LONG_LINE: usize = 110;
const LONG_TEXT: usize = 600;
/// Boxes that do something when the form is sent, or whose tick another record must give up.
const ACTING: &[&str] = &[
    "all",
    "clear",
    "confirm",
    "consent",
    "credential",
    "delete",
    "exclusive",
    "language",
    "notify",
    "password",
    "publish",
    "send",
];

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Change {
    /// For a blank form: values that differ from its defaults and from each other.
    Distinct,
    /// The same, with values as for `Edges`.
    DistinctEdges,
    /// As `Distinct`, but an optional choice stays empty, since it may share the record: a parent, or an assignee.
    DistinctAlone,
    /// Other ordinary values.
    Plain,
    /// Long texts with `& < ' "` and other scripts, and fractions.
    Edges,
    /// Cleared, unticked or zero, where the field allows it.
    Empty,
}

impl Change {
    pub fn is_for_a_blank_form(self) -> bool {
        matches!(self, Self::Distinct | Self::DistinctEdges | Self::DistinctAlone)
    }

    pub fn leaves_empty(self, field: &Field) -> bool {
        let is_an_empty_choice = matches!(field.kind, Kind::Choice | Kind::Choices) && field.is_empty();
        self == Self::DistinctAlone && is_an_empty_choice && !field.is_required()
    }

    fn has_edges(self) -> bool {
        matches!(self, Self::Edges | Self::DistinctEdges)
    }
}

impl Values<'_> {
    /// `None` where the field is best left as it is.
    pub fn changed(&self, field: &Field, change: Change) -> Option<Entry> {
        let is_ticked = field.node.is(States::CHECKED);
        let fill = |text: String| Some(Entry::new(Verb::Fill, text)).filter(|it| it.value != field.text());
        match (field.kind, change) {
            (Kind::Toggle | Kind::Radio | Kind::Choice | Kind::Choices, _) if field.is_about(ACTING) => None,
            _ if change.leaves_empty(field) => None,
            (Kind::Toggle, _) if field.is_required() => None,
            (Kind::Toggle, _) if is_ticked => Some(Entry::new(Verb::Uncheck, "")),
            (Kind::Number, Change::Empty) => fill(self.number_near(field, 0.0)).filter(|it| it.value == "0"),
            (_, Change::Empty) => {
                let can_be_cleared = field.kind.is_typed() && field.kind != Kind::Tags && field.node.takes_text();
                fill(String::new()).filter(|_| can_be_cleared && !field.is_required() && !field.node.is_a_choice())
            }
            (Kind::Toggle | Kind::Radio, _) => (!is_ticked).then(|| Entry::new(Verb::Check, "")),
            (Kind::Choice | Kind::Choices, _) => match &field.options {
                // The first option is what an app that resets the field would most likely take.
                Some(options) => {
                    let has_the_first = change.is_for_a_blank_form() && !field.is_empty();
                    let next = options.get(usize::from(!has_the_first && field.kind == Kind::Choice));
                    next.or(options.first()).map(|it| Entry::new(Verb::Select, it))
                }
                None => Some(Entry::new(Verb::Select, "")),
            },
            (Kind::Preset, _) => (field.node.role == "slider").then(|| Entry::new(Verb::Press, "ArrowRight")),
            (Kind::Password | Kind::File | Kind::Tags, _) => None,
            _ if field.is_a_reference() || field.node.is_a_choice() => None,
            (Kind::Number, _) => self.other_number(field, change).and_then(fill),
            (Kind::Date, _) if field.is_empty() && change.is_for_a_blank_form() => None,
            (Kind::Date, _) => self.other_date(field, change).and_then(fill),
            (Kind::Text, _) if self.first_text(field).replace(',', ".").parse::<f64>().is_ok() && is_narrow(field) => {
                self.other_number(field, change).and_then(fill)
            }
            (Kind::Text | Kind::LongText, Change::DistinctEdges) if field.is_empty() => {
                with_edges(field, &self.first_text(field)).and_then(fill)
            }
            (Kind::Text | Kind::LongText, _) if change.is_for_a_blank_form() && has_a_default_text(field) => {
                let text = self.texts_for(field, "").into_iter().find(|it| marks_in(it).next().is_some())?;
                change.has_edges().then(|| with_edges(field, &text)).flatten().or(Some(text)).and_then(fill)
            }
            _ if change.is_for_a_blank_form() => None,
            _ if field.is_empty() => fill(self.first_text(field)),
            (Kind::Time, _) => fill(field.text().replacen(":30", ":45", 1)),
            (Kind::Phone, _) => fill(field.text().replace("0143", "0144").replace("900123", "900124")),
            _ => other_text(field, change).and_then(fill),
        }
    }

    /// What it holds, or else what it would be given.
    fn first_text(&self, field: &Field) -> String {
        if field.is_empty() {
            self.texts_for(field, "").into_iter().next().unwrap_or_default()
        } else {
            field.text().into()
        }
    }

    /// A later field gets a larger one, since it may be the end of a range.
    fn other_number(&self, field: &Field, change: Change) -> Option<String> {
        let number = |text: &str| text.trim().replace(',', ".").parse::<f64>().ok();
        let (now, rank) = (number(field.text()), field.rank as f64);
        let is_a_count = field.is_about(&["quantity"]);
        let usual = match now.or_else(|| number(field.attribute("placeholder")?)) {
            _ if !change.is_for_a_blank_form() => now?.floor() + 2.0,
            Some(example) if example >= 100.0 => example - 3.0,
            _ if is_a_count || is_narrow(field) => 7.0 + rank,
            _ => 17.0 + 6.0 * rank,
        };
        let takes_a_fraction = change.has_edges() && !is_a_count && field.attribute("inputmode") != Some("numeric");
        let usual = usual + if takes_a_fraction { 0.75 } else { 0.0 };
        let lower = now.map(|it| it - 1.0).filter(|it| *it > 0.0);
        let fitted = [usual].into_iter().chain(lower).map(|it| self.number_near(field, it));
        fitted.into_iter().find(|it| number(it) != now)
    }

    fn other_date(&self, field: &Field, change: Change) -> Option<String> {
        let days = Span::new().days(if change == Change::Edges { 2 } else { 1 });
        let is_plain_text = matches!(field.node.input_type(), "" | "text") && field.node.widget().is_empty();
        let as_it_is_written = self.locale.date_formats().into_iter().filter(|_| is_plain_text).find_map(|format| {
            Some(Date::strptime(format, field.text()).ok()?.saturating_add(days).strftime(format).to_string())
        });
        let later = Values { today: self.today.saturating_add(days), ..*self };
        as_it_is_written.or_else(|| later.dates(field, "").into_iter().find(|it| it != field.text()))
    }
}

/// A name such as "Untitled". A later field, or a text with digits, may hold a code that the app needs.
fn has_a_default_text(field: &Field) -> bool {
    let text = field.text();
    let has_words = text.matches(char::is_alphabetic).count() > LONGEST_CODE;
    field.rank == 0 && has_words && !text.contains(char::is_numeric) && marks_in(text).next().is_none()
}

/// It has a new mark where the old one was, so that a view which still shows the old text can be told.
fn other_text(field: &Field, change: Change) -> Option<String> {
    let mark = marks_in(field.text()).next()?;
    let words: Vec<_> = field.text().split(' ').collect();
    let end = words.iter().position(|it| it.to_lowercase().contains(&mark))?;
    let placeholder = placeholder_for(&format!("{change:?} {}", field.key));
    // An editor may hold the whole record, in a syntax of the app's.
    if end >= MOST_WORDS_TO_THE_MARK && field.text().contains('\n') {
        return Some(field.text().replacen(&mark, &placeholder, 1));
    }
    let text = with_marks_replaced(words[..=end].join(" ").trim_end_matches(':'), &placeholder);
    change.has_edges().then(|| with_edges(field, &text)).flatten().or(Some(text))
}

fn with_edges(field: &Field, text: &str) -> Option<String> {
    let is_free = matches!(field.kind, Kind::Text | Kind::LongText)
        && field.attribute("pattern").is_none()
        && !field.is_about(&["username"]);
    marks_in(text).next().filter(|_| is_free)?;
    let most = field.attribute("maxlength").and_then(|it| it.parse().ok()).unwrap_or(usize::MAX);
    let length = most.min(if field.kind == Kind::LongText { LONG_TEXT } else { LONG_LINE });
    let long = [text, " ", ODD_TEXT].concat() + &FILLER.repeat(LONG_TEXT / FILLER.len());
    // An app may count bytes where its field counts characters.
    let end = long.floor_char_boundary(length).max(text.len());
    Some(long[..end].trim_end().into())
}

/// A text as it was before odd characters were added, which are the likeliest cause if it is refused.
pub fn without_edges(text: &str) -> &str {
    text.split(&ODD_TEXT[..5]).next().filter(|it| *it != text).map_or(text, str::trim_end)
}
