//! The HTTP client, for the requests that no page makes.

use super::proxy::Proxy;
use crate::config::charter::Charter;
use crate::config::secrets::Secrets;
use crate::guard::Permit;
use crate::model::http::{Message, Request, body_text, is_loopback, is_media};
use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;
use reqwest::redirect::Policy;
use std::io::Read;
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
    pub(super) record: Request,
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

/// The way to the app, which is the same for Chromium and for the client.
#[derive(Clone, Default)]
pub struct Network {
    pub(super) proxy: Option<Proxy>,
    /// The certificates, in DER, of the authorities to trust beside the system's.
    pub(super) authorities: Vec<Vec<u8>>,
    pub(super) accepts_invalid_certificates: bool,
}

impl Network {
    pub fn of(charter: &Charter) -> Result<Self> {
        Ok(Self {
            proxy: charter.proxy.as_ref().map(Proxy::read).transpose()?,
            authorities: charter.authorities.clone(),
            accepts_invalid_certificates: charter.insecure,
        })
    }
}

#[derive(Clone)]
pub(super) struct Client(reqwest::Client);

impl Client {
    pub fn new(target: &Url, network: &Network) -> Result<Self> {
        #[expect(
            deprecated,
            reason = "the default provider takes minutes to compile, for a key exchange that tests do not need"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let authorities = network.authorities.iter().map(|der| reqwest::Certificate::from_der(der));
        let authorities = authorities.collect::<Result<Vec<_>, _>>()?;
        let builder = || {
            let builder = reqwest::Client::builder()
                .redirect(Policy::none())
                .user_agent(concat!("explore/", env!("CARGO_PKG_VERSION")))
                .tls_danger_accept_invalid_certs(network.accepts_invalid_certificates);
            match network.proxy.clone() {
                Some(proxy) => builder.proxy(reqwest::Proxy::custom(move |url| proxy.route(url))),
                None if is_loopback(target) => builder.no_proxy(),
                None => builder,
            }
        };
        // A slim image has no authorities of its own, and plain HTTP needs none.
        let client = builder().tls_certs_merge(authorities.clone()).build();
        Ok(Self(
            client
                .or_else(|_| builder().tls_certs_only(authorities).build())
                .context("cannot start the HTTP client")?,
        ))
    }

    /// `address` is the message's own, with any token that is masked there.
    pub async fn send(&self, message: Permit<&Message>, address: &str, limits: Limits) -> Exchange {
        let mut record = Request {
            method: message.method.clone(),
            url: message.url.clone(),
            kind: Request::DIRECT.into(),
            own: true,
            request_headers: message.headers.clone(),
            request_body: message.body.as_ref().map(|_| message.text().into()),
            ..Request::default()
        };
        let body = self.receive(&message, address, limits, &mut record).await.unwrap_or_else(|error| {
            (record.status, record.failure) = (None, Some(error.root_cause().to_string()));
            None
        });
        let headers = &record.response_headers;
        record.response_body = body.as_ref().filter(|_| !is_media(headers)).map(|bytes| body_text(bytes, headers));
        Exchange { record, body }
    }

    async fn receive(
        &self,
        message: &Message,
        address: &str,
        limits: Limits,
        record: &mut Request,
    ) -> Result<Option<Vec<u8>>> {
        let builder = self.0.request(message.method.parse()?, address).timeout(limits.timeout);
        // The library would unpack it too, but would take out the header that says so.
        let builder = if message.header("accept-encoding").is_none() {
            builder.header("accept-encoding", "gzip")
        } else {
            builder
        };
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
        if record.response_header("content-encoding").is_some_and(|it| it.eq_ignore_ascii_case("gzip"))
            && !body.is_empty()
        {
            let packed = std::mem::take(&mut body);
            MultiGzDecoder::new(&packed[..]).take(limits.longest_body as u64 + 1).read_to_end(&mut body)?;
        }
        Ok((body.len() <= limits.longest_body).then_some(body))
    }

    /// What a DevTools server says of itself. That server is the browser and no part of the app, so this takes no permit.
    /// `None` if it is not ready.
    pub async fn devtools_version(server: &Url) -> Option<String> {
        let mut url = server.clone();
        url.set_path("/json/version");
        // Chromium refuses to be asked by any other name, such as its container's.
        let request = Self::new(server, &Network::default()).ok()?.0.get(url).header("host", "localhost");
        request.send().await.ok().filter(|answer| !answer.status().is_server_error())?.text().await.ok()
    }
}
