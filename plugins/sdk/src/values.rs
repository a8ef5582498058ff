//! Values that a form will accept.

use crate::{Decimal, Element, find_all, parse_number, run};

/// The first concept that a field is about decides its value, so the specific ones come first.
const BY_CONCEPT: &[(&str, &str)] = &[
    ("card-number", "4242424242424242"),
    ("security-code", "123"),
    ("expiry", "12/39"),
    ("iban", "DE89370400440532013000"),
    ("account-number", "12345678"),
    ("phone", "2025550143"),
    ("postcode", "12345"),
    ("city", "Springfield"),
    ("country", "United States"),
    ("region", "Oregon"),
    ("house-number", "12"),
    ("address", "12 Sample Street"),
    ("kana-name", "サンプル"),
    ("first-name", "Sample"),
    ("last-name", "Tester"),
    ("birth-date", "1990-04-15"),
    ("date", "2030-04-15"),
    ("website", "https://example.test/"),
    ("quantity", "2"),
    ("price", "12.50"),
    ("amount", "12.50"),
    ("person-name", "Sample Tester"),
];

/// A value that fits a field's type, purpose and limits. Free text is marked, so that it can be found again.
pub fn plausible_value(field: &Element) -> String {
    let mark = mark(field, "");
    let value = match field.input_type() {
        "number" | "range" => return number_within(field),
        "date" if field.is_about("birth-date") => "1990-04-15".into(),
        "date" => moment_within(field, "2030-04-15"),
        "datetime-local" => moment_within(field, "2030-04-15T10:30"),
        "month" => moment_within(field, "2030-04"),
        "week" => moment_within(field, "2030-W15"),
        "time" => moment_within(field, "10:30"),
        "tel" => "2025550143".into(),
        "url" => "https://example.test/".into(),
        "password" => "Sample-Phrase-42!".into(),
        _ if field.input_type() == "email" || field.is_about("email") => format!("sample.{mark}@example.test"),
        _ if field.is_about("username") => format!("sample{mark}"),
        _ if field.tag == "textarea" && !field.is_about("address") => {
            format!("Sample {mark}: a few plain words, written to see that they are kept as they were typed.")
        }
        _ => match BY_CONCEPT.iter().find(|(concept, _)| field.is_about(concept)) {
            Some(("expiry", _)) if hints_at(field, "YYYY") => "12/2039".into(),
            Some((_, value)) => (*value).into(),
            None if matches!(field.attribute("inputmode"), Some("numeric" | "decimal")) => "12".into(),
            None => format!("sample-{mark}"),
        },
    };
    fit_pattern(field, fit_length(field, value))
}

/// A field's plausible value with the mark of one occasion.
pub(crate) fn marked_anew(value: &str, field: &Element, occasion: &str) -> String {
    value.replace(&mark(field, ""), &mark(field, occasion))
}

/// Letters that depend on the run's seed, the field and the occasion.
fn mark(field: &Element, occasion: &str) -> String {
    let mut hash = field
        .label
        .bytes()
        .chain(occasion.bytes())
        .fold(run::seed(), |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    let mut letter = || {
        hash = hash.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        char::from(b'a' + (hash >> 33) as u8 % 26)
    };
    (0..4).map(|_| letter()).collect()
}

fn hints_at(field: &Element, pattern: &str) -> bool {
    field.name.contains(pattern) || field.attribute("placeholder").is_some_and(|text| text.contains(pattern))
}

fn number_within(field: &Element) -> String {
    let limit = |name| field.attribute(name).and_then(parse_number);
    let usual = BY_CONCEPT.iter().find(|(concept, _)| field.is_about(concept)).and_then(|(_, it)| parse_number(it));
    let wanted = usual.map_or(Decimal::TWO, |number| number.trunc());
    let raised = limit("min").map_or(wanted, |min| wanted.max(min));
    limit("max").map_or(raised, |max| raised.min(max)).to_string()
}

/// ISO dates and times sort as text.
fn moment_within(field: &Element, wanted: &str) -> String {
    let limit = |name| field.attribute(name).filter(|text| !text.is_empty());
    let raised = limit("min").map_or(wanted, |min| wanted.max(min));
    limit("max").map_or(raised, |max| raised.min(max)).into()
}

/// The usual value if the field's `pattern` takes it, or else its placeholder or another common shape that it takes.
fn fit_pattern(field: &Element, usual: String) -> String {
    let example = field.attribute("placeholder").and_then(|text| text.rsplit([' ', ':', '：', '）', ')']).next());
    let Some(pattern) = field.attribute("pattern") else {
        let is_coded = |text: &&str| text.contains('-') && text.chars().all(|c| c.is_ascii_digit() || c == '-');
        return example
            .filter(is_coded)
            .filter(|_| field.is_about_any(&["postcode", "phone"]))
            .map_or(usual, Into::into);
    };
    let digits = (1..=16).map(|length| &"1234567890123456"[..length]);
    let shapes =
        ["123-4567", "202-555-0143", "sample", "SAMPLE", "Sample", "AB12CD", "SW1A 1AA", "サンプル", "さんぷる"];
    let fits = |value: &&str| find_all(&format!("^(?:{pattern})$"), value).is_ok_and(|matches| !matches.is_empty());
    [usual.as_str()].into_iter().chain(example).chain(digits).chain(shapes).find(fits).unwrap_or(&usual).into()
}

fn fit_length(field: &Element, value: String) -> String {
    let limit = |name| field.attribute(name).and_then(|text| text.parse::<usize>().ok());
    let length = value.chars().count().max(limit("minlength").unwrap_or(0)).min(limit("maxlength").unwrap_or(500));
    value.chars().cycle().take(length).collect()
}
