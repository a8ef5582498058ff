//! The upstream proxy. Chromium and the HTTP client each read a list of exceptions in their own way, so it is read
//! here, once.

use crate::config::charter::Setting;
use anyhow::{Context, Result, anyhow};
use globset::{Glob, GlobMatcher};
use ipnet::IpNet;
use percent_encoding::percent_decode_str;
use std::fmt;
use std::net::IpAddr;
use url::{Host, Position, Url};

/// Never printed, since it may hold a password.
#[derive(Clone)]
pub struct Proxy {
    url: Url,
    bypassed: Vec<Bypass>,
}

#[derive(Clone)]
enum Bypass {
    Network(IpNet),
    Host { name: String, matcher: GlobMatcher, port: Option<u16> },
}

impl Proxy {
    /// The error does not quote the address.
    pub fn read(setting: &Setting) -> Result<Self> {
        let text = setting.read().map_err(|name| anyhow!("`proxy` needs the variable {name}; set it"))?;
        let url = Url::parse(&text).ok().filter(Url::has_host);
        let url = url.context("`proxy` is not an address such as http://host:3128")?;
        let lists: Vec<_> = url.query_pairs().filter(|(key, _)| key == "bypass").map(|(_, list)| list).collect();
        let read = |entry| {
            Bypass::read(entry).with_context(|| {
                format!(
                    "`proxy` cannot bypass \"{entry}\"; write HOST, *.DOMAIN, HOST:PORT or a range such as 10.0.0.0/8"
                )
            })
        };
        let entries = lists.iter().flat_map(|list| list.split([',', ';', ' '])).filter(|entry| !entry.is_empty());
        let bypassed = entries.map(read).collect::<Result<_>>()?;
        Ok(Self { url, bypassed })
    }

    /// The user name and the password.
    pub fn credentials(&self) -> Option<(String, Option<String>)> {
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        (!self.url.username().is_empty()).then(|| (decoded(self.url.username()), self.url.password().map(decoded)))
    }

    /// The proxy's whole address, unless this one goes round it.
    pub fn route(&self, url: &Url) -> Option<Url> {
        (!self.bypassed.iter().any(|bypass| bypass.covers(url))).then(|| self.url.clone())
    }

    /// As Chromium takes it, with no credentials.
    pub fn server(&self) -> String {
        format!("{}://{}", self.url.scheme(), &self.url[Position::BeforeHost..Position::AfterPort])
    }

    /// As Chromium takes it. A denied host goes round the proxy, to where its name does not resolve.
    pub fn bypass_list(&self, denied_hosts: &[String]) -> String {
        let entries = self.bypassed.iter().map(ToString::to_string).chain(denied_hosts.iter().cloned());
        format!("<-loopback>;{}", Vec::from_iter(entries).join(";"))
    }
}

impl Bypass {
    fn read(entry: &str) -> Option<Self> {
        if let Ok(network) = entry.parse().or_else(|_| entry.parse::<IpAddr>().map(IpNet::from)) {
            return Some(Self::Network(network));
        }
        let (name, port) = match entry.rsplit_once(':').filter(|_| !entry.ends_with(']')) {
            Some((name, port)) => (name, Some(port.parse().ok()?)),
            None => (entry, None),
        };
        let name = Host::parse(&format!("{}{name}", if name.starts_with('.') { "*" } else { "" })).ok()?.to_string();
        let parts: Vec<_> = name.split('*').map(globset::escape).collect();
        Some(Self::Host { matcher: Glob::new(&parts.join("*")).ok()?.compile_matcher(), name, port })
    }

    fn covers(&self, url: &Url) -> bool {
        match (self, url.host()) {
            (Self::Network(network), Some(Host::Ipv4(address))) => network.contains(&IpAddr::from(address)),
            (Self::Network(network), Some(Host::Ipv6(address))) => network.contains(&IpAddr::from(address)),
            (Self::Host { matcher, port, .. }, Some(host)) => {
                matcher.is_match(host.to_string()) && (port.is_none() || *port == url.port_or_known_default())
            }
            _ => false,
        }
    }
}

impl fmt::Display for Bypass {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Network(network) => write!(formatter, "{network}"),
            Self::Host { name, port: Some(port), .. } => write!(formatter, "{name}:{port}"),
            Self::Host { name, .. } => write!(formatter, "{name}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bypassing(list: &str) -> Result<Proxy> {
        Proxy::read(&Setting::Literal(format!("http://proxy.test:3128?bypass={list}")))
    }

    #[test]
    fn the_client_goes_round_the_proxy_where_chromium_does() {
        let proxy = bypassing("*.corp.test, .Lab.test,app.test:3000,one.test,10.0.0.0/8,[::1]:81").unwrap();
        assert_eq!(
            proxy.bypass_list(&[]),
            "<-loopback>;*.corp.test;*.lab.test;app.test:3000;one.test;10.0.0.0/8;[::1]:81"
        );
        let is_direct = |host: &str| proxy.route(&Url::parse(&format!("http://{host}/")).unwrap()).is_none();
        for host in ["a.b.corp.test", "a.lab.test:8", "app.test:3000", "one.test:1", "10.1.2.3", "[::1]:81"] {
            assert!(is_direct(host), "{host}");
        }
        for host in ["corp.test", "lab.test", "app.test", "www.one.test", "11.0.0.1", "[::1]", "localhost"] {
            assert!(!is_direct(host), "{host}");
        }
    }

    #[test]
    fn an_entry_that_is_no_host_is_refused() {
        for entry in ["app.test:http", "app.test/path", "10.0.0.0/99"] {
            assert!(bypassing(entry).is_err(), "{entry}");
        }
    }
}
