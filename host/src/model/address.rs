//! The ways in which a server may understand one address. Servers differ, so a rule must hold for all of them.

use indexmap::IndexSet;
use percent_encoding::percent_decode_str;
use regex::Regex;
use std::fmt;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;
use url::Url;

/// The escapes of `# % & , / ; ? \`, which a server may take either for data or for punctuation.
static DELIMITER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)%(2[356cf]|3[bf]|5c)").expect("the pattern is fixed"));
const MOST_DECODINGS: usize = 16;
const MOST_READINGS: usize = 256;

/// One way to understand an address, in lower case.
#[derive(Clone, Debug)]
pub struct Reading {
    pub(super) origin: String,
    pub(super) path: String,
    /// With its `?`, or empty.
    pub(super) query: String,
    /// What follows the `#`, in a reading by the page's own router.
    pub(super) route: Option<String>,
}

impl Reading {
    /// Those of the server, and then those of the page's router.
    pub fn all_of(url: &Url) -> Vec<Self> {
        let query = url.query().map(|query| format!("?{}", unescaped(query))).unwrap_or_default();
        let sent = Self { origin: origin_of(url), path: unescaped(url.path()), query, route: None };
        let mut all: Vec<_> = spellings(&sent.path).map(|path| Self { path, ..sent.clone() }).collect();
        if let Some(fragment) = url.fragment().map(|it| unescaped(it.trim_start_matches('!'))) {
            let (route, query) = fragment.split_at(fragment.find('?').unwrap_or(fragment.len()));
            let query = if query.is_empty() { &sent.query } else { query };
            all.extend(spellings(route).map(|it| Self { route: Some(it), query: query.into(), ..sent.clone() }));
        }
        all
    }

    pub fn is_a_route(&self) -> bool {
        self.route.is_some()
    }

    /// Each call of a batch such as `/rpc/a,b`, or else itself.
    pub fn calls(&self) -> Vec<Self> {
        let Some(comma) = self.path.rfind(',').filter(|_| !self.is_a_route()) else { return vec![self.clone()] };
        let start = self.path[..comma].rfind('/').map_or(0, |at| at + 1);
        let end = self.path[comma..].find('/').map_or(self.path.len(), |at| comma + at);
        let call = |name: &str| Self {
            origin: self.origin.clone(),
            path: [&self.path[..start], name.trim(), &self.path[end..]].concat(),
            query: self.query.clone(),
            route: None,
        };
        self.path[start..end].split(',').collect::<IndexSet<_>>().into_iter().map(call).collect()
    }
}

/// A path, and all that becomes of it when servers tidy it, in any order.
fn spellings(path: &str) -> impl Iterator<Item = String> + use<> {
    let steps: [fn(&str) -> String; 6] =
        [decoded, decoded_once, |path| path.replace('\\', "/"), without_parameters, single_slashes, without_dots];
    let (mut all, mut next) = (IndexSet::from([path.to_string()]), 0);
    while next < all.len().min(MOST_READINGS) {
        let tidied = steps.map(|step| step(&all[next]));
        all.extend(tidied);
        next += 1;
    }
    all.into_iter()
}

/// With the escapes undone that every server undoes.
pub(super) fn unescaped(text: &str) -> String {
    decoded_once(&DELIMITER.replace_all(text, "%25$1"))
}

fn decoded_once(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().to_lowercase().nfc().collect()
}

/// However often it was encoded.
pub(super) fn decoded(text: &str) -> String {
    let again = |text: &String| Some(decoded_once(text)).filter(|next| next != text);
    std::iter::successors(Some(text.to_string()), again).take(MOST_DECODINGS).last().unwrap_or_default()
}

fn without_parameters(path: &str) -> String {
    Vec::from_iter(path.split('/').map(|segment| segment.split(';').next().unwrap_or_default())).join("/")
}

pub(super) fn single_slashes(path: &str) -> String {
    let mut chars: Vec<_> = path.chars().collect();
    chars.dedup_by(|next, previous| *next == '/' && *previous == '/');
    chars.into_iter().collect()
}

pub(super) fn without_dots(path: &str) -> String {
    let mut kept = Vec::new();
    for segment in path.split('/') {
        match segment {
            "." => {}
            ".." => kept.truncate(kept.len().saturating_sub(1).max(1)),
            _ => kept.push(segment),
        }
    }
    if kept == [""] && !path.is_empty() { "/".into() } else { kept.join("/") }
}

/// A WebSocket has the origin of the request that opens it.
pub fn origin_of(url: &Url) -> String {
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    format!("{}://{}{port}", url.scheme().replace("ws", "http"), name_of(url))
}

fn name_of(url: &Url) -> &str {
    url.host_str().unwrap_or_default().trim_end_matches('.')
}

/// A host, on one port or on all.
#[derive(Clone, Debug, PartialEq)]
pub struct Host {
    name: String,
    pub port: Option<u16>,
}

impl Host {
    /// As people paste it, perhaps with a scheme and a path.
    pub fn parse(text: &str) -> Option<Self> {
        let rest = text.split_once("://").map_or(text, |(_, rest)| rest);
        let authority = rest.split('/').next()?;
        // Port 80 would be dropped from the URL, so the port is read from the text.
        let url = Url::parse(&format!("http://{authority}")).ok().filter(|url| url.username().is_empty())?;
        let port = authority.rsplit_once(':').and_then(|(_, port)| port.parse().ok());
        let is_label = |it: &str| !it.is_empty() && it.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        let is_real = match url.host()? {
            url::Host::Domain(_) => name_of(&url).split('.').all(is_label),
            // A lone port would be taken for an address.
            url::Host::Ipv4(_) => authority.contains('.'),
            url::Host::Ipv6(_) => true,
        };
        is_real.then(|| Self { name: name_of(&url).into(), port })
    }

    /// A resolver tells a name from the same name with a dot at its end.
    pub fn spellings(&self) -> Vec<String> {
        let is_a_name = matches!(url::Host::parse(&self.name), Ok(url::Host::Domain(_)));
        let dotted = is_a_name.then(|| Self { name: format!("{}.", self.name), port: self.port });
        [self].into_iter().chain(&dotted).map(ToString::to_string).collect()
    }

    pub fn serves(&self, url: &Url) -> bool {
        self.name == name_of(url) && self.port.is_none_or(|port| Some(port) == url.port_or_known_default())
    }
}

impl fmt::Display for Host {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.name)?;
        self.port.map_or(Ok(()), |port| write!(formatter, ":{port}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_is_the_same_however_it_is_written() {
        let serves = |host: &str, url: &str| Host::parse(host).unwrap().serves(&Url::parse(url).unwrap());
        assert!(serves("Pay.Test.", "https://pay.test/") && serves("pay.test", "wss://PAY.test.:8443/"));
        assert!(serves("bücher.test", "http://xn--bcher-kva.test/") && serves("[::1]:81", "http://[0::1]:81/"));
        assert!(serves("https://pay.test:443/x", "https://pay.test/") && serves("pay.test:80", "http://pay.test/"));
        assert!(!serves("pay.test:80", "https://pay.test/") && !serves("pay.test", "http://a.pay.test/"));
        for text in ["", "*.pay.test", ".pay.test", "a.test, b.test", "pay.test:http", "8080", "/pay", "me@pay.test"] {
            assert_eq!(Host::parse(text), None, "{text}");
        }
    }
}
