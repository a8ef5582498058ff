//! The texts that a field might take, the likeliest first. An address or a phone number among them reaches nobody.

use super::field::{ADDRESS, Field, Kind};
use super::locale::{ISO_DATE, date_format_in};
use super::values::Values;
use crate::model::mark::placeholder_for;
use jiff::{Span, civil::Date};
use regex::Regex;
use std::sync::LazyLock;

/// Numbers from the ranges that are reserved for fiction, in the common shapes.
const PHONE_NUMBERS: &[&str] = &[
    "2025550143",
    "202-555-0143",
    "+12025550143",
    "(202) 555-0143",
    "07700900123",
    "+1 202 555 0143",
    "202 555 0143",
    "12025550143",
    "555-0143",
    "5550143",
    "+447700900123",
    "447700900123",
    "03023125123",
    "+493023125123",
    "0639981234",
    "+33639981234",
];
/// Domains that are reserved for examples, and deliver no mail.
const DOMAINS: &[&str] = &["example.test", "example.com", "example.org", "example.net"];
/// Values with a check digit or a fixed form, which no generator gives.
const BY_CONCEPT: &[(&str, &[&str])] = &[
    ("card-number", &["4242424242424242", "4242 4242 4242 4242", "4242-4242-4242-4242"]),
    ("security-code", &["123"]),
    ("expiry", &["12/39", "12/2039"]),
    ("iban", &["DE89370400440532013000"]),
    ("account-number", &["12345678"]),
    ("country", &["United States", "US"]),
    ("house-number", &["12"]),
    ("kana-name", &["サンプル", "さんぷる"]),
];
const SENTENCE: &str = "a few plain words, written to see that they are kept as they were typed.";
const LONGEST_ASKED_FOR: usize = 1000;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[0-9]+(?:\.[0-9]+)?").expect("the pattern is fixed"));
/// A code such as `AB-1234` or `10:30`.
static EXAMPLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"#?\b(?:[A-Z0-9]+(?:[-_/:.][A-Z0-9]+)+|[A-Z]+[0-9][A-Z0-9]*)\b").expect("the pattern is fixed")
});

impl Values<'_> {
    /// `message` is what the app said of the field's last value.
    pub(super) fn texts_for(&self, field: &Field, message: &str) -> Vec<String> {
        let mark = placeholder_for(&field.key);
        match field.kind {
            Kind::Email => addresses(field),
            Kind::Phone => phone_numbers(field),
            Kind::Url => vec![format!("https://example.test/{mark}"), format!("https://example.com/{mark}"), mark],
            Kind::Password => vec!["Sample-Phrase-42!".into(), "SamplePhrase42".into(), "482915".into()],
            Kind::Number => self.numbers(field, message),
            Kind::Date => self.dates(field, message),
            Kind::Time => [10, 14, 9].map(|hour| within(field, format!("{:02}:30", hour + field.rank.min(8)))).into(),
            Kind::Tags => vec![mark],
            _ => [self.asked_for(field, message, &mark), self.words(field, &mark), self.others(field, &mark)].concat(),
        }
    }

    fn words(&self, field: &Field, mark: &str) -> Vec<String> {
        let hints = format!("{} {}", field.label, field.attribute("placeholder").unwrap_or_default());
        if let Some((_, texts)) = BY_CONCEPT.iter().find(|(concept, _)| field.is_about(&[concept])) {
            let has_a_long_year = field.is_about(&["expiry"]) && hints.contains("YYYY");
            return texts[usize::from(has_a_long_year)..].iter().map(ToString::to_string).collect();
        }
        let person = self.locale.person(1);
        let usual = match field.kind {
            _ if field.is_about(&["username"]) => format!("sample{mark}"),
            _ if field.is_about(&["postcode"]) => {
                let example = field.attribute("placeholder").and_then(|it| examples_in(it).pop());
                let local = person.postcode.chars().cycle().take(person.postcode.len().max(5)).collect();
                return example.into_iter().chain([local, "12345".into(), "SW1A 1AA".into(), "1234".into()]).collect();
            }
            _ if field.is_about(&["city"]) => format!("{} {mark}", person.city),
            _ if field.is_about(&["region"]) => person.region,
            _ if field.is_about(&["address"]) => format!("12 {} {mark}", person.street),
            Kind::LongText => format!("Sample {mark}: {SENTENCE}"),
            _ if field.is_about(&["last-name"]) => format!("{} {mark}", person.last_name),
            _ if field.is_about(&["first-name"]) => format!("{} {mark}", person.first_name),
            _ if field.is_about(&["person-name"]) => format!("Sample {mark}"),
            _ if date_format_in(&hints).is_some() => return self.dates(field, ""),
            _ if matches!(field.attribute("inputmode"), Some("numeric" | "decimal")) => return self.numbers(field, ""),
            _ if is_narrow(field) => return vec![self.numbers(field, "").swap_remove(0), mark.into()],
            _ => format!("sample-{mark}"),
        };
        vec![usual]
    }

    /// What a message spells out: a format, an example, a length or a kind of value.
    fn asked_for(&self, field: &Field, message: &str, mark: &str) -> Vec<String> {
        let concepts = self.lexicon.concepts(message);
        let mut texts = match () {
            () if concepts.contains("email") => addresses(field),
            () if concepts.contains("phone") => phone_numbers(field),
            () if concepts.contains("website") => vec![format!("https://example.com/{mark}")],
            () if concepts.contains("date") || date_format_in(message).is_some() => self.dates(field, message),
            () => Vec::new(),
        };
        texts.truncate(3);
        texts.extend(examples_in(message));
        // The app's example has the right shape, and may be taken.
        texts.extend(
            examples_in(field.text()).iter().filter(|it| **it == field.text()).flat_map(|it| with_other_digits(it)),
        );
        for number in numbers_in(message, field).into_iter().filter(|it| *it >= 1.0) {
            let length = (number as usize).min(LONGEST_ASKED_FOR);
            let filler = format!("{mark} {SENTENCE} ");
            texts.push(filler.chars().cycle().take(length - 1).chain(['x']).collect());
            texts.extend([digits(length), Some(number.to_string())].into_iter().flatten());
        }
        texts
    }

    /// For a field that says nothing of what it takes, and has refused a plain text.
    fn others(&self, field: &Field, mark: &str) -> Vec<String> {
        let example = field.attribute("placeholder").map(examples_in).unwrap_or_default();
        let (number, dates) = (self.numbers(field, "").swap_remove(0), self.dates(field, ""));
        let shapes = [
            format!("sample-{mark}"),
            number,
            mark.into(),
            dates[0].clone(),
            format!("{mark}@{}", DOMAINS[1]),
            format!("https://example.com/{mark}"),
            format!("{mark}.{}", DOMAINS[0]),
            mark.to_uppercase(),
            format!("Sample {mark}: {SENTENCE} Then {SENTENCE}"),
            "10:30".into(),
        ];
        example.into_iter().chain(shapes).chain(dates.into_iter().skip(1)).chain(phone_numbers(field)).collect()
    }

    fn numbers(&self, field: &Field, message: &str) -> Vec<String> {
        let is_plain_text = field.node.role != "spinbutton";

        let example = field.attribute("placeholder").and_then(|it| numbers_in(it, field).pop()).filter(|it| *it >= 1.0);
        let usual = match example {
            _ if field.is_about(&["quantity"]) => 2.0,
            Some(example) => example,
            None if field.is_about(&["price", "amount"]) => {
                (if takes_fractions(field) { 12.5 } else { 12.0 }) + field.rank as f64
            }
            None => 2.0 + field.rank as f64,
        };
        let asked = numbers_in(message, field).into_iter().flat_map(|it| [it, it + 1.0, (it - 1.0).max(0.0)]);
        let wanted = asked.chain([usual, 1.0, 25.0, f64::from(self.today.year()), 100.0, 50_000.0]);
        let mut texts: Vec<_> = wanted.map(|it| self.number_near(field, it)).collect();
        // An amount may need its currency.
        texts.splice(2..2, is_plain_text.then(|| "12 USD".into()));
        texts
    }

    /// The nearest number that a field's limits allow, as its page writes numbers.
    pub(super) fn number_near(&self, field: &Field, wanted: f64) -> String {
        let limit = |name: &str| {
            let stated = field.attribute(name).or_else(|| field.attribute(&format!("aria-value{name}")));
            stated.and_then(|it| it.parse::<f64>().ok()).filter(|it| it.is_finite())
        };
        let (min, max) = (limit("min").unwrap_or(f64::MIN), limit("max").unwrap_or(f64::MAX));
        let (base, mut number) = (limit("min").unwrap_or(0.0), wanted.max(min).min(max));
        if let Some(step) = limit("step").or((!takes_fractions(field)).then_some(1.0)).filter(|it| *it > 0.0) {
            number = base + ((number - base) / step - 1e-9).ceil() * step;
            number -= if number > max { step } else { 0.0 };
        }
        let text = ((number * 1e6).round() / 1e6 + 0.0).to_string();
        if field.node.role != "spinbutton" && self.locale.has_a_decimal_comma() { text.replace('.', ",") } else { text }
    }

    /// Soon first, since most lists show what is near. Then the past, and then further ahead.
    pub(super) fn dates(&self, field: &Field, message: &str) -> Vec<String> {
        let later = 3 * field.rank.min(8) as i64;
        let days = if field.is_about(&["birth-date"]) { [-12_000, -3000, -25_000, -1] } else { [2, -9, 36, -later] };
        let days = days.map(|it| self.today.saturating_add(Span::new().days(it + later)));
        let write = |day: &Date, format: &str| day.strftime(format).to_string();
        let native = match (field.node.input_type(), field.attribute("widget")) {
            ("date", _) | (_, Some("date")) => Some(ISO_DATE),
            ("datetime-local", _) => Some("%Y-%m-%dT10:30"),
            ("month", _) => Some("%Y-%m"),
            ("week", _) => Some("%G-W%V"),
            _ => None,
        };
        let hints = [message, &field.label, field.attribute("placeholder").unwrap_or_default()].join(" ");
        if let Some(format) = native.map(Into::into).or_else(|| date_format_in(&hints)) {
            return days.iter().map(|day| within(field, write(day, &format))).collect();
        }
        let formats = self.locale.date_formats();
        let of = |day: &Date, formats: &[&str]| Vec::from_iter(formats.iter().map(|it| write(day, it)));
        [of(&days[0], &formats[..2]), of(&days[1], &formats[..2]), of(&days[0], &formats[2..])].concat()
    }
}

/// A field that shows fewer characters than a mark has is most likely for a number.
pub(super) fn is_narrow(field: &Field) -> bool {
    field.attribute("size").and_then(|it| it.parse::<usize>().ok()).is_some_and(|it| it < 9)
}

fn takes_fractions(field: &Field) -> bool {
    field.node.role != "spinbutton" || field.attribute("step").is_some_and(|it| it != "1")
}

/// The second is that of the form's first address, which this field may be meant to repeat.
fn addresses(field: &Field) -> Vec<String> {
    let (first, own) = (placeholder_for(ADDRESS), placeholder_for(field.mark_name()));
    let at = |name: String| DOMAINS.iter().map(move |domain| format!("{name}@{domain}"));
    let same = at(format!("sample.{first}")).take(1);
    at(format!("sample.{own}"))
        .take(1)
        .chain(same)
        .chain([format!("sample.{own}"), own, "s".into()].into_iter().flat_map(at))
        .collect()
}

/// With dashes first if the field's example has them.
fn phone_numbers(field: &Field) -> Vec<String> {
    let has_dashes = field.attribute("placeholder").is_some_and(|it| it.contains('-'));
    PHONE_NUMBERS
        .iter()
        .cycle()
        .skip(usize::from(has_dashes))
        .take(PHONE_NUMBERS.len())
        .map(ToString::to_string)
        .collect()
}

/// Whether a made-up text could be someone's address, site or phone number.
pub fn may_reach_someone(text: &str) -> bool {
    let is_dialled = text.chars().all(|c| c.is_ascii_digit() || "+-() ".contains(c));
    let is_a_host = text.split('.').skip(1).any(|part| part.starts_with(char::is_alphabetic));
    text.contains('@') || is_a_host || (is_dialled && (9..=12).contains(&text.matches(char::is_numeric).count()))
}

fn examples_in(text: &str) -> Vec<String> {
    let found = EXAMPLE.find_iter(text).map(|it| it.as_str());
    // "0-9" and "A-Z" name the characters that are allowed.
    let is_a_range = |text: &str| matches!(text.as_bytes(), [_, b'-', _]);
    found
        .filter(|it| !may_reach_someone(it) && date_format_in(it).is_none() && !is_a_range(it))
        .map(Into::into)
        .collect()
}

/// The same code with another number at its end.
fn with_other_digits(code: &str) -> Option<String> {
    let last = NUMBER.find_iter(code).last().filter(|it| (2..=9).contains(&it.len()))?;
    let next = (last.as_str().parse::<u64>().ok()? * 21 + 37) % 10_u64.pow(last.len() as u32);
    Some(format!("{}{next:0width$}{}", &code[..last.start()], &code[last.end()..], width = last.len()))
}

/// Other than those of the field's own label and value.
fn numbers_in(text: &str, field: &Field) -> Vec<f64> {
    let text = text.replace(&field.label, "").replace(',', "");
    let found = NUMBER.find_iter(&text).map(|it| it.as_str()).filter(|it| *it != field.text() && it.len() < 9);
    found.filter_map(|it| it.parse().ok()).take(3).collect()
}

/// Starts like a number that is reserved for fiction, in case it is dialled.
fn digits(length: usize) -> Option<String> {
    (length <= 20).then(|| PHONE_NUMBERS[0].chars().cycle().take(length).collect())
}

/// ISO dates and times sort as text.
fn within(field: &Field, wanted: String) -> String {
    let raised = field.attribute("min").map_or(wanted.as_str(), |min| min.max(&wanted));
    field.attribute("max").map_or(raised, |max| raised.min(max)).into()
}
