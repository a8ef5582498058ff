//! Keeps passwords, tokens and cookies out of everything that is recorded or shown to a plugin.

mod address;
mod spelling;

pub use address::AddressTokens;

use crate::config::charter::{Account, Charter};
use crate::model::http::{Conformance, MASK, Request};
use crate::model::page::Snapshot;
use parking_lot::RwLock;
use percent_encoding::percent_decode_str;
use regex::Regex;
use spelling::{SHORTEST, Spellings};
use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

/// A secret made only of letters and shorter than this may also be an ordinary word of the app.
const SURELY_NO_WORD: usize = 12;
const SHORTEST_TOKEN: usize = 16;
/// An app that issues a token with every page would otherwise make masking ever slower.
const MOST_ISSUED: usize = 200;
/// This much of the start of a password gives it away.
const LONG_START: usize = 8;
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

#[derive(Default)]
struct Known {
    /// By the charter, an environment or an agent.
    given: Spellings,
    all: Spellings,
    given_values: HashSet<String>,
    issued_values: HashSet<String>,
}

/// The secrets known so far: those that were given, and those that the app issued.
#[derive(Clone, Default)]
pub struct Secrets {
    known: Arc<RwLock<Known>>,
    pub target_tokens: Arc<AddressTokens>,
}

impl Secrets {
    pub fn of(charter: &Charter) -> Self {
        let secrets = Self { target_tokens: charter.target_tokens.clone().into(), ..Self::default() };
        let settings = charter.accounts.values().flat_map(Account::settings);
        let values = settings.filter(|(name, _)| *name != "user name").filter_map(|(_, setting)| setting.read().ok());
        // The scheme of an `Authorization` header is no secret, and the token may travel without it.
        values
            .filter(|value| !value.contains("{{"))
            .for_each(|value| secrets.add(value.trim_start_matches("Bearer ").trim_start_matches("Basic ")));
        secrets.add_tokens(&charter.target_tokens);
        secrets
    }

    pub fn is_given_in(&self, text: &str) -> bool {
        !self.known.read().given.find(text).is_empty()
    }

    /// For a cookie or a stored value, which is a secret if it looks like a token and not like a preference.
    pub fn add_issued(&self, value: &str) {
        let is_token = value.len() >= SHORTEST_TOKEN
            // A cookie may hold the path to return to, encoded.
 && !value.to_lowercase().starts_with("%2f") && !value.contains([' ', '{', '[', '/', '@'])
            && value.contains(|c: char| c.is_ascii_digit());
        let mut known = self.known.write();
        if is_token && known.issued_values.len() < MOST_ISSUED && known.issued_values.insert(value.into()) {
            known.all.add(value, long_start_of_a_token(value));
        }
    }

    /// Masks a value from now on however it is spelled, and keeps it from other origins. One that could be a word is
    /// masked only under a secret's name, since masking every "admin" would give it away and mangle the page.
    pub fn add(&self, secret: &str) {
        let could_be_a_word = secret.len() < SURELY_NO_WORD && secret.chars().all(char::is_alphabetic);
        let mut known = self.known.write();
        if secret.len() < SHORTEST || could_be_a_word || !known.given_values.insert(secret.into()) {
            return;
        }
        let least = match secret {
            // These start like every other of their kind.
            _ if secret.contains("://") => secret.len(),
            _ if secret.starts_with("eyJ") => long_start_of_a_token(secret),
            _ => LONG_START,
        };
        known.given.add(secret, least);
        known.all.add(secret, least);
    }

    pub fn add_tokens(&self, tokens: &AddressTokens) {
        tokens.values().for_each(|value| self.add(&percent_decode_str(value).decode_utf8_lossy()));
    }

    pub fn mask_known(&self, text: &mut String) {
        let parts = self.known.read().all.find(text);
        parts.into_iter().rev().for_each(|part| text.replace_range(part, MASK));
    }

    /// The positions of the texts that show a secret, each alone or run together with its neighbours.
    pub fn shown_in(&self, texts: &[String]) -> Vec<usize> {
        let known = self.known.read();
        let (parts, mut end) = (known.all.find(&texts.concat()), 0);
        let shows_one = |(position, text): (usize, &String)| {
            let start = end;
            end += text.len();
            let is_in_a_part = parts.iter().any(|part| part.start < end && start < part.end);
            (is_in_a_part || !known.all.find(text).is_empty() || NAMED_VALUE.is_match(text)).then_some(position)
        };
        texts.iter().enumerate().filter_map(shows_one).collect()
    }

    pub fn mask(&self, text: &mut String) {
        self.mask_known(text);
        if let Cow::Owned(masked) = NAMED_VALUE.replace_all(text, format!("${{1}}${{3}}${{5}}{MASK}")) {
            *text = masked;
        }
        if let Cow::Owned(masked) = address::mask_keys(text) {
            *text = masked;
        }
    }

    pub fn mask_request(&self, request: &mut Request) {
        self.learn_from(request);
        self.mask(&mut request.url);
        [&mut request.request_body, &mut request.response_body, &mut request.made]
            .into_iter()
            .flatten()
            .for_each(|it| self.mask(it));
        if let Some(Conformance::Checked(violations)) = &mut request.conformance {
            violations.iter_mut().flat_map(|it| [&mut it.path, &mut it.message]).for_each(|it| self.mask(it));
        }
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
        snapshot.storage.iter_mut().for_each(|(key, _)| self.mask_known(key));
        for node in &mut snapshot.nodes {
            node.href.iter_mut().for_each(|href| self.mask(href));
            let attributes = node.attributes.iter_mut().map(|(_, value)| value);
            for value in attributes {
                if value.contains('?') { self.mask(value) } else { self.mask_known(value) }
            }
            let texts = [&mut node.name, &mut node.text, &mut node.tail].into_iter().chain(&mut node.value);
            texts.for_each(|text| self.mask_known(text));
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

/// Tokens and ids of one app often start alike, with a time or a header.
fn long_start_of_a_token(token: &str) -> usize {
    (token.len() / 2).clamp(SHORTEST_TOKEN, 100)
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
    fn a_cookie_with_the_path_to_return_to_is_no_secret() {
        let (secrets, mut text) = (Secrets::default(), "/boards/main/tickets/1 k3j4h5g6f7d8s9a0q1w2".to_string());
        secrets.add_issued("%2Fboards%2Fmain%2Ftickets%2F1");
        secrets.add_issued("k3j4h5g6f7d8s9a0q1w2");
        secrets.mask(&mut text);
        assert_eq!(text, "/boards/main/tickets/1 ***");
    }

    #[test]
    fn a_key_that_the_app_puts_into_a_link_is_masked_and_an_id_is_not() {
        let key = "5f2b9c0d7e6a4b1c8d3e9f0a1b2c3d4e5f6a7b8c";
        let page = format!(r#"<a href="/news.atom?page=2&amp;key={key}"> /f?X-Amz-Signature={key} /c?commit={key}"#);
        let hidden = format!(r#"<a href="/news.atom?page=2&amp;key=***"> /f?X-Amz-Signature=*** /c?commit={key}"#);
        assert_eq!(masked("", &page), hidden);
        assert_eq!(masked("", "/?sort_key=date-of-the-latest-delivery"), "/?sort_key=date-of-the-latest-delivery");
    }

    #[test]
    fn escapes_may_be_mixed_and_nested() {
        let secret = r#"Zé"b/ra<%41>9😀"#;
        let encoded = |text: &str| String::from_iter(url::form_urlencoded::byte_serialize(text.as_bytes()));
        let in_json = |text: &str| serde_json::to_string(text).unwrap().trim_matches('"').to_string();
        for spelling in [
            encoded(secret),
            encoded(&encoded(secret)),
            encoded(&in_json(secret)),
            in_json(&in_json(secret)),
            r#"Z%c3%a9%22b/ra%3c%2541>9%f0%9f%98%80"#.into(),
            r#"Z\u00e9\"b\/ra\u003c%41\u003E9\ud83d\ude00"#.into(),
            "Z&#233;&quot;b&#x2F;ra&lt;%41&gt;9😀".into(),
            hex::encode(secret),
        ] {
            assert_eq!(masked(secret, &format!("é%20[{spelling}]%20é")), "é%20[***]%20é", "{spelling}");
        }
    }

    #[test]
    fn a_secret_is_found_within_longer_base64() {
        use base64::prelude::{BASE64_STANDARD, Engine};
        for user in ["a", "ab", "abc"] {
            let text = masked("Pine-Cone-77", &BASE64_STANDARD.encode(format!("{user}:Pine-Cone-77")));
            assert!(text.contains(MASK) && text.len() <= 13, "{text}");
        }
    }

    #[test]
    fn a_long_start_is_masked_but_no_word_that_only_starts_alike() {
        assert_eq!(masked("Pine-Cone-77", "Pine-Cone-7, Pine-Con… Pine"), "***, ***… Pine");
        assert_eq!(masked("Password123!", "Password: Password12"), "Password: ***");
        assert_eq!(masked("password123", "id_password1"), "id_password1");
        assert_eq!(masked("billing-secret-1", "/billing-plans"), "/billing-plans");
    }

    #[test]
    fn a_secret_shows_in_each_text_that_has_a_piece_of_it() {
        let secrets = Secrets::default();
        secrets.add("Pine-Cone-77");
        assert_eq!(secrets.shown_in(&["Yours: ", "Pine-", "Cone-77", "Copy"].map(String::from)), [1, 2]);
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
