//! Tokens in an address, as in `?token=…` or `/share/…`.

use super::is_secret_header;
use crate::model::http::MASK;
use regex::{Captures, Regex};
use std::borrow::Cow;
use std::sync::LazyLock;
use url::{Position, Url};

const SHORTEST_UNNAMED: usize = 20;

static PARAMETER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[?&#;]([^?&#;=]+=)([^&#;]+)").expect("the pattern is fixed"));
/// These names also stand for things that are no secret, so the value must look like one too.
static LIKELY_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("(?i)key|sig|auth|code|pass|ticket|access|session|sid|otp").expect("the pattern is fixed")
});

/// A key that the app puts into a link, as into that of a feed. `&amp;` ends in a semicolon.
static ISSUED_KEY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)([?&;](?:[\w-]*[_-])?(?:key|sig|signature|auth)=)([\w.-]{20,})").expect("the pattern is fixed")
});

/// In any text that has addresses.
pub fn mask_keys(text: &str) -> Cow<'_, str> {
    ISSUED_KEY.replace_all(text, |it: &Captures| format!("{}{}", &it[1], if is_random(&it[2]) { MASK } else { &it[2] }))
}

#[derive(Clone)]
struct Token {
    /// What stands before it: its name, or the path up to it.
    lead: String,
    value: String,
}

/// The run knows an address by its masked form. Only what is sent has the tokens. Never printed.
#[derive(Clone, Default)]
pub struct AddressTokens {
    /// The address that they are for.
    home: Option<Url>,
    tokens: Vec<Token>,
}

impl AddressTokens {
    pub fn of(url: &Url) -> Self {
        let (mut tokens, mut lead) = (Vec::new(), String::new());
        for segment in url[Position::BeforePath..].split_inclusive(['/', '?', '#', '&', ';']) {
            let value = segment.trim_end_matches(['/', '?', '#', '&', ';']);
            if is_random(value) {
                tokens.push(Token { lead: lead.clone(), value: value.into() });
            }
            lead += segment;
        }
        for (_, [name, value]) in PARAMETER.captures_iter(&url[Position::BeforePath..]).map(|it| it.extract()) {
            let is_likely = LIKELY_NAME.is_match(name) && value.len() >= 12 && !is_words(value);
            if value != MASK && (is_secret_header(name) || is_likely || is_random(value)) {
                tokens.push(Token { lead: name.into(), value: value.into() });
            }
        }
        Self { home: Some(url.clone()), tokens }
    }

    /// The tokens of one address, for the copy of the app at another.
    pub fn moved_to(self, url: &Url) -> Self {
        Self { home: Some(url.clone()), ..self }
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().map(|token| token.value.as_str())
    }

    pub fn hide(&self, url: &Url) -> Url {
        let hide = |text: String, Token { lead, value }: &Token| {
            text.replace(&format!("{lead}{value}"), &format!("{lead}{MASK}"))
        };
        Url::parse(&self.tokens.iter().rfold(url.to_string(), hide)).unwrap_or_else(|_| url.clone())
    }

    /// The address that they are for in its masked form, and any other as it is.
    pub fn as_known(&self, url: Url) -> Url {
        let home = self.home.as_ref().filter(|_| !self.tokens.is_empty()).map(|home| self.hide(home));
        home.filter(|home| *home == self.hide(&url)).unwrap_or(url)
    }

    /// Puts the tokens back, but only into an address of the origin that they are for.
    pub fn reveal(&self, address: &str) -> String {
        let reveal = |text: String, Token { lead, value }: &Token| {
            text.replace(&format!("{lead}{MASK}"), &format!("{lead}{value}"))
        };
        let is_theirs = address.contains(MASK)
            && Url::parse(address).ok().map(|url| url.origin()) == self.home.as_ref().map(Url::origin);
        self.tokens.iter().filter(|_| is_theirs).fold(address.into(), reveal)
    }
}

impl std::fmt::Debug for AddressTokens {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} token(s)", self.tokens.len())
    }
}

fn is_words(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_lowercase() || matches!(c, '-' | '_' | '+'))
}

/// As opposed to a slug, a file's name, or an id such as a UUID or a ULID.
fn is_random(text: &str) -> bool {
    let is_hex = text.len() >= 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_mixed = |run: &str| {
        run.len() >= 12
            && [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase]
                .iter()
                .all(|is_of_the_kind| run.as_bytes().iter().any(is_of_the_kind))
    };
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    is_hex || (text.len() >= SHORTEST_UNNAMED && is_plain && text.split(['-', '_', '.']).any(is_mixed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_are_hidden_and_put_back_and_other_parts_are_left() {
        for (address, hidden) in [
            ("/?lang=en&token=abc", "/?lang=en&token=***"),
            ("/?key=0f3a9c77e1b2&sort_key=date-of-delivery", "/?key=***&sort_key=date-of-delivery"),
            ("/#/home?access_token=a%2Fb", "/#/home?access_token=***"),
            ("/share/Zk3vQ9xLm2Rt7YbN4cWd/files?x=Zk3vQ9xLm2Rt7YbN4cWe", "/share/***/files?x=***"),
            (
                "/Summer-Sale-2026-Shoes/01HZX3K9ABCDEF12GHJKMNPQRS",
                "/Summer-Sale-2026-Shoes/01HZX3K9ABCDEF12GHJKMNPQRS",
            ),
        ] {
            let url = Url::parse(&format!("http://app.test{address}")).unwrap();
            let tokens = AddressTokens::of(&url);
            assert_eq!(tokens.hide(&url).as_str(), format!("http://app.test{hidden}"));
            assert_eq!(tokens.reveal(tokens.hide(&url).as_str()), url.as_str());
            let elsewhere = format!("http://other.test{hidden}");
            assert_eq!(tokens.reveal(&elsewhere), elsewhere);
        }
    }
}
