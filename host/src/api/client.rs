//! Sends direct requests. It follows no redirect, so that each hop would have to pass the guard itself.

use super::Call;
use crate::charter::is_loopback;
use crate::page::Request;
use anyhow::{Context, Result};
use reqwest::redirect::Policy;
use std::time::Duration;
use url::Url;

const ANSWER_LIMIT: Duration = Duration::from_secs(15);

pub type Headers = Vec<(String, String)>;

pub struct Response {
    pub status: u16,
    /// With their names in lower case.
    pub headers: Headers,
    /// Empty if it was too long.
    pub body: Vec<u8>,
    pub is_too_long: bool,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// The hosts, separated by commas, that a proxy's address names as `?bypass=…`.
pub fn bypassed_hosts(proxy: &Url) -> String {
    proxy.query_pairs().filter(|(key, _)| key == "bypass").map(|(_, hosts)| hosts).collect()
}

#[derive(Clone)]
pub struct Client(reqwest::Client);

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

    /// The exchange, not yet masked. A body longer than `longest` bytes is left out.
    pub async fn send(&self, call: &Call, credentials: &[(String, String)], longest: usize) -> Request {
        let is_overridden = |name: &String| call.headers.keys().any(|own| own.eq_ignore_ascii_case(name));
        let carried = credentials.iter().filter(|(name, _)| !is_overridden(name)).cloned();
        let mut request = Request {
            method: call.method.clone(),
            url: call.url.clone(),
            kind: Request::DIRECT.into(),
            own: true,
            request_headers: carried.chain(call.all_headers()).collect(),
            request_body: call.body.clone(),
            ..Request::default()
        };
        let body = call.body.clone().map(String::into_bytes);
        match self.fetch(&call.method, &call.url, &request.request_headers, body, ANSWER_LIMIT, longest).await {
            Ok(Response { status, headers, body, is_too_long }) => {
                (request.status, request.response_headers) = (Some(status), headers);
                request.response_body = String::from_utf8(body).ok().filter(|_| !is_too_long);
            }
            Err(error) => request.failure = Some(error.root_cause().to_string()),
        }
        request
    }

    pub async fn fetch(
        &self,
        method: &str,
        url: &str,
        headers: &Headers,
        body: Option<Vec<u8>>,
        timeout: Duration,
        longest: usize,
    ) -> Result<Response> {
        let builder = self.0.request(method.parse()?, url).timeout(timeout);
        let builder = headers.iter().fold(builder, |it, (name, value)| it.header(name, value));
        let mut incoming = body.into_iter().fold(builder, |it, body| it.body(body)).send().await?;
        let headers = incoming
            .headers()
            .iter()
            .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()));
        let mut response = Response {
            status: incoming.status().as_u16(),
            headers: headers.collect(),
            body: Vec::new(),
            is_too_long: false,
        };
        while let Some(chunk) = incoming.chunk().await? {
            response.body.extend(chunk);
            if response.body.len() > longest {
                return Ok(Response { body: Vec::new(), is_too_long: true, ..response });
            }
        }
        Ok(response)
    }
}
