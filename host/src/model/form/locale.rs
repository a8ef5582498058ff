//! How a page's readers write dates, decimals and names.

use fake::Fake;
use fake::faker::address::raw::{CityName, StateName, StreetName, ZipCode};
use fake::faker::name::raw::{FirstName, LastName};
use fake::locales::{DE_DE, EN, FR_FR, IT_IT, JA_JP, NL_NL, PT_BR, TR_TR, ZH_CN};
use fake::rand::SeedableRng;
use fake::rand::rngs::SmallRng;
use regex::Regex;
use std::sync::LazyLock;

/// Three runs of letters, as in `DD/MM/YYYY` and `ТТ.ММ.ГГГГ`.
static DATE_FORMAT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b(\pL{1,4})([-./])(\pL{1,4})[-./](\pL{1,4})\b").expect("the pattern is fixed"));

pub const ISO_DATE: &str = "%Y-%m-%d";

/// A language tag such as `de-AT`.
#[derive(Clone, Copy)]
pub struct Locale<'a>(pub &'a str);

/// A made-up person, the same in every run.
pub struct Person {
    pub first_name: String,
    pub last_name: String,
    pub street: String,
    pub city: String,
    pub region: String,
    pub postcode: String,
}

impl Locale<'_> {
    fn language(&self) -> String {
        self.0.split(['-', '_']).next().unwrap_or_default().to_lowercase()
    }

    /// As `strftime` patterns, the likeliest first. Most servers also take ISO dates, which no locale misreads.
    pub fn date_formats(self) -> [&'static str; 6] {
        let own = match self.language().as_str() {
            "en" | "" if matches!(self.0.to_lowercase().as_str(), "" | "en" | "en-us") => "%m/%d/%Y",
            "ja" | "zh" | "ko" => "%Y/%m/%d",
            "nl" => "%d-%m-%Y",
            "de" | "ru" | "pl" | "cs" | "sk" | "fi" | "nb" | "no" | "da" | "tr" | "uk" | "ro" => "%d.%m.%Y",
            _ => "%d/%m/%Y",
        };
        [ISO_DATE, own, "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y-%m-%d 10:30"]
    }

    pub fn has_a_decimal_comma(self) -> bool {
        !matches!(self.language().as_str(), "" | "en" | "ja" | "zh" | "ko" | "th" | "hi" | "he" | "ar")
    }

    /// Each `number` gives another person.
    pub fn person(self, number: u64) -> Person {
        let random = &mut SmallRng::seed_from_u64(number);
        macro_rules! person {
            ($locale:expr) => {
                Person {
                    first_name: FirstName($locale).fake_with_rng(random),
                    last_name: LastName($locale).fake_with_rng(random),
                    street: StreetName($locale).fake_with_rng(random),
                    city: CityName($locale).fake_with_rng(random),
                    region: StateName($locale).fake_with_rng(random),
                    postcode: ZipCode($locale).fake_with_rng(random),
                }
            };
        }
        match self.language().as_str() {
            "de" => person!(DE_DE),
            "fr" => person!(FR_FR),
            "it" => person!(IT_IT),
            "ja" => person!(JA_JP),
            "nl" => person!(NL_NL),
            "pt" => person!(PT_BR),
            "tr" => person!(TR_TR),
            "zh" => person!(ZH_CN),
            _ => person!(EN),
        }
    }
}

/// The `strftime` pattern for a format that a text spells out. Nearly every language has M for the month.
pub fn date_format_in(text: &str) -> Option<String> {
    DATE_FORMAT.captures_iter(&text.to_uppercase()).find_map(|found| {
        let part = |run: &str| {
            let letter = run.chars().next().filter(|first| run.chars().all(|it| it == *first))?;
            Some(match (letter, run.chars().count()) {
                (_, 4) => "%Y",
                ('M' | 'М', _) => "%m",
                ('Y', _) => "%y",
                _ => "%d",
            })
        };
        let parts = [part(&found[1])?, part(&found[3])?, part(&found[4])?];
        (parts.contains(&"%m") && parts.contains(&"%d")).then(|| parts.join(&found[2]))
    })
}
