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
            .timeout(ANSWER_LIMIT)
            .user_agent(concat!("explore/", env!("CARGO_PKG_VERSION")))
            .tls_danger_accept_invalid_certs(accepts_invalid_certificates);
        let builder = match proxy {
            Some(proxy) => builder.proxy(reqwest::Proxy::all(proxy.as_str())?),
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
        if let Err(error) = self.exchange(&mut request, longest).await {
            request.failure = Some(error.root_cause().to_string());
        }
        request
    }

    async fn exchange(&self, request: &mut Request, longest: usize) -> Result<()> {
        let builder = self.0.request(request.method.parse()?, &request.url);
        let builder = request.request_headers.iter().fold(builder, |it, (name, value)| it.header(name, value));
        let mut response =
            request.request_body.clone().into_iter().fold(builder, |it, body| it.body(body)).send().await?;
        request.status = Some(response.status().as_u16());
        let headers = response.headers().iter();
        request.response_headers =
            headers.map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into())).collect();
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            body.extend(chunk);
            if body.len() > longest {
                return Ok(());
            }
        }
        request.response_body = String::from_utf8(body).ok();
        Ok(())
    }
}
