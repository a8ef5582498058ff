//! Values that a form will accept.

use crate::{Decimal, Element, find_all, parse_number};

/// Numbers from the ranges that are reserved for fiction, in the common shapes.
const PHONE_NUMBERS: &[&str] = &[
    "2025550143",
    "202-555-0143",
    "(202) 555-0143",
    "202 555 0143",
    "+12025550143",
    "+1 202 555 0143",
    "12025550143",
    "555-0143",
    "5550143",
    "07700900123",
    "+447700900123",
    "447700900123",
    "03023125123",
    "+493023125123",
    "0639981234",
    "+33639981234",
];
/// Domains that are reserved for examples, and deliver no mail.
const DOMAINS: &[&str] = &["example.test", "example.com", "example.org", "example.net"];

/// The first concept that a field is about decides its value, so the specific ones come first.
const BY_CONCEPT: &[(&str, &str)] = &[
    ("card-number", "4242424242424242"),
    ("security-code", "123"),
    ("expiry", "12/39"),
    ("iban", "DE89370400440532013000"),
    ("account-number", "12345678"),
    ("phone", "2025550143"),
    ("postcode", "12345"),
    ("city", "Springfield MARK"),
    ("country", "United States"),
    ("region", "Oregon"),
    ("house-number", "12"),
    ("address", "12 Sample MARK Street"),
    ("kana-name", "サンプル"),
    ("first-name", "Sample MARK"),
    ("last-name", "Tester MARK"),
    ("birth-date", "1990-04-15"),
    ("date", "2030-04-15"),
    ("website", "https://example.test/MARK"),
    ("quantity", "2"),
    ("price", "12.50"),
    ("amount", "12.50"),
    ("person-name", "Sample MARK"),
];

/// A value that fits a field's type, purpose and limits. Free text asks for a [`mark`].
/// An e-mail address or a phone number reaches nobody, even where the field would take no other.
pub fn plausible_value(field: &Element) -> String {
    let mark = mark(&field.label);
    if takes_an_address(field) {
        return address_for(field, &mark);
    } else if field.input_type() == "tel" || (field.is_about("phone") && field.input_type() != "number") {
        return phone_number_for(field);
    }
    let value = match field.input_type() {
        "number" | "range" => return number_within(field),
        "date" if field.is_about("birth-date") => "1990-04-15".into(),
        "date" => moment_within(field, "2030-04-15"),
        "datetime-local" => moment_within(field, "2030-04-15T10:30"),
        "month" => moment_within(field, "2030-04"),
        "week" => moment_within(field, "2030-W15"),
        "time" => moment_within(field, "10:30"),

        "url" => format!("https://example.test/{mark}"),
        "password" => "Sample-Phrase-42!".into(),

        _ if field.is_about("username") => format!("sample{mark}"),
        _ if field.tag == "textarea" && !field.is_about("address") => {
            format!("Sample {mark}: a few plain words, written to see that they are kept as they were typed.")
        }
        _ => match BY_CONCEPT.iter().find(|(concept, _)| field.is_about(concept)) {
            Some(("expiry", _)) if hints_at(field, "YYYY") => "12/2039".into(),
            Some((_, value)) => value.replace("MARK", &mark),
            None if matches!(field.attribute("inputmode"), Some("numeric" | "decimal")) => "12".into(),
            None => format!("sample-{mark}"),
        },
    };
    fit_pattern(field, fit_length(field, value, &mark), &mark)
}

/// Asks the host for a mark: nine letters that no other record, field or run has, by which the run knows what it made.
/// Put it anywhere in a text to type or to send. Within one probe, one `name` stands for one mark.
pub fn mark(name: &str) -> String {
    const LETTERS: &[u8] = b"bcdfghjklmnpqrstvwxz";
    let hash = name.bytes().fold(0_usize, |hash, byte| (hash * 31 + usize::from(byte)) % LETTERS.len().pow(3));
    let letters = [400, 20, 1].map(|place| char::from(LETTERS[hash / place % LETTERS.len()]));
    "zqaaaa".chars().chain(letters).collect()
}

fn takes_an_address(field: &Element) -> bool {
    let shows_one = ["placeholder", "pattern"]
        .iter()
        .filter_map(|it| field.attribute(it))
        .any(|it| it.contains('@') && it.contains('.'));
    let is_plain_text = matches!(field.input_type(), "" | "text") && field.tag != "textarea";
    field.input_type() == "email" || (is_plain_text && (field.is_about("email") || shows_one))
}

fn address_for(field: &Element, mark: &str) -> String {
    let mut addresses = [format!("sample.{mark}"), mark.into(), "s".into()]
        .into_iter()
        .flat_map(|name| DOMAINS.iter().map(move |domain| format!("{name}@{domain}")));
    addresses.find(|it| is_taken(field, it)).unwrap_or_else(|| format!("sample.{mark}@{}", DOMAINS[0]))
}

/// With dashes if the field's example has them.
fn phone_number_for(field: &Element) -> String {
    let has_dashes = field.attribute("placeholder").is_some_and(|it| it.contains('-'));
    let numbers = &PHONE_NUMBERS[usize::from(has_dashes)..];
    numbers.iter().find(|it| is_taken(field, it)).unwrap_or(&numbers[0]).to_string()
}

/// By the field's `pattern` and `maxlength`.
fn is_taken(field: &Element, value: &str) -> bool {
    let matches = |pattern| find_all(&format!("^(?:{pattern})$"), value).is_ok_and(|matches| !matches.is_empty());
    field.attribute("pattern").is_none_or(matches)
        && length_limit(field, "maxlength").is_none_or(|most| value.chars().count() <= most)
}

fn length_limit(field: &Element, name: &str) -> Option<usize> {
    field.attribute(name)?.parse().ok()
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

/// The usual value if the field's `pattern` takes it, or else its mark, its placeholder or another common shape.
fn fit_pattern(field: &Element, usual: String, mark: &str) -> String {
    let example = field.attribute("placeholder").and_then(|text| text.rsplit([' ', ':', '：', '）', ')']).next());
    if field.attribute("pattern").is_none() {
        let is_coded = |text: &&str| text.contains('-') && text.chars().all(|c| c.is_ascii_digit() || c == '-');
        return example.filter(is_coded).filter(|_| field.is_about("postcode")).map_or(usual, Into::into);
    }
    // An example may be someone's address or site.
    let example = example
        .filter(|it| !it.contains('@') && !it.split('.').skip(1).any(|part| part.starts_with(char::is_alphabetic)));
    let (capitals, site) = (mark.to_uppercase(), format!("https://example.com/{mark}"));
    let digits = (1..=16).map(|length| &"1234567890123456"[..length]);
    let shapes =
        ["123-4567", "202-555-0143", "sample", "SAMPLE", "Sample", "AB12CD", "SW1A 1AA", "サンプル", "さんぷる"];
    let marked = [usual.as_str(), mark, &capitals, &site];
    marked
        .into_iter()
        .chain(example)
        .chain(digits)
        .chain(shapes)
        .find(|it| is_taken(field, it))
        .unwrap_or(&usual)
        .into()
}

/// A value that is too long keeps its mark if there is room for that.
fn fit_length(field: &Element, value: String, mark: &str) -> String {
    let longest = length_limit(field, "maxlength").unwrap_or(500);
    let value =
        if value.chars().count() > longest && value.contains(mark) && mark.len() <= longest { mark } else { &value };
    let length = value.chars().count().max(length_limit(field, "minlength").unwrap_or(0)).min(longest);
    value.chars().cycle().take(length).collect()
}
