//! Keeps passwords, tokens and cookies out of everything that is recorded or shown to a plugin.

use crate::config::charter::{Account, Accounts};
use crate::model::http::{MASK, Request};
use crate::model::page::Snapshot;
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use parking_lot::RwLock;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use regex::Regex;
use std::sync::{Arc, LazyLock};

/// A secret made only of letters and shorter than this may also be an ordinary word of the app.
const SURELY_NO_WORD: usize = 12;
const SHORTEST_TOKEN: usize = 16;
/// An app that issues a token with every page would otherwise make masking ever slower.
const MOST_SPELLINGS: usize = 300;
const SECRET_NAME: &str =
    r"[\w.\[\]-]*(?:passw(?:or)?d|passphrase|pwd|token|secret|csrf|api[_-]?key|session_?id|jwt)[\w.\[\]-]*";

/// A value under a secret's name, in JSON, in a query or form body, or in a multipart body. One that the app has
/// blanked itself is left, so that it is not taken for a leak.
static NAMED_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let forms = format!(
        r#"(?i)("{SECRET_NAME}"\s*:\s*")(\**(?:[^"\\*]|\\.)(?:[^"\\]|\\.)*)|((?:^|[?&#;\s]){SECRET_NAME}=)([^&\s"';]+)|(name="{SECRET_NAME}"\r\n\r\n)([^\r]+)"#
    );
    Regex::new(&forms).expect("the pattern is fixed")
});
static SECRET_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!("(?i)authorization|cookie|xsrf|{SECRET_NAME}")).expect("the pattern is fixed")
});

pub fn is_secret_header(name: &str) -> bool {
    SECRET_HEADER.is_match(name)
}

/// The secrets known so far: those that were given, and those that the app issued.
#[derive(Clone, Default)]
pub struct Secrets {
    spellings: Arc<RwLock<Vec<String>>>,
    /// The spellings of those that the charter gave.
    given: Arc<Vec<String>>,
}

impl Secrets {
    pub fn of(accounts: &Accounts) -> Self {
        let secrets = Self::default();
        let settings = accounts.values().flat_map(Account::settings);
        let values = settings.filter(|(name, _)| *name != "user name").filter_map(|(_, setting)| setting.read().ok());
        // The scheme of an `Authorization` header is no secret, and the token may travel without it.
        values
            .filter(|value| !value.contains("{{"))
            .for_each(|value| secrets.add(value.trim_start_matches("Bearer ").trim_start_matches("Basic ")));
        let given = Arc::new(secrets.spellings.read().clone());
        Self { given, ..secrets }
    }

    pub fn is_given_in(&self, text: &str) -> bool {
        self.given.iter().any(|spelling| text.contains(spelling.as_str()))
    }

    /// For a cookie or a stored value, which is a secret if it looks like a token and not like a preference.
    pub fn add_issued(&self, value: &str) {
        let is_token = value.len() >= SHORTEST_TOKEN
            && !value.contains([' ', '{', '[', '/', '@'])
            && value.contains(|c: char| c.is_ascii_digit());
        if is_token && self.spellings.read().len() < MOST_SPELLINGS {
            self.add(value);
        }
    }

    /// Masks a value wherever it appears from now on, also URL-encoded or in base64. One that could be a word is
    /// masked only under a secret's name, since masking every "admin" would give it away and mangle the page.
    pub fn add(&self, secret: &str) {
        let could_be_a_word = secret.len() < SURELY_NO_WORD && secret.chars().all(char::is_alphabetic);
        if secret.len() < 6 || could_be_a_word || self.spellings.read().iter().any(|known| known == secret) {
            return;
        }
        let mut spellings = self.spellings.write();
        spellings.extend([
            secret.to_string(),
            utf8_percent_encode(secret, NON_ALPHANUMERIC).to_string(),
            url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
            serde_json::to_string(secret).unwrap_or_default().trim_matches('"').into(),
            BASE64_STANDARD_NO_PAD.encode(secret),
        ]);
        spellings.sort_by(|first, second| second.len().cmp(&first.len()).then(first.cmp(second)));
        spellings.dedup();
    }

    pub fn mask_known(&self, text: &mut String) {
        for spelling in self.spellings.read().iter() {
            if text.contains(spelling.as_str()) {
                *text = text.replace(spelling.as_str(), MASK);
            }
        }
    }

    pub fn mask(&self, text: &mut String) {
        self.mask_known(text);
        if let std::borrow::Cow::Owned(masked) = NAMED_VALUE.replace_all(text, format!("${{1}}${{3}}${{5}}{MASK}")) {
            *text = masked;
        }
    }

    pub fn mask_request(&self, request: &mut Request) {
        self.learn_from(request);
        self.mask(&mut request.url);
        request.request_body.iter_mut().chain(&mut request.response_body).for_each(|body| self.mask(body));
        for (name, value) in request.request_headers.iter_mut().chain(&mut request.response_headers) {
            if is_secret_header(name) { *value = MASK.into() } else { self.mask(value) }
        }
    }

    pub fn mask_snapshot(&self, snapshot: &mut Snapshot) {
        snapshot.requests.iter().for_each(|request| self.learn_from(request));
        snapshot.requests.iter_mut().for_each(|request| self.mask_request(request));
        for event in &mut snapshot.events {
            self.mask(&mut event.text);
            self.mask(&mut event.source);
        }
        self.mask(&mut snapshot.url);
        self.mask_known(&mut snapshot.title);
        for node in &mut snapshot.nodes {
            node.href.iter_mut().for_each(|href| self.mask(href));
            let attributes = node.attributes.iter_mut().map(|(_, value)| value);
            let texts =
                [&mut node.name, &mut node.text, &mut node.tail].into_iter().chain(&mut node.value).chain(attributes);
            texts.filter(|text| text.len() >= 6).for_each(|text| self.mask_known(text));
        }
    }

    /// A token that the app issued may turn up anywhere later.
    fn learn_from(&self, request: &Request) {
        let bearer = request.request_headers.iter().filter(|(name, _)| name == "authorization");
        let carried = bearer.filter_map(|(_, value)| value.split(' ').next_back());
        let issued = request.response_body.iter().flat_map(|body| NAMED_VALUE.captures_iter(body));
        let values = issued.filter_map(|found| Some(found.get(2)?.as_str())).chain(carried);
        values.take(4).for_each(|value| self.add_issued(value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(secret: &str, text: &str) -> String {
        let (secrets, mut text) = (Secrets::default(), text.to_string());
        secrets.add(secret);
        secrets.mask(&mut text);
        text
    }

    #[test]
    fn every_spelling_of_a_secret_is_masked() {
        assert_eq!(
            masked("p@ss word1", "p@ss word1 p%40ss%20word1 p%40ss+word1 cEBzcyB3b3JkMQ=="),
            "*** *** *** ***=="
        );
    }

    #[test]
    fn a_secret_that_is_a_word_is_masked_only_under_its_name() {
        assert_eq!(masked("admin", "/admin/?user=admin&password=admin"), "/admin/?user=admin&password=***");
        assert_eq!(
            masked("cat", r#"{"label":"cat food","password":"cat"}"#),
            r#"{"label":"cat food","password":"***"}"#
        );
    }
}
