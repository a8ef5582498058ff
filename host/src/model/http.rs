//! HTTP requests and their answers.

use encoding_rs::{Encoding, UTF_8};
use mime_guess::{Mime, mime};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use url::{Host, Url};

pub const METHODS: &[&str] = &["GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE"];
/// Stands as the method of a message over a WebSocket.
pub const SOCKET: &str = "WS";
/// What stands in place of a secret in all that is recorded.
pub const MASK: &str = "***";

/// With their names in lower case.
pub type Headers = Vec<(String, String)>;

/// The names and values in a `Cookie` header. The first in a `Set-Cookie` header is its cookie.
pub fn cookies_in(header: &str) -> impl Iterator<Item = (String, String)> {
    let pairs = header.split(';').filter_map(|pair| pair.split_once('='));
    pairs.map(|(name, value)| (name.trim().into(), value.trim().into()))
}

/// A request as it is sent. Never printed, since it holds secrets.
#[derive(Clone)]
pub struct Message {
    pub method: String,
    pub url: String,
    pub headers: Headers,
    pub body: Option<Vec<u8>>,
}

impl Message {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    pub fn text(&self) -> Cow<'_, str> {
        body_text(self.body.as_deref().unwrap_or_default(), &self.headers).into()
    }
}

/// A request with its answer, as it is recorded.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    pub method: String,
    pub url: String,
    pub kind: String,
    /// Its origin belongs to the app.
    pub own: bool,
    pub status: Option<u16>,
    pub failure: Option<String>,
    /// The bounds stopped it.
    pub blocked: bool,
    /// It is a search or a query, although its method is one that writes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub only_reads: bool,
    pub request_headers: Vec<(String, String)>,
    pub response_headers: Vec<(String, String)>,
    pub request_body: Option<String>,
    pub response_body: Option<String>,
    /// Set where a contract has its operation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conformance: Option<Conformance>,
    /// The address of the record that it has made, where the contract tells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub made: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Conformance {
    Checked(Vec<Violation>),
    /// With the reason.
    Unchecked(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Violation {
    pub path: String,
    pub kind: String,
    pub message: String,
}

impl Request {
    /// The kind of a request that a probe sent itself.
    pub const DIRECT: &str = "direct";
    /// The failure of a write that a probe has had held back.
    pub const HELD: &str = "held back";
    /// Longer bodies are not recorded.
    pub const LONGEST_BODY: usize = 256 * 1024;

    /// One that the guard stopped, and that its page could not report.
    pub fn stopped(method: &str, url: String) -> Self {
        Self { method: method.into(), url, kind: "fetch".into(), own: true, blocked: true, ..Self::default() }
    }

    /// Whether the guard stopped it, and its page may have gone wrong for that. No page waits for a beacon.
    pub fn is_missed_by_its_page(&self) -> bool {
        self.blocked && (self.own || self.kind == "document") && self.kind != "ping"
    }

    pub fn is_held(&self) -> bool {
        self.blocked && self.failure.as_deref() == Some(Self::HELD)
    }

    pub fn response_header(&self, name: &str) -> Option<&str> {
        self.response_headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The response, if it is a JSON object or list.
    pub fn response_json(&self) -> Option<serde_json::Value> {
        serde_json::from_str(self.response_body.as_deref().filter(|it| it.trim_start().starts_with(['{', '[']))?).ok()
    }

    pub fn is_write(&self) -> bool {
        !is_read(&self.method)
    }

    pub fn changes_data(&self) -> bool {
        self.is_write() && !self.only_reads
    }

    /// Made by a script.
    pub fn is_call(&self) -> bool {
        matches!(self.kind.as_str(), "xhr" | "fetch")
    }

    /// Made by a script, or sent directly.
    pub fn is_api(&self) -> bool {
        self.is_call() || self.kind == Self::DIRECT
    }

    pub fn is_throttled(&self) -> bool {
        self.own && self.status == Some(429)
    }

    /// Whether the app's server was not there for it: nothing answered, or only a gateway.
    pub fn is_unavailable(&self) -> bool {
        const NO_SERVER: &[&str] = &[
            "CONNECTION_",
            "EMPTY_RESPONSE",
            "TIMED_OUT",
            "ADDRESS_UNREACHABLE",
            "NAME_NOT_RESOLVED",
            "NOT_CONNECTED",
        ];
        let is_no_server = |code: &String| self.kind == Self::DIRECT || NO_SERVER.iter().any(|it| code.contains(it));
        self.own && (matches!(self.status, Some(502..=504)) || self.failure.as_ref().is_some_and(is_no_server))
    }

    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status < 400)
    }

    /// Whether the app has turned it down, by its status or by what its answer says.
    pub fn is_refused(&self) -> bool {
        let says_no = |answer: serde_json::Value| ["success", "ok"].iter().any(|key| answer[key] == false);
        let fails_a_write = || self.calls().iter().any(|it| it.is_write() && it.status >= Some(400));
        self.status >= Some(400) || self.response_json().is_some_and(says_no) || fails_a_write()
    }

    /// The status, or why there is none.
    pub fn outcome(&self) -> String {
        match (self.status, &self.failure) {
            (Some(status), _) => status.to_string(),
            _ if self.blocked && !self.is_held() => "blocked by the bounds".into(),
            (None, failure) => failure.clone().unwrap_or_else(|| "no answer yet".into()),
        }
    }
}

fn content_type(headers: &[(String, String)]) -> Option<Mime> {
    headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type"))?.1.parse().ok()
}

pub fn declared_encoding(headers: &[(String, String)]) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(content_type(headers)?.get_param(mime::CHARSET)?.as_str().as_bytes())
}

/// A body in the charset that its headers declare, or else in UTF-8.
pub fn body_text(body: &[u8], headers: &[(String, String)]) -> String {
    declared_encoding(headers).unwrap_or(UTF_8).decode(body).0.into_owned()
}

/// Whether the headers say that a body is a picture, a sound, a film or a font, and so has no text.
pub fn is_media(headers: &[(String, String)]) -> bool {
    content_type(headers).is_some_and(|kind| matches!(kind.type_().as_str(), "image" | "audio" | "video" | "font"))
}

pub fn is_read(method: &str) -> bool {
    matches!(method, "GET" | "HEAD" | "OPTIONS")
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
