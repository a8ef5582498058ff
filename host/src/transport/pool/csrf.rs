//! Finds the CSRF tokens in a write, and those of another session in what the app has given it.

use crate::guard::fields_of_body;
use crate::model::http::{Message, Request, cookies_in};
use crate::model::page::Document;
use indexmap::IndexMap;
use percent_encoding::percent_decode_str;
use regex::Regex;
use std::sync::LazyLock;
use url::{Url, form_urlencoded};

const NAMES: &str = r"csrf|xsrf|authenticity|antiforgery|requestverification|request-?token|nonce|sesskey|form_?key";
const SHORTEST: usize = 6;

static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!("(?i){NAMES}|^(?:form)?_?token$")).expect("the pattern is fixed"));
static IN_A_SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = format!(r#"(?i)(?:{NAMES})(?:[_-]?token)?["']?\s*[:=]\s*["']([^"'\s]{{{SHORTEST},}})["']"#);
    Regex::new(&pattern).expect("the pattern is fixed")
});

#[derive(Debug, PartialEq)]
pub struct Token {
    /// Of its header or its field.
    pub name: String,
    value: String,
    /// The name of the cookie that it repeats.
    pub cookie: Option<String>,
}

pub fn names_a_token(name: &str) -> bool {
    NAME.is_match(name)
}

pub fn is_named_in(text: &str) -> bool {
    IN_A_SCRIPT.is_match(&text.replace("***", "masked"))
}

/// Each value once.
pub fn tokens_in(write: &Message) -> Vec<Token> {
    let in_the_query = Url::parse(&write.url).map(|url| Vec::from_iter(url.query_pairs().into_owned()));
    let in_the_body = fields_of_body(&write.text(), write.header("content-type"));
    let all = in_the_body.into_iter().chain(in_the_query.unwrap_or_default()).chain(write.headers.iter().cloned());
    let cookies: IndexMap<_, _> = cookies_in(write.header("cookie").unwrap_or_default()).collect();
    let mut tokens = IndexMap::new();
    for (name, value) in all.filter(|(name, value)| names_a_token(name) && value.len() >= SHORTEST) {
        let cookie = cookies.keys().find(|it| in_a_cookie(it, &cookies).as_ref() == Some(&value)).cloned();
        tokens.entry(value.clone()).or_insert(Token { name, value, cookie });
    }
    tokens.into_values().collect()
}

pub fn in_a_cookie(name: &str, cookies: &IndexMap<String, String>) -> Option<String> {
    cookies.get(name).map(|value| percent_decode_str(value).decode_utf8_lossy().into())
}

pub fn in_an_answer(name: &str, answer: &Request) -> Option<String> {
    let source = answer.response_body.as_deref().unwrap_or_default();
    let document = Document::parse(source);
    let fields: Vec<_> = document.fields().into_iter().filter_map(|it| Some((it.name, it.value?))).collect();
    let is_a_token = |name: &str, value: &str| {
        names_a_token(name) && !name.contains("param") && !name.contains("header") && value.len() >= SHORTEST
    };
    let named = |pairs: &[(String, String)], is_wanted: &dyn Fn(&str) -> bool| {
        pairs.iter().find(|(name, value)| is_wanted(name) && is_a_token(name, value)).map(|it| it.1.clone())
    };
    let metas = Vec::from_iter(document.metas().map(|(name, content)| (name.into(), content.into())));
    // A token in a field may be good for its own form alone, and the one in the head is for all.
    named(&metas, &|it| !it.contains("nonce"))
        .or_else(|| named(&fields, &|it| it == name))
        .or_else(|| named(&answer.response_headers, &|_| true))
        .or_else(|| IN_A_SCRIPT.captures_iter(source).find(|it| !it[0].starts_with("nonce=")).map(|it| it[1].into()))
        .or_else(|| named(&fields, &|_| true))
}

pub fn replace(write: &mut Message, token: &Token, own: &str) {
    let encoded = |text: &str| String::from_iter(form_urlencoded::byte_serialize(text.as_bytes()));
    let in_a_query = |text: &str| text.replace(&encoded(&token.value), &encoded(own));
    let is_encoded = write.header("content-type").is_some_and(|it| it.contains("urlencoded"));
    let body = if is_encoded { in_a_query(&write.text()) } else { write.text().replace(&token.value, own) };
    write.body = write.body.is_some().then(|| body.into_bytes());
    write.url = in_a_query(&write.url);
    write.headers.iter_mut().filter(|(_, value)| *value == token.value).for_each(|(_, value)| *value = own.into());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_replaced_wherever_the_write_has_it() {
        let headers = [
            ("content-type", "application/x-www-form-urlencoded"),
            ("cookie", "sid=1; XSRF-TOKEN=anns%2Btoken"),
            ("x-xsrf-token", "anns+token"),
        ];
        let mut write = Message {
            method: "POST".into(),
            url: "http://app.test/loans/7?_csrf=anns%2Btoken".into(),
            headers: headers.map(|(name, value)| (name.into(), value.into())).into(),
            body: Some("title=Atlas&_token=anns%2Btoken".into()),
        };
        let [token] = &tokens_in(&write)[..] else { panic!("{:?}", tokens_in(&write)) };
        assert_eq!(token.cookie.as_deref(), Some("XSRF-TOKEN"));
        replace(&mut write, token, "bob/s");
        assert_eq!((&*write.text(), write.header("x-xsrf-token")), ("title=Atlas&_token=bob%2Fs", Some("bob/s")));
        assert!(write.url.ends_with("?_csrf=bob%2Fs"));
    }

    #[test]
    fn a_token_is_read_from_the_head_a_field_a_script_or_json() {
        for source in [
            "<meta name=csrf-param content=authenticity_token><meta name=csrf-token content=bobs-token>",
            "<input type=hidden name=_csrf value=bobs-token>",
            "<script nonce=\"abcdefgh\">window.config = { csrfToken: 'bobs-token' }</script>",
            r#"{"user": "bob", "csrf_token": "bobs-token"}"#,
        ] {
            let answer = Request { response_body: Some(source.into()), ..Request::default() };
            assert_eq!(in_an_answer("_csrf", &answer).as_deref(), Some("bobs-token"), "{source}");
        }
    }
}
