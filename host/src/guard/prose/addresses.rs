//! The hosts, paths and requests in a sentence.

use super::{Reader, mark, pattern};
use crate::config::charter::Ban;
use crate::model::address::Host;
use regex::{Captures, Regex};
use std::sync::LazyLock;

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let letter = r"[!-~\p{Latin}\p{Greek}\p{Cyrillic}&&[^,;)'`\x22]]";
    pattern(&format!(
        r"(?x)(?:(?<method>GET|POST|PUT|PATCH|DELETE)\s*)?
        (?: (?<scheme>https?://)? (?<host>(?:[-0-9_\p{{Latin}}]+\.)+[-0-9_\p{{Latin}}]+|localhost) (?<port>:\d+)?
            (?<rest>/{letter}*)?
          | (?<before>^|[^!-~]|[(,]) (?<path>\#?/[-\w*{{.~@%&&[^\p{{Han}}\p{{Hiragana}}\p{{Katakana}}]]{letter}*) )"
    ))
});
static IN_QUOTES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"["“「『`'‘<]((?:[A-Z]+ )?[^\s"“”「」『』`'‘’<>]+)["”」』`'’>]"#));
/// The ends of names that only a private network knows.
const PRIVATE_SUFFIXES: &[&str] = &["localhost", "test", "example", "invalid", "local", "internal", "lan", "corp"];

/// An address is an address in quotes too, and not the name of a control.
pub fn unquoted(text: &str) -> String {
    let unquote = |found: &Captures| {
        let inner = found[1].to_string();
        let is_whole =
            |it: &Captures| it.get_match().len() == inner.len() && (it.name("path").is_some() || host(it).is_some());
        if ADDRESS.captures(&inner).filter(is_whole).is_some() { format!(" {inner} ") } else { found[0].into() }
    };
    IN_QUOTES.replace_all(text, unquote).into()
}

impl Reader<'_> {
    /// Hosts other than the target's own, paths, and requests.
    pub(super) fn addresses(&self, text: &str) -> Vec<Ban> {
        ADDRESS.captures_iter(text).filter_map(|found| self.address(&found)).collect()
    }

    /// The text with a mark in place of each address.
    pub(super) fn mark_addresses(&self, text: &str) -> String {
        let marked = |found: &Captures| {
            let mark = match self.address(found) {
                Some(Ban::Host(_)) if is_surely_a_host(found) => mark::HOST,
                Some(Ban::Host(_)) => mark::DOUBT,
                Some(_) => mark::PATH,
                None if host(found).is_some() => mark::TARGET,
                None => return found[0].to_string(),
            };
            format!("{} {mark} ", found.name("before").map_or("", |it| it.as_str()))
        };
        ADDRESS.replace_all(text, marked).into()
    }

    fn address(&self, found: &Captures) -> Option<Ban> {
        if found.name("host").is_some() {
            let host = host(found)?;
            if ![Some(self.target), self.replaced_target].into_iter().flatten().any(|url| host.serves(url)) {
                return Some(Ban::Host(host.to_string()));
            }
        }
        let path = found.name("path").or(found.name("rest"))?.as_str().trim_end_matches(['.', ':', '!', '?']);
        (path != "/").then(|| match found.name("method") {
            Some(method) => Ban::Request(format!("{} {path}", method.as_str())),
            None => Ban::Url(path.into()),
        })
    }
}

/// Tells "pay.example.com" from "e.g" and "3.0".
fn host(found: &Captures) -> Option<Host> {
    let name = found.name("host")?.as_str();
    let is_a_domain = name.rsplit('.').next().is_some_and(|end| end.len() >= 2 && end.chars().all(char::is_alphabetic));
    let port = found.name("port").map_or("", |it| it.as_str());
    Host::parse(&format!("{name}{port}")).filter(|_| is_a_domain || name.parse::<std::net::Ipv4Addr>().is_ok())
}

/// "login.php" and "billing.charge" only look like hosts.
fn is_surely_a_host(found: &Captures) -> bool {
    let name = found["host"].to_lowercase();
    let end = name.rsplit('.').next().unwrap_or_default();
    found.name("scheme").or(found.name("port")).is_some()
        || end.parse::<u8>().is_ok()
        || PRIVATE_SUFFIXES.contains(&end)
        || psl::suffix(name.as_bytes()).is_some_and(|suffix| suffix.is_known())
}
