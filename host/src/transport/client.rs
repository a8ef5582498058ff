//! The HTTP client, for the requests that no page makes.

use crate::config::secrets::Secrets;
use crate::guard::Permit;
use crate::model::http::{Message, Request, is_loopback};
use anyhow::{Context, Result};
use reqwest::redirect::Policy;
use std::time::Duration;
use url::Url;

#[derive(Clone, Copy)]
pub struct Limits {
    pub timeout: Duration,
    /// A longer body is left out.
    pub longest_body: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(15), longest_body: Request::LONGEST_BODY }
    }
}

/// A request and what came of it. Never printed, since it holds secrets.
pub struct Exchange {
    record: Request,
    /// `None` if there was no answer, or its body was too long.
    pub body: Option<Vec<u8>>,
}

impl Exchange {
    /// For the host's own use.
    pub fn unmasked(&self) -> &Request {
        &self.record
    }

    /// For files, replies and plugins.
    pub fn masked(&self, secrets: &Secrets) -> Request {
        let mut record = self.record.clone();
        secrets.mask_request(&mut record);
        record
    }
}

/// The hosts, separated by commas, that a proxy's address names as `?bypass=…`.
pub(super) fn bypassed_hosts(proxy: &Url) -> String {
    proxy.query_pairs().filter(|(key, _)| key == "bypass").map(|(_, hosts)| hosts).collect()
}

#[derive(Clone)]
pub(super) struct Client(reqwest::Client);

impl Client {
    pub fn new(target: &Url, proxy: Option<&Url>, accepts_invalid_certificates: bool) -> Result<Self> {
        #[expect(
            deprecated,
            reason = "the default provider takes minutes to compile, for a key exchange that tests do not need"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let builder = reqwest::Client::builder()
            .redirect(Policy::none())
            .user_agent(concat!("explore/", env!("CARGO_PKG_VERSION")))
            .tls_danger_accept_invalid_certs(accepts_invalid_certificates);
        let builder = match proxy {
            Some(proxy) => builder.proxy(
                reqwest::Proxy::all(proxy.as_str())?.no_proxy(reqwest::NoProxy::from_string(&bypassed_hosts(proxy))),
            ),
            None if is_loopback(target) => builder.no_proxy(),
            None => builder,
        };
        Ok(Self(builder.build().context("cannot start the HTTP client")?))
    }

    pub async fn send(&self, message: Permit<&Message>, limits: Limits) -> Exchange {
        let mut record = Request {
            method: message.method.clone(),
            url: message.url.clone(),
            kind: Request::DIRECT.into(),
            own: true,
            request_headers: message.headers.clone(),
            request_body: message.body.clone().and_then(|bytes| String::from_utf8(bytes).ok()),
            ..Request::default()
        };
        let body = self.receive(&message, limits, &mut record).await.unwrap_or_else(|error| {
            (record.status, record.failure) = (None, Some(error.root_cause().to_string()));
            None
        });
        record.response_body = body.clone().and_then(|bytes| String::from_utf8(bytes).ok());
        Exchange { record, body }
    }

    async fn receive(&self, message: &Message, limits: Limits, record: &mut Request) -> Result<Option<Vec<u8>>> {
        let builder = self.0.request(message.method.parse()?, &message.url).timeout(limits.timeout);
        let builder = message.headers.iter().fold(builder, |it, (name, value)| it.header(name, value));
        let mut response = message.body.clone().into_iter().fold(builder, |it, body| it.body(body)).send().await?;
        let headers = response.headers().iter();
        record.response_headers =
            headers.map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into())).collect();
        record.status = Some(response.status().as_u16());
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            body.extend(chunk);
            if body.len() > limits.longest_body {
                return Ok(None);
            }
        }
        Ok(Some(body))
    }

    /// What a DevTools server says of itself. That server is the browser and no part of the app, so this takes no permit.
    pub async fn devtools_version(server: &Url) -> Result<String> {
        let mut url = server.clone();
        url.set_path("/json/version");
        // Chromium refuses to be asked by any other name, such as its container's.
        let request = Self::new(server, None, false)?.0.get(url).header("host", "localhost");
        Ok(request.send().await.map_err(reqwest::Error::without_url)?.text().await?)
    }
}
